typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { JOB_COUNT = 16, EVENT_RING_SIZE = 32, LISTENER_COUNT = 12 };

struct Job {
    void (*run)(struct Job *job);
    void (*cleanUp)(struct Job *job);
    void *owner;
    u16 sleep;
    u8 group;
    u8 phase;
    s16 locals[6];
};

struct GameEvent {
    u8 type;
    u8 sender;
    s16 value;
};

struct Listener {
    s32 (*notify)(const struct GameEvent *event, void *context);
    void *context;
    u32 typeMask;
};

struct Scene {
    void (*enter)(s32 argument);
    s32 (*update)(void);
    void (*leave)(void);
};

extern struct Job gJobs[JOB_COUNT];
extern struct Job *gRunningJob;
extern u8 gFrozenGroups;
extern struct GameEvent gEventRing[EVENT_RING_SIZE];
extern u8 gEventRead;
extern u8 gEventWrite;
extern struct Listener gListeners[LISTENER_COUNT];
extern const struct Scene *gSceneStack[4];
extern s8 gSceneTop;
extern void (*gFrameHook)(void);

extern void IntroShowLogo(struct Job *job);
extern void IntroScrollSky(struct Job *job);
extern void IntroAwaitStart(struct Job *job);
extern void Panic(const char *reason);

static void (*const sIntroPhases[])(struct Job *) = { IntroShowLogo, IntroScrollSky, IntroAwaitStart };

void SetFrameHook(void (*hook)(void))
{
    gFrameHook = hook;
}

void CallFrameHook(void)
{
    if (gFrameHook)
        gFrameHook();
}

void SleepRunningJob(u16 frames)
{
    gRunningJob->sleep = frames;
}

void FreezeJobGroup(u8 group)
{
    gFrozenGroups |= 1 << group;
}

void RunIntroJob(struct Job *job)
{
    sIntroPhases[job->phase](job);
}

struct Job *StartJob(void (*run)(struct Job *), void *owner, u8 group)
{
    struct Job *job;
    s32 i;

    for (job = gJobs; job < &gJobs[JOB_COUNT]; job++) {
        if (job->run != 0)
            continue;
        job->run = run;
        job->cleanUp = 0;
        job->owner = owner;
        job->group = group;
        job->sleep = job->phase = 0;
        for (i = 0; i < 6; i++)
            job->locals[i] = 0;
        return job;
    }
    Panic("out of jobs");
    return 0;
}

void EndJob(struct Job *job)
{
    if (job->cleanUp != 0)
        job->cleanUp(job);
    job->run = 0;
}

void EndJobsOwnedBy(void *owner)
{
    s32 i;

    for (i = JOB_COUNT - 1; i >= 0; i--) {
        if (gJobs[i].run != 0 && gJobs[i].owner == owner)
            EndJob(&gJobs[i]);
    }
}

u8 IsJobRunning(void (*run)(struct Job *))
{
    u8 i;

    for (i = 0; i < JOB_COUNT; i++) {
        if (gJobs[i].run == run)
            return 1;
    }
    return 0;
}

void RunJobs(void)
{
    s32 group, i;

    for (group = 0; group < 4; group++) {
        if (gFrozenGroups & (1 << group))
            continue;
        for (i = 0; i < JOB_COUNT; i++) {
            gRunningJob = &gJobs[i];
            if (gRunningJob->run == 0 || gRunningJob->group != group)
                continue;
            if (gRunningJob->sleep != 0)
                gRunningJob->sleep--;
            else
                gRunningJob->run(gRunningJob);
        }
    }
    gRunningJob = 0;
}

static void TweenJob(struct Job *job)
{
    s16 *target = job->owner;
    s16 *locals = job->locals;

    if (++locals[2] >= locals[3]) {
        *target = locals[1];
        EndJob(job);
    } else {
        *target = locals[0] + (locals[1] - locals[0]) * locals[2] / locals[3];
    }
}

void StartTween(s16 *target, s16 goal, s16 frames, u8 group, void (*done)(struct Job *))
{
    struct Job *job;

    EndJobsOwnedBy(target);
    job = StartJob(TweenJob, target, group);
    if (job != 0) {
        job->locals[0] = *target;
        job->locals[1] = goal;
        job->locals[3] = frames;
        job->cleanUp = done;
    }
}

void AwaitTweensThenIntro(struct Job *job)
{
    if (!IsJobRunning(TweenJob))
        job->run = RunIntroJob;
}

s32 PostEvent(u8 type, u8 sender, s16 value)
{
    u8 next = (gEventWrite + 1) % EVENT_RING_SIZE;

    if (next == gEventRead)
        return 0;
    gEventRing[gEventWrite].type = type;
    gEventRing[gEventWrite].sender = sender;
    gEventRing[gEventWrite].value = value;
    gEventWrite = next;
    return 1;
}

u32 CountPendingEvents(void)
{
    return (gEventWrite - gEventRead) & (EVENT_RING_SIZE - 1);
}

s32 BroadcastEvent(const struct GameEvent *event)
{
    s32 i;

    for (i = 0; i < LISTENER_COUNT; i++) {
        struct Listener *listener = &gListeners[i];

        if ((listener->typeMask >> event->type & 1) && listener->notify(event, listener->context))
            return i;
    }
    return -1;
}

s32 SendEventNow(u8 type, s16 value)
{
    struct GameEvent event;

    event.type = type;
    event.sender = gRunningJob ? gRunningJob - gJobs : 0xFF;
    event.value = value;
    return BroadcastEvent(&event) >= 0;
}

void DrainEvents(void)
{
    while (gEventRead != gEventWrite) {
        BroadcastEvent(&gEventRing[gEventRead]);
        gEventRead = (gEventRead + 1) & (EVENT_RING_SIZE - 1);
    }
}

void PushScene(const struct Scene *scene, s32 argument)
{
    if (gSceneTop >= 3) {
        Panic("scene stack full");
        return;
    }
    gSceneStack[++gSceneTop] = scene;
    scene->enter(argument);
}

void UnwindScenesTo(const struct Scene *scene)
{
    while (gSceneTop >= 0 && gSceneStack[gSceneTop] != scene) {
        if (gSceneStack[gSceneTop]->leave)
            gSceneStack[gSceneTop]->leave();
        gSceneTop--;
    }
}

void UpdateTopScene(void)
{
    const struct Scene *scene = gSceneStack[gSceneTop];
    s32 result = scene->update();

    if (result != 0 && gSceneTop > 0) {
        UnwindScenesTo(gSceneStack[gSceneTop - 1]);
        gSceneStack[gSceneTop]->enter(result);
    }
}

void *SearchSortedTable(const void *key, void *table, u32 count, u32 stride, s32 (*compare)(const void *, const void *))
{
    u32 low = 0;

    while (low < count) {
        u32 middle = (low + count) / 2;
        u8 *entry = (u8 *)table + middle * stride;
        s32 order = compare(key, entry);

        if (order == 0)
            return entry;
        if (order < 0)
            count = middle;
        else
            low = middle + 1;
    }
    return 0;
}
