typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

struct Diver {
    s32 x, y;
    s16 speedX, speedY;
    u16 air;
    u16 flags;
    u8 state;
    u8 facing;
    u8 hurtTimer;
    u8 pearls;
    s16 depthRecord;
    u16 animation;
};

struct Fish {
    s32 x, y;
    s16 speedX, speedY;
    s16 homeX, homeY;
    u8 kind;
    u8 mood;
    u8 timer;
    u8 health;
    struct Fish *leader;
};

struct Bubble {
    s16 x, y;
    s8 sway;
    u8 size;
    u16 life;
};

struct Ware {
    u16 item;
    u16 price;
    u8 stock;
    u8 rank;
    u16 icon;
};

struct Stall {
    u8 step;
    u8 cursor;
    u8 scroll;
    u8 wareCount;
    u8 quantity;
    u8 window;
    u16 timer;
    u32 total;
    struct Ware *wares;
};

struct Voyage {
    u32 money;
    u32 score;
    u16 day;
    u16 minutes;
    u8 weather;
    u8 tide;
    u8 rank;
    u8 crewCount;
    u8 morale[8];
    u16 catches[12];
    u16 records[12];
};

struct Boss {
    s32 x, y;
    s16 angle;
    s16 spin;
    u16 timer;
    u16 health;
    u8 phase;
    u8 armCount;
    u8 flash;
    u8 rage;
    s16 armX[6];
    s16 armY[6];
};

extern struct Diver gDiver;
extern struct Fish gSchool[16];
extern struct Bubble gBubbles[24];
extern struct Voyage gVoyage;
extern u16 gHeldKeys;
extern u16 gPressedKeys;
extern s16 gCurrentX;
extern s16 gViewX;
extern s16 gViewY;
extern u32 gTicks;
extern u8 gReefMap[32][32];
extern u8 gSonarMap[32][32];
extern u16 gHudTiles[];
extern const s16 gWaveTable[];
extern const u16 gCatchPoints[];
extern const u8 gStallLines[][24];

u32 NextRandom(void);
void PlayEffect(u16 effect);
void PlayTune(u16 tune);
void ShakeView(u8 strength, u8 frames);
void SpawnBubble(s16 x, s16 y, u8 size);
void SpawnSpark(s32 x, s32 y, s16 speedX, s16 speedY);
u8 ReefAt(s32 x, s32 y);
void HurtDiver(u16 amount);
void PlaceSprite(u16 sprite, s16 x, s16 y, u8 layer);
void ShowLine(u8 window, const u8 *line);
void ShowNumber(u8 window, u32 number, u8 x, u8 y);
void ClearPanel(u8 window);
u8 OpenPanel(u8 left, u8 top, u8 width, u8 height);
void ClosePanel(u8 window);
u8 AddToHold(u16 item, u8 count);
u8 IsFading(void);
void StartFade(s8 direction, u8 speed);

void SteerDiver(struct Diver *diver)
{
    s16 push = diver->flags & 1 ? 40 : 24;

    if (diver->hurtTimer != 0) {
        diver->hurtTimer--;
        push /= 2;
    }
    if (gHeldKeys & 0x20) {
        diver->speedX -= push;
        diver->facing = 0;
    } else if (gHeldKeys & 0x10) {
        diver->speedX += push;
        diver->facing = 1;
    } else {
        diver->speedX = diver->speedX * 15 / 16;
    }
    if (gHeldKeys & 0x40)
        diver->speedY -= push;
    else if (gHeldKeys & 0x80)
        diver->speedY += push;
    else
        diver->speedY -= 3;
    if (diver->speedX > 0x200)
        diver->speedX = 0x200;
    if (diver->speedX < -0x200)
        diver->speedX = -0x200;
    if (diver->speedY > 0x180)
        diver->speedY = 0x180;
    if (diver->speedY < -0x180)
        diver->speedY = -0x180;
    if (ReefAt(diver->x + diver->speedX + gCurrentX, diver->y) == 0) {
        diver->x += diver->speedX + gCurrentX;
    } else {
        diver->speedX = -diver->speedX / 2;
        PlayEffect(12);
    }
    if (ReefAt(diver->x, diver->y + diver->speedY) == 0) {
        diver->y += diver->speedY;
    } else {
        diver->speedY = 0;
        diver->flags |= 4;
    }
    if (diver->y >> 8 > diver->depthRecord)
        diver->depthRecord = diver->y >> 8;
    if (diver->y < 0x800) {
        diver->air = 3600;
    } else if (diver->air != 0) {
        diver->air--;
        if ((diver->air & 63) == 0)
            SpawnBubble(diver->x >> 8, (diver->y >> 8) - 6, 1);
    } else if ((gTicks & 31) == 0) {
        HurtDiver(4);
    }
}

