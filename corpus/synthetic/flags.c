typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { STORY_FLAG_COUNT = 1024, COUNTER_BASE = 0x200, COUNTER_COUNT = 64, ROOM_FLAG_BASE = 0x800 };
enum { TEST_END, TEST_SET, TEST_CLEAR, TEST_AT_LEAST, TEST_BELOW };

struct FlagTest {
    u8 kind;
    u8 value;
    u16 id;
};

struct TimedFlag {
    u16 id;
    u16 frames;
};

struct Progress {
    u8 story[STORY_FLAG_COUNT / 8];
    u16 counters[COUNTER_COUNT];
    u32 chests[12];
    u16 medals;
    u8 chapter;
};

extern struct Progress gProgress;
extern u32 gRoomFlags;
extern u8 gAreaId;
extern struct TimedFlag gTimedFlags[4];
extern const u8 gChestsPerArea[12];

extern void AnnounceMedal(s32 medal);

static const u16 sChapterFlags[] = { 12, 57, 130, 204, 311, 480, 702 };

s32 TestStoryFlag(u16 id)
{
    return (gProgress.story[id >> 3] >> (id & 7)) & 1;
}

void RaiseStoryFlag(u16 id)
{
    gProgress.story[id / 8] |= 1 << (id % 8);
}

void LowerStoryFlag(s32 id)
{
    gProgress.story[id / 8] &= ~(1 << (id % 8));
}

void ToggleRoomFlag(u32 bit)
{
    gRoomFlags ^= 1u << bit;
}

void ResetRoomFlags(void)
{
    gRoomFlags &= 0xFF000000;
}

s32 AreRoomFlagsSet(u32 mask)
{
    return (gRoomFlags & mask) == mask;
}

void WriteAnyFlag(u16 id, u8 value)
{
    if (id >= ROOM_FLAG_BASE) {
        u32 mask = 1u << (id - ROOM_FLAG_BASE);

        if (value)
            gRoomFlags |= mask;
        else
            gRoomFlags &= ~mask;
    } else if (value) {
        RaiseStoryFlag(id);
    } else {
        LowerStoryFlag(id);
    }
}

static u16 *LocateCounter(u16 id)
{
    if (id < COUNTER_BASE || id >= COUNTER_BASE + COUNTER_COUNT)
        return 0;
    return &gProgress.counters[id - COUNTER_BASE];
}

u16 ReadCounter(u16 id)
{
    u16 *counter = LocateCounter(id);

    return counter ? *counter : 0;
}

void BumpCounter(u16 id, s16 delta)
{
    u16 *counter = LocateCounter(id);
    s32 total;

    if (counter == 0)
        return;
    total = *counter + delta;
    if (total < 0)
        total = 0;
    if (total > 9999)
        total = 9999;
    *counter = total;
}

void LowerStoryFlagRange(u16 first, u16 last)
{
    while (first <= last)
        LowerStoryFlag(first++);
}

u8 GetChapter(void)
{
    return gProgress.chapter;
}

void RecomputeChapter(void)
{
    s32 i;

    for (i = 6; i >= 0; i--) {
        if (TestStoryFlag(sChapterFlags[i]))
            break;
    }
    gProgress.chapter = i + 1;
}

s32 CountSetBits(u32 bits)
{
    s32 count;

    for (count = 0; bits != 0; count++)
        bits &= bits - 1;
    return count;
}

u8 IsChestOpen(u8 chest)
{
    if (gProgress.chests[gAreaId] & (1u << chest))
        return 1;
    return 0;
}

s32 GetChestPercentage(void)
{
    s32 opened = 0;
    s32 total = 0;
    u32 area;

    for (area = 0; area < 12; area++) {
        opened += CountSetBits(gProgress.chests[area]);
        total += gChestsPerArea[area];
    }
    return total == 0 ? 100 : opened * 100 / total;
}

void AwardMedal(s32 medal)
{
    if (!(gProgress.medals & (1 << medal))) {
        gProgress.medals |= 1 << medal;
        AnnounceMedal(medal);
        if (gProgress.medals == 0x0FFF)
            RaiseStoryFlag(1000);
    }
}

s32 PassesFlagTests(const struct FlagTest *test)
{
    for (; test->kind != TEST_END; test++) {
        switch (test->kind) {
        case TEST_SET:
            if (!TestStoryFlag(test->id))
                return 0;
            break;
        case TEST_CLEAR:
            if (TestStoryFlag(test->id))
                return 0;
            break;
        case TEST_AT_LEAST:
            if (ReadCounter(test->id) < test->value)
                return 0;
            break;
        case TEST_BELOW:
            if (ReadCounter(test->id) >= test->value)
                return 0;
            break;
        }
    }
    return 1;
}

s32 RaiseFlagForFrames(u16 id, u16 frames)
{
    s32 slot;

    for (slot = 0; slot < 4; slot++) {
        if (gTimedFlags[slot].frames == 0 || gTimedFlags[slot].id == id)
            goto found;
    }
    return -1;

found:
    gTimedFlags[slot].id = id;
    gTimedFlags[slot].frames = frames;
    WriteAnyFlag(id, 1);
    return slot;
}

void TickTimedFlags(void)
{
    u8 slot;

    for (slot = 0; slot < 4; slot++) {
        if (gTimedFlags[slot].frames != 0 && --gTimedFlags[slot].frames == 0)
            WriteAnyFlag(gTimedFlags[slot].id, 0);
    }
}

s32 CanEnterTower(void)
{
    return (gProgress.chapter >= 5 && TestStoryFlag(333)) || (gProgress.medals & 0x800) || ReadCounter(0x20A) > 49;
}

void StartSecondQuest(void)
{
    s32 i;

    for (i = 0; i < 112; i++)
        gProgress.story[i] = 0;
    for (i = 8; i < COUNTER_COUNT; i++)
        gProgress.counters[i] = 0;
    gProgress.counters[0]++;
    gProgress.chapter = 0;
    RaiseStoryFlag(1001);
}
