/* A hash of all that the scorer reads of a function. It does not depend on where the function or
 * its data lie in their sections. */
#include "object/function.h"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

static void add_bytes(XXH3_state_t *state, const void *bytes, size_t size) {
    (void)XXH3_128bits_update(state, bytes, size);
}

static void add_name(XXH3_state_t *state, const char *name) {
    add_bytes(state, name ? name : "", name ? strlen(name) + 1 : 1);
}

typedef struct {
    XXH3_state_t *state;
    Arena *arena;
    VEC(const Datum *) data; /* variables and tables of pointers, as they are met */
} Digester;

static uint64_t number_of(Digester *digester, const Datum *datum) {
    if (!datum || (!datum->is_writable && !datum->has_pointers))
        return 0;
    EACH (i, digester->data)
        if (is_same_datum(digester->data.items[i], datum))
            return (uint64_t)i + 1;
    PUSH(digester->arena, digester->data, datum);
    return (uint64_t)digester->data.count;
}

static void add_ref(Digester *digester, const Ref *ref) {
    XXH3_state_t *state = digester->state;
    uint64_t fields[] = {ref->kind,
                         ref->part,
                         (uint32_t)ref->addend,
                         ref->size,
                         ref->is_relative,
                         ref->is_anonymous,
                         number_of(digester, ref->datum),
                         ref->data != NULL,
                         (uint64_t)ref->aliases.count};
    add_bytes(state, fields, sizeof fields);
    add_name(state, ref->name);
    if (ref->data)
        add_bytes(state, ref->data, ref->size);
    if (ref->targets)
        add_bytes(state, ref->targets, ref->size);
    EACH (i, ref->aliases) {
        add_name(state, ref->aliases.items[i].name);
        add_bytes(state, &ref->aliases.items[i].addend, sizeof(int32_t));
    }
}

static void add_contents(Digester *digester, const Datum *datum) {
    uint32_t fields[] = {datum->size, datum->least_size, datum->is_writable, datum->is_indexed}, at = 0;
    add_bytes(digester->state, fields, sizeof fields);
    Refs pointers = datum_pointers(digester->arena, datum);
    EACH (i, pointers) {
        uint32_t offset = pointers.items[i].offset;
        add_bytes(digester->state, datum->bytes + at, offset - MIN(at, offset));
        add_bytes(digester->state, &offset, sizeof offset);
        add_ref(digester, &pointers.items[i]);
        at = MIN(offset + 4, datum->size);
    }
    if (datum->bytes)
        add_bytes(digester->state, datum->bytes + at, datum->size - at);
}

void lb_function_digest(const LbFunction *function, uint8_t digest[16]) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    (void)XXH3_128bits_reset(&state);
    Digester digester = {.state = &state, .arena = lb_arena_new()};
    add_name(&state, function->isa->name);
    add_name(&state, function->c_name);
    EACH (i, function->insns) {
        const Insn *insn = &function->insns.items[i];
        uint32_t fields[] = {insn->size, insn->opcode, insn->bits, insn->ref != NULL,
                             insn->ref ? 0 : (uint32_t)insn->target};
        add_bytes(&state, fields, sizeof fields);
        if (insn->ref)
            add_ref(&digester, insn->ref);
    }
    EACH (i, digester.data)
        add_contents(&digester, digester.data.items[i]);
    lb_arena_free(digester.arena);
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits_digest(&state));
    memcpy(digest, canonical.digest, sizeof canonical.digest);
}
