typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

struct LapTime {
    u8 minutes;
    u8 seconds;
    u8 hundredths;
};

u32 FramesToSeconds(u32 frames)
{
    return frames / 60;
}

s32 PercentOf(s32 value, s32 percent)
{
    return value * percent / 100;
}

u32 WeekdayOfDay(u32 day)
{
    return (day + 3) % 7;
}

s16 AverageOfThree(s16 a, s16 b, s16 c)
{
    return (a + b + c) / 3;
}

s32 WrapDegrees(s32 degrees)
{
    degrees %= 360;
    return degrees < 0 ? degrees + 360 : degrees;
}

u8 ToPackedDecimal(u8 value)
{
    return value / 10 << 4 | value % 10;
}

s32 SnapToHexColumn(s32 x)
{
    return x / 24 * 24 + 12;
}

s32 RecoilFromImpact(s32 impact)
{
    return impact / -5 + impact % 16;
}

void SplitLapTime(struct LapTime *time, u32 frames)
{
    time->minutes = frames / 3600;
    time->seconds = frames / 60 % 60;
    time->hundredths = frames % 60 * 5 / 3;
}

s32 CountDaysInYears(u16 first, u16 last)
{
    s32 days = 0;
    s32 year;

    for (year = first; year <= last; year++)
        days += (year % 4 == 0 && year % 100 != 0) || year % 400 == 0 ? 366 : 365;
    return days;
}
