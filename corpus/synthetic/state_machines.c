typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { GUARD_IDLE, GUARD_PATROL, GUARD_ALERT, GUARD_CHASE, GUARD_ATTACK, GUARD_RECOVER, GUARD_STUNNED };
enum { DOOR_SHUT, DOOR_OPENING, DOOR_OPEN, DOOR_CLOSING };
enum { NORTH, EAST, SOUTH, WEST };

struct Actor {
    u8 state;
    u8 previousState;
    u8 step;
    u8 direction;
    s16 timer;
    s16 x;
    s16 y;
    s16 homeX;
    s16 life;
    u16 abilities;
};

struct Script {
    const u8 *cursor;
    const u8 *returns[4];
    u8 depth;
    u8 delay;
    s16 accumulator;
};

extern u8 gSceneStep;
extern u8 gGameMode;
extern u8 gNextGameMode;
extern u16 gPressedKeys;

extern s32 DistanceToHero(struct Actor *actor);
extern void PlayActorAnimation(struct Actor *actor, u8 animation);
extern void FireShot(s16 x, s16 y, u8 angle);
extern void PlayEffect(u16 effect);
extern s32 IsScreenFading(void);
extern void FadeScreen(s32 toBlack, s32 frames);
extern void LoadSceneAssets(s32 scene);
extern void ShowMessage(u16 message);

void ChangeActorState(struct Actor *actor, u8 state)
{
    actor->previousState = actor->state;
    actor->state = state;
    actor->step = 0;
}

void ResumeActorState(struct Actor *actor)
{
    ChangeActorState(actor, actor->previousState);
}

s32 TickActorTimer(struct Actor *actor)
{
    return --actor->timer <= 0;
}

void RequestGameMode(u8 mode)
{
    if (gGameMode != mode)
        gNextGameMode = mode;
}

void AdvanceSceneAfterFade(void)
{
    if (!IsScreenFading())
        gSceneStep++;
}

s32 IsGuardThreatening(struct Actor *guard)
{
    switch (guard->state) {
    case GUARD_ALERT:
    case GUARD_CHASE:
    case GUARD_ATTACK:
        return 1;
    default:
        return 0;
    }
}

void StepActor(struct Actor *actor, s16 distance)
{
    switch (actor->direction) {
    case NORTH:
        actor->y -= distance;
        break;
    case EAST:
        actor->x += distance;
        break;
    case SOUTH:
        actor->y += distance;
        break;
    case WEST:
        actor->x -= distance;
        break;
    }
}

void UpdateGuard(struct Actor *guard)
{
    s32 distance = DistanceToHero(guard);

    switch (guard->state) {
    case GUARD_IDLE:
        if (TickActorTimer(guard)) {
            guard->direction = guard->x > guard->homeX ? WEST : EAST;
            guard->timer = 120;
            ChangeActorState(guard, GUARD_PATROL);
        }
        break;
    case GUARD_PATROL:
        StepActor(guard, 1);
        if (distance < 72) {
            PlayEffect(31);
            guard->timer = 24;
            ChangeActorState(guard, GUARD_ALERT);
        } else if (TickActorTimer(guard)) {
            guard->timer = 45;
            ChangeActorState(guard, GUARD_IDLE);
        }
        break;
    case GUARD_ALERT:
        if (!TickActorTimer(guard))
            break;
        ChangeActorState(guard, GUARD_CHASE);
    case GUARD_CHASE:
        StepActor(guard, 2);
        if (distance < 16)
            ChangeActorState(guard, GUARD_ATTACK);
        else if (distance > 160)
            ChangeActorState(guard, GUARD_IDLE);
        break;
    case GUARD_ATTACK:
        PlayActorAnimation(guard, 4 + guard->direction);
        guard->timer = 30;
        guard->state = GUARD_RECOVER;
        break;
    case GUARD_RECOVER:
    case GUARD_STUNNED:
        if (TickActorTimer(guard))
            ResumeActorState(guard);
        break;
    }
}

void UpdateDoor(struct Actor *door)
{
    switch (door->state) {
    case DOOR_SHUT:
        if (DistanceToHero(door) < 24 && (gPressedKeys & 1))
            door->state = DOOR_OPENING;
        break;
    case DOOR_OPENING:
        if (++door->step == 16)
            door->state = DOOR_OPEN;
        break;
    case DOOR_OPEN:
        if (DistanceToHero(door) > 48)
            door->state = DOOR_CLOSING;
        break;
    case DOOR_CLOSING:
        if (--door->step == 0) {
            PlayEffect(9);
            door->state = DOOR_SHUT;
        }
        break;
    }
    door->x = door->homeX + door->step * 2;
}

s32 RunTitleSequence(void)
{
    switch (gSceneStep) {
    case 0:
        LoadSceneAssets(1);
        gSceneStep++;
    case 1:
        FadeScreen(0, 32);
        gSceneStep++;
        break;
    case 2:
    case 4:
        AdvanceSceneAfterFade();
        break;
    case 3:
        if (gPressedKeys & 9) {
            FadeScreen(1, 16);
            gSceneStep++;
        }
        break;
    default:
        gSceneStep = 0;
        return 1;
    }
    return 0;
}

