typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { FIXED_ONE = 256 };

struct FixedVector {
    s32 x;
    s32 y;
};

struct Affine {
    s16 a;
    s16 b;
    s16 c;
    s16 d;
    s32 originX;
    s32 originY;
};

struct Spring {
    s32 position;
    s32 velocity;
    s16 stiffness;
    s16 damping;
};

extern const s16 gSineWave[256];
extern const u8 gOctantAngles[33];

s32 FixedMultiply(s32 a, s32 b)
{
    return a * b >> 8;
}

s16 FixedDivide(s16 a, s16 b)
{
    return b != 0 ? a * FIXED_ONE / b : 0;
}

s32 FixedRound(s32 value)
{
    return (value + 128) >> 8;
}

s32 FixedTruncate(s32 value)
{
    return value / FIXED_ONE;
}

s16 FixedSine(u8 angle)
{
    return gSineWave[angle];
}

s32 ScaledCosine(s32 angle, s32 radius)
{
    return gSineWave[(angle + 64) & 0xFF] * radius >> 8;
}

s32 FixedLerp(s32 from, s32 to, s32 t)
{
    return from + ((to - from) * t >> 8);
}

s32 ClampInteger(s32 value, s32 low, s32 high)
{
    return value < low ? low : value > high ? high : value;
}

s32 SignOf(s32 value)
{
    if (value > 0)
        return 1;
    if (value < 0)
        return -1;
    return 0;
}

s32 SmoothSine(u16 angle)
{
    u8 index = angle >> 8;
    s32 first = gSineWave[index];
    s32 second = gSineWave[(u8)(index + 1)];

    return first + ((second - first) * (angle & 0xFF) >> 8);
}

u16 IntegerRoot(u32 value)
{
    u32 root = 0;
    u32 bit = 1 << 30;

    while (bit > value)
        bit >>= 2;
    while (bit != 0) {
        if (value >= root + bit) {
            value -= root + bit;
            root += bit << 1;
        }
        root >>= 1;
        bit >>= 2;
    }
    return root;
}

s32 EstimateDistance(s32 dx, s32 dy)
{
    if (dx < 0)
        dx = -dx;
    if (dy < 0)
        dy = -dy;
    return dx > dy ? dx + (dy * 3 >> 3) : dy + (dx * 3 >> 3);
}

u8 AngleOfVector(s32 x, s32 y)
{
    s32 width = x < 0 ? -x : x;
    s32 height = y < 0 ? -y : y;
    u8 angle;

    if (width == 0 && height == 0)
        return 0;
    if (width >= height)
        angle = gOctantAngles[height * 32 / width];
    else
        angle = 64 - gOctantAngles[width * 32 / height];
    if (x < 0)
        angle = 128 - angle;
    if (y < 0)
        angle = -angle;
    return angle;
}

u8 TurnToward(u8 angle, u8 goal, u8 rate)
{
    s8 difference = goal - angle;

    if (difference > rate)
        return angle + rate;
    if (difference < -rate)
        return angle - rate;
    return goal;
}

void RotateFixedVector(struct FixedVector *vector, u8 angle)
{
    s32 sine = FixedSine(angle);
    s32 cosine = FixedSine(angle + 64);
    s32 x = vector->x;

    vector->x = (x * cosine - vector->y * sine) >> 8;
    vector->y = (x * sine + vector->y * cosine) >> 8;
}

void LimitFixedVector(struct FixedVector *vector, s32 limit)
{
    s32 length = IntegerRoot(vector->x * vector->x + vector->y * vector->y);

    if (length > limit) {
        vector->x = vector->x * limit / length;
        vector->y = vector->y * limit / length;
    }
}

void BuildAffine(struct Affine *out, s16 centerX, s16 centerY, s16 scaleX, s16 scaleY, u8 angle)
{
    s16 sine = gSineWave[angle];
    s16 cosine = gSineWave[(angle + 64) & 0xFF];

    out->a = cosine * scaleX >> 8;
    out->b = -sine * scaleX >> 8;
    out->c = sine * scaleY >> 8;
    out->d = cosine * scaleY >> 8;
    out->originX = centerX * FIXED_ONE - (out->a * 120 + out->b * 80);
    out->originY = centerY * FIXED_ONE - (out->c * 120 + out->d * 80);
}

s32 EaseInOut(s32 t)
{
    if (t < 128)
        return t * t >> 7;
    t = FIXED_ONE - t;
    return FIXED_ONE - (t * t >> 7);
}

s32 FixedPower(s32 base, u32 exponent)
{
    s32 result = FIXED_ONE;

    for (; exponent != 0; exponent >>= 1) {
        if (exponent & 1)
            result = FixedMultiply(result, base);
        if (exponent > 1)
            base = FixedMultiply(base, base);
    }
    return result;
}

s32 StepSpring(struct Spring *spring, s32 rest)
{
    s32 stretch = rest - spring->position;

    spring->velocity += stretch * spring->stiffness >> 8;
    spring->velocity -= spring->velocity * spring->damping / FIXED_ONE;
    spring->position += spring->velocity;
    return stretch > -16 && stretch < 16 && spring->velocity > -8 && spring->velocity < 8;
}

void EvaluateBezier(const struct FixedVector *controls, s32 t, struct FixedVector *out)
{
    s32 xs[4];
    s32 ys[4];
    s32 level, i;

    for (i = 0; i < 4; i++) {
        xs[i] = controls[i].x;
        ys[i] = controls[i].y;
    }
    for (level = 3; level > 0; level--) {
        for (i = 0; i < level; i++) {
            xs[i] = FixedLerp(xs[i], xs[i + 1], t);
            ys[i] = FixedLerp(ys[i], ys[i + 1], t);
        }
    }
    out->x = xs[0];
    out->y = ys[0];
}

void MultiplyFixedMatrices(s16 out[3][3], s16 left[3][3], s16 right[3][3])
{
    s32 row, column, k;

    for (row = 0; row < 3; row++) {
        for (column = 0; column < 3; column++) {
            s32 sum = 0;

            for (k = 0; k < 3; k++)
                sum += left[row][k] * right[k][column];
            out[row][column] = sum >> 12;
        }
    }
}

void FillRippleTable(s16 *offsets, u8 phase, u8 frequency, s16 amplitude)
{
    s16 line;

    for (line = 0; line < 160; line++) {
        offsets[line] = gSineWave[phase] * amplitude / FIXED_ONE;
        phase += frequency;
    }
}
