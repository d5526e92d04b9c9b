typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { SPRITE_COUNT = 64, OBJECT_COUNT = 128, SPRITE_TILE_COUNT = 512 };
enum { SPRITE_USED = 1, SPRITE_MIRRORED = 2, SPRITE_PAUSED = 4, SPRITE_FINISHED = 8, SPRITE_BLINKING = 16 };

struct SpritePiece {
    s8 x;
    s8 y;
    u8 shape;
    u8 size;
    u16 tile;
};

struct SpriteFrame {
    const struct SpritePiece *pieces;
    u8 pieceCount;
    u8 duration;
    s16 next;
};

struct Sprite {
    const struct SpriteFrame *const *animations;
    const struct SpriteFrame *frame;
    s16 x;
    s16 y;
    u16 firstTile;
    u8 animation;
    u8 ticks;
    u8 palette;
    u8 depth;
    u8 flags;
};

struct ObjectEntry {
    u16 attributes[3];
    s16 affine;
};

extern struct Sprite gSpritePool[SPRITE_COUNT];
extern struct ObjectEntry gObjectShadow[OBJECT_COUNT];
extern u8 gObjectsUsed;
extern u8 gDrawOrder[SPRITE_COUNT];
extern u8 gTileOwners[SPRITE_TILE_COUNT];
extern u16 gPaletteTags[16];
extern u8 gPaletteUsers[16];
extern u16 gPaletteShadow[32][16];
extern volatile u32 gFrameCounter;

extern void DmaCopyWords(const void *source, void *destination, u32 size);

static const u8 sPieceWidths[3][4] = { { 8, 16, 32, 64 }, { 16, 32, 32, 64 }, { 8, 8, 16, 32 } };

void PlaceSprite(u8 id, s16 x, s16 y)
{
    gSpritePool[id].x = x;
    gSpritePool[id].y = y;
}

void MirrorSprite(struct Sprite *sprite, s32 mirrored)
{
    if (mirrored)
        sprite->flags |= SPRITE_MIRRORED;
    else
        sprite->flags &= ~SPRITE_MIRRORED;
}

u32 HasSpriteFinished(const struct Sprite *sprite)
{
    return (sprite->flags & SPRITE_FINISHED) != 0;
}

u8 GetPieceWidth(const struct SpritePiece *piece)
{
    return sPieceWidths[piece->shape][piece->size];
}

s32 GetSpriteFrameIndex(const struct Sprite *sprite)
{
    return sprite->frame - sprite->animations[sprite->animation];
}

void RestartAnimation(struct Sprite *sprite, u8 animation)
{
    sprite->animation = animation;
    sprite->frame = sprite->animations[animation];
    sprite->ticks = sprite->frame->duration;
    sprite->flags &= ~(SPRITE_PAUSED | SPRITE_FINISHED);
}

void SwitchAnimation(struct Sprite *sprite, u8 animation)
{
    if (sprite->animation != animation || (sprite->flags & SPRITE_FINISHED))
        RestartAnimation(sprite, animation);
}

void AdvanceAnimation(struct Sprite *sprite, u8 elapsed)
{
    if (sprite->flags & (SPRITE_PAUSED | SPRITE_FINISHED))
        return;
    while (elapsed >= sprite->ticks) {
        elapsed -= sprite->ticks;
        if (sprite->frame->next == 0) {
            sprite->flags |= SPRITE_FINISHED;
            return;
        }
        sprite->frame += sprite->frame->next;
        sprite->ticks = sprite->frame->duration;
    }
    sprite->ticks -= elapsed;
}

u16 MeasureAnimation(const struct SpriteFrame *frame)
{
    u16 total = 0;

    do {
        total += frame->duration;
    } while ((frame++)->next > 0);
    return total;
}

s16 ReserveSpriteTiles(u8 owner, u16 count)
{
    u16 run = 0;
    u16 tile;

    for (tile = 0; tile < SPRITE_TILE_COUNT; tile++) {
        if (gTileOwners[tile] != 0) {
            run = 0;
        } else if (++run == count) {
            while (run != 0)
                gTileOwners[tile - --run] = owner;
            return tile + 1 - count;
        }
    }
    return -1;
}

void ReleaseSpriteTiles(u8 owner)
{
    u8 *tile;

    for (tile = gTileOwners; tile < gTileOwners + SPRITE_TILE_COUNT; tile++) {
        if (*tile == owner)
            *tile = 0;
    }
}

s32 AcquirePalette(u16 tag, const u16 *colors)
{
    s32 vacant = -1;
    s32 slot;

    for (slot = 15; slot >= 0; slot--) {
        if (gPaletteUsers[slot] == 0) {
            vacant = slot;
        } else if (gPaletteTags[slot] == tag) {
            gPaletteUsers[slot]++;
            return slot;
        }
    }
    if (vacant != -1) {
        gPaletteTags[vacant] = tag;
        gPaletteUsers[vacant] = 1;
        DmaCopyWords(colors, gPaletteShadow[16 + vacant], 32);
    }
    return vacant;
}

