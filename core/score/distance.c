/* The distance that guides the search: the cheapest weighted alignment of two functions' code.
 *
 * The score's alignment will not do, since one moved opcode can swing it by dozens of rows. Here a pool
 * load stands for the value that it loads, pools and padding are left out, and a branch costs nothing
 * while it reaches the same place. A value that lives in another register costs most where it is first
 * seen. So one fault is paid for once. */
#include "score/score.h"

#include <stdlib.h>

enum {
    COST_MISSING = 100,  /* an inserted or deleted instruction */
    COST_REPLACED = 100, /* another mnemonic */
    COST_VARIANT = 30,   /* the same mnemonic with another condition or form */
    COST_REFERENT = 10,  /* another symbol, constant or pool value */
    COST_TARGET = 10,
    COST_IMMEDIATE = 5,
    COST_REGISTER = 5,
    COST_REGISTER_AGAIN = 1,
};

/* How far the alignment may stray from the diagonal, which keeps it linear. */
enum { MIN_BAND = 24, MAX_BAND = 256 };

typedef struct {
    const Insn *insn;
    const Insn *operand; /* the row that holds its reference or its constant: a pool word, or itself */
} Item;
typedef VEC(Item) Items;

static bool is_left_out(const LbFunction *function, int row) {
    const Insn *insn = &function->insns.items[row];
    if (insn->is_data)
        return !insn->ref || insn->ref->kind != REF_LABEL;
    return row > 0 && row + 1 < function->insns.count && insn[1].is_data &&
           function->isa->format->is_padding(function, insn);
}

static Items gather_items(Arena *arena, const LbFunction *function) {
    Items items = {NEW_ARRAY(arena, Item, function->insns.count), 0, function->insns.count};
    EACH (i, function->insns) {
        const Insn *insn = &function->insns.items[i];
        int word = insn->reach == REACH_POOL ? function_row_at(function, (uint32_t)insn->target) : -1;
        if (!is_left_out(function, i))
            items.items[items.count++] = (Item){insn, word < 0 ? insn : &function->insns.items[word]};
    }
    return items;
}

/* Places are judged later, once there is an alignment to judge them by. */
static bool same_operand(Item a, Item b) {
    const Ref *left = a.operand->ref, *right = b.operand->ref;
    if (!left || !right)
        return left == right && (a.operand == a.insn || a.operand->bits == b.operand->bits);
    return holds_places(left) || holds_places(right) ? left->kind == right->kind
                                                     : same_referent(NULL, left, right);
}

static uint32_t pair_cost(Item a, Item b) {
    const Insn *left = a.insn, *right = b.insn;
    if (left->opcode != right->opcode)
        return COST_REPLACED;
    uint32_t differing = left->bits ^ right->bits;
    uint32_t registers = left->register_bits & right->register_bits;
    uint32_t immediates = left->immediate_bits & right->immediate_bits;
    if (differing & ~(registers | immediates))
        return COST_VARIANT + (same_operand(a, b) ? 0 : COST_REFERENT);
    return (differing & registers ? COST_REGISTER : 0U) + (differing & immediates ? COST_IMMEDIATE : 0U) +
           (same_operand(a, b) ? 0U : COST_REFERENT);
}

typedef enum { MOVE_PAIR, MOVE_DELETE, MOVE_INSERT } Move;

/* Row i holds the best last move to each (i, j) with j in the band. */
typedef struct {
    Items left, right;
    int half_width;
    uint8_t *moves;
} Grid;

static int band_start(const Grid *grid, int i) {
    return (int)((int64_t)i * grid->right.count / MAX(grid->left.count, 1)) - grid->half_width;
}

static uint8_t *move_at(const Grid *grid, int i, int j) {
    return &grid->moves[(size_t)i * (size_t)(2 * grid->half_width + 1) + (size_t)(j - band_start(grid, i))];
}

