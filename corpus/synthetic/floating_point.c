typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;
typedef float f32;
typedef double f64;

struct Vector3 {
    f32 x;
    f32 y;
    f32 z;
};

struct Glider {
    struct Vector3 position;
    struct Vector3 velocity;
    f32 throttle;
    s16 heading;
    u8 landed;
};

extern f32 gFrameSeconds;
extern f64 gRaceSeconds;

extern f32 SquareRoot(f32 value);
extern f32 SineOfAngle(s16 angle);
extern f32 GroundHeight(f32 x, f32 z);
extern void PlayEffect(u16 effect);

f32 LerpFloat(f32 from, f32 to, f32 t)
{
    return from + (to - from) * t;
}

f32 AbsoluteFloat(f32 value)
{
    return value < 0.0f ? -value : value;
}

s16 DegreesToAngle(f32 degrees)
{
    return (s32)(degrees * (65536.0f / 360.0f));
}

f32 StickToFloat(s8 stick)
{
    if (stick > -8 && stick < 8)
        return 0.0f;
    return (stick > 0 ? stick - 7 : stick + 7) / 73.0f;
}

u8 FractionToByte(f32 fraction)
{
    if (fraction <= 0.0f)
        return 0;
    if (fraction >= 1.0f)
        return 255;
    return (u32)(fraction * 255.0f + 0.5f);
}

f32 DotVectors(const struct Vector3 *a, const struct Vector3 *b)
{
    return a->x * b->x + a->y * b->y + a->z * b->z;
}

void CrossVectors(struct Vector3 *out, const struct Vector3 *a, const struct Vector3 *b)
{
    out->x = a->y * b->z - a->z * b->y;
    out->y = a->z * b->x - a->x * b->z;
    out->z = a->x * b->y - a->y * b->x;
}

f32 NormalizeVector(struct Vector3 *vector)
{
    f32 length = SquareRoot(DotVectors(vector, vector));

    if (length > 0.0001f) {
        f32 scale = 1.0f / length;

        vector->x *= scale;
        vector->y *= scale;
        vector->z *= scale;
    }
    return length;
}

s32 ApproachFloat(f32 *value, f32 goal, f32 step)
{
    if (*value < goal) {
        *value += step;
        if (*value > goal)
            *value = goal;
    } else {
        *value -= step;
        if (*value < goal)
            *value = goal;
    }
    return *value == goal;
}

f32 WrapRadians(f32 radians)
{
    while (radians > 3.14159265f)
        radians -= 6.2831853f;
    while (radians < -3.14159265f)
        radians += 6.2831853f;
    return radians;
}

void SetIdentityMatrix(f32 matrix[4][4])
{
    s32 row, column;

    for (row = 0; row < 4; row++) {
        for (column = 0; column < 4; column++)
            matrix[row][column] = row == column ? 1.0f : 0.0f;
    }
}

void TransformPoints(struct Vector3 *points, s32 count, f32 matrix[4][4])
{
    for (; count > 0; count--, points++) {
        f32 x = points->x;
        f32 y = points->y;
        f32 z = points->z;

        points->x = x * matrix[0][0] + y * matrix[1][0] + z * matrix[2][0] + matrix[3][0];
        points->y = x * matrix[0][1] + y * matrix[1][1] + z * matrix[2][1] + matrix[3][1];
        points->z = x * matrix[0][2] + y * matrix[1][2] + z * matrix[2][2] + matrix[3][2];
    }
}

f32 SplineThrough(f32 before, f32 from, f32 to, f32 after, f32 t)
{
    return from + 0.5f * t * (to - before + t * (2.0f * before - 5.0f * from + 4.0f * to - after + t * (3.0f * (from - to) + after - before)));
}

void FlyGlider(struct Glider *glider)
{
    f32 thrust = glider->throttle * gFrameSeconds;
    f32 ground;

    glider->velocity.x = glider->velocity.x * 0.98f + SineOfAngle(glider->heading) * thrust;
    glider->velocity.z = glider->velocity.z * 0.98f + SineOfAngle(glider->heading + 0x4000) * thrust;
    glider->velocity.y -= 9.8 * gFrameSeconds;
    glider->position.x += glider->velocity.x;
    glider->position.y += glider->velocity.y;
    glider->position.z += glider->velocity.z;
    ground = GroundHeight(glider->position.x, glider->position.z);
    glider->landed = glider->position.y <= ground;
    if (glider->landed) {
        if (glider->velocity.y < -4.0f)
            PlayEffect(77);
        glider->position.y = ground;
        glider->velocity.y *= -0.25f;
    }
}

void AdvanceRaceClock(void)
{
    gRaceSeconds += gFrameSeconds;
}

s32 RoundDouble(f64 value)
{
    return value >= 0.0 ? (s32)(value + 0.5) : (s32)(value - 0.5);
}

f64 AverageLapSeconds(const u32 *lapFrames, u8 laps)
{
    f64 total = 0.0;
    u8 lap;

    for (lap = 0; lap < laps; lap++)
        total += lapFrames[lap] / 59.94;
    return laps != 0 ? total / laps : 0.0;
}

f64 SeriesSine(f64 radians)
{
    f64 term = radians;
    f64 sum = radians;
    s32 n;

    for (n = 2; n < 14; n += 2) {
        term *= -radians * radians / (n * (n + 1));
        sum += term;
    }
    return sum;
}
