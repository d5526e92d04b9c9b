/* What the parts of the printer share. */
#ifndef SPELL_PRINTER_H
#define SPELL_PRINTER_H

#include "context/scope.h"
#include "spell/spell.h"

typedef struct {
    uint32_t alignment; /* as printed; 0 until it is worked out */
    bool is_packed;     /* as a whole */
} Packing;

typedef struct {
    const Record *record;
    Packing packing;
    enum { RECORD_NAMED, RECORD_OPEN, RECORD_DEFINED } state;
} RecordUse;

typedef struct {
    Lift *lift;
    const Unit *unit;
    Scope *scope;           /* NULL for a file that stands alone; else only what this lacks is declared */
    const char **spellings; /* by Name.id; NULL until the name is declared */
    Text typedefs, forwards, records, globals, statics, body, why, obstacles;
    VEC(const Name *) open_statics; /* those at file scope whose initialisers are being printed */
    unsigned scalars;               /* those with a typedef */
    VEC(RecordUse *) record_uses;
    const char *va_list; /* its bare name */
    bool has_va_arg;
    int labels, gotos, casts;
    Origins origins; /* counted from the start of the body */
} Printer;

/* By Name.id; NULL for a local that need not be declared. */
const char **name_locals(const Lift *lift, const Unit *unit);
/* Records what the name's declaration would have to be. */
void note_obstacle(Printer *printer, const char *name, const char *needed);

/* "type declarator", after declaring all that the type needs. `user` is the reason. */
const char *declare(Printer *printer, const Type *type, const char *declarator, const char *user);
/* Declares the members of a struct, or of the structs in an array. */
void require_complete(Printer *printer, const Type *type, const char *user);
/* How the name is written, after declaring it. */
const char *require_name(Printer *printer, const Name *name);
RecordUse *record_use(Printer *printer, const Type *type);
const char *record_definition(Printer *printer, const Type *type, const char *name);
/* Empty for one that has no name in C either. */
const char *member_spelling(const Printer *printer, const Record *record, const Member *member);
/* Whether the context declares it static. */
bool is_static(const Printer *printer, const char *name);

/* Declares the type, and returns the statement that starts the list. */
const char *start_va_list(Printer *printer);
void print_va_arg(Printer *printer, const Type *type);

const char *string_literal(Arena *arena, const char *string);
/* Adds it to the text of a declarator whose line is indented so far. */
void add_initialiser(Printer *printer, Text *out, const Expr *expr, int indent);
void print_static(Printer *printer, const Name *name);
/* Declares what an initialiser at file scope names ahead of its definition: the function, or a static
 * that points back at this one. */
void declare_if_open(Printer *printer, const Name *name);

/* Records that the body, from `begin` to its present end, came from the instruction at an offset. */
void note_origin(Printer *printer, size_t begin, uint32_t at, bool is_statement);
void print_expression(Printer *printer, const Expr *expr);
void print_condition(Printer *printer, const Expr *expr);

#endif
