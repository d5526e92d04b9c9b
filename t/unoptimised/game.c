/* The functions that t/unoptimised.t lifts. The files beside this one hold what two compilers made of them. */
typedef signed short s16;
typedef unsigned char u8;
typedef unsigned short u16;

struct Actor {
    struct Actor *next;
    u16 timer;
    s16 speed;
    u8 state;
    u8 flags[3];
    int score;
};

extern struct Actor *gPlayer;
extern int gFrame;
extern int gTable[];
void Idle(void);
void Walk(int speed);
void Fill(int *out);
int Roll(void);

int Grade(int score, u8 bonus) {
    int total;
    int spare;
    s16 rank;

    total = score + bonus;
    rank = total >> 3;
    Walk(rank);
    if (total > 90) {
        return 2;
    } else {
        Idle();
    }
    return rank;
}

void Tick(struct Actor *actor) {
    actor->timer++;
    actor->score += 1;
    actor->state = 0;
    if ((actor->timer > 10 && gFrame != 0) || actor->speed < 0) {
        Idle();
    }
}

int Count(int limit) {
    int i;
    int sum;

    sum = 0;
    for (i = 0; i < limit; i++) {
        if (gTable[i] == 0) {
            continue;
        }
        if (gTable[i] < 0) {
            break;
        }
        Walk(i);
        sum += gTable[i];
    }
    return sum;
}

void Dispatch(int event) {
    switch (event) {
    case 1: Idle(); break;
    case 2: Walk(2); return;
    case 5: break;
    default: gFrame = 0; break;
    }
    Idle();
}

void Clear(u8 *to, int size) {
    while (size != 0) {
        *to++ = 0;
        size--;
    }
}

void Choose(int fast) {
    Walk(fast != 0 ? 8 : gFrame);
}

int Gather(void) {
    int found[4];
    int first;

    first = gFrame;
    Fill(found);
    return found[2] + first;
}

void Reward(void) {
    gPlayer->score = Roll();
}
