/* The C tree of one candidate. Every expression knows its C type, and the constructors follow C's
 * conversions, so a cast stands exactly where the meaning needs one. */
#ifndef STRUCTURE_TREE_H
#define STRUCTURE_TREE_H

#include "ir/lift.h"

typedef enum {
    NAME_LOCAL,
    NAME_PARAM,
    NAME_GLOBAL,
    NAME_STATIC,
    NAME_LOCAL_STATIC,
    NAME_STRING,
    NAME_VA_ARG
} NameKind;

/* Anything that is declared. The printer names locals and parameters. */
typedef struct {
    NameKind kind;
    int id;
    const char *text; /* of a NAME_STRING, what it holds */
    const Type *type;
    const struct Expr *initialiser; /* of a static, unless it is zeroed; or of a stack object */
    int home;                       /* a local's register or stack slot */
    uint32_t at;                    /* where a local is first written */
    bool is_addressed;              /* it lives in the frame, so memory accesses may reach it */
    int spill;                      /* as in a Value */
    bool has_slot;         /* it takes up room in the frame, so it is declared even if nothing names it */
    bool is_declared_late; /* by a statement */
    bool is_cut;           /* as in a FrameObject */
    bool is_from_map;
    bool is_intrinsic; /* a function that the compiler turns into an instruction */
    bool is_clutter;   /* one that only holds the compiler back, as a cast does */
    bool is_defiant;   /* its type is not the one that the context declares */
} Name;

typedef VEC(Name *) Names;

typedef enum {
    EXPR_INT,
    EXPR_FLOAT,
    EXPR_LIST, /* the args in braces, in an initialiser */
    EXPR_NAME,
    EXPR_UNARY,  /* op is OP_NEG or OP_NOT */
    EXPR_BINARY, /* op gives the operator; the operands' types give its signedness */
    EXPR_LOGICAL_NOT,
    EXPR_AND,
    EXPR_OR,
    EXPR_COMMA,
    EXPR_CHOICE, /* a ? b : c */
    EXPR_CAST,
    EXPR_ADDRESS,
    EXPR_DEREF,
    EXPR_MEMBER, /* of a struct; the printer writes -> when that is a dereference */
    EXPR_INDEX,
    EXPR_CALL,
    EXPR_ASSIGN,
    EXPR_UPDATE,  /* a op= b */
    EXPR_POSTFIX, /* a++ or a--, by op */
    EXPR_PREFIX
} ExprKind;

typedef struct Expr Expr;
typedef VEC(Expr *) Exprs;

/* Nodes may be shared, so a respelling makes new ones and changes none. */
struct Expr {
    ExprKind kind;
    Opcode op;
    const Type *type;
    Expr *a, *b, *c;
    Exprs args;
    int64_t value; /* of an EXPR_FLOAT, the bit pattern */
    Name *name;
    const Member *member;
    const char *written; /* the context's name for it, such as NULL or sizeof(Sprite) */
    const Value *access; /* the one load or store that this place stands for, or NULL */
    uint32_t at;
    bool is_no_step; /* an assignment that the code shows not to be ++ or -- */
    bool is_range;   /* two bounds, which a compiler merges only if they stay together in parentheses */
};

typedef enum {
    STMT_EXPR,
    STMT_IF,
    STMT_WHILE, /* no condition: for ever. With init or step it is a for */
    STMT_DO,
    STMT_SWITCH,
    STMT_CASE,
    STMT_DEFAULT,
    STMT_LABEL,
    STMT_GOTO,
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN
} StmtKind;

typedef struct {
    int uses;
    int number; /* given by the printer */
} Label;

typedef struct Stmt Stmt;
struct Stmt {
    StmtKind kind;
    Expr *expr; /* the expression, condition, case value or result */
    Expr *init, *step;
    Stmt *body, *otherwise;
    Label *label;
    const Expr *guard;     /* of a loop: the test that the machine made ahead of it */
    Name *fills;           /* the local whose initialiser this statement copies into it */
    Names declares;        /* the local that it assigns, and any that are declared just after that */
    bool shares_line;      /* with the next */
    bool is_one_line;      /* a loop, with its body */
    bool is_mid_statement; /* an assignment that the machine made inside the next statement */
    uint32_t at, end;      /* the code that it came from */
    Stmt *next;
};

