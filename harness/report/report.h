/* One self-contained HTML page about a run. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "analysis/compare.h"

#include <cjson/cJSON.h>

/* The comparison may be NULL. If not, its sources have been diffed. */
void report_write(const char *path, const Run *run, Rows rows, const Comparison *comparison);

/* All that the page shows at first. The rows of each gate and triage class are added to `members`. */
cJSON *report_overview(const Run *run, Rows rows, const Comparison *comparison, cJSON *members);
/* What a row shows when it is opened. The pair may be NULL. */
cJSON *report_detail(const Result *result, const Pair *pair);

#endif
