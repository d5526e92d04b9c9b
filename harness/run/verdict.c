/* A verdict is cached under the candidate's code and all the evidence that the check may look at. */
#include "run/verdict.h"

#include "process/watch.h"

typedef struct Source {
    const Unit *unit;
    const Context *context; /* NULL if it cannot be read */
} Source;

/* The C that a row was compiled from has the true prototypes. They go to the check, never to the lifter. */
static const Context *source_of(Workshop *workshop, const Unit *unit) {
    EACH (index, workshop->sources)
        if (workshop->sources.items[index]->unit == unit)
            return workshop->sources.items[index]->context;
    const char *error;
    Source *source = NEW(workshop->arena, Source);
    *source =
        (Source){unit, context_read(workshop->arena, unit->target, (ContextSource){.file = unit->built_from},
                                    workshop->plan->options.cache_folder, &error)};
    PUSH(workshop->arena, workshop->sources, source);
    return source->context;
}

static CacheKey key_for(const Workshop *workshop, const Attempt *attempt, const LbFunction *candidate) {
    const Routine *routine = attempt->job->routine;
    const char *settings[] = {arena_format(workshop->round, "corpus.%s", routine->project->name),
                              "option.map", "option.maps"};
    Digest digest;
    lb_function_digest(candidate, digest.bytes);
    for (int index = 0; index < COUNT(settings); index++)
        digest_add_text(&digest, settings_get(workshop->plan->settings, settings[index]));
    digest_add_text(&digest, routine->label);
    digest_add_text(&digest, routine->unit->context ? routine->unit->context->digest : "");
    digest_add(&digest, &routine->unit->target->behaviours, sizeof(LbBehaviours));
    digest_add_text(&digest, verifier_identity());
    return cache_key(attempt->identity, digest_hex(workshop->round, digest), CACHED_VERDICT);
}

/* An entry is the kind as one byte, and then the reason. */
static bool recall(Workshop *workshop, Arena *arena, CacheKey key, Verdict *verdict) {
    Task interrupted = watch_begin(WATCH_CACHE, NULL);
    Bytes entry = cache_get(workshop->round, workshop->cache, key);
    watch_resume(interrupted);
    if (!entry.size || (uint8_t)entry.data[0] > VERDICT_UNKNOWN)
        return false;
    *verdict = (Verdict){(VerdictKind)entry.data[0],
                         arena_format(arena, "%.*s", (int)entry.size - 1, entry.data + 1)};
    return true;
}

static void remember(Workshop *workshop, CacheKey key, Verdict verdict) {
    char *entry = arena_format(workshop->round, " %s", verdict.reason);
    entry[0] = (char)verdict.kind;
    PUSH(workshop->round, workshop->unsaved, (CacheEntry){key, {entry, 1 + strlen(verdict.reason)}});
}

Verdict verdict_on(Workshop *workshop, Attempt *attempt, const LbFunction *candidate) {
    const LbRequest *request = &attempt->request;
    const Routine *routine = attempt->job->routine;
    CacheKey key = workshop->cache ? key_for(workshop, attempt, candidate) : (CacheKey){0};
    Verdict verdict;
    if (workshop->cache && recall(workshop, attempt->arena, key, &verdict))
        return verdict;
    const Context *source = routine->unit->built_from ? source_of(workshop, routine->unit) : NULL;
    watch_begin(WATCH_ROW, attempt->job);
    Reference reference = {
        request->function,
        routine,
        {source ? context_map(workshop->round, source, request->function) : NULL, request->map}};
    verdict = verify_candidate(workshop->verifier, &reference, candidate);
    verdict.reason = arena_string(attempt->arena, verdict.reason);
    /* What kept the source from being read may pass. */
    if (workshop->cache && (source || !routine->unit->built_from))
        remember(workshop, key, verdict);
    return verdict;
}