#define EACH_STMT(stmt, list) for (Stmt *stmt = (list); stmt; stmt = stmt->next)

typedef struct {
    Arena *arena;
    const char *name;
    const Type *result;
    Names params, locals; /* locals in declaration order; those that the body never names are left out */
    int32_t frame_size, saves_end;
    int32_t temporaries_end; /* of the highest slot in which the compiler kept a value with no name, or 0 */
    bool is_variadic;
    Name *va_list; /* a local that va_start sets on entry, or NULL */
    int name_count;
    bool big_endian;
    bool is_defiant; /* its signature is not the one that the context declares */
    Stmt *body;
    const Name **holders; /* by value id: the variable that holds it, or NULL */
} Unit;

/* ---- Expressions (expr.c) ---- */

Name *unit_name(Unit *unit, NameKind kind, const Type *type);
const Type *unit_type(const Unit *unit);

Expr *expr_new(Arena *arena, ExprKind kind, const Type *type, Expr *a, Expr *b);
Expr *expr_copy(Arena *arena, const Expr *expr);
Expr *expr_int(Arena *arena, int64_t value, const Type *type);
Expr *expr_word(Arena *arena, int64_t value); /* an int */
Expr *expr_name(Arena *arena, Name *name);
Expr *expr_cast(Arena *arena, const Type *type, Expr *operand); /* none if it has that type */
Expr *expr_unary(Arena *arena, Opcode op, Expr *operand);
Expr *expr_binary(Arena *arena, Opcode op, Expr *left, Expr *right);
Expr *expr_choice(Arena *arena, Expr *condition, Expr *yes, Expr *no);
Expr *expr_negated(Arena *arena, Expr *condition);
Expr *expr_address(Arena *arena, Expr *place);
Expr *expr_decayed(Arena *arena, Expr *place); /* its address, which an array or a function is by itself */
Expr *expr_deref(Arena *arena, Expr *pointer);
Expr *expr_member(Arena *arena, Expr *record, const Member *member);
Expr *expr_index(Arena *arena, Expr *array, Expr *index);
Expr *expr_assign(Arena *arena, Expr *place, Expr *value);
Expr *expr_step(Arena *arena, ExprKind kind, Opcode op, Expr *place, uint32_t at); /* ++ or -- */
/* The value as an assignment to this type needs it: with a cast only if C would not convert it. */
Expr *expr_convert(Arena *arena, const Type *type, Expr *value);

/* Whether they are one type, but for the qualifiers that the second adds. */
bool type_gains_qualifiers(const Type *from, const Type *to);
/* The type that an operand has after C's promotions. */
const Type *expr_promoted(const Expr *expr);
bool expr_is_pointer(const Expr *expr); /* arrays and functions too */
bool expr_is_place(const Expr *expr);
const Type *expr_pointee(const Expr *pointer);
bool expr_is_int(const Expr *expr, int64_t value);
bool expr_compares(const Expr *expr);
bool expr_tests_zero(const Expr *expr); /* by == or != */
bool expr_is_truth(const Expr *expr);   /* a comparison, &&, || or ! */
bool expr_branches(const Expr *expr);   /* &&, || or ?: */
/* Whether every value that it can have is one of the integer type's. */
bool expr_fits(const Expr *expr, const Type *type);
bool expr_is_natural(const Expr *expr); /* it fits a word of either sign */
bool expr_equal(const Expr *a, const Expr *b);

/* ---- Parts (parts.c) ---- */

/* A pointer to the first member or element that has the wanted type, or NULL. */
Expr *expr_pointer_to_part(Arena *arena, Expr *pointer, const Type *wanted);
/* An assignment, if both point at one struct of the map that is as large as the block; else NULL. */
Expr *expr_record_copy(Arena *arena, Expr *to, Expr *from, const Type *block);

