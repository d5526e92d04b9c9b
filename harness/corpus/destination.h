/* The folder that an import writes. It may hold files of the user's, and those are never touched. */
#ifndef CORPUS_DESTINATION_H
#define CORPUS_DESTINATION_H

#include "corpus/manifest.h"
#include "target/target.h"

/* Fails unless the folder is new or empty, or holds an import that is to be replaced. */
void destination_check(Arena *arena, const char *folder, bool replaces);
/* The file's name must follow from its bytes, so that an earlier import stays whole beside it. */
void destination_store(Arena *arena, const char *folder, const char *file, Bytes bytes);
/* Copies the target's files that are not bundled, and lists it in the manifest. */
void destination_store_target(Arena *arena, const char *folder, const Target *target, Manifest *manifest);
/* Writes the manifest, which is the one step that replaces an earlier import, and then removes
 * what only that one used. */
void destination_commit(Arena *arena, const char *folder, const Manifest *manifest);

#endif
