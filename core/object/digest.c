/* A hash of all that the scorer reads of a function. It does not depend on where the function or
 * its data lie in their sections. */
#include "isa/isa.h"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

static void add_bytes(XXH3_state_t *state, const void *bytes, size_t size) {
    (void)XXH3_128bits_update(state, bytes, size);
}

static void add_name(XXH3_state_t *state, const char *name) {
    add_bytes(state, name ? name : "", name ? strlen(name) + 1 : 1);
}

static void add_ref(XXH3_state_t *state, const Ref *ref) {
    uint64_t fields[] = {ref->kind,     ref->part,         (uint32_t)ref->addend,
                         ref->size,     ref->is_relative,  ref->is_anonymous,
                         ref->pointers, ref->data != NULL, (uint64_t)ref->aliases.count};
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

void lb_function_digest(const LbFunction *function, uint8_t digest[16]) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    (void)XXH3_128bits_reset(&state);
    add_name(&state, function->isa->name);
    add_name(&state, function->c_name);
    EACH (i, function->insns) {
        const Insn *insn = &function->insns.items[i];
        uint32_t fields[] = {insn->size, insn->opcode, insn->bits, insn->ref != NULL,
                             insn->ref ? 0 : (uint32_t)insn->target};
        add_bytes(&state, fields, sizeof fields);
        if (insn->ref)
            add_ref(&state, insn->ref);
    }
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits_digest(&state));
    memcpy(digest, canonical.digest, sizeof canonical.digest);
}
