/* The features of the value that a site is about: what it is, where it lives, and who uses it. */
#include "rank/features.h"

enum { MOST_USES = 3 };

/* The value that the site is about, or else the last that its instruction makes. */
static const Value *subject_of(const Scene *scene, const Site *site) {
    int first = 0;
    for (int last = scene->values.count; first < last;) {
        int middle = (first + last) / 2;
        if (scene->values.items[middle]->at < site->at)
            first = middle + 1;
        else
            last = middle;
    }
    const Value *subject = NULL;
    for (int i = first; i < scene->values.count && scene->values.items[i]->at == site->at; i++) {
        const Value *value = scene->values.items[i];
        if (site_part(value) == site->part)
            return value;
        subject = !subject || !op_is(value->op, LEAF) ? value : subject;
    }
    return subject;
}

static uint32_t operation_value(const Value *value) {
    uint32_t detail = value->op != OP_CONST ? (uint32_t)(MIN(value->width, 4) % 4 << 1 | value->is_signed)
                      : value->imm < 0      ? 1
                      : value->imm > 0xffff ? 2
                      : value->imm > 0xff   ? 3
                                            : 4 + (value->imm != 0);
    return name_value(op_info[value->op].text) << 4 | (uint32_t)class_is_float(value->cls) << 3 | detail;
}

static uint32_t holder_value(const Scene *scene, const Value *value) {
    const Name *holder = scene->holders[value->id];
    if (!holder)
        return 0;
    uint32_t kind =
        holder->type->kind == TYPE_INT ? MIN(holder->type->size, 4) * 2 + holder->type->is_signed : 1;
    return (uint32_t)(holder->at != value->at) << 5 | (uint32_t)(holder->kind == NAME_PARAM) << 4 | kind;
}

static void add_difference_at(Features *features, const Scene *scene, FeatureKind kind, uint32_t at) {
    Range own = differences_in(scene, at, at, 0);
    if (own.begin < own.end)
        features_add(features, (Feature)kind << 24 | difference_value(own.end - 1));
}

static void add_life(Features *features, const Scene *scene, const Value *value) {
    uint32_t end = value->at, crosses = 0;
    int count = 0;
    EACH_USE (use, value) {
        end = MAX(end, use->user->at);
        crosses |= (uint32_t)(use->user->block != value->block) |
                   (uint32_t)(use->user->block->loop != value->block->loop) << 1;
        if (count++ >= MOST_USES)
            continue;
        bool is_first = !use->param && use->slot == use->user->args.items;
        features_add(features, FEATURE(USER, use->param ? 0 : operation_value(use->user) << 1 | is_first));
        add_difference_at(features, scene, FEATURE_AT_USE, use->user->at);
    }
    EACH (i, scene->calls)
        crosses |= (uint32_t)(scene->calls.items[i] > value->at && scene->calls.items[i] < end) << 2;
    features_add(features, FEATURE(LIFE, (uint32_t)(value->block->loop != NULL) << 7 | crosses << 4 |
                                             magnitude((uint32_t)value->use_count, 4)));
}

/* What stands for the value's register in the candidate, by the last such difference up to the value. */
static void add_stand_in(Features *features, const Scene *scene, const Value *value) {
    const LbDifference *each = first_from(scene, value->at + 1);
    while (each > scene->score->differences)
        if ((--each)->kind == LB_DIFFERENT_REGISTER && each->form >> 8 == value->home) {
            features_add(features,
                         FEATURE(STAND_IN, register_change(each->form) << 1 | (each->offset == value->at)));
            return;
        }
}

void add_subject_features(Features *features, const Scene *scene, const Site *site) {
    const Value *value = subject_of(scene, site);
    if (!value)
        return;
    bool is_in_place = false;
    for (int i = 0; i < MIN(value->args.count, 2); i++) {
        const Value *operand = value->args.items[i];
        is_in_place |= operand->home == value->home;
        features_add(features, FEATURE(OPERAND, operation_value(operand) << 2 |
                                                    (uint32_t)(operand->use_count > 1) << 1 |
                                                    (scene->holders[operand->id] != NULL)));
        add_difference_at(features, scene, FEATURE_AT_OPERAND, operand->at);
        if (value->home == HOME_NONE)
            add_stand_in(features, scene, operand);
    }
    uint32_t home = value->home == HOME_NONE ? 0xff : value->spill ? 0xfe : (uint32_t)MIN(value->home, 0xfe);
    features_add(features, FEATURE(VALUE, operation_value(value)));
    features_add(features, FEATURE(HOLDER, holder_value(scene, value)));
    features_add(features, FEATURE(HOME, scene->unit << 12 | (uint32_t)is_in_place << 8 | home));
    add_stand_in(features, scene, value);
    add_life(features, scene, value);
}
