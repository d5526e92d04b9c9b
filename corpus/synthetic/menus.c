typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { KEY_A = 1, KEY_B = 2, KEY_SELECT = 4, KEY_START = 8, KEY_RIGHT = 0x10, KEY_LEFT = 0x20, KEY_UP = 0x40, KEY_DOWN = 0x80 };
enum { MENU_WAITING = -1, MENU_CANCELLED = -2 };

struct MenuEntry {
    const u8 *label;
    s32 (*isEnabled)(void);
    void (*choose)(u8 index);
};

struct Menu {
    const struct MenuEntry *entries;
    u8 count;
    u8 visible;
    s8 cursor;
    u8 top;
    s16 x;
    s16 y;
    u8 blink;
};

struct NameEntry {
    u8 text[9];
    u8 length;
    s8 column;
    s8 row;
    u8 page;
};

struct Options {
    u8 textSpeed;
    u8 musicVolume;
    u8 stereo;
    u8 frameStyle;
};

extern u16 gHeldKeys;
extern u16 gPressedKeys;
extern u16 gRepeatedKeys;
extern u8 gRepeatDelay;
extern u8 gCheatProgress;
extern struct Options gOptions;
extern u16 gWindowTiles[20][32];
extern const u8 gKeyboardPages[3][5][10];

extern u16 ReadKeyPort(void);
extern void PlayEffect(u16 effect);
extern void DrawText(const u8 *text, s16 x, s16 y, u8 color);
extern void DrawGlyph(u8 glyph, s16 x, s16 y, u8 color);

static const u16 sCheatKeys[] = { KEY_LEFT, KEY_SELECT, KEY_LEFT, KEY_UP, KEY_B, KEY_RIGHT, KEY_SELECT };

s32 WasConfirmPressed(void)
{
    return (gPressedKeys & (KEY_A | KEY_START)) != 0;
}

void SwallowKeys(void)
{
    gPressedKeys = gRepeatedKeys = 0;
}

s32 GetHorizontalInput(void)
{
    return gRepeatedKeys & KEY_RIGHT ? 1 : gRepeatedKeys & KEY_LEFT ? -1 : 0;
}

s16 GetCursorY(const struct Menu *menu)
{
    return menu->y + (menu->cursor - menu->top) * 14;
}

u8 CountMenuPages(const struct Menu *menu)
{
    return (menu->count + menu->visible - 1) / menu->visible;
}

void PollKeys(void)
{
    u16 keys = ReadKeyPort();

    gPressedKeys = keys & ~gHeldKeys;
    gRepeatedKeys = gPressedKeys;
    if (keys == 0 || keys != gHeldKeys) {
        gRepeatDelay = 20;
    } else if (--gRepeatDelay == 0) {
        gRepeatedKeys = keys;
        gRepeatDelay = 5;
    }
    gHeldKeys = keys;
}

s32 WatchForCheat(void)
{
    if (gPressedKeys == 0)
        return 0;
    if (gPressedKeys != sCheatKeys[gCheatProgress]) {
        gCheatProgress = 0;
    } else if (++gCheatProgress == sizeof sCheatKeys / sizeof sCheatKeys[0]) {
        gCheatProgress = 0;
        return 1;
    }
    return 0;
}

static s32 IsEntryEnabled(const struct MenuEntry *entry)
{
    return entry->isEnabled == 0 || entry->isEnabled();
}

void OpenMenu(struct Menu *menu, const struct MenuEntry *entries, s16 x, s16 y, u8 visible)
{
    menu->entries = entries;
    menu->x = x;
    menu->y = y;
    menu->cursor = menu->top = menu->count = 0;
    while (entries++->label != 0)
        menu->count++;
    menu->visible = visible < menu->count ? visible : menu->count;
}

void ScrollToCursor(struct Menu *menu)
{
    if (menu->cursor < menu->top)
        menu->top = menu->cursor;
    else if (menu->cursor >= menu->top + menu->visible)
        menu->top = menu->cursor - menu->visible + 1;
}

void MoveMenuCursor(struct Menu *menu, s8 step)
{
    s8 start = menu->cursor;

    do {
        menu->cursor = (menu->cursor + step + menu->count) % menu->count;
    } while (menu->cursor != start && !IsEntryEnabled(&menu->entries[menu->cursor]));
    if (menu->cursor != start) {
        PlayEffect(1);
        ScrollToCursor(menu);
    }
}

s8 HandleMenuKeys(struct Menu *menu)
{
    if (WasConfirmPressed()) {
        PlayEffect(2);
        if (menu->entries[menu->cursor].choose)
            menu->entries[menu->cursor].choose(menu->cursor);
        return menu->cursor;
    }
    if (gPressedKeys & KEY_B) {
        PlayEffect(3);
        return MENU_CANCELLED;
    }
    if (gRepeatedKeys & KEY_UP)
        MoveMenuCursor(menu, -1);
    else if (gRepeatedKeys & KEY_DOWN)
        MoveMenuCursor(menu, 1);
    return MENU_WAITING;
}

