/* A function as a whole GNU assembly file, with its jump tables and the data that has no name of its own.
 * Every named symbol is left undefined, as a candidate leaves it. */
#include "object/listing.h"

typedef struct {
    const Ref *ref;
    const char *name;
} Constant;

typedef struct {
    Text text;
    const LbFunction *function;
    VEC(Constant) constants;
    bool has_macro;
} Writer;

static bool is_same_constant(const Ref *a, const Ref *b) {
    if (a->datum || b->datum)
        return a->datum && b->datum && is_same_datum(a->datum, b->datum);
    return a->size == b->size && memcmp(a->targets, b->targets, a->size) == 0;
}

/* m2c knows a jump table by the prefix jtbl. */
static const char *name_constant(void *context, const Ref *ref) {
    Writer *writer = context;
    EACH (i, writer->constants)
        if (is_same_constant(writer->constants.items[i].ref, ref))
            return writer->constants.items[i].name;
    const char *name =
        ref->name ? ref->name
                  : arena_format(writer->text.arena, "%s_%s_%d", ref->kind == REF_TABLE ? "jtbl" : "data",
                                 writer->function->c_name, writer->constants.count);
    PUSH(writer->text.arena, writer->constants, (Constant){ref, name});
    return name;
}

/* By offset, the function's end included. */
static bool *find_labels(Arena *arena, const LbFunction *function) {
    bool *labelled = NEW_ARRAY(arena, bool, function->size + 1);
    EACH (i, function->insns) {
        const Insn *insn = &function->insns.items[i];
        const Ref *ref = insn->ref;
        if (ref ? ref->kind == REF_LABEL : insn->reach != REACH_NONE)
            labelled[labelled_offset(function, ref ? ref->addend : insn->target)] = true;
        for (uint32_t entry = 0; ref && ref->kind == REF_TABLE && entry < ref->size / 4; entry++)
            labelled[labelled_offset(function, (int32_t)ref->targets[entry])] = true;
    }
    return labelled;
}

static void write_entry(Writer *writer, const Syntax *syntax) {
    const LbFunction *function = writer->function;
    bool is_foreign = function->insns.items[0].is_foreign;
    text_format(&writer->text, "%s\t.text\n\t.balign 4\n", syntax->prelude);
    if (function->address % 4)
        text_format(&writer->text, "\t.space %u\n", function->address % 4);
    if (syntax->enter_native)
        text_format(&writer->text, "\t%s\n", is_foreign ? syntax->enter_foreign : syntax->enter_native);
    text_format(&writer->text, "\t.globl %s\n\t.type %s, %%function\n", function->c_name, function->c_name);
    if (syntax->native_entry && !is_foreign)
        text_format(&writer->text, "\t%s\n", syntax->native_entry);
    text_format(&writer->text, "%s:\n", function->c_name);
}

static void write_code(Writer *writer, const Syntax *syntax) {
    const LbFunction *function = writer->function;
    const char **lines = list_rows(writer->text.arena, function, name_constant, writer);
    const bool *labelled = find_labels(writer->text.arena, function);
    bool is_foreign = function->insns.items[0].is_foreign;
    EACH (i, function->insns) {
        const Insn *insn = &function->insns.items[i];
        if (!insn->is_data && insn->is_foreign != is_foreign) {
            is_foreign = insn->is_foreign;
            text_format(&writer->text, "\t%s\n", is_foreign ? syntax->enter_foreign : syntax->enter_native);
        }
        if (labelled[insn->offset])
            text_format(&writer->text, ".L%x:\n", insn->offset);
        text_format(&writer->text, "\t%s\n", lines[i]);
    }
    if (labelled[function->size])
        text_format(&writer->text, ".L%x:\n", function->size);
    text_format(&writer->text, "\t.size %s, .-%s\n", function->c_name, function->c_name);
}

/* m2c cannot read a difference of labels, but takes `.rel` for an entry that names its second operand. */
static void write_table(Writer *writer, const Constant *table) {
    const Ref *ref = table->ref;
    if (ref->is_relative && !writer->has_macro)
        text_add(&writer->text, ".macro .rel table, label\n\t.4byte \\label-\\table\n.endm\n");
    writer->has_macro |= ref->is_relative;
    for (uint32_t i = 0; i < ref->size / 4; i++) {
        const char *label = spell_place(writer->text.arena, writer->function, (int32_t)ref->targets[i]);
        if (ref->is_relative)
            text_format(&writer->text, "\t.rel %s, %s\n", table->name, label);
        else
            text_format(&writer->text, "\t.4byte %s\n", label);
    }
}

static void write_bytes(Writer *writer, const Datum *datum, uint32_t at, uint32_t end) {
    for (; at % 4 == 0 && at + 4 <= end; at += 4)
        text_format(&writer->text, "\t.4byte 0x%08x\n",
                    read_unsigned(datum->bytes + at, 4, writer->function->big_endian));
    for (; at < end; at++)
        text_format(&writer->text, "\t.byte 0x%02x\n", datum->bytes[at]);
}

static void write_data(Writer *writer, const Datum *datum) {
    uint32_t at = 0;
    if (!datum->bytes) {
        text_format(&writer->text, "\t.space %u\n", datum->size);
        return;
    }
    if (datum->is_string) {
        text_add(&writer->text, "\t.asciz ");
        spell_string(&writer->text, (const char *)datum->bytes);
        text_add(&writer->text, "\n");
        at = (uint32_t)strlen((const char *)datum->bytes) + 1;
    }
    Refs pointers = datum_pointers(writer->text.arena, datum);
    EACH (i, pointers) {
        const Ref *pointer = &pointers.items[i];
        write_bytes(writer, datum, at, pointer->offset);
        text_format(&writer->text, "\t.4byte %s\n",
                    spell_reference(writer->text.arena, writer->function, pointer, name_constant, writer));
        at = pointer->offset + 4;
    }
    write_bytes(writer, datum, at, datum->size);
}

/* Where code can hold data, m2c looks for a jump table nowhere else. */
static const char *section_for(const Writer *writer, const Datum *datum) {
    if (!datum)
        return writer->function->isa->format->native_mark ? ".text" : ".rodata";
    return !datum->is_writable ? ".rodata" : datum->bytes ? ".data" : ".bss";
}

static void write_constant(Writer *writer, Constant constant) {
    const Datum *datum = constant.ref->datum;
    text_format(&writer->text, "\n\t.section %s\n\t.balign %d\n%s:\n", section_for(writer, datum),
                (datum ? datum->size : constant.ref->size) % 8 ? 4 : 8, constant.name);
    if (datum)
        write_data(writer, datum);
    else
        write_table(writer, &constant);
    text_format(&writer->text, "\t.size %s, .-%s\n", constant.name, constant.name);
}

const char *lb_function_assembly(LbArena *arena, const LbFunction *function) {
    const Syntax *syntax = function->isa->format->syntax;
    Writer writer = {.text = {.arena = arena}, .function = function};
    write_entry(&writer, syntax);
    write_code(&writer, syntax);
    EACH (i, writer.constants)
        write_constant(&writer, writer.constants.items[i]);
    return text_string(&writer.text);
}