u16 GetFootstepEffect(u8 surface)
{
    switch (surface) {
    case 1: return 40;
    case 2: return 44;
    case 3:
    case 4: return 41;
    case 5: return 57;
    case 7: return 43;
    case 8: return 90;
    case 9: return 44;
    }
    return 39;
}

s32 GetHazardDamage(u16 hazard)
{
    s32 damage;

    switch (hazard) {
    case 0x10:
        damage = 2;
        break;
    case 0x24:
    case 0x25:
        damage = 4;
        break;
    case 0x80:
        damage = 8;
        break;
    case 0x133:
        damage = 12;
        break;
    case 0x400:
        damage = 999;
        break;
    default:
        damage = 0;
        break;
    }
    return damage;
}

void GrantAbilitiesForRank(struct Actor *actor, s32 rank)
{
    switch (rank) {
    case 5:
        actor->abilities |= 0x100;
    case 4:
        actor->life += 20;
    case 3:
        actor->abilities |= 0x18;
    case 2:
        actor->life += 10;
    case 1:
        actor->abilities |= 1;
    }
}

void ReactToMood(struct Actor *villager, s8 mood)
{
    switch (mood) {
    case -2:
        villager->direction ^= 2;
        ShowMessage(310);
        break;
    case -1:
        ShowMessage(311);
        break;
    case 0:
        PlayActorAnimation(villager, 0);
        break;
    case 1:
        ShowMessage(312 + (villager->step & 1));
        break;
    case 2:
        PlayActorAnimation(villager, 9);
        villager->timer = 60;
        break;
    }
}

void HandleActorEvent(struct Actor *actor, u32 event, s32 argument)
{
    switch (event) {
    case 100:
        actor->life -= argument;
        if (actor->life > 0)
            return;
    case 101:
        ChangeActorState(actor, GUARD_STUNNED);
        actor->timer = 300;
        break;
    case 250:
        actor->direction = argument & 3;
        break;
    case 1000:
        actor->x = actor->homeX;
        break;
    case 0x10000:
        actor->abilities = 0;
        return;
    default:
        return;
    }
    PlayActorAnimation(actor, actor->direction);
}

void UpdateBossVolley(struct Actor *boss)
{
    s32 i;

    if (!TickActorTimer(boss))
        return;
    switch (boss->step++ % 3) {
    case 0:
        for (i = 0; i < 8; i++)
            FireShot(boss->x, boss->y, i * 32);
        break;
    case 1:
        for (i = -2; i <= 2; i++)
            FireShot(boss->x + i * 12, boss->y + 8, 64);
        break;
    case 2:
        switch (boss->direction) {
        case EAST:
            FireShot(boss->x + 20, boss->y, 0);
            break;
        case WEST:
            FireShot(boss->x - 20, boss->y, 128);
            break;
        }
        break;
    }
    boss->timer = boss->life < 50 ? 25 : 70;
}

u8 DirectionFromKeys(u16 keys, u8 current)
{
    switch (keys & 0xF0) {
    case 0x10: return EAST;
    case 0x20: return WEST;
    case 0x40: return NORTH;
    case 0x80: return SOUTH;
    }
    return current;
}

void BeginScript(struct Script *script, const u8 *code)
{
    script->cursor = code;
    script->depth = 0;
    script->delay = 0;
}

static u16 FetchScriptHalfword(struct Script *script)
{
    u16 value = *script->cursor++;

    value |= *script->cursor++ << 8;
    return value;
}

s32 RunScript(struct Script *script, struct Actor *actor)
{
    s16 offset;

    if (script->delay != 0) {
        script->delay--;
        return 1;
    }
    for (;;) {
        switch (*script->cursor++) {
        case 0:
            return 0;
        case 1:
            script->delay = *script->cursor++;
            return 1;
        case 2:
            script->accumulator = FetchScriptHalfword(script);
            break;
        case 3:
            script->accumulator += (s8)*script->cursor++;
            break;
        case 4:
            offset = FetchScriptHalfword(script);
            if (script->accumulator == 0)
                continue;
            goto jump;
        case 5:
            offset = FetchScriptHalfword(script);
            script->returns[script->depth++] = script->cursor;
        jump:
            script->cursor += offset;
            break;
        case 6:
            script->cursor = script->returns[--script->depth];
            break;
        case 7:
            ShowMessage(FetchScriptHalfword(script));
            return 1;
        case 8:
            actor->direction = *script->cursor++;
            StepActor(actor, script->accumulator);
            break;
        default:
            return -1;
        }
    }
}

const u8 *SkipScriptCommands(const u8 *code, s32 count)
{
    while (count-- > 0 && *code != 0) {
        switch (*code) {
        case 2:
        case 4:
        case 5:
        case 7:
            code += 3;
            break;
        case 6:
            code++;
            break;
        default:
            code += 2;
            break;
        }
    }
    return code;
}

const char *NameDoorState(s32 state)
{
    switch (state) {
    case DOOR_SHUT: return "shut";
    case DOOR_OPEN: return "open";
    case DOOR_OPENING:
    case DOOR_CLOSING: return "moving";
    }
    return "?";
}
