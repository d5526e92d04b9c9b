/* MIPS o32 objects: their relocations, and the shape of each instruction as the scorer sees it. */
#include "object/format.h"

enum { JUMP_FIELD = 0x03ffffff, RS = 0x03e00000, RT = 0x001f0000, RD = 0x0000f800, SA = 0x000007c0 };

#define MAJOR 0xfc000000U
#define FUNCTION 0x3fU

/* How many relocations away the other half of an address is looked for. */
enum { PAIR_WINDOW = 512 };

static const RelocationType relocation_types[] = {
    {R_MIPS_HI16, LB_PART_HIGH, 0xffff, false},
    {R_MIPS_LO16, LB_PART_LOW, 0xffff, false},
    {R_MIPS_26, LB_PART_CALL, JUMP_FIELD, false},
    {R_MIPS_32, LB_PART_WORD, ~0U, false},
    {R_MIPS_GPREL16, LB_PART_SMALL_DATA, 0xffff, false},
    {R_MIPS_LITERAL, LB_PART_SMALL_DATA, 0xffff, false},
    {R_MIPS_PC16, LB_PART_CALL, 0xffff, false},
    {R_MIPS_JALR, LB_PART_WORD, 0, false},
    {R_MIPS_NONE, LB_PART_WORD, 0, false},
};

static uint32_t word_at(const LbObject *object, const Section *section, uint32_t offset) {
    return read_unsigned(section->bytes + offset, 4, object->big_endian);
}

static uint32_t word_of(const LbObject *object, const Section *section, const Relocation *relocation) {
    return word_at(object, section, relocation->offset);
}

static int32_t joined(uint32_t high_word, uint32_t low_word) {
    return (int32_t)((high_word << 16) + (uint32_t)sign_extend_field(low_word, 16));
}

enum {
    OP_ADDIU = 0x09,
    OP_LUI = 0x0f,
    OP_LB = 0x20,
    OP_LWR = 0x26,
    OP_SB = 0x28,
    SLL = 0,
    ADDU = 0x21,
    SUBU = 0x23
};

/* How far back the instruction that set a base register is looked for, and how far on its use. */
enum { BASE_WINDOW = 256, COPY_WINDOW = 24, LONGEST_PRODUCT = 6 };

static Access memory_access(uint32_t word) {
    uint32_t major = word >> 26;
    bool is_float = (major & 0x33) == 0x31;
    uint8_t width = is_float ? (major & 4 ? 8 : 4) : (major & 3) == 3 ? 4 : (major & 3) + 1;
    bool is_whole = is_float || (major >> 4 == OP_LB >> 4 && (major & 3) != 2);
    return is_whole ? (Access){ACCESS_DIRECT, width, is_float, major >> 3 & 1, 0} : (Access){0};
}

static bool is_temporary(uint32_t number) {
    return (number >= 8 && number <= 15) || number == 24 || number == 25;
}

/* IDO copies a struct from an address in a temporary register: it loads the first piece and stores it. */
static bool is_copied_from(const LbObject *object, const Section *section, const Relocation *low) {
    uint32_t word = word_of(object, section, low), base = word >> 16 & 31, loaded = 0;
    uint32_t end = MIN(section->size - 4, low->offset + 4 * COPY_WINDOW);
    for (uint32_t at = low->offset + 4; word >> 26 == OP_ADDIU && is_temporary(base) && at <= end; at += 4) {
        uint32_t later = word_at(object, section, at);
        uint32_t start = later >> 26 == OP_LWR ? 2 : 0;
        if (!loaded && later >> 29 == OP_LB >> 3 && (later & (RS | 0xffff)) == (base << 21 | start))
            loaded = later & RT;
        else if (loaded && later >> 29 == OP_SB >> 3 && (later & RT) == loaded)
            return true;
        else if ((later & (MAJOR | FUNCTION)) == ADDU &&
                 ((later >> 21 & 31) == base || (later >> 16 & 31) == base))
            break;
    }
    return false;
}

/* A register as a multiple of another, by the shifts and sums ahead of an instruction. */
typedef struct {
    uint32_t of, times;
} Multiple;

static Multiple multiple_in(const LbObject *object, const Section *section, uint32_t at, uint32_t number,
                            int depth) {
    for (uint32_t back = 4; depth && back <= MIN(at, 4 * COPY_WINDOW); back += 4) {
        uint32_t word = word_at(object, section, at - back), form = word & (MAJOR | FUNCTION);
        if ((word >> (word & MAJOR ? 16 : 11) & 31) != number || word >> 29 == OP_SB >> 3)
            continue;
        if (form != SLL && form != ADDU && form != SUBU)
            break;
        Multiple right = multiple_in(object, section, at - back, word >> 16 & 31, depth - 1);
        if (form == SLL)
            return (Multiple){right.of, right.times << (word >> 6 & 31)};
        Multiple left = multiple_in(object, section, at - back, word >> 21 & 31, depth - 1);
        if (left.of != right.of)
            return (Multiple){number, MIN(left.times, right.times)};
        return (Multiple){left.of, form == ADDU ? left.times + right.times : left.times - right.times};
    }
    return (Multiple){number, 1};
}

