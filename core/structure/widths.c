/* Which variables are narrow, and with which sign they are declared. */
#include "structure/declared.h"

const Variation local_width = {"local-width", "a local is narrow, or is a word with casts", 24, CLUTTER};

const Variation local_type = {
    "local-type", "a narrow local has the other sign, or holds a byte in a halfword", 12, SPELLING};

/* Whether a value is an extension, taking a join that is being asked about to be one. */
static bool is_narrow(const Facts *facts, const Value *value, int width, bool is_signed, Values *assumed) {
    if (value->op == OP_COPY)
        return is_narrow(facts, ARG(value, 0), width, is_signed, assumed);
    if (value->op != OP_PARAM || ir_is_parameter(value))
        return value->op == OP_UNDEF || ir_is_extended(value, width, is_signed);
    EACH (i, *assumed)
        if (assumed->items[i] == value)
            return true;
    int index = ir_param_index(value);
    PUSH(facts->arena, *assumed, value->block->params.items[index]);
    EACH_EDGE_INTO (edge, value->block)
        if (!is_narrow(facts, edge->args.items[index], width, is_signed, assumed))
            return false;
    return true;
}

bool all_narrow(const Facts *facts, const Variable *variable, int width, bool is_signed) {
    Values assumed = {0};
    EACH (i, variable->values)
        if (!is_narrow(facts, variable->values.items[i], width, is_signed, &assumed))
            return false;
    return true;
}

static bool converts_to(const Facts *facts, const Value *value, int width) {
    if (value->op == OP_COPY && !is_named(facts, ARG(value, 0)))
        return converts_to(facts, ARG(value, 0), width);
    return ir_is_extension(value) && value->width == width;
}

static int demand_of(const Facts *facts, const Use *use) {
    const Value *user = use->user;
    return use->param ? 4
                      : operand_demand(user, (int)(use->slot - user->args.items), FACTS(facts, user)->demand);
}

/* How many more of the uses read the variable as signed than need it unsigned. */
static int signed_readings(const Facts *facts, const Variable *variable, int width) {
    int balance = 0;
    EACH (i, variable->values) {
        const Value *value = variable->values.items[i];
        EACH_USE (use, value) {
            const Value *user = use->user;
            if (use->param || user->op == OP_COPY || !is_named(facts, value))
                continue;
            if (user->op == OP_SEXT && user->width == width)
                balance += 2;
            else
                balance -= demand_of(facts, use) > width;
        }
    }
    return balance;
}

static bool is_used_unsigned(const Value *value) {
    EACH_USE (use, value)
        if (op_is(use->user->op, UNSIGNED))
            return true;
    return false;
}

static bool is_converted_to(const Facts *facts, const Variable *variable, int width) {
    EACH (i, variable->values)
        if (converts_to(facts, variable->values.items[i], width))
            return true;
    return false;
}

static bool is_lone_constant(const Variable *variable) {
    return variable->first->op == OP_CONST && variable->values.count == 1;
}

/* A local that could have this narrow type. */
typedef struct {
    const Facts *facts;
    const Variable *variable;
    int width;
    bool is_truncated; /* its values are no extensions, but their upper bytes are never read */
    bool holds_signed, is_signed, is_only_read_signed;
} Narrowing;

GATES(narrow_local_table, "narrow-local", Narrowing, site) {
    SITE_AT(site->variable->first->at);
    const Variable *variable = site->variable;
    SOUND_GATE("shift-stays-logical",
               "the compiler would shorten the shift of a signed narrow local, and bring its sign down",
               behaves(lift, BEHAVIOUR_SHORTENS_OPERATIONS) && any_value(variable, is_shifted_as_word));
    GATE("not-a-constant", "a lone constant is the same in any type",
         site->is_truncated && is_lone_constant(variable));
    if (variable && FACTS(site->facts, variable->first)->is_narrow_temporary)
        return;
    DOUBT("conversion-merged", "only a signed reading hides the conversion that an assignment makes",
          site->is_truncated &&
              !(site->is_only_read_signed && behaves(lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED)));
    DOUBT("shows-its-width", "it is never converted, read as signed, compared unsigned or passed as narrow",
          !site->is_truncated && !is_converted_to(site->facts, variable, site->width) &&
              signed_readings(site->facts, variable, site->width) <= 0 &&
              !is_passed_as_declared(site->facts, variable, site->width) &&
              (is_lone_constant(variable) || !any_value(variable, is_used_unsigned)));
    DOUBT("compared-as-narrow", "a narrow unsigned local would be compared unsigned",
          !site->is_truncated && !site->holds_signed && behaves(lift, BEHAVIOUR_SHORTENS_OPERATIONS) &&
              any_value(variable, is_compared_as_int));
    DOUBT("held-unsigned", "a narrow local is held zero-extended, so this is a word",
          !site->is_truncated && site->holds_signed && behaves(lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED));
}

