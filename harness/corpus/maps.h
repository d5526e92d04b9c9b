/* The files that a symbol map is read from. */
#ifndef CORPUS_MAPS_H
#define CORPUS_MAPS_H

#include "util/names.h"

/* The paths, and after them the .dwo files that they need. Fails if one of those cannot be found. */
Names map_files(Arena *arena, Names paths);
/* NULL if there are no paths. Fails on a file with no usable DWARF. */
const LbMap *map_read_files(Arena *arena, Names paths);

#endif
