/* How each move has fared on this row. */
#ifndef RANK_HISTORY_H
#define RANK_HISTORY_H

#include "rank/credit.h"

typedef struct History History;

/* What a move's outcome depends on. */
typedef struct {
    uint32_t choices, differences; /* hashes of those around its site */
    uint32_t code;
} Surroundings;

/* One move's record, which lasts as long as the history. */
typedef struct MoveRecord {
    uint64_t key;
    struct MoveRecord *kin; /* sums up the moves of its variation that stand at instructions like its own */
    struct MoveRecord *family; /* and of all its variation's, since one last helped */
    Verdict verdict;
    Surroundings surroundings;
    uint32_t trials, cures, idles;
} MoveRecord;

History *history_new(Arena *arena);
MoveRecord *history_find(History *history, const Move *move, const Features *features);
Surroundings surroundings_of(const Scene *scene, const Sites *chosen, const Site *site);
void history_note(MoveRecord *record, Verdict verdict, Surroundings surroundings);
/* Whether its last trial was spoilt by other moves. */
bool is_unproven(const MoveRecord *record);
Feature tried_feature(const MoveRecord *record, Surroundings now);
Feature kin_feature(const MoveRecord *record);

#endif
