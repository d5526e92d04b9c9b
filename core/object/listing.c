/* A function's rows as text. */
#include "object/listing.h"

void spell_plainly(Text *text, const Spelling *spelling) {
    text_format(text, "%s%s%s", spelling->mnemonic, *spelling->operands ? " " : "", spelling->operands);
}

void spell_with_last_operand(Text *text, const Spelling *spelling, const char *operand) {
    const char *last = strrchr(spelling->operands, ' ');
    int kept = last ? (int)(last + 1 - spelling->operands) : 0;
    text_format(text, "%s %.*s%s", spelling->mnemonic, kept, spelling->operands, operand);
}

void spell_string(Text *text, const char *string) {
    text_add(text, "\"");
    for (const char *at = string; *at; at++) {
        if (*at == '\n')
            text_add(text, "\\n");
        else if (*at < ' ' || *at > '~')
            text_format(text, "\\%03o", (unsigned char)*at);
        else
            text_format(text, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    }
    text_add(text, "\"");
}

static const char *with_addend(Arena *arena, const char *name, int64_t addend) {
    if (!addend)
        return name;
    return arena_format(arena, "%s%c0x%x", name, addend < 0 ? '-' : '+',
                        (uint32_t)(addend < 0 ? -addend : addend));
}

uint32_t labelled_offset(const LbFunction *function, int32_t place) {
    int row = place < 0 ? 0 : function_row_at(function, (uint32_t)place);
    return row < 0 ? function->size : function->insns.items[row].offset;
}

const char *spell_place(Arena *arena, const LbFunction *function, int32_t place) {
    uint32_t label = labelled_offset(function, place);
    return with_addend(arena, arena_format(arena, ".L%x", label), (int64_t)place - label);
}

const char *spell_reference(Arena *arena, const LbFunction *function, const Ref *ref, DataNamer *name_data,
                            void *context) {
    if (ref->kind == REF_LABEL)
        return spell_place(arena, function, ref->addend);
    bool is_named = ref->kind == REF_SYMBOL && !(ref->datum && ref->datum->is_anonymous);
    return with_addend(arena, is_named ? ref->name : name_data(context, ref), ref->addend);
}

typedef struct {
    Arena *arena;
    const LbFunction *function;
    DataNamer *name_data;
    void *context;
    csh native, foreign;
} Lister;

static const char *spell_address(const Lister *lister, const Insn *insn) {
    const Ref *ref = insn->ref;
    if (!ref) {
        bool is_placed = insn->reach == REACH_POOL ? (uint32_t)insn->target < lister->function->size
                                                   : insn->reach != REACH_NONE;
        return is_placed ? spell_place(lister->arena, lister->function, insn->target) : NULL;
    }
    return spell_reference(lister->arena, lister->function, ref, lister->name_data, lister->context);
}

static const char *list_data(const Lister *lister, const Insn *insn, const char *address) {
    const char *directive = insn->size == 4 ? ".4byte" : insn->size == 2 ? ".2byte" : ".byte";
    if (address)
        return arena_format(lister->arena, "%s %s", directive, address);
    return arena_format(lister->arena, "%s 0x%0*x", directive, insn->size * 2, insn->bits);
}

static const char *list_row(const Lister *lister, const Insn *insn) {
    const LbFunction *function = lister->function;
    const Format *format = function->isa->format;
    const char *address = spell_address(lister, insn);
    if (insn->is_data || (insn->ref && insn->ref->part == LB_PART_WORD))
        return list_data(lister, insn, address);
    cs_insn *decoded = NULL;
    size_t count = cs_disasm(insn->is_foreign ? lister->foreign : lister->native,
                             function->bytes + insn->offset, insn->size, insn->offset, 1, &decoded);
    Spelling spelling = {insn, function_read(function, insn->offset, insn->is_foreign ? 4 : format->unit),
                         count ? decoded->mnemonic : NULL, count ? decoded->op_str : "", address};
    Text text = {.arena = lister->arena};
    format->syntax->spell(&text, &spelling);
    cs_free(decoded, count);
    return text_string(&text);
}

const char **list_rows(Arena *arena, const LbFunction *function, DataNamer *name_data, void *context) {
    const Syntax *syntax = function->isa->format->syntax;
    cs_mode order = function->big_endian ? CS_MODE_BIG_ENDIAN : CS_MODE_LITTLE_ENDIAN;
    Lister lister = {arena, function, name_data, context, 0, 0};
    /* A handle that failed to open decodes nothing, and its rows are listed as numbers. */
    (void)cs_open(syntax->arch, syntax->mode | order, &lister.native);
    if (function->foreign_mode)
        (void)cs_open(syntax->arch, syntax->foreign_mode | order, &lister.foreign);
    const char **lines = NEW_ARRAY(arena, const char *, function->insns.count);
    EACH (i, function->insns)
        lines[i] = list_row(&lister, &function->insns.items[i]);
    (void)cs_close(&lister.native);
    (void)cs_close(&lister.foreign);
    return lines;
}