static Narrowing by_uses(const Facts *facts, const Variable *variable) {
    const Value *reading = NULL;
    int demand = 0;
    bool only_signed = true;
    EACH (i, variable->values)
        EACH_USE (use, variable->values.items[i]) {
            const Value *user = use->user;
            if (use->param && FACTS(facts, use->param)->variable == variable)
                continue;
            demand = MAX(demand, demand_of(facts, use));
            only_signed &= user->op == OP_SEXT;
            reading = ir_is_extension(user) ? user : reading;
        }
    bool is_signed = reading && reading->op == OP_SEXT;
    return (Narrowing){facts, variable, demand > 2 ? 0 : demand, true, is_signed, is_signed, only_signed};
}

static Narrowing narrowing_of(const Facts *facts, const Variable *variable) {
    for (int width = 1; width <= 2; width++)
        for (int sign = 0; sign < 2; sign++) {
            if (!all_narrow(facts, variable, width, sign))
                continue;
            /* A value that fits a byte may still have been converted to a halfword. */
            width = is_converted_to(facts, variable, 2) ? 2 : width;
            return (Narrowing){facts, variable, width,
                               false, sign,     sign || signed_readings(facts, variable, width) > 0,
                               false};
        }
    return by_uses(facts, variable);
}

/* Where operations are shortened, even the type that changes no value decides in which width they are done.
 */
static void vary_type(Facts *facts, Variable *variable, bool is_truncated) {
    enum { EVIDENT, OTHER_SIGN, UNSIGNED_HALFWORD, SIGNED_HALFWORD, TYPES };
    bool may_widen =
        variable->width == 1 && !variable->parameter && (is_truncated || !variable->holds_signed);
    if (!behaves(facts->lift, BEHAVIOUR_NARROW_LOCALS_UNSIGNED))
        return;
    int option = choose_for(facts->lift, &local_type, variable->first, may_widen ? TYPES : UNSIGNED_HALFWORD);
    if (option == EVIDENT)
        return;
    variable->is_signed = option == OTHER_SIGN ? !variable->is_signed : option == SIGNED_HALFWORD;
    variable->width = option == OTHER_SIGN ? variable->width : 2;
    if (is_truncated || option != OTHER_SIGN)
        variable->holds_signed = variable->is_signed;
}

static void find_width(Facts *facts, Variable *variable) {
    const Value *parameter = variable->parameter;
    Narrowing site = parameter ? (Narrowing){.width = parameter->width, .holds_signed = parameter->is_signed}
                               : narrowing_of(facts, variable);
    if (!site.width || !(parameter || admits(facts->lift, &narrow_local_table, &site,
                                             site_for(&local_width, variable->first, 2))))
        return;
    variable->width = site.width;
    variable->holds_signed = site.holds_signed;
    variable->is_signed =
        parameter ? site.holds_signed || signed_readings(facts, variable, site.width) > 0 : site.is_signed;
    vary_type(facts, variable, site.is_truncated);
}

void find_widths(Facts *facts) {
    EACH_BLOCK (block, facts->function)
        EACH_VALUE (value, block) {
            Variable *variable = FACTS(facts, value)->variable;
            if (variable && value->cls == CLASS_I32 && variable->first == value)
                find_width(facts, variable);
        }
}
