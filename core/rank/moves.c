#include "rank/moves.h"

#include "conform/conform.h"
#include "rank/choices.h"
#include "rank/row.h"

#include <xxhash.h>

typedef struct {
    const Variation *variation;
    int untaken;
} Tally;

typedef VEC(Tally) Tallies;

static int count_untaken(Arena *arena, Tallies *tallies, const Variation *variation) {
    EACH (i, *tallies)
        if (tallies->items[i].variation == variation)
            return ++tallies->items[i].untaken;
    PUSH(arena, *tallies, (Tally){variation, 1});
    return 1;
}

bool is_movable(const Variation *variation) {
    return variation != &ignore_map && variation != &defy_declaration;
}

Moves moves_from(Arena *arena, const Sites *sites, uint32_t code_size) {
    Moves moves = {0};
    Tallies tallies = {0};
    EACH (i, *sites) {
        Move move = {sites->items[i], false};
        if (!is_movable(move.site.variation))
            continue;
        for (move.site.option = 0; move.site.option < move.site.options; move.site.option++)
            if (move.site.option != sites->items[i].option)
                PUSH(arena, moves, move);
        if (!sites->items[i].option && count_untaken(arena, &tallies, move.site.variation) == 2)
            PUSH(arena, moves,
                 (Move){{.variation = move.site.variation, .option = 1, .to = code_size}, true});
    }
    return moves;
}

Sites moves_apply(Arena *arena, const Sites *sites, const Move *moves, int count) {
    Sites chosen = sites_taken(arena, sites);
    for (const Move *move = moves; move < moves + count; move++) {
        if (!move->all_sites) {
            choices_set(arena, &chosen, move->site);
            continue;
        }
        EACH (i, *sites) {
            Site site = sites->items[i];
            site.option = move->site.option;
            if (site.variation == move->site.variation)
                choices_set(arena, &chosen, site);
        }
    }
    return chosen;
}

uint64_t move_key(const Move *move) {
    const Site *site = &move->site;
    uint32_t numbers[] = {site->at, site->part, (uint32_t)site->option, move->all_sites};
    return XXH3_64bits_withSeed(numbers, sizeof numbers,
                                XXH3_64bits(site->variation->name, strlen(site->variation->name)));
}

uint32_t site_gap(const Site *site, uint32_t from, uint32_t to) {
    return from > site->to ? from - site->to : site->from > to ? site->from - to : 0;
}
