#ifndef ACTOR_H
#define ACTOR_H

#include "global.h"

typedef struct {
  s32 x, y;
  s32 health;
  u8 state;
} Actor;

extern Actor gActors[MAX_ACTORS];

void ActorPlace(Actor *actor, s32 x, s32 y);
s32 ActorHealth(Actor *actor);
void ActorHeal(Actor *actor, s32 amount);
void ActorSetState(Actor *actor, s32 state);
s32 ActorDistance(Actor *actor, s32 x);
void ActorLift(Actor *actor);

#endif