void SwimSchool(void)
{
    s32 i;

    for (i = 0; i < 16; i++) {
        struct Fish *fish = &gSchool[i];
        s32 dx, dy;

        if (fish->health == 0)
            continue;
        dx = (gDiver.x - fish->x) >> 8;
        dy = (gDiver.y - fish->y) >> 8;
        switch (fish->mood) {
        case 0:
            fish->speedX += (fish->homeX - (fish->x >> 8)) / 4;
            fish->speedY += (fish->homeY - (fish->y >> 8)) / 8;
            if (dx * dx + dy * dy < 2304) {
                fish->mood = fish->kind > 3 ? 2 : 1;
                fish->timer = 90;
            }
            break;
        case 1:
            fish->speedX -= dx;
            fish->speedY -= dy;
            if (--fish->timer == 0)
                fish->mood = fish->leader != 0 ? 3 : 0;
            break;
        case 2:
            fish->speedX += dx * 2;
            fish->speedY += dy * 2;
            if (dx > -8 && dx < 8 && dy > -8 && dy < 8 && gDiver.hurtTimer == 0) {
                HurtDiver(fish->kind * 3);
                ShakeView(2, 10);
                fish->mood = 1;
                fish->timer = 40;
            }
            break;
        case 3:
            fish->speedX = fish->leader->speedX + (NextRandom() & 31) - 16;
            fish->speedY = fish->leader->speedY + (NextRandom() & 15) - 8;
            if (fish->leader->health == 0) {
                fish->leader = 0;
                fish->mood = 0;
            }
            break;
        }
        fish->speedX = fish->speedX * 7 / 8;
        fish->speedY = fish->speedY * 7 / 8;
        fish->x += fish->speedX;
        fish->y += fish->speedY;
        PlaceSprite(fish->kind * 4 + (gTicks >> 3 & 3), (fish->x >> 8) - gViewX, (fish->y >> 8) - gViewY, 2);
    }
}

u8 RunStall(struct Stall *stall)
{
    struct Ware *ware = &stall->wares[stall->cursor + stall->scroll];

    switch (stall->step) {
    case 0:
        stall->window = OpenPanel(2, 13, 26, 6);
        ShowLine(stall->window, gStallLines[0]);
        StartFade(1, 2);
        stall->step++;
        break;
    case 1:
        if (!IsFading())
            stall->step++;
        break;
    case 2:
        if (gPressedKeys & 0x40) {
            if (stall->cursor != 0)
                stall->cursor--;
            else if (stall->scroll != 0)
                stall->scroll--;
            PlayEffect(3);
        } else if (gPressedKeys & 0x80) {
            if (stall->cursor + stall->scroll + 1 < stall->wareCount) {
                if (stall->cursor < 4)
                    stall->cursor++;
                else
                    stall->scroll++;
            }
            PlayEffect(3);
        } else if (gPressedKeys & 1) {
            ClearPanel(stall->window);
            if (ware->stock == 0 || ware->rank > gVoyage.rank) {
                ShowLine(stall->window, gStallLines[1]);
                PlayEffect(9);
            } else {
                ShowLine(stall->window, gStallLines[2]);
                stall->quantity = 1;
                stall->step = 3;
            }
        } else if (gPressedKeys & 2) {
            StartFade(-1, 2);
            stall->step = 6;
        }
        break;
    case 3:
        if ((gPressedKeys & 0x10) && stall->quantity < ware->stock)
            stall->quantity++;
        if ((gPressedKeys & 0x20) && stall->quantity > 1)
            stall->quantity--;
        stall->total = ware->price * stall->quantity;
        if (gVoyage.weather == 3)
            stall->total += stall->total / 4;
        ShowNumber(stall->window, stall->quantity, 4, 2);
        ShowNumber(stall->window, stall->total, 18, 2);
        if (gPressedKeys & 1)
            stall->step = 4;
        else if (gPressedKeys & 2)
            stall->step = 2;
        break;
    case 4:
        ClearPanel(stall->window);
        if (stall->total > gVoyage.money) {
            ShowLine(stall->window, gStallLines[3]);
        } else if (!AddToHold(ware->item, stall->quantity)) {
            ShowLine(stall->window, gStallLines[4]);
        } else {
            gVoyage.money -= stall->total;
            ware->stock -= stall->quantity;
            ShowLine(stall->window, gStallLines[5]);
            PlayEffect(21);
        }
        stall->timer = 60;
        stall->step = 5;
        break;
    case 5:
        if (--stall->timer == 0 || (gPressedKeys & 3))
            stall->step = 2;
        break;
    case 6:
        if (!IsFading()) {
            ClosePanel(stall->window);
            return 1;
        }
        break;
    }
    return 0;
}

