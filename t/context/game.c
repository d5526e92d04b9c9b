/* The reference. Each comment above a function is a piece of the C that is expected of it. */
#include "game.h"

/* void Wake(Actor *sleeper) */
/* sleeper->mood == MOOD_ASLEEP */
/* SetMood(sleeper, MOOD_ANGRY); */
void Wake(Actor *a) {
    if (a->mood == MOOD_ASLEEP)
        SetMood(a, MOOD_ANGRY);
}

/* bool8 IsLast(Sprite *sprite) */
/* = NULL */
bool8 IsLast(Sprite *s) {
    return s->next == NULL;
}

/* Sprite *sprite; */
/* sprite = data; */
/* sprite->frame = 2; */
void Show(void *data) {
    Sprite *s = data;
    s->frame = 2;
    Draw(s);
}

/* struct Timer *timer; */
/* timer->ticks */
/* Draw(timer->owner); */
void Tick(void *data) {
    struct Timer *t = data;
    t->total = t->ticks + t->speed;
    Draw(t->owner);
}

/* actor = Alloc(sizeof(Actor)); */
/* actor->isAlive = TRUE; */
Actor *Spawn(void) {
    Actor *a = Alloc(sizeof(Actor));
    a->isAlive = TRUE;
    return a;
}

/* Fill(actor, 0, sizeof(Actor)); */
void Reset(Actor *a) {
    Fill(a, 0, sizeof(Actor));
}

/* REG_FADE = level; */
void Fade(uint16_t amount) {
    REG_FADE = amount;
}

/* *(volatile uint16_t *)0x4000120 = word; */
void Send(uint16_t half) {
    REG_SERIAL_DATA = half;
}

/* *(volatile uint32_t *)REG_WAIT = 0x80000040; */
void Hurry(void) {
    *(volatile uint32_t *)REG_WAIT = 0x80000040;
}

/* actor->health = 99; */
void Heal(Actor *a) {
    a->health = MAX_HEALTH;
}

/* *(int32_t *)&actor->filler[3] = */
/* actor->health */
void Poke(Actor *a) {
    *(int32_t *)((uint8_t *)a + 24) = a->health;
}

/* int32_t i; */
/* Draw(gFirstSprite); */
void DrawAll(int n) {
    int loop;
    for (loop = 0; loop != n; loop++) {
        gFrames = loop;
        Draw(gFirstSprite);
    }
}

/* Count((int *)&actor->health); */
void CountHealth(Actor *a) {
    Count((int *)&a->health);
}

/* Say("hello there"); */
void Greet(void) {
    Say("hello there");
}

/* struct Bump_Struct0 { */
void Bump(void *data) {
    ((struct Timer *)data)->total++;
}

/* extern int32_t gHidden; */
/* void Hidden(Sprite *); */
extern int32_t gHidden;
void Hidden(Sprite *);
void Unlisted(void) {
    gHidden = 5;
    Hidden(gFirstSprite);
}

/* gScratch */
void Rewind(void) {
    ((struct Timer *)gScratch)->ticks = 0;
}

/* void Retire(struct Job *job) */
/* Draw(JOB_STATE(job)); */
void Retire(struct Job *j) {
    Draw(JOB_STATE(j));
}

/* = JOB_NEXT(job); */
/* ->state; */
int Follow(struct Job *j) {
    return JOB_NEXT(j)->state;
}

/* REG_COPY_FROM = (uint32_t)gActors; */
/* *(volatile uint32_t *)0x40000DC = 0x80000040; */
void StartCopy(void) {
    volatile uint32_t *channel = &REG_COPY_FROM;
    channel[0] = (uint32_t)gActors;
    channel[1] = 0x6000000;
    channel[2] = 0x80000040;
    channel[2];
}

/* void Lift(Vector place, const Vector by) */
/* place[0] += by[0]; */
void Lift(Vector place, const Vector by) {
    place[0] += by[0];
}

/* Lap *lap; */
/* lap->time = 90; */
void ClearLaps(void) {
    Lap *lap = gRecords->table.laps[0];
    for (; lap->rank; lap++) {
        lap->time = 90;
        Say(0);
    }
}

/* void *ptr; */
/* (gFirstSprite == ptr) */
int IsFirst(void) {
    if (Alloc(1) == gFirstSprite)
        Say(0);
    return gFrames;
}

/* sprite = Alloc(sizeof(Sprite)); */
/* actor = Alloc(sizeof(Actor)); */
void SpawnBoth(void) {
    Sprite *s = Alloc(sizeof(Sprite));
    Actor *a = Alloc(sizeof(Actor));
    s->frame = 1;
    a->health = 2;
    Draw(s);
    SetMood(a, MOOD_CALM);
}
