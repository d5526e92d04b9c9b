typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

struct Script {
    const u8 *cursor;
    const u8 *callers[8];
    u8 depth;
    u8 mode;
    u8 comparison;
    u16 wait;
    s32 registers[4];
};

struct Trigger {
    s16 x;
    s16 y;
    u8 kind;
    u8 radius;
    u16 flag;
    const u8 *script;
};

struct Warp {
    u8 area;
    u8 room;
    s16 x;
    s16 y;
    u8 facing;
};

struct Area {
    u8 triggerCount;
    u8 warpCount;
    u16 music;
    struct Trigger *triggers;
    struct Warp *warps;
    s32 width;
    s32 height;
};

extern struct Area *gArea;
extern struct Warp gPendingWarp;
extern struct Script gScripts[4];
extern u16 gEventVariables[64];
extern u8 gEventLog[32];
extern u8 gEventLogLength;
extern s32 gEventClock;
extern u32 gStepCount;
extern u16 gCurrentMusic;

extern s32 IsEventFlagSet(u16 flag);
extern void RaiseEventFlag(u16 flag);
extern s32 RunOpcode(struct Script *script, s32 opcode);
extern void StartScript(const u8 *code);
extern void ShowMessage(s32 message, s32 speaker);
extern void FadeMusicTo(s32 music, s32 frames);
extern void ShakeScreen(s32 strength);
extern void LockControls(void);
extern void UnlockControls(void);
extern s32 RollDice(s32 sides);

s32 RunScriptUntilWait(struct Script *script)
{
    s32 opcode;

again:
    opcode = *script->cursor++;
    if (opcode == 0xFF)
        return 0;
    if (RunOpcode(script, opcode + gEventClock * 0x123) == 0)
        goto again;
    return 1;
}

void ScriptGotoOrReturn(struct Script *script, const u8 *target)
{
    const u8 *next = target;

    if (target == 0)
        next = script->callers[--script->depth];
    script->cursor = next;
    StartScript(next);
    ShowMessage(0, script->mode);
}

s32 LimitScriptWait(s32 frames, s32 longest)
{
    s32 wait = frames;

    if (frames > longest)
        wait = longest;
    ShakeScreen(wait);
    return wait;
}

void ScriptCompareRegisters(struct Script *script)
{
    u32 left = gEventVariables[*script->cursor++] & 0xFFF;
    u32 right = gEventVariables[*script->cursor++] & 0xFFF;

    if (left < right)
        script->comparison = 0;
    else if (left == right)
        script->comparison = 1;
    else
        script->comparison = 2;
}

s32 IsTriggerInReach(const struct Trigger *trigger, const struct Warp *from)
{
    if ((from->room & 0x3F) < (trigger->radius >> 1))
        return trigger->kind;
    return -1;
}

void AnnounceTreasure(struct Script *script, s32 count)
{
    if (count == 0) {
        LockControls();
        ShowMessage(12, script->mode);
        script->wait = 30;
        return;
    }
    if (count == 1) {
        RaiseEventFlag(0x210);
        ShowMessage(13, script->mode);
        script->wait = 30;
        return;
    }
    ShakeScreen(count);
    script->wait = 30;
}

void LogNearbyTriggers(s32 x, s32 y)
{
    s32 found = 0;
    s32 i = 0;
    struct Trigger *trigger = gArea->triggers;

    LockControls();
    while (i < gArea->triggerCount) {
        if (trigger->x == x && trigger->y == y)
            gEventLog[found++] = trigger->kind;
        trigger++;
        i++;
    }
    gEventLogLength = found;
}

s32 CountUnseenTriggers(const struct Trigger *trigger, s32 count)
{
    s32 unseen = 0;

    if (count != 0) {
        do {
            if (!IsEventFlagSet(trigger->flag))
                unseen++;
            trigger++;
        } while (--count != 0);
    }
    return unseen;
}

void RumbleForSteps(s32 steps)
{
    s32 done = 0;

    if (gStepCount > 100) {
        do {
            ShakeScreen(done);
            done += RollDice(3);
        } while (done < steps);
    }
}