void EndDayAtSea(struct Voyage *voyage)
{
    u32 points = 0;
    u32 spirits = 0;
    u8 kinds = 0;
    u8 i;

    for (i = 0; i < 12; i++) {
        if (voyage->catches[i] == 0)
            continue;
        kinds++;
        points += voyage->catches[i] * gCatchPoints[i];
        if (voyage->catches[i] > voyage->records[i]) {
            voyage->records[i] = voyage->catches[i];
            points += 250;
        }
        voyage->catches[i] = 0;
    }
    if (kinds >= 6)
        points += points / 2;
    for (i = 0; i < voyage->crewCount; i++) {
        if (points > 2000 && voyage->morale[i] < 240)
            voyage->morale[i] += 10;
        else if (voyage->weather == 3 && voyage->morale[i] > 20)
            voyage->morale[i] -= 15;
        spirits += voyage->morale[i];
    }
    if (spirits < voyage->crewCount * 60) {
        voyage->crewCount--;
        PlayTune(14);
    } else {
        PlayTune(kinds != 0 ? 12 : 13);
    }
    voyage->score += points;
    if (voyage->score > 9999999)
        voyage->score = 9999999;
    voyage->money += points / 8;
    if (voyage->rank < 9 && voyage->score >= (voyage->rank + 1) * 15000) {
        voyage->rank++;
        PlayEffect(40);
    }
    voyage->day++;
    voyage->minutes = 360;
    voyage->tide = (voyage->tide + 1) & 7;
    voyage->weather = NextRandom() % 16 < 3 ? 3 : voyage->day % 3;
}

void RunKraken(struct Boss *boss)
{
    s32 i;

    boss->timer++;
    if (boss->flash != 0)
        boss->flash--;
    if (boss->phase == 0) {
        boss->y -= 0x80;
        if ((boss->timer & 7) == 0)
            SpawnBubble((boss->x >> 8) + (NextRandom() & 63) - 32, boss->y >> 8, 3);
        if (boss->timer == 180) {
            PlayTune(30);
            boss->phase = 1;
            boss->timer = 0;
        }
    } else if (boss->phase == 1) {
        boss->x += gDiver.x > boss->x ? 0x60 : -0x60;
        boss->spin = 2 + boss->rage;
        if (boss->health < boss->armCount * 100 - 100) {
            boss->armCount--;
            boss->rage++;
            boss->flash = 30;
            ShakeView(4, 30);
            for (i = 0; i < 8; i++)
                SpawnSpark(boss->x, boss->y, gWaveTable[i * 32 + 64], gWaveTable[i * 32]);
        }
        if (boss->armCount == 0) {
            boss->phase = 2;
            boss->timer = 0;
        }
    } else {
        boss->y += boss->timer * 2;
        boss->spin = 0;
        if (boss->timer % 6 == 0) {
            SpawnSpark(boss->x, boss->y, (NextRandom() & 0x1FF) - 0x100, -0x200);
            PlayEffect(33);
        }
        if (boss->timer > 240) {
            gVoyage.score += 20000;
            StartFade(-1, 1);
        }
    }
    boss->angle = (boss->angle + boss->spin) & 0xFF;
    for (i = 0; i < boss->armCount; i++) {
        s32 turn = (boss->angle + i * 43) & 0xFF;
        s32 reach = 40 + (gWaveTable[(boss->timer * 3 + i * 20) & 0xFF] >> 5);

        boss->armX[i] = (boss->x >> 8) + (gWaveTable[turn + 64] * reach >> 8);
        boss->armY[i] = (boss->y >> 8) + (gWaveTable[turn] * reach >> 8);
        PlaceSprite(200 + (turn >> 5), boss->armX[i] - gViewX, boss->armY[i] - gViewY, 1);
    }
    if (!(boss->flash & 2))
        PlaceSprite(192 + boss->phase, (boss->x >> 8) - gViewX, (boss->y >> 8) - gViewY, 1);
}

