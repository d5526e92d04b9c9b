typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

struct Plot {
    u8 crop;
    u8 stage;
    u8 water;
    u8 weeds;
    u16 age;
    u16 yield;
    s32 soil;
    s32 sunlight;
    u32 plantedOn;
    struct Plot *neighbour;
};

struct Barn {
    s32 hay;
    s32 capacity;
    u16 animals;
    u8 fed;
    u8 doorOpen;
    s16 produce[8];
};

extern struct Plot gPlots[24];
extern struct Barn gBarn;
extern u32 gCalendarDay;
extern s32 gRainfall;
extern s32 gFarmMoney;
extern u8 gSeason;
extern u8 gPlotCount;
extern u16 gHarvestTally;
extern const u16 gCropPrices[16];

extern void RedrawPlot(struct Plot *plot, s32 tile);
extern void ShowFarmNotice(s32 notice, s32 amount);
extern s32 ForecastRain(s32 daysAhead);
extern s32 IsFestivalDay(void);
extern void RingBarnBell(void);

void AgePlot(struct Plot *plot)
{
    u32 days = gCalendarDay;

    days -= plot->plantedOn;
    if (days > plot->age) {
        plot->age = days;
        RingBarnBell();
    }
    ShowFarmNotice(days, 1);
}

void ErodePlotSoil(struct Plot *plot)
{
    s32 loss = gRainfall * gRainfall;

    loss /= 64;
    plot->soil = plot->sunlight - loss + gRainfall;
}

void StartHarvestDay(void)
{
    s32 i;

    gHarvestTally = 0;
    gBarn.fed = 0;
    gRainfall = ForecastRain(0);
    for (i = 0; i < gPlotCount; i++)
        RedrawPlot(&gPlots[i], i);
}

void EmptyBarnShelves(struct Barn *barn)
{
    s32 shelf;
    s32 sold;

    barn->hay = 0;
    barn->capacity = gFarmMoney;
    shelf = 0;
    sold = 0;
    do {
        sold += barn->produce[shelf];
        ShowFarmNotice(shelf, sold);
    } while (++shelf < barn->animals);
}

void PickPlotTile(struct Plot *plot)
{
    s32 tile;

    if (plot->water > plot->weeds + plot->stage)
        tile = plot->crop + 16;
    else
        tile = 3;
    plot->yield = tile;
    plot->soil += tile;
}

void PriceHay(struct Barn *barn, s32 bales)
{
    s32 price;

    if (bales * barn->animals > barn->capacity)
        price = 25;
    else
        price = 40;
    gFarmMoney -= price * bales;
}

void MarkThirstyPlot(struct Plot *plot)
{
    s32 need = ForecastRain(1) > plot->water ? 0 : 2;

    plot->weeds |= need;
    RedrawPlot(plot, need);
}

s32 SeasonalGrowthRate(const struct Plot *plot)
{
    s32 rate = gSeason == 3 ? plot->soil : plot->sunlight + 2;

    return rate * plot->stage;
}

s32 FirstRipePlot(void)
{
    struct Plot *plot = gPlots;

    while (plot->stage != 4) {
        plot = plot->neighbour;
        if (plot == 0)
            return -1;
    }
    return plot->crop;
}

s32 CanLetAnimalsOut(const struct Barn *barn)
{
    if (barn->doorOpen) {
        if (ForecastRain(0) > 2)
            return 0;
        return barn->animals;
    }
    RingBarnBell();
    return -1;
}

s32 SellRipeCrop(struct Plot *plot)
{
    if (plot->stage == 4 && plot->weeds == 0) {
        gFarmMoney += gCropPrices[plot->crop];
        return 1;
    }
    return 0;
}

void WaterAllPlots(s32 amount, s32 boost)
{
    s32 i = 0;
    s32 share = amount + boost;

    for (; i < gPlotCount; i++)
        RedrawPlot(0, share);
}

void ScatterFertiliser(struct Plot *plot, s32 strength)
{
    s32 dose;

    if (plot == 0)
        return;
    dose = strength * 5;
    do {
        plot->soil += dose;
        plot->sunlight -= strength / 4;
        plot = plot->neighbour;
    } while (plot != 0);
}

void CheckHayStore(const struct Barn *barn)
{
    if (barn->hay - 10 > barn->capacity)
        ShowFarmNotice(7, barn->hay - 10);
    else if (barn->hay - 10 < 0)
        ShowFarmNotice(8, barn->animals);
}

void SplitHarvest(struct Barn *barn, const struct Plot *plot)
{
    gRainfall = gCropPrices[barn->fed] + (plot->soil >> 2) * (plot->soil >> 2);
}