/* `costs` holds row i - 1 and is left holding row i. Cells outside the band are never reached. */
static void fill_row(const Grid *grid, int i, uint32_t *costs) {
    const uint32_t unreached = UINT32_MAX / 2;
    int start = band_start(grid, i), first = MAX(start, 0);
    int last = MIN(start + 2 * grid->half_width, grid->right.count);
    int above_last = i ? band_start(grid, i - 1) + 2 * grid->half_width : -1;
    bool has_corner = i && first > 0 && first > band_start(grid, i - 1) && first - 1 <= above_last;
    uint32_t corner = has_corner ? costs[first - 1] : unreached, before = unreached;
    uint8_t *move = move_at(grid, i, first);
    for (int j = first; j <= last; j++, move++) {
        uint32_t above = j <= above_last ? costs[j] : unreached;
        uint32_t best = i || j ? MIN(above, before) + COST_MISSING : 0;
        *move = above <= before ? MOVE_DELETE : MOVE_INSERT;
        if (corner <= best && corner < unreached) {
            uint32_t paired = corner + pair_cost(grid->left.items[i - 1], grid->right.items[j - 1]);
            *move = paired <= best ? MOVE_PAIR : *move;
            best = MIN(best, paired);
        }
        corner = above;
        costs[j] = before = best;
    }
}

/* Pairs of item indices, last first. */
static Pairs cheapest_alignment(Arena *arena, Items left, Items right) {
    int slope = right.count / MAX(left.count, 1) + 1;
    Grid grid = {left, right, MIN(MIN_BAND + abs(left.count - right.count), MAX_BAND) + slope, NULL};
    grid.moves = NEW_ARRAY(arena, uint8_t, (size_t)(left.count + 1) * (size_t)(2 * grid.half_width + 1));
    uint32_t *costs = NEW_ARRAY(arena, uint32_t, right.count + 1);
    for (int i = 0; i <= left.count; i++)
        fill_row(&grid, i, costs);
    Pairs pairs = {NEW_ARRAY(arena, Pair, left.count + right.count), 0, left.count + right.count};
    for (int i = left.count, j = right.count; i || j;) {
        Move move = *move_at(&grid, i, j);
        pairs.items[pairs.count++] =
            (Pair){move == MOVE_INSERT ? ABSENT : --i, move == MOVE_DELETE ? ABSENT : --j};
    }
    return pairs;
}

/* Numbers each row by the paired rows from it on, so that a branch to an instruction that the other side
 * lacks still agrees with a branch to the next one. */
static int *number_places(Arena *arena, const LbFunction *function, Items items, Pairs pairs,
                          bool is_reference) {
    int *places = NEW_ARRAY(arena, int, function->insns.count + 1);
    EACH (i, pairs) {
        Pair pair = pairs.items[i];
        if (pair.reference != ABSENT && pair.candidate != ABSENT)
            places[items.items[is_reference ? pair.reference : pair.candidate].insn - function->insns.items] =
                1;
    }
    for (int row = function->insns.count - 1; row >= 0; row--)
        places[row] += places[row + 1];
    return places;
}

static uint32_t target_cost(const Comparison *comparison, Item a, Item b) {
    const Ref *left = a.operand->ref, *right = b.operand->ref;
    if (left && right && holds_places(left) && left->kind == right->kind)
        return same_ref(comparison, left, right) ? 0 : COST_TARGET;
    bool are_branches = !left && !right && a.insn->reach == REACH_BRANCH && b.insn->reach == REACH_BRANCH;
    return are_branches && !same_place(comparison, a.insn->target, b.insn->target) ? COST_TARGET : 0;
}

/* By register of the reference, the candidate's that last stood for it. */
typedef struct {
    uint8_t stand_in[64];
} Renaming;

/* Fields are 3 bits wide in a 16-bit encoding, and 4 or 5 in the others. 0 for a register list. */
static int field_width(const Insn *insn) {
    int bits = __builtin_popcount(insn->register_bits), width = insn->size == 2 ? 3 : bits % 5 ? 4 : 5;
    return bits % width ? 0 : width;
}

