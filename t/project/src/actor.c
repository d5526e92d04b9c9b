#include "global.h"
#include "actor.h"

Actor gActors[MAX_ACTORS];

void ActorPlace(Actor *actor, s32 x, s32 y) {
  actor->x = x;
  actor->y = y;
}

/* Never below zero. */
INCLUDE_ASM("asm/stubs", ActorHealth);

// (91.7%) https://decomp.me/scratch/00000
// NOTE: Reg-swap
NONMATCH("asm/stubs/heal.inc", void ActorHeal(Actor *actor, s32 amount)) {
  actor->health -= amount;
}
END_NONMATCH

ASM_FUNC("asm/stubs/state.inc", void ActorSetState(Actor *actor, s32 state))

#ifdef NON_MATCHING
s32 ActorDistance(Actor *actor, s32 x) {
  return x - actor->x;
}
#else
INCLUDE_ASM("asm/stubs", ActorDistance);
#endif

NAKED void ActorLift(Actor *actor) {
  __asm__(".syntax unified\n"
          "ldr r3, [r0, #4]\n"
          "adds r3, #8\n"
          "str r3, [r0, #4]\n"
          "bx lr\n");
}
