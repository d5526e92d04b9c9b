typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;
typedef unsigned long long u64;
typedef long long s64;

struct Profiler {
    u64 started;
    u64 total;
    u32 samples;
};

extern u64 gCycleClock;
extern u32 gLastCycleCount;
extern u64 gBestiarySeen;
extern u64 gWideSeed;
extern s64 gBankBalance;

extern u32 ReadCycleCounter(void);

s32 MultiplyQ16(s32 a, s32 b)
{
    return (s64)a * b >> 16;
}

s32 DivideQ16(s32 a, s32 b)
{
    return (s64)a * 65536 / b;
}

u64 JoinWords(u32 high, u32 low)
{
    return (u64)high << 32 | low;
}

u64 ReadCycleClock(void)
{
    u32 count = ReadCycleCounter();

    gCycleClock += count - gLastCycleCount;
    gLastCycleCount = count;
    return gCycleClock;
}

u32 CyclesToMicroseconds(u64 cycles)
{
    return cycles * 64 / 3000;
}

s32 HasDeadlinePassed(u64 deadline)
{
    return ReadCycleClock() >= deadline;
}

void StopProfiler(struct Profiler *profiler)
{
    profiler->total += ReadCycleClock() - profiler->started;
    profiler->samples++;
}

void RecordInBestiary(u8 monster)
{
    gBestiarySeen |= (u64)1 << monster;
}

s32 CountBestiaryEntries(u64 region)
{
    u64 seen = gBestiarySeen & region;
    s32 count = 0;

    while (seen != 0) {
        count += seen & 1;
        seen >>= 1;
    }
    return count;
}

u32 NextWideRandom(void)
{
    gWideSeed ^= gWideSeed << 13;
    gWideSeed ^= gWideSeed >> 7;
    gWideSeed ^= gWideSeed << 17;
    return gWideSeed >> 32;
}

s64 DotProductQ16(const s32 *a, const s32 *b, s32 count)
{
    s64 sum = 0;
    s32 i;

    for (i = 0; i < count; i++)
        sum += (s64)a[i] * b[i];
    return sum;
}

s32 ChangeBankBalance(s32 account, s64 amount)
{
    s64 balance = gBankBalance + (account == 0 ? amount : -amount);

    if (balance < 0)
        return 0;
    gBankBalance = balance > 999999999999LL ? 999999999999LL : balance;
    return 1;
}

void SplitScoreDigits(u8 *digits, u64 score)
{
    s32 i;

    for (i = 11; i >= 0; i--) {
        digits[i] = score % 10;
        score /= 10;
    }
}
