#include "global.h"
#include "world.h"

World gWorld;

/* Once a frame. */
void WorldTick(void) {
  gWorld.frame++;
}
