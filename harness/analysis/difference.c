/* Names the kind of difference in an alignment.
 *
 * Instructions that both sides have, wherever they stand, cancel out. What is left over is the
 * cause: other registers, offsets and pools usually just follow from it. */
#include "analysis/difference.h"

#include <stdlib.h>

/* With more instructions left over than this, no single cause is worth naming. */
enum { NEAR_MISS_LIMIT = 10 };

static const char *const role_nouns[LB_ROLE_DATA] = {
    [LB_ROLE_CALL] = "call",
    [LB_ROLE_BRANCH] = "conditional branch",
    [LB_ROLE_JUMP] = "jump",
    [LB_ROLE_RETURN] = "return",
    [LB_ROLE_STACK] = "stack access",
    [LB_ROLE_EXTENSION] = "extension",
    [LB_ROLE_STORE] = "store",
    [LB_ROLE_LOAD] = "load",
    [LB_ROLE_ADDRESS] = "address or pool load",
    [LB_ROLE_COMPARISON] = "comparison",
    [LB_ROLE_CONSTANT] = "constant",
    [LB_ROLE_COPY] = "register copy",
    [LB_ROLE_FRAME] = "frame instruction",
};

typedef struct {
    const char *text;
    LbRole role;
    int sign; /* 1 in the candidate, -1 in the reference */
} Instruction;

typedef VEC(Instruction) Instructions;
typedef int Order(const void *left, const void *right);

/* The instructions that only one side has, by role. */
typedef struct {
    int extra[LB_ROLE_DATA], missing[LB_ROLE_DATA];
    int total;
    const char *extra_operation, *missing_operation; /* the first arithmetic of each side, by name */
    int unsigned_tests;                              /* the candidate's less the reference's */
} Leftovers;

static int compare_prefixes(const char *left, size_t left_length, const char *right, size_t right_length) {
    int order = memcmp(left, right, MIN(left_length, right_length));
    return order ? order : (left_length > right_length) - (left_length < right_length);
}

static int by_mnemonic(const void *left_item, const void *right_item) {
    const Instruction *left = left_item, *right = right_item;
    if (left->role != right->role)
        return left->role < right->role ? -1 : 1;
    return compare_prefixes(left->text, strcspn(left->text, " \t"), right->text, strcspn(right->text, " \t"));
}

/* Labels are offsets, which move with every other difference. */
static size_t length_before_label(const char *text) {
    const char *label = strstr(text, ".L");
    return label ? (size_t)(label - text) : strlen(text);
}

static int by_text(const void *left_item, const void *right_item) {
    const char *left = ((const Instruction *)left_item)->text,
               *right = ((const Instruction *)right_item)->text;
    return compare_prefixes(left, length_before_label(left), right, length_before_label(right));
}

static Leftovers leftovers_of(Instructions differing, Order *alike) {
    Leftovers left = {0};
    SORT_BY(differing, alike);
    int balance = 0;
    EACH (index, differing) {
        const Instruction *instruction = &differing.items[index];
        balance += instruction->sign;
        if (index + 1 < differing.count && !alike(instruction, instruction + 1))
            continue;
        (balance > 0 ? left.extra : left.missing)[instruction->role] += abs(balance);
        const char **operation = balance > 0 ? &left.extra_operation : &left.missing_operation;
        if (balance && instruction->role == LB_ROLE_ARITHMETIC && !*operation)
            *operation = instruction->text;
        left.total += abs(balance);
        left.unsigned_tests += balance && lb_instruction_is_unsigned_test(instruction->text) ? balance : 0;
        balance = 0;
    }
    return left;
}

static const char *mnemonic_of(Arena *arena, const char *text) {
    return arena_format(arena, "%.*s", (int)strcspn(text, " \t"), text);
}

/* Arithmetic is too wide a class, so it goes by the mnemonic. */
static const char *name_arithmetic(Arena *arena, const Leftovers *left) {
    if (left->extra_operation && left->missing_operation)
        return arena_format(arena, "%s in place of %s", mnemonic_of(arena, left->extra_operation),
                            mnemonic_of(arena, left->missing_operation));
    if (left->extra_operation)
        return arena_format(arena, "an extra %s", mnemonic_of(arena, left->extra_operation));
    return left->missing_operation
               ? arena_format(arena, "a missing %s", mnemonic_of(arena, left->missing_operation))
               : NULL;
}

static const char *name_leftovers(Arena *arena, const Leftovers *left) {
    if (left->total > NEAR_MISS_LIMIT)
        return "many differences";
    int role = 0;
    while (!left->extra[role] && !left->missing[role])
        role++;
    if (role == LB_ROLE_ARITHMETIC)
        return name_arithmetic(arena, left);
    if (left->extra[role] != left->missing[role])
        return arena_format(arena, "%s %s",
                            left->extra[role] > left->missing[role] ? "an extra" : "a missing",
                            role_nouns[role]);
    if ((role == LB_ROLE_BRANCH || role == LB_ROLE_COMPARISON) && left->unsigned_tests)
        return "signedness of a comparison";
    return role == LB_ROLE_BRANCH ? "branch sense"
                                  : arena_format(arena, "another kind of %s", role_nouns[role]);
}

