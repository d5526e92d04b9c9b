typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

struct LootEntry {
    u16 item;
    u8 weight;
    u8 maxCount;
};

struct ShuffleBag {
    u8 pieces[7];
    u8 remaining;
};

struct EncounterSlot {
    u16 monster;
    u8 lowLevel;
    u8 highLevel;
};

extern u32 gRandomSeed;
extern u32 gShiftState[4];
extern u16 gNoiseRegister;
extern u8 gRecentRolls[4];
extern u16 gStepsSinceBattle;
extern u8 gWeather;
extern const u8 gWeatherOdds[4][4];

extern s32 GiveItem(u16 item, u8 count);
extern void BeginBattle(u16 monster, u8 level, s32 ambush);
extern void EmitSpark(s16 x, s16 y, s8 speedX, s8 speedY, u8 life);
extern u8 GetTile(s32 x, s32 y);

void SeedRandom(u32 seed)
{
    gRandomSeed = seed;
}

u16 NextRandom(void)
{
    gRandomSeed = gRandomSeed * 1664525 + 1013904223;
    return gRandomSeed >> 16;
}

u16 RandomBelow(u16 limit)
{
    return (u32)NextRandom() * limit >> 16;
}

s32 RandomBetween(s32 low, s32 high)
{
    return low + NextRandom() % (high - low + 1);
}

s32 RollPercent(u8 chance)
{
    return NextRandom() % 100 < chance;
}

s32 RandomSign(void)
{
    return NextRandom() & 0x100 ? 1 : -1;
}

u32 NextShiftRandom(void)
{
    u32 mixed = gShiftState[0] ^ gShiftState[0] << 11;

    gShiftState[0] = gShiftState[1];
    gShiftState[1] = gShiftState[2];
    gShiftState[2] = gShiftState[3];
    return gShiftState[3] ^= gShiftState[3] >> 19 ^ mixed ^ mixed >> 8;
}

u8 ClockNoiseRegister(u8 clocks)
{
    while (clocks--) {
        if (gNoiseRegister & 1)
            gNoiseRegister = gNoiseRegister >> 1 ^ 0xB400;
        else
            gNoiseRegister >>= 1;
    }
    return gNoiseRegister;
}

void SeedFromName(const u8 *name)
{
    u32 hash = 5381;

    while (*name)
        hash = hash * 33 + *name++;
    SeedRandom(hash);
}

u8 HashCoordinates(s32 x, s32 y)
{
    u32 hash = (u32)x * 0x2C1B3C6D + (u32)y * 0x297A2D39;

    hash ^= hash >> 15;
    return hash * 0x85EBCA6B >> 24;
}

s32 SampleTerrainNoise(s32 x, s32 y)
{
    s32 fractionX = x & 15;
    s32 fractionY = y & 15;
    s32 top, bottom;

    x >>= 4;
    y >>= 4;
    top = HashCoordinates(x, y) * (16 - fractionX) + HashCoordinates(x + 1, y) * fractionX;
    bottom = HashCoordinates(x, y + 1) * (16 - fractionX) + HashCoordinates(x + 1, y + 1) * fractionX;
    return (top * (16 - fractionY) + bottom * fractionY) >> 8;
}

s16 RollDice(u8 count, u8 sides, s8 bonus)
{
    s16 total = bonus;

    for (; count > 0; count--)
        total += RandomBelow(sides) + 1;
    return total < 0 ? 0 : total;
}

void ShuffleBytes(u8 *bytes, s32 count)
{
    while (count > 1) {
        s32 pick = RandomBelow(count--);
        u8 held = bytes[pick];

        bytes[pick] = bytes[count];
        bytes[count] = held;
    }
}

u8 DrawFromShuffleBag(struct ShuffleBag *bag)
{
    if (bag->remaining == 0) {
        for (; bag->remaining < 7; bag->remaining++)
            bag->pieces[bag->remaining] = bag->remaining;
        ShuffleBytes(bag->pieces, 7);
    }
    return bag->pieces[--bag->remaining];
}

u8 RollAvoidingRepeats(u8 limit)
{
    s32 tries, i;
    u8 roll = 0;

    for (tries = 0; tries < 6; tries++) {
        roll = RandomBelow(limit);
        for (i = 0; i < 4; i++) {
            if (gRecentRolls[i] == roll)
                break;
        }
        if (i == 4)
            break;
    }
    for (i = 3; i > 0; i--)
        gRecentRolls[i] = gRecentRolls[i - 1];
    return gRecentRolls[0] = roll;
}

u16 RollLoot(const struct LootEntry *table, u8 count)
{
    s32 total = 0;
    s32 roll;
    u8 i;

    for (i = 0; i < count; i++)
        total += table[i].weight;
    if (total == 0)
        return 0;
    roll = NextRandom() % total;
    while ((roll -= table->weight) >= 0)
        table++;
    return GiveItem(table->item, RandomBetween(1, table->maxCount)) ? table->item : 0;
}

s32 PickRandomSetBit(u32 mask)
{
    u8 candidates[32];
    s32 count = 0;
    s32 bit;

    for (bit = 0; bit < 32; bit++) {
        if (mask >> bit & 1)
            candidates[count++] = bit;
    }
    return count ? candidates[RandomBelow(count)] : -1;
}

void RollTomorrowsWeather(void)
{
    u8 roll = RandomBelow(100);
    u8 next = 0;

    while (next < 3 && roll >= gWeatherOdds[gWeather][next])
        roll -= gWeatherOdds[gWeather][next++];
    gWeather = next;
}

s32 RollEncounter(const struct EncounterSlot *slots, u8 danger, u8 heroLevel, u8 repelled)
{
    u16 roll;
    u8 level;

    if (++gStepsSinceBattle < 8 || RandomBelow(512) >= danger + gStepsSinceBattle / 4)
        return 0;
    roll = NextRandom() & 0xFF;
    if (roll >= 240)
        slots += 3;
    else if (roll >= 190)
        slots += 2;
    else if (roll >= 110)
        slots += 1;
    level = RandomBetween(slots->lowLevel, slots->highLevel);
    if (repelled && level < heroLevel)
        return 0;
    gStepsSinceBattle = 0;
    BeginBattle(slots->monster, level, level > heroLevel && RollPercent(12));
    return 1;
}

void ScatterSparks(s16 x, s16 y, s32 count)
{
    s32 i;

    for (i = 0; i < count; i++) {
        s8 speedX = RandomBetween(-24, 24);
        s8 speedY = -20 - RandomBelow(30);

        EmitSpark(x + speedX / 4, y, speedX, speedY, 20 + (i & 7));
    }
}

s32 PickOpenTile(s16 *outX, s16 *outY)
{
    s32 tries = 200;

    do {
        *outX = RandomBetween(1, 46);
        *outY = RandomBetween(1, 38);
    } while (GetTile(*outX, *outY) != 0 && --tries != 0);
    return tries != 0;
}
