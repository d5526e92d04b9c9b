typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { VIEW_WIDTH = 240, VIEW_HEIGHT = 160 };
enum { CAMERA_FIXED, CAMERA_FOLLOW, CAMERA_PAN, CAMERA_RAIL, CAMERA_AUTOSCROLL };

struct Focus {
    s32 x;
    s32 y;
    s8 facing;
    u8 airborne;
};

struct CameraZone {
    s16 left;
    s16 top;
    s16 right;
    s16 bottom;
    u8 mode;
};

struct RailPoint {
    s16 x;
    s16 y;
    u16 frame;
};

struct Camera {
    s32 x;
    s32 y;
    s32 goalX;
    s32 goalY;
    const struct Focus *focus;
    const struct CameraZone *zone;
    const struct RailPoint *rail;
    u16 frame;
    s16 lead;
    u16 zoom;
    u8 mode;
    u8 shakeFrames;
    u8 shakeSize;
    s8 shakeOffset;
};

extern struct Camera gView;
extern const struct CameraZone *gCameraZones;
extern u16 gCameraZoneCount;
extern s16 gScrollShadow[4][2];
extern s16 gLineScroll[VIEW_HEIGHT];

extern void StreamColumn(s32 column, s32 row);
extern void StreamRow(s32 column, s32 row);

static const u16 sParallaxRates[4] = { 256, 256, 128, 48 };

s16 GetViewLeft(void)
{
    return gView.x >> 8;
}

s32 WorldToScreenY(s32 y)
{
    return ((y - gView.y) >> 8) + gView.shakeOffset;
}

void FollowFocus(const struct Focus *focus)
{
    gView.focus = focus;
    gView.mode = CAMERA_FOLLOW;
}

s32 IsCameraBusy(void)
{
    return gView.mode == CAMERA_PAN || gView.mode == CAMERA_RAIL;
}

void ShakeCamera(u8 size, u8 frames)
{
    if (size >= gView.shakeSize) {
        gView.shakeSize = size;
        gView.shakeFrames = frames;
    }
}

void PanCameraTo(s32 x, s32 y, u16 frames)
{
    gView.goalX = (x - VIEW_WIDTH / 2) * 256;
    gView.goalY = (y - VIEW_HEIGHT / 2) * 256;
    gView.frame = frames;
    gView.mode = CAMERA_PAN;
}

s32 IsInView(s32 x, s32 y, u32 margin)
{
    return (u32)((x - gView.x) >> 8) + margin < VIEW_WIDTH + margin * 2
        && (u32)((y - gView.y) >> 8) + margin < VIEW_HEIGHT + margin * 2;
}

void ZoomCameraBy(s16 change)
{
    s32 zoom = gView.zoom + change;

    gView.zoom = zoom < 0x80 ? 0x80 : zoom > 0x400 ? 0x400 : zoom;
}

void UpdateShake(struct Camera *camera)
{
    if (camera->shakeFrames == 0) {
        camera->shakeOffset = camera->shakeSize = 0;
        return;
    }
    if (--camera->shakeFrames % 8 == 0 && camera->shakeSize > 1)
        camera->shakeSize--;
    camera->shakeOffset = camera->shakeFrames & 2 ? camera->shakeSize : -camera->shakeSize;
}

void ConfineCamera(struct Camera *camera)
{
    const struct CameraZone *zone = camera->zone;

    if (zone == 0)
        return;
    if (camera->x < zone->left * 256)
        camera->x = zone->left * 256;
    else if (camera->x > (zone->right - VIEW_WIDTH) * 256)
        camera->x = (zone->right - VIEW_WIDTH) * 256;
    if (camera->y < zone->top * 256)
        camera->y = zone->top * 256;
    else if (camera->y > (zone->bottom - VIEW_HEIGHT) * 256)
        camera->y = (zone->bottom - VIEW_HEIGHT) * 256;
}

const struct CameraZone *FindCameraZone(s16 x, s16 y)
{
    const struct CameraZone *zone = gCameraZones;
    u16 i;

    for (i = 0; i < gCameraZoneCount; i++, zone++) {
        if (x >= zone->left && x < zone->right && y >= zone->top && y < zone->bottom)
            return zone;
    }
    return 0;
}

static s32 EaseAxis(s32 value, s32 goal, s32 limit)
{
    s32 step = (goal - value) / 8;

    if (step > limit)
        step = limit;
    if (step < -limit)
        step = -limit;
    return value + step;
}

