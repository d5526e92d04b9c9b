/* Each function stands after the fragments that its lifted C must hold. A lone capital letter is one name. */
#include "game.h"

void Hidden(const u8 *text);
void Blink(struct Sprite *sprite);

/* return gSave->coins; */
u32 Coins(void) { return gSave->coins; }

/* gSave->mode = 1; */
void Play(void) { gSave->mode = MODE_PLAY; }

/* gMap[arg1][arg0] */
int Tile(int x, int y) { return gMap[y][x]; }

/* gBg.tiles[arg0 + 3] */
int Later(int i) { return gBg.tiles[i + 3]; }

/* gSave->losses[arg0 - 1] */
int Previous(int i) { return gSave->losses[i - 1]; }

/* gSave->scores[arg0] */
int Score(int i) { return gSave->scores[i]; }

/* gSave->high */
int High(void) { return gSave->high; }

/* gFlags.visible = 1; */
void Show(void) { gFlags.visible = 1; }

/* gFlags.layer = layer; */
void SetLayer(int layer) { gFlags.layer = layer; }

/* gFlags.visible */
/* Wait(); */
void WaitIfShown(void) { if (gFlags.visible) Wait(); }

/* return gFlags.tilt; */
int Tilt(void) { return gFlags.tilt; }

/* IsVisible(const struct Sprite *sprite) */
/* sprite->flags.visible */
int IsVisible(const struct Sprite *sprite) { return sprite->flags.visible; }

/* gSprites[arg0].flags.layer */
int Layer(int i) { return gSprites[i].flags.layer; }

/* gSprites[arg0].flags.active = 0; */
void Stop(int i) { gSprites[i].flags.active = 0; }

/* void Draw(struct Sprite *); */
/* Draw(&gSprites[arg0]); */
void DrawOne(int i) { Draw(&gSprites[i]); }

/* Place(&gSprites[arg0].position); */
void PlaceOne(int i) { Place(&gSprites[i].position); }

/* Place(&gSave->start); */
void PlaceStart(void) { Place(&gSave->start); }

/* Print(gSave->name, 3); */
void PrintName(void) { Print(gSave->name, 3); }

/* void Hidden(const u8 *); */
/* Hidden(gText); */
void Tell(void) { Hidden(gText); }

/* Reset(struct Sprite *sprite) */
/* sprite->data[2] = 7; */
void Reset(struct Sprite *sprite) { sprite->data[2] = 7; Draw(sprite); }

/* void Blink(struct Sprite *); */
/* gSprites[3].callback = Blink; */
void StartBlink(void) { gSprites[3].callback = Blink; }

/* list->items[arg1] */
int Item(const struct List *list, int i) { return list->items[i]; }

/* V = gPort->status; */
int Poll(int n) { int status = gPort->status; return n ? status : n + 5; }

/* gPair.second */
/* struct Struct0_ */
int Clash(char *p) { return gPair.second + *(int *)(p + 8) + *(s16 *)(p + 14); }
