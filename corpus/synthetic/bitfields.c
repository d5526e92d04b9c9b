typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

struct PetStatus {
    u32 level : 7;
    u32 asleep : 3;
    u32 poisoned : 1;
    u32 hungry : 1;
    u32 affection : 8;
    s32 temper : 4;
    u32 coat : 5;
    u32 rare : 1;
    u32 : 2;
};

struct PackedObject {
    u32 y : 8;
    u32 rotates : 1;
    u32 disabled : 1;
    u32 blend : 2;
    u32 mosaic : 1;
    u32 fullColor : 1;
    u32 shape : 2;
    s32 x : 9;
    u32 : 3;
    u32 flipX : 1;
    u32 flipY : 1;
    u32 size : 2;
    u32 tile : 10;
    u32 priority : 2;
    u32 palette : 4;
};

struct PackedDate {
    u32 day : 5;
    u32 season : 2;
    u32 year : 9;
    u32 hour : 5;
    u32 minute : 6;
};

struct Plot {
    u32 crop : 6;
    u32 growth : 4;
    u32 watered : 1;
    u32 tilled : 1;
    u32 dryDays : 3;
    u32 withered : 1;
};

union PetWord {
    struct PetStatus status;
    u32 word;
};

struct Pet {
    u16 species;
    s16 stamina;
    struct PetStatus status;
};

extern struct Pet gPets[6];
extern struct PackedDate gToday;
extern struct Plot gField[8][12];
extern const u8 gCropSeasons[64];

extern void ShowMessage(u16 message);

u32 GetPetLevel(const struct Pet *pet)
{
    return pet->status.level;
}

s32 GetPetTemper(u8 index)
{
    return gPets[index].status.temper;
}

void PoisonPet(struct Pet *pet)
{
    pet->status.poisoned = 1;
}

void SetPetCoat(struct Pet *pet, u8 coat)
{
    pet->status.coat = coat;
}

void CurePet(struct Pet *pet)
{
    pet->status.asleep = 0;
    pet->status.poisoned = 0;
    pet->status.hungry = 0;
}

s32 CanPetPerform(const struct Pet *pet)
{
    return !pet->status.asleep && !pet->status.hungry && pet->status.temper > -4;
}

void LevelUpPet(struct Pet *pet)
{
    if (pet->status.level < 100)
        pet->status.level++;
}

void FeedPet(struct Pet *pet, u8 flavour)
{
    s32 affection = pet->status.affection;

    if (pet->status.hungry) {
        affection += flavour == pet->species % 5 ? 12 : 4;
        if (pet->status.temper < 7)
            pet->status.temper++;
    } else if (pet->status.temper > -8) {
        pet->status.temper--;
    }
    pet->status.affection = affection > 255 ? 255 : affection;
    pet->status.hungry = 0;
}

void TickPetAilments(void)
{
    s32 i;

    for (i = 0; i < 6; i++) {
        if (gPets[i].species == 0)
            continue;
        if (gPets[i].status.asleep != 0 && --gPets[i].status.asleep == 0)
            ShowMessage(400 + i);
        if (gPets[i].status.poisoned && gPets[i].stamina > 1)
            gPets[i].stamina -= gPets[i].stamina / 16 + 1;
    }
}

u32 PackNewbornStatus(const struct Pet *mother, const struct Pet *father)
{
    union PetWord child;

    child.word = 0;
    child.status.level = 1;
    child.status.coat = (mother->status.coat & 0x1C) | (father->status.coat & 3);
    child.status.temper = (mother->status.temper + father->status.temper) / 2;
    child.status.rare = mother->status.rare && father->status.rare;
    return child.word;
}

struct Pet *FindFondestPet(void)
{
    struct Pet *fondest = gPets;
    struct Pet *pet;

    for (pet = gPets + 1; pet < gPets + 6; pet++) {
        if (pet->status.affection > fondest->status.affection)
            fondest = pet;
    }
    return fondest;
}

void FlipPackedObject(struct PackedObject *object)
{
    object->flipX ^= 1;
}

void NudgePackedObject(struct PackedObject *object, s8 dx, s8 dy)
{
    object->x += dx;
    object->y += dy;
}

void SetUpPackedObject(struct PackedObject *object, u8 shape, u8 size, u16 tile, u8 palette, u8 priority)
{
    object->rotates = 0;
    object->disabled = 0;
    object->shape = shape;
    object->size = size;
    object->tile = tile;
    object->palette = palette;
    object->priority = priority;
}

void MosaicPackedObjects(struct PackedObject *objects, s32 count, u32 palette)
{
    while (--count >= 0)
        objects[count].mosaic = objects[count].palette == palette;
}

s32 IsNightTime(void)
{
    return gToday.hour >= 20 || gToday.hour < 5;
}

s32 DaysSince(const struct PackedDate *date)
{
    return (gToday.year - date->year) * 112 + (gToday.season - date->season) * 28 + gToday.day - date->day;
}

void GrowCrops(void)
{
    s32 row, column;

    for (row = 0; row < 8; row++) {
        for (column = 0; column < 12; column++) {
            struct Plot *plot = &gField[row][column];

            if (plot->crop == 0 || plot->withered)
                continue;
            if (plot->watered) {
                plot->dryDays = 0;
                if (plot->growth < 15)
                    plot->growth++;
            } else {
                plot->dryDays++;
            }
            if (plot->dryDays > 3 || !(gCropSeasons[plot->crop] & 1 << gToday.season))
                plot->withered = 1;
            plot->watered = 0;
        }
    }
}

void AdvanceCalendar(u32 minutes)
{
    minutes += gToday.minute;
    for (; minutes >= 60; minutes -= 60) {
        if (++gToday.hour < 24)
            continue;
        gToday.hour = 0;
        if (++gToday.day == 28) {
            gToday.day = 0;
            if (++gToday.season == 0)
                gToday.year++;
        }
        GrowCrops();
    }
    gToday.minute = minutes;
}

s32 SowPlot(u8 row, u8 column, u8 crop)
{
    if (!gField[row][column].tilled || gField[row][column].crop != 0)
        return 0;
    gField[row][column].crop = crop;
    gField[row][column].growth = 0;
    gField[row][column].withered = 0;
    return 1;
}

u32 InsertBitRange(u32 word, u32 value, u8 shift, u8 width)
{
    u32 mask = ((1u << width) - 1) << shift;

    return (word & ~mask) | (value << shift & mask);
}

u32 MirrorTileRow(u32 pixels)
{
    pixels = (pixels & 0x0F0F0F0F) << 4 | (pixels >> 4 & 0x0F0F0F0F);
    pixels = (pixels & 0x00FF00FF) << 8 | (pixels >> 8 & 0x00FF00FF);
    return pixels << 16 | pixels >> 16;
}
