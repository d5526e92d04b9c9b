/* Jump tables that a disassembler left as numbers. */
#ifndef ASSEMBLE_RAW_TABLES_H
#define ASSEMBLE_RAW_TABLES_H

#include "util/names.h"

/* The same lines, with such entries, and the pointers to them, written against labels. */
const char *label_raw_tables(Arena *arena, const char *text);

#endif