/* The step of what an `addu` adds to a base register. */
static uint16_t stride_added(const LbObject *object, const Section *section, uint32_t at, uint32_t base) {
    uint32_t word = word_at(object, section, at), index = (word >> 21 & 31) == base ? word >> 16 : word >> 21;
    return (uint16_t)MAX(multiple_in(object, section, at, index & 31, LONGEST_PRODUCT).times & INT16_MAX, 1);
}

static uint16_t stride_after(const LbObject *object, const Section *section, const Relocation *low) {
    uint32_t word = word_of(object, section, low), base = word >> 16 & 31;
    uint32_t end = MIN(section->size - 4, low->offset + 4 * COPY_WINDOW);
    for (uint32_t at = low->offset + 4; word >> 26 == OP_ADDIU && at <= end; at += 4) {
        uint32_t later = word_at(object, section, at);
        if ((later & (MAJOR | FUNCTION)) == ADDU &&
            ((later >> 21 & 31) == base || (later >> 16 & 31) == base))
            return stride_added(object, section, at, base);
        if ((later >> (later & MAJOR ? 16 : 11) & 31) == base)
            break;
    }
    return 0;
}

/* A load or store is indexed if something was added to its base register after the `lui`. */
static Access access_of(const LbObject *object, const Section *section, const Relocation *low) {
    uint32_t word = word_of(object, section, low), base = word >> 21 & 31;
    Access access = memory_access(word);
    for (uint32_t back = 4; access.form && back <= MIN(low->offset, 4 * BASE_WINDOW); back += 4) {
        uint32_t earlier = word_at(object, section, low->offset - back);
        if ((earlier & (MAJOR | FUNCTION)) == ADDU && (earlier >> 11 & 31) == base)
            return (Access){ACCESS_INDEXED, access.width, access.is_float, access.is_store,
                            MAX(stride_added(object, section, low->offset - back, base), access.width)};
        if (earlier >> 26 == OP_LUI && (earlier >> 16 & 31) == base)
            return access;
    }
    return (Access){.form = is_copied_from(object, section, low) ? ACCESS_COPIED : ACCESS_UNKNOWN,
                    .stride = stride_after(object, section, low)};
}

/* The ABI puts a HI16 before its LO16 in the table, wherever the two are in the code. */
static void read_high(const LbObject *object, Section *section, int index) {
    Relocation *high = &section->relocations.items[index];
    high->addend = joined(word_of(object, section, high), 0);
    for (int i = index + 1; i < MIN(section->relocations.count, index + PAIR_WINDOW); i++) {
        const Relocation *low = &section->relocations.items[i];
        if (low->number == R_MIPS_LO16 && low->symbol == high->symbol) {
            high->addend = joined(word_of(object, section, high), word_of(object, section, low));
            high->access = access_of(object, section, low);
            return;
        }
    }
}

/* A LO16 that shares its HI16 has no partner in the table. It takes the nearest `lui` of its symbol,
 * preferring one that comes before it and sets its base register. */
static const Relocation *shared_high(const LbObject *object, const Section *section, int index) {
    const Relocation *low = &section->relocations.items[index], *best = NULL;
    uint32_t base = word_of(object, section, low) >> 21 & 31;
    uint64_t best_cost = UINT64_MAX;
    for (int i = MAX(0, index - PAIR_WINDOW); i < MIN(section->relocations.count, index + PAIR_WINDOW); i++) {
        const Relocation *high = &section->relocations.items[i];
        if (high->number != R_MIPS_HI16 || high->symbol != low->symbol)
            continue;
        uint64_t cost = high->offset < low->offset
                            ? low->offset - high->offset
                            : (uint64_t)high->offset - low->offset + MAX_FUNCTION_BYTES;
        if ((word_of(object, section, high) >> 16 & 31) != base)
            cost += 2ULL * MAX_FUNCTION_BYTES;
        if (cost < best_cost) {
            best = high;
            best_cost = cost;
        }
    }
    return best;
}

static void read_low(const LbObject *object, Section *section, int index) {
    Relocation *low = &section->relocations.items[index];
    const Relocation *high = index ? low - 1 : NULL;
    bool is_paired = high && high->number == R_MIPS_HI16 && high->symbol == low->symbol;
    if (!is_paired)
        high = shared_high(object, section, index);
    low->addend = joined(high ? word_of(object, section, high) : 0, word_of(object, section, low));
    low->access = access_of(object, section, low);
    low->is_interior = !is_paired && high;
}

/* An offset from gp to a static was worked out against the value of gp that .reginfo records. */
static uint32_t assumed_gp(const LbObject *object) {
    const Section *section = section_named(object, ".reginfo");
    bool is_whole = section && section->bytes && section->size >= sizeof(Elf32_RegInfo);
    return is_whole ? word_at(object, section, offsetof(Elf32_RegInfo, ri_gp_value)) : 0;
}