struct Sprite *NewSprite(const struct SpriteFrame *const *animations, s16 x, s16 y, u16 tileCount, u8 palette, u8 depth)
{
    struct Sprite *sprite = gSpritePool;
    u8 id = 0;
    s16 tile;

    while (sprite->flags & SPRITE_USED) {
        sprite++;
        if (++id == SPRITE_COUNT)
            return 0;
    }
    tile = ReserveSpriteTiles(id + 1, tileCount);
    if (tile < 0)
        return 0;
    sprite->animations = animations;
    sprite->firstTile = tile;
    sprite->palette = palette;
    sprite->depth = depth;
    sprite->flags = SPRITE_USED;
    PlaceSprite(id, x, y);
    RestartAnimation(sprite, 0);
    return sprite;
}

void DeleteSprite(u8 id)
{
    ReleaseSpriteTiles(id + 1);
    gPaletteUsers[gSpritePool[id].palette]--;
    gSpritePool[id].flags = 0;
}

void EmitSpritePieces(const struct Sprite *sprite, s16 scrollX, s16 scrollY)
{
    const struct SpritePiece *piece = sprite->frame->pieces;
    s32 count;

    for (count = sprite->frame->pieceCount; count > 0; count--, piece++) {
        struct ObjectEntry *object;
        s32 x = sprite->x - scrollX;
        s32 y = sprite->y - scrollY + piece->y;
        u16 flip = 0;

        if (sprite->flags & SPRITE_MIRRORED) {
            x -= piece->x + GetPieceWidth(piece);
            flip = 0x1000;
        } else {
            x += piece->x;
        }
        if (x <= -64 || x >= 240 || y <= -64 || y >= 160)
            continue;
        if (gObjectsUsed >= OBJECT_COUNT)
            return;
        object = &gObjectShadow[gObjectsUsed++];
        object->attributes[0] = (y & 0xFF) | piece->shape << 14;
        object->attributes[1] = (x & 0x1FF) | flip | piece->size << 14;
        object->attributes[2] = (sprite->firstTile + piece->tile) | sprite->palette << 12;
    }
}

void SortDrawOrder(void)
{
    s32 swapped;
    s32 i;

    do {
        swapped = 0;
        for (i = 0; i < SPRITE_COUNT - 1; i++) {
            struct Sprite *a = &gSpritePool[gDrawOrder[i]];
            struct Sprite *b = &gSpritePool[gDrawOrder[i + 1]];

            if (a->depth > b->depth || (a->depth == b->depth && a->y < b->y)) {
                u8 id = gDrawOrder[i];

                gDrawOrder[i] = gDrawOrder[i + 1];
                gDrawOrder[i + 1] = id;
                swapped = 1;
            }
        }
    } while (swapped);
}

void DrawSprites(s16 scrollX, s16 scrollY)
{
    u32 i;

    gObjectsUsed = 0;
    for (i = 0; i < SPRITE_COUNT; i++) {
        struct Sprite *sprite = &gSpritePool[gDrawOrder[i]];

        if ((sprite->flags & SPRITE_USED) && !((sprite->flags & SPRITE_BLINKING) && (gFrameCounter & 2)))
            EmitSpritePieces(sprite, scrollX, scrollY);
    }
    for (i = gObjectsUsed; i < OBJECT_COUNT; i++)
        gObjectShadow[i].attributes[0] = 0x200;
}

void UploadObjects(void)
{
    DmaCopyWords(gObjectShadow, (void *)0x07000000, sizeof(gObjectShadow));
}

void SetObjectAffine(u8 group, s16 a, s16 b, s16 c, s16 d)
{
    struct ObjectEntry *objects = &gObjectShadow[group * 4];

    objects[0].affine = a;
    objects[1].affine = b;
    objects[2].affine = c;
    objects[3].affine = d;
}

void CycleSpriteColors(u8 palette, u8 first, u8 last)
{
    u16 *colors = gPaletteShadow[16 + palette];
    u16 wrapped = colors[last];

    for (; last > first; last--)
        colors[last] = colors[last - 1];
    colors[first] = wrapped;
}

void TintSpriteColors(u16 *out, const u16 *colors, s32 count, u16 tint, u8 strength)
{
    while (count--) {
        s32 red = *colors & 31;
        s32 green = *colors >> 5 & 31;
        s32 blue = *colors >> 10 & 31;

        red += ((tint & 31) - red) * strength / 16;
        green += ((tint >> 5 & 31) - green) * strength / 16;
        blue += ((tint >> 10 & 31) - blue) * strength / 16;
        *out++ = red | green << 5 | blue << 10;
        colors++;
    }
}

u16 DesaturateColor(u16 color)
{
    u32 level = ((color & 31) * 5 + (color >> 5 & 31) * 9 + (color >> 10 & 31) * 2) >> 4;

    return level * 0x421;
}