/* ---- Questions and walks (walk.c) ---- */

typedef bool ExprTest(const Expr *expr, const void *context);
/* Returns the node to put in the given one's place, whose operands were already rewritten. */
typedef Expr *ExprRewrite(Expr *expr, void *context);
/* Sees each link of each list, inner lists first, and may relink from there on. */
typedef void StmtVisit(Stmt **link, void *context);

int expr_count(const Expr *expr, ExprTest *test, const void *context);
bool expr_holds(const Expr *expr, ExprKind kind);
int stmts_count(const Stmt *list, ExprTest *test, const void *context);
int stmt_count(const Stmt *stmt, ExprTest *test, const void *context);
Expr *expr_rewrite(Arena *arena, Expr *expr, ExprRewrite *rewrite, void *context);
void stmts_rewrite(Arena *arena, Stmt *list, ExprRewrite *rewrite, void *context);
void stmts_visit(Stmt **list, StmtVisit *visit, void *context);
void stmts_visit_backwards(Arena *arena, Stmt **list, StmtVisit *visit, void *context);

/* Changes when the body, a type in it or the order of the locals does. */
uint64_t unit_fingerprint(const Unit *unit);
/* How often the body names each Name, by its id. */
int *count_mentions(const Unit *unit);
void forget_mentions(int *counts, const Expr *dropped);

ExprTest is_mention;    /* of the Name that is the context */
ExprTest is_write;      /* to the Name that is the context, or to anything if that is NULL */
ExprTest is_effect;     /* a write, a call or a volatile access */
ExprTest is_memory_use; /* of anything but a local that lives in a register */
ExprTest is_work;       /* either of those two */

Expr *expr_substitute(Arena *arena, Expr *expr, const Name *name, Expr *value);
/* Whether evaluating the two in either order does the same. */
bool exprs_commute(const Expr *a, const Expr *b);
/* For text that comes to stand for two accesses, such as the end of both arms. */
ExprRewrite without_access;
/* Whether the second names a place that the first reads: by the same load, or by another. */
bool reads_again(const Expr *first, const Expr *second, bool by_same_load);
/* The assignment that a statement is, the name that it assigns, and that name if it is a register local. Each
 * is NULL if there is none, and for NULL. */
Expr *stmt_assignment(const Stmt *stmt);
Name *stmt_assigned_name(const Stmt *stmt);
Name *stmt_assigned_local(const Stmt *stmt);

Stmt *stmt_new(Arena *arena, StmtKind kind, Expr *expr, uint32_t at);
Stmt **stmts_end(Stmt **list);
Stmt **stmts_last(Stmt **list); /* the link to the last; the list's own if it is empty */
bool is_lone(const Stmt *list, StmtKind kind);
bool stmt_is_entry(const Stmt *stmt);       /* a label, a case or a default */
bool stmt_is_bare_return(const Stmt *stmt); /* false for NULL */
bool is_plain_if(const Stmt *stmt);         /* with no else; false for NULL */
/* A two-way choice about all the code that a statement came from. */
bool varies_over(Lift *lift, const Variation *variation, const Stmt *stmt);
/* Whether control cannot run off the end. */
bool stmts_leave(const Stmt *list);
/* Whether the list holds such a statement; for break, continue and case, one that is not some inner
 * statement's own. */
bool stmts_hold(const Stmt *list, StmtKind kind);
bool stmt_holds(const Stmt *stmt, StmtKind kind);
bool stmts_hold_entry(const Stmt *list); /* a label, a case or a default */
/* Whether the statement stands in the list itself, ahead of any entry. */
bool stmts_lead_to(const Stmt *list, const Stmt *stmt);

/* What a respelling hands to its visits. */
typedef struct {
    Lift *lift;
    Unit *unit;
    int *mentions; /* from count_mentions, if it needs them */
} Respeller;

/* A respelling of the tree. It keeps what the C does. */
typedef struct {
    const char *name;
    const char *why;
    void (*run)(Lift *lift, Unit *unit);
} Respelling;

#endif