static bool is_anagram(const char *left, const char *right) {
    int balance[UINT8_MAX + 1] = {0}, unequal = 0;
    for (; *left; left++)
        balance[(unsigned char)*left]++;
    for (; *right; right++)
        balance[(unsigned char)*right]--;
    for (int byte = 0; byte < COUNT(balance); byte++)
        unequal |= balance[byte];
    return !unequal;
}

/* For rows that have the same instruction with other operands; the weightiest first. */
typedef enum {
    SYMBOL,
    FRAME_SIZE,
    STACK_SLOT,
    TARGET,
    IMMEDIATE,
    POOL,
    REGISTER,
    OPERAND_ORDER,
    PADDING
} Operand;

static Operand operand_difference(const LbAlignedRow *row) {
    LbRole role = lb_instruction_role(row->reference ? row->reference : row->candidate);
    if (role == LB_ROLE_PADDING || role == LB_ROLE_DATA)
        return role == LB_ROLE_PADDING ? PADDING : row->kind == LB_ROW_BRANCH ? TARGET : POOL;
    switch (row->kind) {
    case LB_ROW_REGISTER:
        return row->reference && row->candidate && is_anagram(row->reference, row->candidate) ? OPERAND_ORDER
                                                                                              : REGISTER;
    case LB_ROW_REFERENCE: return SYMBOL;
    case LB_ROW_BRANCH: return TARGET;
    default:
        return role == LB_ROLE_FRAME     ? FRAME_SIZE
               : role == LB_ROLE_STACK   ? STACK_SLOT
               : role == LB_ROLE_ADDRESS ? POOL
                                         : IMMEDIATE;
    }
}

static const char *name_operands(const LbAlignedRow *rows, size_t count) {
    static const char *const names[] = {"another symbol",  "frame size",    "stack slots",
                                        "a branch target", "an immediate",  "the literal pool",
                                        "registers only",  "operand order", "padding or unlisted bytes"};
    Operand weightiest = PADDING;
    for (size_t index = 0; index < count; index++) {
        Operand operand = rows[index].kind == LB_ROW_SAME ? PADDING : operand_difference(&rows[index]);
        weightiest = MIN(weightiest, operand);
    }
    return names[weightiest];
}

static bool add_code(Arena *arena, Instructions *differing, const char *text, int sign) {
    LbRole role = text ? lb_instruction_role(text) : LB_ROLE_DATA;
    if (role < LB_ROLE_DATA)
        PUSH(arena, *differing, (Instruction){text, role, sign});
    return role < LB_ROLE_DATA;
}

static bool steers(const char *text) {
    LbRole role = text ? lb_instruction_role(text) : LB_ROLE_DATA;
    return role == LB_ROLE_BRANCH || role == LB_ROLE_JUMP || role == LB_ROLE_RETURN;
}

/* Swapping a comparison's operands changes its branch too, though the sense is the same. */
static bool swaps_a_comparison(const LbAlignedRow *rows, size_t count) {
    for (size_t index = 0; index + 1 < count; index++)
        if (rows[index].kind == LB_ROW_REGISTER && rows[index + 1].kind == LB_ROW_REPLACED &&
            steers(rows[index + 1].reference) && operand_difference(&rows[index]) == OPERAND_ORDER &&
            lb_instruction_role(rows[index].reference) == LB_ROLE_COMPARISON)
            return true;
    return false;
}

const char *difference_of(Arena *arena, const Result *result) {
    const LbAlignedRow *rows = result->aligned;
    size_t count = result->aligned_count;
    if (result->row.outcome != OUTCOME_NONMATCH || !count)
        return NULL;
    Instructions differing = {0};
    bool code_moved = false, branches_moved = false, labels_differ = false;
    for (const LbAlignedRow *row = rows; row < rows + count; row++) {
        if (row->kind == LB_ROW_SAME)
            continue;
        bool has_code = add_code(arena, &differing, row->reference, -1);
        has_code |= add_code(arena, &differing, row->candidate, 1);
        bool reshaped = has_code && row->kind >= LB_ROW_REPLACED;
        code_moved |= reshaped;
        branches_moved = branches_moved || (reshaped && (steers(row->reference) || steers(row->candidate)));
        labels_differ |=
            row->kind == LB_ROW_BRANCH || (has_code && row->reference && strstr(row->reference, ".L"));
    }
    Leftovers left = leftovers_of(differing, by_mnemonic);
    if (left.total == 2 && left.extra[LB_ROLE_BRANCH] == 1 && swaps_a_comparison(rows, count))
        return "operand order of a comparison";
    if (left.total)
        return name_leftovers(arena, &left);
    if (branches_moved)
        return "block order";
    bool same_texts = differing.count && !leftovers_of(differing, by_text).total;
    if (same_texts && (code_moved || !labels_differ))
        return "order only";
    return code_moved ? "order and operands" : name_operands(rows, count);
}
