/* --format json: one result as one object. docs/one-function.md lists the keys. */
#ifndef VIEW_RESULT_JSON_H
#define VIEW_RESULT_JSON_H

#include "cli/command.h"
#include "store/result.h"
#include "util/json.h"

// clang-format off
#define JSON_OPTION {.name = "format", .value = "text|json", .help = "how to print (default: text)"}
// clang-format on

bool json_is_chosen(const Arguments *arguments);
/* What the result lacks is null or empty. */
cJSON *result_json(Arena *arena, const Result *result);

#endif
