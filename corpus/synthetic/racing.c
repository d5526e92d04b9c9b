typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

struct Racer {
    s32 distance;
    s32 speed;
    s32 topSpeed;
    s32 grip;
    u32 lapTicks;
    u32 bestTicks;
    u16 heading;
    s16 drift;
    u8 lap;
    u8 place;
    u8 boost;
    u8 surface;
    u16 coins;
    u16 status;
    struct Racer *ahead;
};

struct Course {
    s32 length;
    u8 laps;
    u8 gateCount;
    u16 weather;
    const s32 *gates;
};

extern struct Racer gRacers[8];
extern struct Racer *gLeader;
extern struct Course gCourse;
extern s32 gRaceTicks;
extern s32 gWindSpeed;
extern u8 gRacerCount;
extern u16 gCountdown;
extern s32 gSplitTimes[8];
extern const u8 gSurfaceDrag[8];

extern void PlayEngineNote(s32 pitch, s32 volume);
extern void ShowLapBanner(s32 lap);
extern void SpawnDust(struct Racer *racer, s32 amount);
extern s32 MeasureSlope(s32 distance);
extern void FinishRace(struct Racer *racer);
extern void FlashStartLight(s32 light);

void SetRacerTopSpeed(struct Racer *racer)
{
    s32 limit;

    if (racer->boost != 0)
        limit = 0x60;
    else
        limit = 0x40;
    racer->topSpeed = limit;
    PlayEngineNote(limit, racer->place);
}

void SetRacerGrip(struct Racer *racer, s32 isWet, s32 dryGrip)
{
    s32 grip;

    if (isWet > 2)
        grip = 12;
    else
        grip = dryGrip;
    racer->grip = grip;
    racer->drift = grip;
}

s32 CountGatesPassed(const struct Racer *racer)
{
    s32 gate = 0;

    if (gCourse.gateCount == 0)
        return 0;
    while (gCourse.gates[gate] < racer->distance)
        gate++;
    return gate;
}

void ClearSplitsFrom(s32 lap)
{
    s32 i = 0;

    if (lap > i) {
        do {
            gSplitTimes[i] = MeasureSlope(i);
            i++;
        } while (i != lap);
    }
}

void BlinkStartLights(s32 first)
{
    s32 light = 0;

    if (gCountdown > first) {
        FlashStartLight(3);
        do {
            FlashStartLight(light);
            light++;
        } while (light < gCountdown);
    }
}

void ApplyHeadwind(struct Racer *racer)
{
    s32 wind = gWindSpeed;

    racer->speed = racer->topSpeed - wind * wind / 64 + wind;
}

s32 LeaderGapInTicks(void)
{
    s32 ticks = gRaceTicks;

    if (gLeader->speed > ticks)
        return gLeader->speed - ticks;
    return ticks;
}

void RecordSplit(s32 lap)
{
    if (gRaceTicks > gSplitTimes[lap]) {
        if (lap != 0)
            gWindSpeed = 0;
        ShowLapBanner(gRaceTicks);
    }
}

s32 BlendRacerSpeed(const struct Racer *racer, s32 target)
{
    s32 speed = racer->speed * 7;

    speed += target;
    speed /= 8;
    speed -= racer->grip;
    return speed;
}

void MixEnginePitch(const struct Racer *racer, s32 base)
{
    s32 pitch = racer->speed;

    pitch <<= 2;
    pitch += base;
    pitch |= racer->boost;
    PlayEngineNote(base, pitch);
    PlayEngineNote(pitch, base);
}

u32 PackRaceResult(const struct Racer *racer)
{
    u32 packed = racer->place;

    packed <<= 8;
    packed |= racer->lap;
    packed <<= 16;
    packed |= racer->coins;
    return packed;
}

void HandicapRacers(s32 level, s32 count)
{
    s32 i;
    s32 penalty = level * 3 + 1;

    for (i = 0; i < count; i++)
        SpawnDust(&gRacers[i], penalty);
}

void SpreadStartingGrid(s32 gap, s32 lane)
{
    s32 i;

    for (i = 0; i < gRacerCount; i++) {
        PlayEngineNote(i, gap * lane);
        ShowLapBanner(gap + 5);
    }
}

s32 SurfaceSlowdown(const struct Racer *racer)
{
    if ((racer->status >> 4) > 3)
        return (racer->status >> 4) * racer->grip;
    return (racer->status >> 4) + racer->speed;
}

void SteerIntoDrift(struct Racer *racer, s32 amount)
{
    if (racer->speed + amount > racer->topSpeed)
        SpawnDust(racer, racer->speed + amount);
}

void ChooseRacingLine(struct Racer *racer, s32 inner, s32 width)
{
    s32 line;

    if (inner * width > racer->distance)
        line = inner * width - 4;
    else
        line = inner * width + 4;
    racer->drift = line;
    racer->heading += line;
}

s32 IsNewLapRecord(const struct Racer *racer)
{
    u32 seconds = racer->lapTicks >> 6;
    u32 record = racer->bestTicks >> 6;

    return seconds < record;
}