void TrackFocus(struct Camera *camera)
{
    const struct Focus *focus = camera->focus;
    s32 screenY = (focus->y - camera->y) >> 8;

    if (focus->facing > 0 && camera->lead < 32)
        camera->lead++;
    else if (focus->facing < 0 && camera->lead > -32)
        camera->lead--;
    camera->goalX = focus->x + (camera->lead - VIEW_WIDTH / 2) * 256;
    if (!focus->airborne || screenY < 32 || screenY > 128)
        camera->goalY = focus->y - 0x6400;
    camera->x = EaseAxis(camera->x, camera->goalX, 0x500);
    camera->y = EaseAxis(camera->y, camera->goalY, 0x800);
}

s32 RideRail(struct Camera *camera)
{
    const struct RailPoint *point = camera->rail;
    s32 t;

    while (point[1].frame <= camera->frame) {
        if (point[1].frame == 0)
            return 1;
        point++;
    }
    t = (camera->frame - point->frame) * 256 / (point[1].frame - point->frame);
    camera->x = point->x * 256 + (point[1].x - point->x) * t;
    camera->y = point->y * 256 + (point[1].y - point->y) * t;
    camera->frame++;
    return 0;
}

void StreamExposedTiles(s32 oldX, s32 oldY)
{
    s32 column = oldX >> 11;
    s32 row = oldY >> 11;

    while (column < gView.x >> 11)
        StreamColumn(++column + 30, row);
    while (column > gView.x >> 11)
        StreamColumn(--column, row);
    while (row < gView.y >> 11)
        StreamRow(column, ++row + 20);
    while (row > gView.y >> 11)
        StreamRow(column, --row);
}

void ScrollParallaxLayers(void)
{
    u8 layer;

    for (layer = 0; layer < 4; layer++) {
        gScrollShadow[layer][0] = (gView.x >> 8) * sParallaxRates[layer] >> 8;
        gScrollShadow[layer][1] = ((gView.y >> 8) * sParallaxRates[layer] >> 8) + gView.shakeOffset;
    }
}

void UpdateView(void)
{
    s32 oldX = gView.x;
    s32 oldY = gView.y;

    switch (gView.mode) {
    case CAMERA_FOLLOW:
        TrackFocus(&gView);
        break;
    case CAMERA_PAN:
        if (gView.frame == 0) {
            gView.mode = CAMERA_FIXED;
            break;
        }
        gView.x += (gView.goalX - gView.x) / gView.frame;
        gView.y += (gView.goalY - gView.y) / gView.frame;
        gView.frame--;
        break;
    case CAMERA_RAIL:
        if (RideRail(&gView))
            gView.mode = gView.focus ? CAMERA_FOLLOW : CAMERA_FIXED;
        break;
    case CAMERA_AUTOSCROLL:
        gView.x += 0xC0;
        break;
    }
    ConfineCamera(&gView);
    UpdateShake(&gView);
    StreamExposedTiles(oldX, oldY);
    ScrollParallaxLayers();
}

void FrameAllPlayers(const struct Focus *const *players, s32 count)
{
    s32 left = 0x7FFFFFFF;
    s32 right = 0;
    s32 sumY = 0;
    s32 i;

    for (i = 0; i < count; i++) {
        if (players[i]->x < left)
            left = players[i]->x;
        if (players[i]->x > right)
            right = players[i]->x;
        sumY += players[i]->y;
    }
    if (count > 0) {
        PanCameraTo((left + right) >> 9, sumY / count >> 8, 8);
        gView.zoom = right - left > 0xC000 ? (right - left) / 0xC0 : 0x100;
    }
}

void BuildFloorScroll(s32 horizon)
{
    s32 line = 0;

    for (; line < horizon; line++)
        gLineScroll[line] = gView.x >> 12;
    for (; line < VIEW_HEIGHT; line++)
        gLineScroll[line] = (gView.x >> 8) * (line - horizon + 16) >> 6;
}

s32 ProjectToScreen(s32 x, s32 y, s32 depth, s16 *screenX, s16 *screenY)
{
    if (depth < 16)
        return 0;
    *screenX = VIEW_WIDTH / 2 + (x - gView.x) / depth;
    *screenY = VIEW_HEIGHT / 2 + (y - gView.y) / depth;
    return 0x10000 / depth;
}

void SnapCameraToFocus(void)
{
    gView.zone = FindCameraZone(gView.focus->x >> 8, gView.focus->y >> 8);
    gView.x = gView.goalX = gView.focus->x - VIEW_WIDTH * 128;
    gView.y = gView.goalY = gView.focus->y - VIEW_HEIGHT * 128;
    gView.lead = 0;
    if (gView.zone != 0)
        gView.mode = gView.zone->mode;
    ConfineCamera(&gView);
}
