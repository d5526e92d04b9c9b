/* Which names a project's C files write in each slot, as evidence for naming a number in the same slot. */
#ifndef PROJECT_USAGE_H
#define PROJECT_USAGE_H

#include "context/context.h"
#include "project/slots.h"
#include "project/tree.h"

typedef struct Usage Usage;

const Usage *usage_read(const Tree *tree);
/* The lone numbers from an offset on of a file's new text, in the slots where the project writes names. */
Operands usage_numbers(Arena *arena, const Usage *usage, const char *file, const char *text, size_t start);
Names usage_names(Arena *arena, const Usage *usage, const Operand *number); /* all those of its slot */
/* The name that the evidence picks, or for a mask one for each bit. None if it picks none. */
Names usage_choose(Arena *arena, const Usage *usage, const Operand *number, Constants constants);

#endif
