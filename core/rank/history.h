/* How each move has fared on this row. */
#ifndef RANK_HISTORY_H
#define RANK_HISTORY_H

#include "rank/credit.h"

typedef struct {
    Arena *arena;
    HashTable records;
} History;

/* One move's record, which lasts as long as the history. */
typedef struct MoveRecord {
    struct MoveRecord *kin; /* sums up the moves of its variation that stand at instructions like its own */
    struct MoveRecord *family; /* and of all its variation's, since one last helped */
    Verdict verdict;
    Surroundings surroundings;
    uint32_t trials, cures, idles;
} MoveRecord;

MoveRecord *history_find(History *history, const Move *move, const Features *features);
Surroundings surroundings_of(const Scene *scene, const Sites *chosen, const Site *site);
void history_note(const Probe *probe);
/* Whether its last trial was spoilt by other moves. */
bool is_unproven(const MoveRecord *record);
Feature tried_feature(const MoveRecord *record, Surroundings now);
Feature kin_feature(const MoveRecord *record);

#endif