static LbDifference compare_registers(Renaming *renaming, const Insn *left, const Insn *right) {
    int width = field_width(left);
    uint32_t seen[2] = {0}, mask = left->register_bits & right->register_bits;
    uint16_t first_pair = 0;
    bool is_news = !width && (left->bits ^ right->bits) & mask, differs = is_news;
    while (width && mask) {
        int shift = __builtin_ctz(mask);
        uint32_t field = (1U << width) - 1, own = left->bits >> shift & field,
                 other = right->bits >> shift & field;
        differs |= own != other;
        if (!is_news && own != other && renaming->stand_in[own] != other + 1) {
            is_news = true;
            first_pair = (uint16_t)(own << 8 | other);
        }
        renaming->stand_in[own] = (uint8_t)(other + 1);
        seen[0] |= 1U << own;
        seen[1] |= 1U << other;
        mask &= ~(field << shift);
    }
    return (LbDifference){.form = first_pair,
                          .kind = width && seen[0] == seen[1] ? LB_DIFFERENT_OPERANDS : LB_DIFFERENT_REGISTER,
                          .cost = is_news   ? COST_REGISTER
                                  : differs ? COST_REGISTER_AGAIN
                                            : 0};
}

static LbDifference compare_items(const Comparison *comparison, Renaming *renaming, Item a, Item b) {
    uint32_t cost = pair_cost(a, b) + target_cost(comparison, a, b);
    if (cost >= COST_REPLACED || a.insn->opcode != b.insn->opcode)
        return (LbDifference){.kind = LB_DIFFERENT_MNEMONIC, .cost = (uint8_t)cost};
    if (insn_form(a.insn) != insn_form(b.insn))
        return (LbDifference){.kind = LB_DIFFERENT_FORM, .cost = (uint8_t)cost};
    LbDifference registers = compare_registers(renaming, a.insn, b.insn);
    uint32_t rest = cost - (registers.cost ? MIN(cost, COST_REGISTER) : 0);
    if (!rest)
        return registers;
    return (LbDifference){.kind = rest < COST_REFERENT ? LB_DIFFERENT_IMMEDIATE : LB_DIFFERENT_REFERENT,
                          .cost = (uint8_t)(rest + registers.cost)};
}

static void record(LbScore *score, LbDifference difference, const Insn *place, const Insn *shown) {
    score->distance += difference.cost;
    score->code_hash = (score->code_hash ^ shown->bits ^ (uint32_t)difference.cost << 24) * 0x01000193 + 1;
    difference.offset = place->offset;
    difference.form = difference.kind == LB_DIFFERENT_REGISTER ? difference.form : insn_form(shown);
    if (difference.cost > COST_REGISTER_AGAIN && score->difference_count < LB_MAX_DIFFERENCES)
        score->differences[score->difference_count++] = difference;
}

void measure_distance(Arena *arena, const LbFunction *reference, const LbFunction *candidate,
                      LbScore *score) {
    Items left = gather_items(arena, reference), right = gather_items(arena, candidate);
    Pairs pairs = cheapest_alignment(arena, left, right);
    Comparison comparison = {reference, candidate, number_places(arena, reference, left, pairs, true),
                             number_places(arena, candidate, right, pairs, false), NULL};
    Renaming renaming = {0};
    for (int i = pairs.count - 1, next = 0; i >= 0; i--) {
        Pair pair = pairs.items[i];
        const Insn *place = next < left.count ? left.items[next].insn : &LAST(reference->insns);
        next += pair.reference != ABSENT;
        if (pair.candidate == ABSENT)
            record(score, (LbDifference){.kind = LB_DIFFERENT_MISSING, .cost = COST_MISSING}, place, place);
        else if (pair.reference == ABSENT)
            record(score, (LbDifference){.kind = LB_DIFFERENT_EXTRA, .cost = COST_MISSING}, place,
                   right.items[pair.candidate].insn);
        else
            record(score,
                   compare_items(&comparison, &renaming, left.items[pair.reference],
                                 right.items[pair.candidate]),
                   place, right.items[pair.candidate].insn);
    }
    score->distance = MAX(score->distance, 1);
}
