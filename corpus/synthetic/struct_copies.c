typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

struct GridSpot {
    s16 x;
    s16 y;
};

struct Rgb {
    u8 red;
    u8 green;
    u8 blue;
};

struct Position {
    s32 x;
    s32 y;
    s32 z;
};

struct Pose {
    struct Position position;
    s16 rotation[3];
    u16 animation;
};

struct Checkpoint {
    struct Pose pose;
    u32 switches[16];
    u16 room;
    u8 lives;
};

extern struct Checkpoint gLiveState;
extern struct Checkpoint gCheckpoints[3];
extern struct Pose gGhostTrail[8];
extern struct Rgb gFogColor;
extern const struct Rgb gRoomFog[];

extern void DrawGhost(const struct Pose *pose);
extern s32 IsSpotFree(struct GridSpot spot);
extern void WarpHero(struct Position position, u16 room);

static const struct Pose sRestingPose = { { 0, 0x1000, 0 }, { 0, 0x4000, 0 }, 1 };

void ResetPose(struct Pose *pose)
{
    *pose = sRestingPose;
}

void StoreCheckpoint(u8 slot)
{
    gCheckpoints[slot] = gLiveState;
}

void ApplyRoomFog(u16 room)
{
    gFogColor = gRoomFog[room];
}

void SwapPositions(struct Position *a, struct Position *b)
{
    struct Position held = *a;

    *a = *b;
    *b = held;
}

struct Position AddPositions(struct Position a, struct Position b)
{
    a.x += b.x;
    a.y += b.y;
    a.z += b.z;
    return a;
}

struct GridSpot StepIfFree(struct GridSpot spot, s16 dx, s16 dy)
{
    struct GridSpot next = spot;

    next.x += dx;
    next.y += dy;
    return IsSpotFree(next) ? next : spot;
}

void PushGhostTrail(const struct Pose *pose)
{
    struct Pose lifted;
    s32 i;

    for (i = 7; i > 0; i--)
        gGhostTrail[i] = gGhostTrail[i - 1];
    gGhostTrail[0] = *pose;
    lifted = gGhostTrail[7];
    lifted.position.y += 0x200;
    DrawGhost(&lifted);
}

void RespawnAtCheckpoint(const struct Checkpoint *checkpoint)
{
    u8 lives = gLiveState.lives;

    gLiveState = *checkpoint;
    gLiveState.lives = lives - 1;
    WarpHero(checkpoint->pose.position, checkpoint->room);
}