s32 SweepSonar(u8 column, u8 row, u8 range)
{
    s32 found = 0;
    s32 x, y, pass;

    for (y = 0; y < 32; y++)
        for (x = 0; x < 32; x++)
            gSonarMap[y][x] = gReefMap[y][x] == 1 ? 0xFF : 0;
    gSonarMap[row][column] = 1;
    for (pass = 1; pass <= range; pass++) {
        s32 grew = 0;

        for (y = 1; y < 31; y++) {
            for (x = 1; x < 31; x++) {
                if (gSonarMap[y][x] != 0)
                    continue;
                if (gSonarMap[y - 1][x] == pass || gSonarMap[y + 1][x] == pass || gSonarMap[y][x - 1] == pass ||
                    gSonarMap[y][x + 1] == pass) {
                    gSonarMap[y][x] = pass + 1;
                    grew = 1;
                    if (gReefMap[y][x] >= 4) {
                        found++;
                        PlaceSprite(160 + gReefMap[y][x], x * 4 + 56, y * 4 + 16, 0);
                    }
                }
            }
        }
        if (!grew)
            break;
    }
    PlayEffect(found > 3 ? 52 : found != 0 ? 51 : 50);
    return found;
}

void DrawDiveGauges(void)
{
    u32 depth = gDiver.y >> 10;
    s32 bars = gDiver.air / 45;
    u16 palette = gDiver.air < 600 && (gTicks & 8) ? 0xE000 : 0xF000;
    s32 i;

    for (i = 0; i < 10; i++) {
        if (bars >= 8)
            gHudTiles[34 + i] = palette | 0x48;
        else if (bars > 0)
            gHudTiles[34 + i] = palette | (0x40 + bars);
        else
            gHudTiles[34 + i] = palette | 0x40;
        bars -= 8;
    }
    for (i = 3; i >= 0; i--) {
        gHudTiles[56 + i] = depth != 0 || i == 3 ? 0xF030 + depth % 10 : 0xF000;
        depth /= 10;
    }
    for (i = 0; i < 5; i++)
        gHudTiles[66 + i] = i < gDiver.pearls ? 0xD051 : 0xD050;
    gHudTiles[88] = 0xF030 + gVoyage.minutes / 600;
    gHudTiles[89] = 0xF030 + gVoyage.minutes / 60 % 10;
    gHudTiles[90] = gTicks & 32 ? 0xF03A : 0xF000;
    gHudTiles[91] = 0xF030 + gVoyage.minutes % 60 / 10;
    gHudTiles[92] = 0xF030 + gVoyage.minutes % 10;
    if (gCurrentX != 0)
        PlaceSprite(gCurrentX > 0 ? 181 : 180, 120 + gCurrentX / 8, 12, 0);
    if (gDiver.flags & 1)
        PlaceSprite(182, 8, 28, 0);
}

void FloatBubbles(void)
{
    struct Bubble *bubble;
    struct Bubble *other;
    s16 dx, dy;

    for (bubble = gBubbles; bubble < gBubbles + 24; bubble++) {
        if (bubble->life == 0)
            continue;
        bubble->life--;
        bubble->y -= 1 + bubble->size / 2;
        bubble->x += (gWaveTable[(bubble->life * 8) & 0xFF] * bubble->sway >> 9) + gCurrentX / 64;
        if (bubble->y < 8 || ReefAt(bubble->x << 8, bubble->y << 8) != 0) {
            bubble->life = 0;
            if (bubble->size > 2) {
                SpawnBubble(bubble->x - 4, bubble->y + 2, bubble->size / 2);
                SpawnBubble(bubble->x + 4, bubble->y + 2, bubble->size / 2);
            }
            continue;
        }
        for (other = bubble + 1; other < gBubbles + 24; other++) {
            dx = other->x - bubble->x;
            dy = other->y - bubble->y;
            if (other->life != 0 && dx > -3 && dx < 3 && dy > -3 && dy < 3 && bubble->size < 7) {
                bubble->size++;
                bubble->sway = -other->sway;
                other->life = 0;
            }
        }
        dx = (gDiver.x >> 8) - bubble->x;
        dy = (gDiver.y >> 8) - bubble->y;
        if (bubble->size >= 5 && dx * dx + dy * dy < 100) {
            gDiver.air += bubble->size * 100;
            if (gDiver.air > 3600)
                gDiver.air = 3600;
            bubble->life = 0;
            PlayEffect(18);
        } else {
            PlaceSprite(140 + bubble->size, bubble->x - gViewX, bubble->y - gViewY, 3);
        }
    }
}
