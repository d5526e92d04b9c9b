#ifndef WORLD_H
#define WORLD_H

#include "global.h"

typedef struct {
  s32 width, height;
  u32 frame;
} World;

extern World gWorld;

s32 WorldWidth(void);
u32 WorldFrame(void);
void WorldTick(void);

#endif
