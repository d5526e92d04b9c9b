/* A small game's declarations, with each kind of type that a symbol map can hold. */
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef short s16;

enum Mode { MODE_TITLE, MODE_PLAY };

struct Flags {
    u8 active : 1;
    u8 visible : 1;
    u8 : 2;
    u8 layer : 3;
    signed char tilt : 4;
    u8 spare : 4;
};

struct Point {
    int x, y;
};

struct Sprite {
    struct Point position;
    struct Flags flags;
    s16 data[5];
    void (*callback)(struct Sprite *);
    u32 timer;
};

struct Save {
    char name[10];
    enum Mode mode;
    u32 coins;
    u16 *scores;
    u16 wins[4], losses[4];
    union {
        u32 whole;
        struct {
            u16 low, high;
        };
    };
    struct Point start;
};

struct Background {
    u32 control;
    u16 tiles[64];
};

struct Port {
    int kind;
    volatile int status;
};

struct List {
    int count;
    s16 items[];
};

/* The lifter would give this name to a struct of its own. */
struct Struct0 {
    int first, second;
};

extern struct Save *gSave;
extern u16 gMap[24][32];
extern struct Flags gFlags;
extern struct Background gBg;
extern struct Sprite gSprites[16];
extern struct Port *gPort;
extern struct Struct0 gPair;
extern const u8 gText[];

void Draw(struct Sprite *sprite);
void Place(const struct Point *point);
void Print(const char *text, u8 colour);
void Wait(void);
int IsVisible(const struct Sprite *sprite);
int Item(const struct List *list, int i);
