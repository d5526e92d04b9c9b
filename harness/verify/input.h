/* All that a run takes from outside: arguments, memory and the results of calls.
 *
 * The reference runs first, and each value is drawn when it is first read, to suit the reader.
 * Every later run sees the same bytes however it reads them. */
#ifndef VERIFY_INPUT_H
#define VERIFY_INPUT_H

#include "verify/image.h"
#include "verify/words.h"

typedef enum {
    FROM_ARGUMENT,       /* at: 8 times the parameter's number, plus 4 for a high word */
    FROM_STACK_ARGUMENT, /* one that no parameter claims; at: the offset from the stack pointer */
    FROM_MEMORY,         /* when: the calls made so far, since each may change all memory */
    FROM_VOLATILE,       /* when: counts reads, since each may give another value */
    FROM_RESULT,         /* when: the call's number; at: 4 for a second word, and so on */
    FROM_CALLEE,         /* put in a stack object; when: the number of its escape; at: the offset */
    FROM_FORCE           /* put in place of a comparison's operand; when: the number of the force */
} Source;

typedef enum { ROLE_NUMBER, ROLE_POINTER, ROLE_FLOAT, ROLE_DOUBLE_HIGH, ROLE_DOUBLE_LOW } Role;

typedef union {
    uint64_t pair;
    uint32_t word;
    double real;
    float single;
} Bits;

/* One value that the reference read. */
typedef struct {
    Source source;
    uint32_t when, at;
    uint8_t size;
    Role role;
    uint32_t site; /* the reader: an instruction's offset, or past those a parameter's */
    uint32_t value;
} Cell;

typedef VEC(Cell) Cells;

typedef struct {
    const Program *program;
    unsigned short random[3];
    VEC(uint32_t) constants;  /* that either function compares with */
    uint8_t *roles;           /* by site: what earlier runs did with its values */
    uint32_t *plot_readers;   /* by heap plot: the site that last read a pointer to it, plus one */
    uint32_t *plot_last_seen; /* by heap plot: the input in which that was */
    uint32_t number;          /* of this input, from 1 */
    uint32_t seed;            /* of all that is not a cell; the number, unless an input is being repeated */
    uint32_t wildness;        /* percent of numbers that take any bits at all */
    uint32_t echoes;          /* percent that repeat an earlier value */
    bool may_alias, has_aliases;
    bool has_floats;     /* this input or an earlier one */
    bool is_settled;     /* the reference has run, and other runs teach nothing */
    uint32_t spare_site; /* for what only they read */
    Words words;
    Cells cells;
} Input;

enum { PARAMETER_SITES = 1024, RECENT_CELLS = 32 };

void input_open(Input *input, const Program *program);
/* Starts the next input. The given cells keep their values; all else is drawn afresh. */
void input_begin(Input *input, const Cell *given, int count);
uint32_t input_read(Input *input, Cell cell);
/* The whole aligned word that holds the cell, with any bits in the parts that nothing has read. */
uint32_t input_word(Input *input, Cell cell);
Role input_role(const Input *input, const Cell *cell);
uint32_t input_draw(Input *input, const Cell *cell);
uint32_t input_pointer(Input *input);
uint32_t input_random(Input *input, uint32_t bound);

/* Later draws for the site that supplied this address, or this value, will suit the use. */
void input_learn_pointer(Input *input, uint32_t address);
void input_learn_role(Input *input, uint32_t value, Role role);

const char *input_describe(const Input *input);

uint32_t hash_words(uint32_t first, uint32_t second, uint32_t third);
/* How far up its word an aligned access lies, in bits. */
int lane_shift(const Program *program, uint32_t address, int size);

#endif