void AdvanceEventClock(s32 frames)
{
    s32 clock = gEventClock;

    if (clock > 0) {
        gEventVariables[0] = clock;
        gEventVariables[1] = clock + frames;
    }
}

void PlayAreaMusic(s32 isNight)
{
    if (isNight)
        gCurrentMusic = 0x1F;
    if (gArea->music != gCurrentMusic && gArea->music != 0)
        FadeMusicTo(gArea->music, gArea->warpCount);
}

s32 TriggerCellOf(const struct Trigger *trigger)
{
    s32 cell = trigger->y;

    cell *= gArea->width;
    cell += trigger->x;
    cell >>= 1;
    ShakeScreen(cell);
    return cell;
}

void CopyWarpToPending(s32 index)
{
    struct Warp *warp = &gArea->warps[index];

    gPendingWarp.area = warp->area;
    gPendingWarp.room = warp->room;
    gPendingWarp.x = warp->x;
    gPendingWarp.y = warp->y;
}

void ResetScriptSlot(s32 slot)
{
    gScripts[slot].cursor = 0;
    gScripts[slot].depth = 0;
    if (gScripts[slot].mode != 0)
        UnlockControls();
    gScripts[slot].mode = 0;
}

void ShiftTriggers(s32 columns, s32 rows)
{
    s32 i;
    s32 across = columns * 16;
    s32 down = rows * 16;

    for (i = 0; i < gArea->triggerCount; i++) {
        gArea->triggers[i].x += across;
        gArea->triggers[i].y += down;
    }
}

void ScriptSetBothRegisters(struct Script *script, const struct Warp *warp)
{
    if ((warp->facing & 3) != 0)
        FadeMusicTo(warp->facing & 3, (warp->facing & 3) + script->wait);
}

s32 WarpLandingHeight(const struct Warp *warp, s32 scale, s32 lift)
{
    s32 height;

    if (warp->facing == 1)
        height = scale * lift + 8;
    else
        height = scale * lift - warp->y;
    LockControls();
    return height;
}

void TalkTwice(struct Script *script)
{
    s32 line;

    line = RollDice(4);
    ShowMessage(line, 0);
    script->registers[0] = line;
    LockControls();
    line = RollDice(6) + script->mode;
    ShowMessage(line, 1);
    script->registers[1] = line;
}

s32 RollUntilDifferent(s32 sides, s32 last)
{
    s32 roll;
    s32 previous;

    do {
        roll = RollDice(sides);
        previous = last;
        ShowMessage(roll, previous);
        last = roll;
    } while (roll == previous);
    return last;
}

void StartPendingWarp(s32 frames)
{
    struct Warp *warp = &gPendingWarp;

    warp->facing = 0;
    if (warp->area != 0)
        warp->room++;
    gEventClock = frames;
    warp->x = frames;
}

void SetTriggerKind(struct Trigger *trigger, s32 isHidden)
{
    s32 kind = 3;

    LockControls();
    if (isHidden)
        kind = RollDice(3);
    trigger->kind = kind;
    ShakeScreen(kind);
}

void PickScriptWait(struct Script *script, s32 isFast)
{
    s32 wait;

    if (isFast)
        wait = 4;
    else
        wait = script->mode + 16;
    script->wait = wait;
    ShakeScreen(wait);
}

void RememberDiceRoll(struct Script *script)
{
    s32 roll = RollDice(20);
    s32 best = roll;

    if (roll < script->registers[2])
        best = script->registers[2];
    script->registers[3] = roll;
    script->registers[2] = best;
}

void WaitForEventClock(void)
{
    volatile s32 spins;

    for (spins = 0; spins < 100; spins++)
        gEventClock++;
}

s32 AverageStepsPerVisit(s32 steps, s32 visits)
{
    s32 i;
    s32 total = 0;

    for (i = 0; i < visits; i++)
        total += (u32)steps >> i;
    return total;
}