static int32_t whole_addend(const Relocation *relocation, uint32_t word, uint32_t gp) {
    bool is_local = relocation->symbol->is_local;
    switch (relocation->number) {
    case R_MIPS_32: return (int32_t)word;
    case R_MIPS_26: return is_local ? (int32_t)(word & JUMP_FIELD) * 4 : sign_extend_field(word, 26) * 4;
    case R_MIPS_PC16: return sign_extend_field(word, 16) * 4 + 4;
    default: return (int32_t)((uint32_t)sign_extend_field(word, 16) + (is_local ? gp : 0));
    }
}

static void read_addends(const LbObject *object, Section *section) {
    uint32_t gp = assumed_gp(object);
    EACH (i, section->relocations) {
        Relocation *relocation = &section->relocations.items[i];
        if (relocation->number == R_MIPS_HI16)
            read_high(object, section, i);
        else if (relocation->number == R_MIPS_LO16)
            read_low(object, section, i);
        else if (relocation->type)
            relocation->addend = whole_addend(relocation, word_of(object, section, relocation), gp);
        if (relocation->type && relocation->type->part == LB_PART_SMALL_DATA)
            relocation->access = memory_access(word_of(object, section, relocation));
    }
}

static const Encoding encodings[] = {
    {0xffffffff, 0x00000000, 0x100, 0, 0, 0},                /* nop */
    {0xffff0000, 0x10000000, 0x200, 0, 0, 0},                /* b */
    {0xb81f0000, 0x10000000, 0x300, MAJOR, RS, 0},           /* beqz, bnez and their likely forms */
    {0xffe007ff, 0x00000023, 0x400, 0, RT | RD, 0},          /* negu */
    {0xfc00003c, 0x00000000, 0, FUNCTION, RT | RD, SA},      /* shifts by a constant */
    {0xfc00003e, 0x0000000c, 0, FUNCTION, 0, 0x03ffffc0},    /* syscall, break */
    {0xfc000000, 0x00000000, 0, FUNCTION, RS | RT | RD, SA}, /* three registers */
    {0xfc000000, 0x04000000, 0, MAJOR | RT, RS, 0xffff},     /* bltz, bgez and their kin */
    {0xf8000000, 0x08000000, 0, MAJOR, 0, JUMP_FIELD},       /* j, jal */
    {0xffe00000, 0x45000000, 0, MAJOR | RS | RT, 0, 0},      /* bc1f, bc1t */
    {0xf2000000, 0x42000000, 0, MAJOR | RS | FUNCTION, RT | RD | SA, 0}, /* coprocessor arithmetic */
    {0xf0000000, 0x40000000, 0, MAJOR | RS, RT | RD, 0},                 /* moves to and from a coprocessor */
    {0, 0, 0, MAJOR, RS | RT, 0xffff},
};

static bool is_branch(uint32_t word) {
    uint32_t major = word >> 26;
    return (major & ~0x13U) == 4 || (major == 1 && !(word & 0x000c0000)) || (word & 0xf3e00000) == 0x41000000;
}

static bool is_jump(uint32_t word) {
    return word >> 27 == 1;
}

static void describe(const LbFunction *function, Insn *insn) {
    uint32_t word = insn->bits = function_read(function, insn->offset, 4);
    insn->size = 4;
    describe_encoding(encodings, insn);
    if (is_branch(word)) {
        insn->reach = word >> 26 == 1 && word & 0x00100000 ? REACH_CALL : REACH_BRANCH;
        insn->target = (int32_t)insn->offset + 4 + sign_extend_field(word, 16) * 4;
        insn->bits &= ~0xffffU;
    }
}

static bool has_delay_slot(uint32_t word) {
    return is_branch(word) || is_jump(word) || (word & 0xfc00003e) == 8;
}

static bool is_padding(const LbFunction *function, const Insn *last) {
    const Insn *before = last - 1;
    return function_read(function, last->offset, last->size) == 0 && !has_delay_slot(before->bits);
}

static Effect effect_of(uint32_t word) {
    enum {
        ADDIU_SP = 0x27bd,
        LOAD_RA = 0x8fbf,
        B = 0x1000,
        BAL = 0x0411,
        JR_RA = 0x03e00008,
        JR = 8,
        JALR = 9
    };
    uint32_t top = word >> 16, through = word & (MAJOR | FUNCTION);
    if (top == ADDIU_SP || top == LOAD_RA)
        return top == ADDIU_SP && word & 0x8000 ? EFFECT_OPENS : EFFECT_CLOSES;
    if (word >> 26 == 3 || through == JALR || top == BAL)
        return EFFECT_CALLS;
    if (through == JR)
        return word == JR_RA ? EFFECT_LEAVES : EFFECT_SWITCHES;
    return word >> 26 == 2 || top == B ? EFFECT_JUMPS : EFFECT_NONE;
}

extern const Syntax mips_syntax;

const Format mips_format = {
    .machine = EM_MIPS,
    .unit = 4,
    .delay = true,
    .relocation_types = relocation_types,
    .relocation_type_count = COUNT(relocation_types),
    .syntax = &mips_syntax,
    .read_addends = read_addends,
    .describe = describe,
    .effect_of = effect_of,
    .is_padding = is_padding,
};
