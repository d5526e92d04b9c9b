/* liftbench merge */
#include "analysis/summary.h"
#include "store/writer.h"
#include "util/message.h"

#include <stdlib.h>

typedef struct {
    const Run *run;
    long index, count;
} Shard;

typedef VEC(Shard) Shards;

static Shard open_shard(Arena *arena, const char *folder) {
    Shard shard = {.run = run_open(arena, folder)};
    char *end = NULL;
    shard.index = strtol(settings_get(shard.run->settings, "shard"), &end, 10);
    shard.count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || shard.index < 1 || shard.index > shard.count)
        fail("%s is not a shard: it was not run with --shard I/N", folder);
    return shard;
}

static int compare_shards(const void *left, const void *right) {
    long first = ((const Shard *)left)->index, second = ((const Shard *)right)->index;
    return (first > second) - (first < second);
}

static void check_alike(Shard first, Shard other) {
    Arena *arena = first.run->arena;
    Settings differing = settings_differing(arena, first.run->settings, other.run->settings);
    EACH (index, differing)
        if (strcmp(differing.items[index].key, "shard") != 0 || first.count != other.count)
            fail("%s and %s are not shards of one run: %s", first.run->folder, other.run->folder,
                 settings_contrast(arena, first.run->settings, other.run->settings,
                                   differing.items[index].key));
}

static void check_whole(Shards shards) {
    long count = shards.items[0].count, expected = 1;
    EACH (index, shards) {
        Shard shard = shards.items[index];
        check_alike(shards.items[0], shard);
        if (index && shard.index == shards.items[index - 1].index)
            fail("shard %ld/%ld is repeated: %s and %s", shard.index, count,
                 shards.items[index - 1].run->folder, shard.run->folder);
        expected += shard.index == expected;
    }
    if (expected <= count)
        fail("shard %ld/%ld is missing; %d of the %ld were given", expected, count, shards.count, count);
}

static void check_not_an_input(Arena *arena, Shards shards, const char *out) {
    EACH (index, shards)
        if (path_exists(out) &&
            !strcmp(path_absolute(arena, out), path_absolute(arena, shards.items[index].run->folder)))
            fail("--out %s is one of the shards", out);
}

static Settings whole_settings(Arena *arena, Settings of_shard) {
    Settings settings = {0};
    EACH (index, of_shard)
        if (strcmp(of_shard.items[index].key, "shard") != 0)
            PUSH(arena, settings, of_shard.items[index]);
    return settings;
}

static int run_merge(const Arguments *arguments) {
    Arena *arena = arguments->arena;
    const char *out = option_text(arguments, "out", NULL);
    int count = arguments->operands.count;
    Shards shards = {NEW_ARRAY(arena, Shard, count), count, count};
    EACH (index, shards)
        shards.items[index] = open_shard(arena, arguments->operands.items[index]);
    SORT_BY(shards, compare_shards);
    check_whole(shards);
    check_not_an_input(arena, shards, out);
    RunWriter *writer = writer_open(arena, out, whole_settings(arena, shards.items[0].run->settings),
                                    option_given(arguments, "force") ? WRITE_REPLACE : WRITE_NEW);
    EACH (index, shards)
        writer_add_run(writer, shards.items[index].run, NULL);
    writer_finish(writer);
    summary_print(run_open(arena, out));
    return EXIT_FINE;
}

static const Option options[] = {
    {.name = "out", .value = "DIR", .help = "where to write the whole run", .required = true},
    {.name = "force", .help = "replace a run that is already there"},
    {0},
};

const Command merge_command = {
    .name = "merge",
    .operands = "RUN...",
    .summary = "join the shards of a run",
    .details = "The tables are the same bytes as those of one unsharded run. A shard that is missing, "
               "repeated, incomplete or from another build, corpus or set of options is refused.",
    .example = "liftbench merge reports/shard-* --out reports/whole",
    .options = options,
    .run = run_merge,
};