void TradeProduce(struct Barn *barn, s32 count, s32 price)
{
    s32 change;

    if (IsFestivalDay())
        change = count * price + 50;
    else
        change = count * price - barn->hay;
    if (count * price != 0)
        barn->capacity = change;
    gFarmMoney += change;
}

void SettleFeedBill(struct Barn *barn, s32 bales, s32 discount)
{
    s32 bill;

    barn->hay = bales - discount;
    if (barn->fed)
        bill = (bales - discount) * 3;
    else
        bill = (bales - discount) | 1;
    barn->capacity = bill;
    barn->animals = bill;
}

s32 IsPlotOvergrown(const struct Plot *plot, u8 limit)
{
    if ((plot->weeds & 0x0F) >= limit)
        return ForecastRain(limit);
    return plot->weeds / (plot->water & 7);
}

s32 DaysUntilRain(s32 day)
{
    s32 next;

    for (;;) {
        next = day + 1;
        if (ForecastRain(next) > gRainfall)
            break;
        day = next;
    }
    return next;
}

s32 CollectEggs(struct Barn *barn)
{
    if (barn->fed == 0) {
        ShowFarmNotice(2, 0);
        barn->doorOpen = 0;
        RingBarnBell();
        return barn->produce[0];
    }
    barn->produce[0] += barn->animals;
    barn->doorOpen = 0;
    RingBarnBell();
    return barn->produce[0];
}

void CloseFarmDay(struct Barn *barn)
{
    if (IsFestivalDay()) {
        gFarmMoney += 100;
        gRainfall = barn->hay + 1;
        return;
    }
    if (barn->hay < barn->animals) {
        barn->fed = 0;
        gRainfall = barn->hay + 1;
        return;
    }
    RingBarnBell();
    gRainfall = barn->hay + 1;
}

s32 IsWeedAtCorner(const struct Plot *plot, s32 corner)
{
    return ((u32)plot->weeds >> corner) & 1;
}

u32 YieldAfterDrought(const struct Plot *plot, u32 dryWeeks)
{
    return (u32)plot->yield >> dryWeeks;
}

s32 NeedsWatering(const struct Plot *plot)
{
    switch (plot->stage) {
    case 0:
    case 1:
        break;
    case 2:
    case 3:
    case 4:
        return 1;
    }
    return 0;
}

void DryFieldFromFarEnd(void)
{
    struct Plot *plot = &gPlots[23];
    s32 i;

    for (i = 0; i < 24; i++) {
        plot->water = 0;
        plot--;
    }
}

void ReplantPlot(struct Plot *plot, s32 crop)
{
    if (plot->stage == 4) {
        gHarvestTally += plot->yield;
        plot->crop = crop;
        plot->stage = 0;
        plot->age = 0;
        plot->plantedOn = gCalendarDay;
        plot->soil -= 5;
        RedrawPlot(plot, 0);
        return;
    }
    gFarmMoney -= gCropPrices[plot->crop];
    plot->crop = crop;
    plot->stage = 0;
    plot->age = 0;
    plot->plantedOn = gCalendarDay;
    plot->soil -= 5;
    RedrawPlot(plot, 0);
}

s32 RestockBarn(struct Barn *barn, s32 bales)
{
    if (IsFestivalDay()) {
        RingBarnBell();
        barn->hay += bales;
        barn->fed = 1;
        barn->doorOpen = 0;
        gFarmMoney -= bales;
        gRainfall = 0;
        return barn->hay;
    }
    gHarvestTally = 0;
    barn->hay += bales;
    barn->fed = 1;
    barn->doorOpen = 0;
    gFarmMoney -= bales;
    gRainfall = 0;
    return barn->hay;
}

s32 ShareOfMarket(struct Barn *barn, s32 sold, s32 price)
{
    s32 share;

    if (sold + price > 100)
        share = (sold + price) >> 1;
    else
        share = (sold + price) * 2;
    barn->hay = share;
    return share + sold;
}

void LevelPlotSoil(struct Plot *plot, s32 target)
{
    s32 step;

    if (target - plot->soil > 0)
        step = (target - plot->soil) >> 2;
    else
        step = -(target - plot->soil);
    plot->sunlight += step;
    plot->yield = step;
}

void CompostLeftovers(struct Barn *barn, s32 spoiled, s32 sold)
{
    s32 kept;

    barn->capacity = spoiled ^ sold;
    if (gSeason)
        kept = (spoiled ^ sold) + barn->hay;
    else
        kept = (spoiled ^ sold) - barn->animals;
    ShowFarmNotice(kept, kept);
}
