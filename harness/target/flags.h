/* Telling a compiler's arguments apart. */
#ifndef TARGET_FLAGS_H
#define TARGET_FLAGS_H

#include "util/names.h"

/* The length of the -I, -D or the like that a word starts with, or 0. */
size_t preprocessor_flag_length(const char *word);
/* What is left of the words without those, without files, and without what only says where output goes. */
Names code_flags(Arena *arena, Names words);

#endif
