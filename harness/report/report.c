/* Fills in page.html. The overview is plain JSON; the rows' C and instructions, which are most of a
 * run, go in compressed blocks that the page unpacks only when a row is opened. */
#include "report/report.h"

#include "util/files.h"
#include "util/json.h"

#include <zlib.h>

enum { ROWS_PER_BLOCK = 64 };

static const unsigned char page_html[] = {
#include "page.html.inc"
    0};
static const unsigned char page_css[] = {
#include "page.css.inc"
    0};
/* The modules, each after those that it imports. They go into the page as one. */
/* clang-format off */
static const unsigned char page_js[] = {
#include "page.address.js.inc"
#include "page.data.js.inc"
#include "page.parts.js.inc"
#include "page.treemap.js.inc"
#include "page.row.js.inc"
#include "page.js.inc"
    0};
/* clang-format on */

/* With no '<' in it, nothing can end the script element early. */
static void write_overview(Arena *arena, FILE *out, cJSON *overview) {
    cJSON_AddNumberToObject(overview, "rowsPerBlock", ROWS_PER_BLOCK);
    fprintf(out, "<script type=\"application/json\" id=\"overview\">%s</script>\n",
            replace_plain(arena, json_compact(arena, overview), "<", "\\u003c"));
}

static void write_base64(FILE *out, const unsigned char *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t start = 0; start < size; start += 3) {
        uint32_t group = 0;
        for (size_t byte = start; byte < start + 3; byte++)
            group = group << 8 | (byte < size ? bytes[byte] : 0U);
        for (size_t digit = 0; digit < 4; digit++)
            fputc(start + digit <= size ? digits[group >> (18 - 6 * digit) & 63] : '=', out);
    }
}

static void write_packed(FILE *out, const char *attribute, cJSON *block) {
    Arena *scratch = lb_arena_new();
    const char *json = json_compact(scratch, block);
    uLongf size = compressBound(strlen(json));
    unsigned char *packed = arena_alloc(scratch, size);
    if (compress(packed, &size, (const Bytef *)json, strlen(json)) != Z_OK)
        abort();
    fprintf(out, "<script type=\"application/octet-stream\" %s>", attribute);
    write_base64(out, packed, size);
    fputs("</script>\n", out);
    lb_arena_free(scratch);
}

static void write_blocks(FILE *out, const Run *run, Rows rows, const Comparison *comparison) {
    RunCursor *cursor = cursor_open(run, WITH_SOURCE | WITH_ALIGNED | WITH_GATES);
    const Pair *pair = comparison ? comparison->pairs.items : NULL;
    for (int first = 0; first < rows.count; first += ROWS_PER_BLOCK) {
        cJSON *block = cJSON_CreateArray();
        for (int index = first; index < MIN(rows.count, first + ROWS_PER_BLOCK); index++) {
            while (pair && pair->after != rows.items[index])
                pair++;
            cJSON_AddItemToArray(block, report_detail(cursor_read(cursor, rows.items[index]), pair));
        }
        write_packed(out, "class=\"block\"", block);
    }
    cursor_close(cursor);
}

/* Copies the template up to the mark, and returns what follows the mark. */
static const char *write_until(FILE *out, const char *template, const char *mark) {
    const char *found = strstr(template, mark);
    (void)fwrite(template, 1, (size_t)(found - template), out);
    return found + strlen(mark);
}

static void write_script(FILE *out) {
    const char *rest = (const char *)page_js;
    fputs("<script type=\"module\">\n", out);
    while (strstr(rest, "\nimport "))
        rest = strchr(write_until(out, rest, "\nimport "), ';') + 1;
    fprintf(out, "%s</script>", rest);
}

void report_write(const char *path, const Run *run, Rows rows, const Comparison *comparison) {
    cJSON *members = cJSON_CreateObject(), *overview = report_overview(run, rows, comparison, members);
    Draft draft = draft_open(path);
    FILE *out = draft.stream;
    const char *rest =
        write_until(out, (const char *)page_html, "<link rel=\"stylesheet\" href=\"page.css\" />");
    fprintf(out, "<style>\n%s</style>", page_css);
    rest = write_until(out, rest, "<script type=\"module\" src=\"page.js\"></script>");
    write_overview(run->arena, out, overview);
    write_packed(out, "id=\"members\"", members);
    write_blocks(out, run, rows, comparison);
    write_script(out);
    fputs(rest, out);
    draft_commit(&draft);
}
