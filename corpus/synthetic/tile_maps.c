typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { MAP_WIDTH = 48, MAP_HEIGHT = 40 };
enum { TILE_FLOOR, TILE_WALL, TILE_WATER, TILE_BOULDER, TILE_PIT, TILE_STAIRS };
enum { TRAIT_SOLID = 1, TRAIT_OPAQUE = 2, TRAIT_SLOW = 4 };

struct MapLayer {
    u16 *cells;
    u16 width;
    u16 height;
};

struct TileAnimation {
    u16 firstFrame;
    u8 tile;
    u8 frameCount;
    u8 period;
};

extern u8 gDungeon[MAP_HEIGHT][MAP_WIDTH];
extern u8 gStepsToGoal[MAP_HEIGHT][MAP_WIDTH];
extern u32 gExplored[MAP_HEIGHT][2];
extern const u8 gTileTraits[256];
extern const u16 gBlockCorners[][4];
extern u16 gScreenTiles[32][32];
extern u16 gTileGraphics[256];

extern void PlayEffect(u16 effect);

static const s8 sNeighbourOffsets[4][2] = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } };

s32 IsInsideMap(s32 x, s32 y)
{
    return x >= 0 && x < MAP_WIDTH && y >= 0 && y < MAP_HEIGHT;
}

u8 GetTile(s32 x, s32 y)
{
    return IsInsideMap(x, y) ? gDungeon[y][x] : TILE_WALL;
}

void PutTile(u8 x, u8 y, u8 tile)
{
    gDungeon[y][x] = tile;
}

u32 GetTraitsAtPixel(s16 x, s16 y)
{
    return gTileTraits[GetTile(x >> 4, y >> 4)];
}

u16 GetWrappedCell(const struct MapLayer *layer, u32 x, u32 y)
{
    return layer->cells[y % layer->height * layer->width + x % layer->width];
}

void SetScreenTilePalette(s32 x, s32 y, u16 palette)
{
    gScreenTiles[y][x] = (gScreenTiles[y][x] & 0x0FFF) | palette << 12;
}

void FillTileRect(s32 left, s32 top, s32 width, s32 height, u8 tile)
{
    s32 x, y;

    for (y = top; y < top + height; y++) {
        for (x = left; x < left + width; x++)
            gDungeon[y][x] = tile;
    }
}

void WallInMap(void)
{
    s32 i;

    for (i = 0; i < MAP_WIDTH; i++)
        gDungeon[0][i] = gDungeon[MAP_HEIGHT - 1][i] = TILE_WALL;
    for (i = 1; i < MAP_HEIGHT - 1; i++)
        gDungeon[i][0] = gDungeon[i][MAP_WIDTH - 1] = TILE_WALL;
}

s32 LocateTile(u8 tile, u8 *outX, u8 *outY)
{
    u8 x, y;

    for (y = 0; y < MAP_HEIGHT; y++) {
        for (x = 0; x < MAP_WIDTH; x++) {
            if (gDungeon[y][x] == tile) {
                *outX = x;
                *outY = y;
                return 1;
            }
        }
    }
    return 0;
}

s32 CountAdjacentWalls(s32 x, s32 y)
{
    s32 walls = 0;
    s32 dx, dy;

    for (dy = -1; dy <= 1; dy++) {
        for (dx = -1; dx <= 1; dx++) {
            if ((dx != 0 || dy != 0) && GetTile(x + dx, y + dy) == TILE_WALL)
                walls++;
        }
    }
    return walls;
}

u8 GetShoreShape(s16 x, s16 y)
{
    u8 shape = 0;

    if (GetTile(x, y - 1) != TILE_WATER)
        shape |= 1;
    if (GetTile(x + 1, y) != TILE_WATER)
        shape |= 2;
    if (GetTile(x, y + 1) != TILE_WATER)
        shape |= 4;
    if (GetTile(x - 1, y) != TILE_WATER)
        shape |= 8;
    return shape;
}

void DigCorridor(s32 x, s32 y, s32 goalX, s32 goalY)
{
    for (; x != goalX; x += x < goalX ? 1 : -1)
        gDungeon[y][x] = TILE_FLOOR;
    for (; y != goalY; y += y < goalY ? 1 : -1)
        gDungeon[y][x] = TILE_FLOOR;
    gDungeon[y][x] = TILE_FLOOR;
}

s32 FloodWithWater(s32 x, s32 y, s32 reach)
{
    if (reach == 0 || GetTile(x, y) != TILE_PIT)
        return 0;
    gDungeon[y][x] = TILE_WATER;
    reach--;
    return 1 + FloodWithWater(x - 1, y, reach) + FloodWithWater(x + 1, y, reach) + FloodWithWater(x, y + 1, reach);
}

