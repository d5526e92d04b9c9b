#include "rank/lessons.h"

#include "rank/stand.h"

#include <math.h>

enum { MOST_CHOICES = 16, LIKELY_ONE_IN = 25, RARELY_ONE_IN = 16 };

static int lesson_count(const Field *field) {
    int choices = field->winner >= 0 && field_matches(field, field->winner)
                      ? field->entries.items[field->winner].chosen.count
                      : 0;
    return choices > MOST_CHOICES ? 0 : choices > 2 ? choices + 3 : choices > 1 ? 3 : choices;
}

/* The first lessons each lack one choice. Then come one that lacks all, and two that lack every other one. */
static const Attempt *lift_lesson(Field *field, int lesson) {
    const Sites *whole = &field->entries.items[field->winner].chosen;
    Sites part = {0};
    EACH (i, *whole)
        if (lesson < whole->count ? i != lesson : lesson > whole->count && (lesson + i) % 2)
            PUSH(field->row.keep, part, whole->items[i]);
    return field_lift(field, part);
}

void lessons_propose(Field *field) {
    for (int lesson = 0; lesson < lesson_count(field); lesson++) {
        const Attempt *attempt = lift_lesson(field, lesson);
        if (attempt && field_find(field, attempt) < 0)
            field_enter(field, attempt);
    }
}

static int find_lesson(Field *field, int lesson) {
    const Attempt *attempt = lift_lesson(field, lesson);
    int index = attempt ? field_find(field, attempt) : -1;
    return index >= 0 && field->candidates.items[index].score.compiled && !field_matches(field, index) ? index
                                                                                                       : -1;
}

/* Most wrong moves are plainly so. Only a share of them is logged, and every prior says what share. */
static void log_stand(Stand *stand, const Sites *needed, Text *log) {
    EACH (i, stand->prospects) {
        const Prospect *prospect = &stand->prospects.items[i];
        const Site *right = site_find(needed, &prospect->probe.move.site);
        bool is_right = right && right->option == prospect->probe.move.site.option;
        double share = MIN(prospect->probe.cure * LIKELY_ONE_IN + 1.0 / RARELY_ONE_IN, 1);
        if (!prospect->probe.move.all_sites && (is_right || stand_random(stand, 1000) < share * 1000))
            odds_log(log, (Outcome){is_right ? 100 : 0, -1}, (int)lround(-8 * log2(share)),
                     prospect->probe.move.site.variation, &prospect->probe.features);
    }
    text_add(log, "\n");
}

void lessons_log(Field *field, Arena *stand_arena, Text *log) {
    Arena *keep = field->row.keep;
    int count = lesson_count(field), *indices = NEW_ARRAY(keep, int, count);
    Sites needed = {0};
    for (int lesson = 0; lesson < count; lesson++) {
        const Sites *whole = &field->entries.items[field->winner].chosen;
        indices[lesson] = find_lesson(field, lesson);
        if (lesson < whole->count && indices[lesson] >= 0)
            PUSH(keep, needed, whole->items[lesson]);
    }
    for (int lesson = 0; lesson < count; lesson++) {
        if (indices[lesson] < 0)
            continue;
        Stand stand = stand_new(field, stand_arena);
        stand.random = field->entries.items[indices[lesson]].text_hash;
        stand_on(&stand, field, indices[lesson], indices[lesson]);
        stand_weigh(&stand, 0);
        log_stand(&stand, &needed, log);
    }
}
