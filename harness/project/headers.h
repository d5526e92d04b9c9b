/* Which of a project's headers declares a name. */
#ifndef PROJECT_HEADERS_H
#define PROJECT_HEADERS_H

#include "project/tree.h"

typedef struct Headers Headers;

/* The headers that the project's C files include. */
const Headers *headers_read(const Tree *tree);
/* What follows #include, such as "player.h" with its quotes, for each header that declares one of the names.
 * Of several that declare a name, it is the one that most files include. */
Names headers_declaring(const Headers *headers, Names names);
const char *headers_file(const Headers *headers, const char *spelling); /* below the root, or NULL */
/* The header that brings in most names of device registers, or NULL. */
const char *headers_of_registers(const Headers *headers, const Tree *tree);
/* The header that most C files include first, or NULL. */
const char *headers_usual_first(const Headers *headers);

#endif