s32 PushBoulder(u8 x, u8 y, u8 direction)
{
    u8 nextX = x + sNeighbourOffsets[direction][0];
    u8 nextY = y + sNeighbourOffsets[direction][1];

    switch (GetTile(nextX, nextY)) {
    case TILE_FLOOR:
        PutTile(nextX, nextY, TILE_BOULDER);
        break;
    case TILE_WATER:
        PlayEffect(52);
    case TILE_PIT:
        PutTile(nextX, nextY, TILE_FLOOR);
        break;
    default:
        return 0;
    }
    PutTile(x, y, TILE_FLOOR);
    return 1;
}

void MapStepsToGoal(u8 goalX, u8 goalY)
{
    u16 queue[128];
    u32 head = 0;
    u32 tail = 0;
    s32 x, y, direction;

    for (y = 0; y < MAP_HEIGHT; y++) {
        for (x = 0; x < MAP_WIDTH; x++)
            gStepsToGoal[y][x] = 0xFF;
    }
    gStepsToGoal[goalY][goalX] = 0;
    queue[tail++] = goalY << 8 | goalX;
    while (head != tail) {
        u16 cell = queue[head++ % 128];
        u8 steps = gStepsToGoal[cell >> 8][cell & 0xFF];

        if (steps >= 30)
            break;
        for (direction = 0; direction < 4; direction++) {
            x = (cell & 0xFF) + sNeighbourOffsets[direction][0];
            y = (cell >> 8) + sNeighbourOffsets[direction][1];
            if ((gTileTraits[GetTile(x, y)] & TRAIT_SOLID) || gStepsToGoal[y][x] != 0xFF || tail - head == 128)
                continue;
            gStepsToGoal[y][x] = steps + 1;
            queue[tail++ % 128] = y << 8 | x;
        }
    }
}

s32 ChooseStepToGoal(s32 x, s32 y)
{
    u8 fewest = gStepsToGoal[y][x];
    s32 choice = -1;
    s32 direction;

    for (direction = 0; direction < 4; direction++) {
        u8 steps = gStepsToGoal[y + sNeighbourOffsets[direction][1]][x + sNeighbourOffsets[direction][0]];

        if (steps < fewest) {
            fewest = steps;
            choice = direction;
        }
    }
    return choice;
}

void MarkExplored(u32 x, u32 y)
{
    gExplored[y][x / 32] |= 1u << x % 32;
}

void DrawMapBlock(s32 x, s32 y)
{
    const u16 *corners = gBlockCorners[GetTile(x, y)];
    u16 *screen = &gScreenTiles[y * 2 & 31][x * 2 & 31];

    screen[0] = corners[0];
    screen[1] = corners[1];
    screen = &gScreenTiles[(y * 2 + 1) & 31][x * 2 & 31];
    screen[0] = corners[2];
    screen[1] = corners[3];
}

void BlitLayerToScreen(const struct MapLayer *layer, u16 fromX, u16 fromY, u8 toX, u8 toY, u8 width, u8 height)
{
    const u16 *row = layer->cells + fromY * layer->width + fromX;
    s32 x, y;

    for (y = 0; y < height; y++, row += layer->width) {
        for (x = 0; x < width; x++) {
            if (row[x] != 0)
                gScreenTiles[(toY + y) & 31][(toX + x) & 31] = row[x];
        }
    }
}

void MirrorLayerRow(struct MapLayer *layer, u16 y)
{
    u16 *left = layer->cells + y * layer->width;
    u16 *right = left + layer->width - 1;

    while (left < right) {
        u16 cell = *left;

        *left++ = *right ^ 0x400;
        *right-- = cell ^ 0x400;
    }
    if (left == right)
        *left ^= 0x400;
}

void AnimateTiles(const struct TileAnimation *animation, u32 frame)
{
    for (; animation->frameCount != 0; animation++) {
        if (frame % animation->period == 0)
            gTileGraphics[animation->tile] = animation->firstFrame + frame / animation->period % animation->frameCount;
    }
}

void UnpackMap(u8 *out, const u8 *in, s32 size)
{
    u8 *end = out + size;

    while (out < end) {
        u8 control = *in++;
        s32 length = (control & 0x3F) + 1;

        if (control & 0x80) {
            const u8 *earlier = out - *in++ - 1;

            while (length--)
                *out++ = *earlier++;
        } else if (control & 0x40) {
            while (length--)
                *out++ = *in;
            in++;
        } else {
            while (length--)
                *out++ = *in++;
        }
    }
}
