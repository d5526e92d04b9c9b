/* The world around generated functions: their globals and callees, and a sum of all that they can be seen to
 * do. It follows the declarations that `liftbench generate` writes, and needs no library. Whoever includes it
 * defines the VA_ macros first, and calls stir() before each function and settle() after it. */

s32 gTotal, gTotals[8];
u32 gMask, gMasks[8];
u8 gState, gStates[8];
s16 gSpeed, gSpeeds[8];
u16 gTimer, gTimers[8];
s8 gTilt, gTilts[8];
struct Record gRecord, gRecords[8];
s64 gScore, gScores[8];
u64 gBoard;
f32 gGain, gGains[8];
f64 gClock;
struct Point gPoint;
struct Range gRange;
struct Box gBox;
volatile u32 gTicks;
volatile u16 gStatus, gPorts[8];
s32 (*gHandler)(s32 a);

static u32 state = 1, sum;

static u32 draw(void) {
    static const u32 edges[] = {0,    1,      2,      3,      7,          0x7f,       0x80,
                                0xff, 0x7fff, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
    state = state * 1664525 + 1013904223;
    return state >> 30 ? edges[(state >> 16) % 14] : state * state >> (state >> 20 & 31);
}

static u64 draw_wide(void) {
    u64 high = draw() & 1 ? draw() : 0;
    return high << 32 | draw();
}

static f32 draw_real(void) {
    return (f32)(s8)draw() / 4;
}

static struct Point draw_Point(void) {
    struct Point point;
    point.x = draw(), point.y = draw();
    return point;
}

static struct Range draw_Range(void) {
    struct Range range;
    range.low = draw(), range.high = draw();
    return range;
}

static struct Box draw_Box(void) {
    struct Box box;
    box.left = draw(), box.top = draw(), box.width = draw(), box.height = draw(), box.colour = draw();
    return box;
}

static void note(u32 value) {
    sum = (sum << 7 | sum >> 25) * 0x9e3779b1 + value;
}

static void note_wide(u64 value) {
    note((u32)value), note((u32)(value >> 32));
}

/* Every NaN counts alike. */
static void note_real(f64 value) {
    union {
        f64 real;
        u64 bits;
    } both;
    both.real = value;
    note_wide(value == value ? both.bits : 1);
}

static void note_Point(struct Point point) {
    note(point.x), note(point.y);
}

static void note_Range(struct Range range) {
    note(range.low), note(range.high);
}

static void note_Box(struct Box box) {
    note(box.left), note(box.top), note(box.width), note(box.height), note(box.colour);
}

static void note_record(const struct Record *r) {
    int i;
    note(r->total), note(r->mask), note(r->speed), note(r->timer), note(r->state), note(r->tilt);
    note(r->mode), note(r->drift), note(!r->next);
    for (i = 0; i < 8; i++)
        note(r->slots[i]);
}

static void draw_record(struct Record *r) {
    int i;
    r->total = draw(), r->mask = draw(), r->speed = draw(), r->timer = draw(), r->state = draw();
    r->tilt = draw(), r->mode = draw(), r->drift = draw(), r->next = draw() & 1 ? &gRecord : 0;
    for (i = 0; i < 8; i++)
        r->slots[i] = draw();
}

static void settle(void) {
    int i;
    for (i = 0; i < 8; i++) {
        note(gTotals[i]), note(gMasks[i]), note(gStates[i]), note(gSpeeds[i]), note(gTimers[i]);
        note(gTilts[i]), note_wide(gScores[i]), note_real(gGains[i]), note(gPorts[i]);
        note_record(&gRecords[i]);
    }
    note(gTotal), note(gMask), note(gState), note(gSpeed), note(gTimer), note(gTilt), note_record(&gRecord);
    note_wide(gScore), note_wide(gBoard), note_real(gGain), note_real(gClock), note(gTicks), note(gStatus);
    note_Point(gPoint), note_Range(gRange), note_Box(gBox);
}

static s32 handle(s32 a) {
    return note(a), draw();
}

static void stir(void) {
    int i;
    for (i = 0; i < 8; i++) {
        gTotals[i] = draw(), gMasks[i] = draw(), gStates[i] = draw(), gSpeeds[i] = draw();
        gTimers[i] = draw(), gTilts[i] = draw(), gScores[i] = draw_wide(), gGains[i] = draw_real();
        gPorts[i] = draw(), draw_record(&gRecords[i]);
    }
    gTotal = draw(), gMask = draw(), gState = draw(), gSpeed = draw(), gTimer = draw(), gTilt = draw();
    gScore = draw_wide(), gBoard = draw_wide(), gGain = draw_real(), gClock = draw_real();
    gTicks = draw(), gStatus = draw(), draw_record(&gRecord);
    gPoint = draw_Point(), gRange = draw_Range(), gBox = draw_Box();
    gHandler = handle;
}

/* clang-format off */
void Tick(void) { settle(), stir(); }
s32 Next(void) { return note(1), draw(); }
void Report(s32 a) { note(2), note(a); }
u8 Classify(u8 a) { return note(3), note(a), draw(); }
s16 Scale(s16 a, u16 b) { return note(4), note(a), note(b), draw(); }
u32 Blend(u32 a, s32 b, s8 c) { return note(5), note(a), note(b), note(c), draw(); }
s32 Place(s32 a, s32 b, u8 c, s32 d, s16 e, u32 f) { return note(a), note(b), note(c), note(d), note(e), note(f), draw(); }
void Visit(struct Record *record) { note_record(record), draw_record(record); }
void Adjust(s32 *value) { note(*value), *value = draw(); }
void Submit(u16 *values) { note(values[0]), note(values[7]), values[7] = draw(); }
s64 Elapsed(void) { return note(6), draw_wide(); }
void Record(s32 a, u64 b) { note(a), note_wide(b); }
u64 Mix(u64 a, s32 b, s64 c) { return note_wide(a), note(b), note_wide(c), draw_wide(); }
f32 Sine(f32 a) { return note_real(a), draw_real(); }
f64 Power(f64 a, s32 b) { return note_real(a), note(b), draw_real(); }
void Move(s32 a, f32 b, f64 c, f32 d) { note(a), note_real(b), note_real(c), note_real(d); }
f32 Lerp(f32 a, f32 b, f32 c) { return note_real(a), note_real(b), note_real(c), draw_real(); }
struct Point Locate(s32 a) { note(7), note(a); return draw_Point(); }
void Plot(struct Point a, s32 b) { note_Point(a), note(b); }
struct Range Divide(s32 a, s32 b) { note(a), note(b); return draw_Range(); }
s32 Span(s32 a, struct Range b) { return note(a), note_Range(b), draw(); }
struct Box Grow(struct Box a, s32 b) { note_Box(a), note(b); return draw_Box(); }
void Draw(s32 a, struct Box b) { note(a), note_Box(b); }
void Say(const char *text) { do note((u8)*text); while (*text++); }
/* clang-format on */

s32 Print(const char *format, ...) {
    VA_LIST rest;
    const char *next;
    Say(format);
    VA_START(rest, format);
    for (next = format; *next; next++) {
        if (*next != '%')
            continue;
        switch (next[1]) {
        case 'f': note_real(VA_ARG(rest, f64)); break;
        case 'l': note_wide(VA_ARG(rest, u64)); break;
        case 's': Say(VA_ARG(rest, const char *)); break;
        default: note(VA_ARG(rest, u32));
        }
    }
    return 0;
}
