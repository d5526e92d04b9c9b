typedef unsigned char u8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { TRAIL_LENGTH = 12, QUARTER_TURN = 256, SOUND_SPARK_LOOP = 0x135 };

struct Spark {
    s16 x;
    s16 y;
    s16 speed;
    s16 drag;
    u16 isHidden : 1;
    u16 layer : 2;
    u8 angle;
    u8 blinks;
    s32 life;
    s16 work[8];
    u8 trail[TRAIL_LENGTH];
};

struct Wipe {
    u16 top;
    u16 bottom;
    volatile u8 isReady;
    u8 lineCount;
    s16 lines[20];
};

extern struct Spark gSparks[];
extern struct Wipe *gWipe;
extern const s16 gWave[];
extern const u8 gLayerOfHeight[];

extern u16 RollDice(void);
extern u8 SideOf(u8 fighter);
extern s32 Wobble(s32 phase);
extern void StopLoop(struct Spark *spark, u16 sound);
extern void FreeSpark(struct Spark *spark);
extern void ShiftLines(s16 *lines, s32 amount);
extern void FadeToBlack(void);
extern void FadeToWhite(void);
extern void CloseIris(void);

void BlinkSpark(struct Spark *spark)
{
    spark->isHidden ^= 1;
    if (++spark->blinks == 24)
        FreeSpark(spark);
}

void LayerSparkByHeight(struct Spark *spark, u8 height)
{
    spark->layer = gLayerOfHeight[height];
}

void ForgetTrail(struct Spark *spark)
{
    s32 i;

    for (i = 0; i < TRAIL_LENGTH; i++)
        spark->trail[i] = 0;
}

void SlowSpark(struct Spark *spark)
{
    spark->speed += spark->drag;
    spark->x += spark->speed;
    if (spark->speed == 0)
        spark->drag = -spark->drag;
}

void CircleSpark(struct Spark *spark, s32 radius)
{
    spark->x = gWave[spark->angle * 4 + QUARTER_TURN] * radius >> 14;
    spark->y = gWave[spark->angle * 4] * radius >> 14;
}

void ExpireSpark(struct Spark *spark)
{
    s32 sound = SOUND_SPARK_LOOP;

    if (spark->life < 0)
        StopLoop(spark, sound);
    spark->blinks = 0;
}

void ArmSpark(u8 index)
{
    s16 *work = gSparks[index].work;

    work[0] = 6;
    work[1] = 0;
    work[2] = 6;
    work[7] = 0;
}

void ScatterSparks(s32 count)
{
    s32 i;

    for (i = 0; i < count; i++)
        gSparks[i].life = gWave[RollDice() & 3];
}

s32 IsOnFarSide(u8 fighter)
{
    u8 side = SideOf(fighter);

    if (side == 1 || side == 2)
        return 1;
    return 0;
}

s32 IsSparkSpent(struct Spark *spark)
{
    if (Wobble(spark->angle) != spark->life)
        return 0;
    FreeSpark(spark);
    return 1;
}

void RestartWipe(s32 amount)
{
    gWipe->isReady = 0;
    ShiftLines(gWipe->lines, amount);
    gWipe->isReady++;
}

void StartWipeStyle(u32 style)
{
    switch (style) {
    case 0:
        FadeToBlack();
        break;
    case 1:
        FadeToWhite();
        break;
    case 2:
        CloseIris();
        break;
    }
    gWipe->top = 0;
}