s32 HasEnoughCoins(const struct Racer *racer)
{
    if ((racer->coins & 0x7F) > (racer->place | 4u))
        return 1;
    ShowLapBanner(0);
    return 0;
}

void AwardPlaceCoins(struct Racer *racer)
{
    u32 total = racer->place + racer->lap;

    if (total < 5)
        racer->coins += 10;
}

void RevBothEngines(struct Racer *first, struct Racer *second)
{
    s32 slope;

    slope = MeasureSlope(first->distance);
    first->speed -= slope;
    SpawnDust(first, slope);
    slope = MeasureSlope(second->distance);
    second->speed -= slope;
    SpawnDust(second, slope);
}

void ResetTwoLanes(struct Racer *left, struct Racer *right)
{
    s32 i;

    for (i = 0; i < left->lap; i++)
        SpawnDust(left, i);
    for (i = 0; i < right->lap; i++)
        SpawnDust(right, i);
    i = MeasureSlope(0);
    left->grip = i;
    right->grip = i;
}

s32 WrapCourseDistance(s32 distance)
{
    s32 wrapped = distance;

    while (wrapped >= gCourse.length)
        wrapped -= gCourse.length;
    return wrapped;
}

void NudgeTowardsLeader(struct Racer *racer, s32 pull)
{
    s32 force = pull;

    if (racer->ahead == 0)
        force = 0;
    else if (racer->ahead->boost)
        force = pull * 2;
    racer->speed += force;
}

struct Racer *FindRaceLeader(struct Racer *racer)
{
    struct Racer *next;

    for (;;) {
        next = racer->ahead;
        SpawnDust(racer, 1);
        if (racer->place == 1)
            return racer;
        racer = next;
    }
}

void CoastToStop(struct Racer *racer, s32 speed)
{
    s32 slower;

    while (speed > 0) {
        slower = speed - gSurfaceDrag[racer->surface];
        PlayEngineNote(speed, slower);
        racer->distance += slower;
        speed = slower;
    }
}

void CrossFinishLine(struct Racer *racer)
{
    if (racer->lap == gCourse.laps) {
        racer->status = 2;
        FinishRace(racer);
        ShowLapBanner(racer->place);
        gCountdown = 0;
        return;
    }
    racer->lap++;
    racer->lapTicks = 0;
    ShowLapBanner(racer->place);
    gCountdown = 0;
}

void SpinOutRacer(struct Racer *racer, s32 cause)
{
    switch (cause) {
    case 0:
        racer->speed = 0;
        SpawnDust(racer, 4);
        racer->boost = 0;
        break;
    case 1:
        racer->grip = gWindSpeed;
        SpawnDust(racer, 4);
        racer->boost = 0;
        break;
    default:
        ShowLapBanner(cause);
        break;
    }
}

void SetRacerWeather(struct Racer *racer)
{
    if (gCourse.weather != 0)
        racer->grip = racer->grip - gWindSpeed;
    else
        racer->grip = racer->topSpeed - gWindSpeed;
}

void KeepFastestLap(struct Racer *racer)
{
    u32 ticks = gRaceTicks - racer->lapTicks;
    u32 shown = ticks;

    if (ticks < racer->bestTicks) {
        racer->bestTicks = ticks;
        ShowLapBanner(0);
    }
    PlayEngineNote(shown, 1);
}

s32 RankBehindRacer(const struct Racer *racer)
{
    s32 i;

    for (i = 0; i < gRacerCount; i++) {
        if (gRacers[i].distance > racer->distance)
            continue;
        if (&gRacers[i] != racer)
            return i;
    }
    return -1;
}

s32 IsRacerStalled(const struct Racer *racer)
{
    if (racer->speed != 0)
        return 0;
    if (racer->boost != 0)
        return 0;
    if (MeasureSlope(racer->distance) < 0)
        return 0;
    return 1;
}

s32 BoostPadStrength(const struct Racer *racer)
{
    if (racer->surface == 5) {
        if (racer->boost > 8)
            return racer->grip;
        return racer->topSpeed;
    }
    return 0;
}

void DrainBoostEachGate(struct Racer *racer)
{
    s32 gate;

    racer->boost = 0;
    racer->drift = 0;
    ShowLapBanner(racer->lap);
    racer->speed = 0;
    racer->status = 0;
    for (gate = 0; gate < gCourse.gateCount; gate++)
        racer->speed += MeasureSlope(gCourse.gates[gate]);
}

s32 TicksUntilGreen(s32 countdown)
{
    s32 ticks = 0;

    while (countdown-- > 0)
        ticks += MeasureSlope(ticks);
    return ticks;
}

s32 HalveRacerLead(const struct Racer *racer, s32 lead)
{
    if ((u32)lead > 0x7FFF)
        lead = 0;
    return lead / 2 + racer->distance;
}

u32 SumCoinRows(u32 rows, s32 perRow)
{
    u32 sum = 0;
    u32 i;

    for (i = rows; i != 0; i--)
        sum += perRow >> (i & 3);
    return sum % 100;
}
