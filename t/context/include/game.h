#include "types.h"

typedef enum { MOOD_CALM, MOOD_ANGRY = 3, MOOD_ASLEEP = 7 } Mood;

typedef struct Sprite {
    int16_t x, y;
    uint16_t frame;
    struct Sprite *next;
} Sprite;

typedef struct {
    Sprite sprite;
    Mood mood;
    int32_t health;
    bool8 isAlive;
    uint8_t filler[11];
} Actor;

struct Timer {
    uint8_t phase;
    uint8_t speed;
    uint16_t ticks;
    Sprite *owner;
    int32_t total;
};

struct Job {
    uint16_t next, state;
};

typedef int32_t Vector[3];

typedef struct {
    uint8_t rank, stars;
    uint16_t time;
} Lap;

extern struct Records {
    int32_t count;
    struct {
        Lap laps[4][8];
    } table;
} *gRecords;

extern Actor gActors[ACTOR_COUNT];
extern Sprite *gFirstSprite;
extern void *gScratch;
extern int gFrames;

void *Alloc(uint32_t size);
void Fill(void *to, int value, uint32_t size);
void Draw(Sprite *sprite);
void SetMood(Actor *actor, Mood mood);
void Count(int *counter);
void Say(const char *text);

void Wake(Actor *sleeper);
bool8 IsLast(Sprite *sprite);
void Show(void *data);
void Tick(void *data);
Actor *Spawn(void);
void Reset(Actor *actor);
void Fade(uint16_t level);
void Send(uint16_t word);
void Heal(Actor *actor);
void Poke(Actor *actor);
void DrawAll(int count);
void CountHealth(Actor *actor);
void Greet(void);
void Bump(void *data);
void Rewind(void);
void Unlisted(void);
void Lift(Vector place, const Vector by);
void ClearLaps(void);
int IsFirst(void);
int Follow(struct Job *job);
