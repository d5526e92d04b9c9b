/* The objdump that goes with the target's assembler reads DWARF, stabs and IDO's own tables. agbcc gets
 * the length of its table wrong, so objdump will not join that to the code, but it does list it. */
#include "compile/lines.h"

#include "process/scratch.h"
#include "util/escape.h"
#include "util/pattern.h"

#include <stdlib.h>

typedef struct {
    unsigned long address;
    uint32_t line;
} Mark;

typedef VEC(Mark) Marks;

static const char *dump(const Compiler *compiler, Bytes object, const char *function) {
    Arena *arena = compiler->arena;
    const char *path = scratch_path(arena, "lines.o");
    file_write(path, object.data, object.size);
    const char *command = arena_format(arena, "exec %sobjdump -wl --dwarf=decodedline --disassemble=%s %s",
                                       target_tool_prefix(arena, compiler->target),
                                       shell_word(arena, function), shell_word(arena, path));
    return process_run(arena, (Script){.text = command, .timeout = compiler->timeout}).output;
}

/* "dir/a.c:12" and then "  1c:\t...", or else "a.c   12   0x1c". */
static Marks read_marks(Arena *arena, const char *text, const char *file) {
    const char *name = arena_format(arena, "(?m)^(?:.*/)?\\Q%s\\E", path_name(arena, file));
    Names found =
        text_find_all(arena, text, arena_format(arena, "%s:\\K\\d+.*\\n\\s*[0-9a-f]+(?=:\\t)", name));
    if (!found.count)
        found = text_find_all(arena, text, arena_format(arena, "%s +\\K\\d+ +\\w+", name));
    Marks marks = {0};
    EACH (index, found) {
        const char *pair = found.items[index];
        PUSH(arena, marks,
             (Mark){strtoul(LAST(names_split(arena, pair, " \t\n")), NULL, 16),
                    (uint32_t)strtoul(pair, NULL, 10)});
    }
    return marks;
}

static uint32_t line_at(Marks marks, unsigned long address) {
    const Mark *best = NULL;
    EACH (index, marks)
        if (marks.items[index].address <= address && (!best || marks.items[index].address >= best->address))
            best = &marks.items[index];
    return best ? best->line : 0;
}

bool lines_find(const Compiler *compiler, Bytes object, const char *function, const char *file,
                LbAlignedRow *rows, size_t count) {
    Arena *arena = compiler->arena;
    const char *text = dump(compiler, object, function);
    Names starts = text_find_all(arena, text, "(?m)^[0-9a-f]+(?= <.*>:$)");
    Marks marks = read_marks(arena, text, file);
    if (!starts.count || !marks.count)
        return false;
    /* An instruction that the candidate lacks goes with the one after it. */
    uint32_t line = 0;
    for (size_t index = count; index-- > 0;) {
        if (rows[index].candidate)
            line = line_at(marks, strtoul(starts.items[0], NULL, 16) + rows[index].candidate_offset);
        rows[index].line = line;
    }
    return true;
}