void DrawMenu(struct Menu *menu)
{
    u8 row;

    for (row = 0; row < menu->visible; row++) {
        const struct MenuEntry *entry = &menu->entries[menu->top + row];

        DrawText(entry->label, menu->x + 10, menu->y + row * 14, IsEntryEnabled(entry) ? 1 : 4);
    }
    if (++menu->blink & 16)
        DrawGlyph('>', menu->x, GetCursorY(menu), 2);
    if (menu->top + menu->visible < menu->count)
        DrawGlyph('v', menu->x + 40, menu->y + menu->visible * 14, 2);
}

void DrawWindowFrame(u8 left, u8 top, u8 width, u8 height)
{
    u16 base = 0xF000 + gOptions.frameStyle * 9;
    u8 x, y;

    for (y = 0; y < height; y++) {
        u16 tile = base + (y == 0 ? 0 : y == height - 1 ? 6 : 3);

        gWindowTiles[top + y][left] = tile;
        for (x = 1; x < width - 1; x++)
            gWindowTiles[top + y][left + x] = tile + 1;
        gWindowTiles[top + y][left + x] = tile + 2;
    }
}

void DrawGauge(u16 *tiles, s32 cells, s32 value, s32 maximum)
{
    s32 pixels = value * cells * 8 / maximum;

    if (pixels == 0 && value > 0)
        pixels = 1;
    for (; cells > 0; cells--) {
        *tiles++ = 0xE040 + (pixels >= 8 ? 8 : pixels > 0 ? pixels : 0);
        pixels -= 8;
    }
}

void DrawCounterDigits(u8 column, u8 row, u16 value, u8 width)
{
    u16 *tile = &gWindowTiles[row][column + width];

    do {
        *--tile = 0xE030 + value % 10;
        value /= 10;
    } while (--width != 0 && value != 0);
    while (width-- != 0)
        *--tile = 0;
}

s32 AdjustQuantity(s16 *quantity, s16 limit)
{
    s16 before = *quantity;

    *quantity += GetHorizontalInput() * 10;
    if (gRepeatedKeys & KEY_UP)
        (*quantity)++;
    if (gRepeatedKeys & KEY_DOWN)
        (*quantity)--;
    if (*quantity > limit)
        *quantity = before == limit ? 1 : limit;
    else if (*quantity < 1)
        *quantity = before == 1 ? limit : 1;
    return *quantity != before;
}

void ChangeOption(u8 row, s32 step)
{
    switch (row) {
    case 0:
        gOptions.textSpeed = (gOptions.textSpeed + 3 + step) % 3;
        break;
    case 1:
        if ((step < 0 && gOptions.musicVolume == 0) || (step > 0 && gOptions.musicVolume == 10))
            return;
        gOptions.musicVolume += step;
        break;
    case 2:
        gOptions.stereo ^= 1;
        break;
    case 3:
        gOptions.frameStyle = (gOptions.frameStyle + step) & 7;
        DrawWindowFrame(1, 1, 28, 18);
        break;
    }
    PlayEffect(1);
}

void RestoreDefaultOptions(void)
{
    gOptions.textSpeed = 1;
    gOptions.musicVolume = 8;
    gOptions.stereo = 1;
    gOptions.frameStyle = 0;
}

void EraseLastLetter(struct NameEntry *entry)
{
    if (entry->length != 0)
        entry->text[--entry->length] = 0;
}

s32 UpdateNameEntry(struct NameEntry *entry)
{
    entry->column += GetHorizontalInput();
    if (entry->column < 0)
        entry->column = 9;
    if (entry->column > 9)
        entry->column = 0;
    if ((gRepeatedKeys & KEY_UP) && --entry->row < 0)
        entry->row = 4;
    if ((gRepeatedKeys & KEY_DOWN) && ++entry->row > 4)
        entry->row = 0;
    if (gPressedKeys & KEY_SELECT) {
        entry->page = entry->page == 2 ? 0 : entry->page + 1;
    } else if (gPressedKeys & KEY_B) {
        EraseLastLetter(entry);
    } else if ((gPressedKeys & KEY_A) && entry->length < 8) {
        entry->text[entry->length++] = gKeyboardPages[entry->page][entry->row][entry->column];
        entry->text[entry->length] = 0;
        PlayEffect(2);
    } else if (gPressedKeys & KEY_START) {
        s32 i;

        for (i = 0; i < entry->length; i++) {
            if (entry->text[i] != ' ')
                return 1;
        }
        PlayEffect(4);
    }
    return 0;
}

void DrawKeyboard(const struct NameEntry *entry)
{
    s32 row, column;

    for (row = 0; row < 5; row++) {
        for (column = 0; column < 10; column++)
            DrawGlyph(gKeyboardPages[entry->page][row][column], 36 + column * 16 + column / 5 * 8, 56 + row * 18,
                      row == entry->row && column == entry->column ? 2 : 1);
    }
}
