/* GCC describes only the declarations that something refers to. */
#include "game.h"

const void *const everything[] = {&gSave, gMap, &gFlags, &gBg, gSprites, &gPort, &gPair, gText, Draw, Place, Print, Wait, IsVisible, Item};
