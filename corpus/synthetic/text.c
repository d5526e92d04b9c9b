typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { CODE_COLOR = 1, CODE_PAUSE = 2, CODE_HERO = 3, CODE_NUMBER = 4, CODE_PAGE = 12 };

struct Typewriter {
    const u8 *text;
    s16 x;
    s16 y;
    u8 left;
    u8 color;
    u8 wait;
    u8 speed;
};

extern const u8 gGlyphWidths[256];
extern const u8 gGlyphRows[256][8];
extern const u8 *const gMessageTable[][3];
extern u8 gLanguage;
extern u8 gHeroName[8];
extern s32 gMessageNumbers[4];
extern struct Typewriter gTypewriter;

extern void DrawGlyph(u8 glyph, s16 x, s16 y, u8 color);
extern void DebugPrint(const char *format, ...);

static const char sHexDigits[] = "0123456789ABCDEF";

const u8 *LookUpMessage(u16 id)
{
    return gMessageTable[id][gLanguage];
}

s32 IsDigitGlyph(u8 glyph)
{
    return glyph >= '0' && glyph <= '9';
}

u8 ToCapital(u8 glyph)
{
    return glyph >= 'a' && glyph <= 'z' ? glyph - 32 : glyph;
}

void SetTypewriterSpeed(u8 setting)
{
    gTypewriter.speed = 6 - setting * 2;
}

void ReportMissingMessage(u16 id)
{
    DebugPrint("no message %d in language %d\n", id, gLanguage);
}

s32 TextLength(const u8 *text)
{
    const u8 *end = text;

    while (*end)
        end++;
    return end - text;
}

u8 *CopyText(u8 *to, const u8 *from)
{
    while ((*to = *from++) != 0)
        to++;
    return to;
}

u8 *AppendText(u8 *to, const u8 *from)
{
    return CopyText(to + TextLength(to), from);
}

s32 CompareNames(const u8 *a, const u8 *b, u32 limit)
{
    for (; limit != 0; limit--, a++, b++) {
        s32 order = ToCapital(*a) - ToCapital(*b);

        if (order != 0)
            return order;
        if (*a == 0)
            break;
    }
    return 0;
}

void TrimName(u8 *name)
{
    s32 i = TextLength(name);

    while (i > 0 && name[i - 1] == ' ')
        name[--i] = 0;
}

u8 *FormatDecimal(u8 *out, s32 value)
{
    u8 digits[12];
    u32 magnitude = value;
    s32 count = 0;

    if (value < 0) {
        *out++ = '-';
        magnitude = -magnitude;
    }
    do {
        digits[count++] = '0' + magnitude % 10;
        magnitude /= 10;
    } while (magnitude != 0);
    while (count != 0)
        *out++ = digits[--count];
    *out = 0;
    return out;
}

void FormatHex(u8 *out, u32 value, s32 width)
{
    out[width] = 0;
    while (--width >= 0) {
        out[width] = sHexDigits[value & 15];
        value >>= 4;
    }
}

s32 ParseDecimal(const u8 *text, s32 *result)
{
    s32 value = 0;
    s32 negative;

    while (*text == ' ' || *text == '\t')
        text++;
    negative = *text == '-';
    if (negative)
        text++;
    if (!IsDigitGlyph(*text))
        return 0;
    while (IsDigitGlyph(*text))
        value = value * 10 + (*text++ - '0');
    *result = negative ? -value : value;
    return 1;
}

u16 MeasureText(const u8 *text)
{
    u16 widest = 0;
    u16 width = 0;
    u8 glyph;

    while ((glyph = *text++) != 0) {
        if (glyph == '\n') {
            width = 0;
        } else if (glyph == CODE_COLOR || glyph == CODE_PAUSE) {
            text++;
        } else {
            width += gGlyphWidths[glyph];
            if (width > widest)
                widest = width;
        }
    }
    return widest;
}

void DrawText(const u8 *text, s16 x, s16 y, u8 color)
{
    for (; *text != 0; text++) {
        DrawGlyph(*text, x, y, color);
        x += gGlyphWidths[*text];
    }
}

void DrawCenteredText(const u8 *text, s16 y)
{
    DrawText(text, (240 - MeasureText(text)) / 2, y, 1);
}

void DrawLabelledNumber(u16 label, s32 value, s16 left, s16 right, s16 y)
{
    u8 buffer[16];

    FormatDecimal(buffer, value);
    DrawText(LookUpMessage(label), left, y, 1);
    DrawText(buffer, right - MeasureText(buffer), y, value < 0 ? 2 : 1);
}

void ExpandMessage(u8 *out, const u8 *text)
{
    u8 glyph;

    do {
        glyph = *text++;
        switch (glyph) {
        case CODE_HERO:
            out = CopyText(out, gHeroName);
            break;
        case CODE_NUMBER:
            out = FormatDecimal(out, gMessageNumbers[*text++ & 3]);
            break;
        case CODE_COLOR:
        case CODE_PAUSE:
            *out++ = glyph;
            *out++ = *text++;
            break;
        default:
            *out++ = glyph;
        }
    } while (glyph != 0);
}

s32 WrapText(u8 *text, s32 limit)
{
    u8 *space = 0;
    s32 width = 0;
    s32 wordWidth = 0;
    s32 lines = 1;

    for (; *text; text++) {
        width += gGlyphWidths[*text];
        wordWidth += gGlyphWidths[*text];
        if (*text == ' ') {
            space = text;
            wordWidth = 0;
        }
        if (width > limit && space != 0) {
            *space = '\n';
            space = 0;
            width = wordWidth;
            lines++;
        }
    }
    return lines;
}

void StartTypewriter(u16 id, u8 x, u8 y)
{
    gTypewriter.text = LookUpMessage(id);
    gTypewriter.x = gTypewriter.left = x;
    gTypewriter.y = y;
    gTypewriter.color = 1;
    gTypewriter.wait = 0;
}

s32 StepTypewriter(struct Typewriter *writer, s32 hurry)
{
    u8 glyph;

    if (writer->wait != 0 && !hurry) {
        writer->wait--;
        return 0;
    }
next:
    glyph = *writer->text;
    if (glyph == 0)
        return 2;
    writer->text++;
    switch (glyph) {
    case CODE_COLOR:
        writer->color = *writer->text++;
        goto next;
    case '\n':
        writer->x = writer->left;
        writer->y += 14;
        goto next;
    case CODE_PAUSE:
        writer->wait = *writer->text++;
        return 0;
    case CODE_PAGE:
        return 1;
    }
    DrawGlyph(glyph, writer->x, writer->y, writer->color);
    writer->x += gGlyphWidths[glyph];
    writer->wait = writer->speed;
    return 0;
}

void RenderGlyphTile(u32 *tile, u8 glyph, u32 ink, u32 paper)
{
    s32 row, column;

    for (row = 0; row < 8; row++) {
        u8 bits = gGlyphRows[glyph][row];
        u32 pixels = 0;

        for (column = 0; column < 8; column++)
            pixels |= (bits & (0x80 >> column) ? ink : paper) << column * 4;
        tile[row] = pixels;
    }
}
