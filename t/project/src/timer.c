#include "global.h"

static u32 sTicks;

void TimerReset(void) {
  sTicks = 0;
}

INCLUDE_ASM("asm/stubs", TimerRead);

/* In frames. */
INCLUDE_ASM("asm/stubs", TimerLimit);
