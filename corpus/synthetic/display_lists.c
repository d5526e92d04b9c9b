typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { OP_VERTICES = 0x01, OP_TRIANGLE = 0x05, OP_CALL = 0xDE, OP_END = 0xDF, OP_SYNC = 0xE7, OP_SCISSOR = 0xED, OP_FILL = 0xF6, OP_COLOR = 0xFA };

struct DrawCommand {
    u32 high;
    u32 low;
};

struct Vertex {
    s16 position[3];
    u16 flags;
    s16 texture[2];
    u8 color[4];
};

struct Mesh {
    struct Vertex *vertices;
    const u8 *indices;
    u16 vertexCount;
    u16 triangleCount;
};

struct DetailLevel {
    u32 address;
    s32 range;
};

extern struct DrawCommand *gDrawCursor;
extern struct DrawCommand gDrawBuffers[2][1024];
extern u8 *gFrameArena;
extern u32 gSegmentBases[16];
extern u32 gLastTint;
extern s32 gBackBuffer;

extern void SubmitDrawList(struct DrawCommand *list, u32 size);

void BeginDrawList(void)
{
    gBackBuffer ^= 1;
    gDrawCursor = gDrawBuffers[gBackBuffer];
}

void EmitSync(void)
{
    struct DrawCommand *command = gDrawCursor++;

    command->high = (u32)OP_SYNC << 24;
    command->low = 0;
}

struct DrawCommand *EmitCall(struct DrawCommand *command, u32 address)
{
    command->high = (u32)OP_CALL << 24;
    command->low = address;
    return command + 1;
}

void *AllocateForFrame(u32 size)
{
    gFrameArena -= (size + 7) & ~7;
    return gFrameArena;
}

void *ResolveSegmentAddress(u32 address)
{
    return (void *)((gSegmentBases[address >> 24 & 15] + (address & 0xFFFFFF)) | 0x80000000);
}

u16 PackFrameColor(u8 red, u8 green, u8 blue, u8 alpha)
{
    return (red << 8 & 0xF800) | (green << 3 & 0x7C0) | (blue >> 2 & 0x3E) | alpha >> 7;
}

void EmitTint(u8 red, u8 green, u8 blue, u8 alpha)
{
    u32 tint = (u32)red << 24 | green << 16 | blue << 8 | alpha;

    if (tint != gLastTint) {
        gLastTint = tint;
        EmitSync();
        gDrawCursor->high = (u32)OP_COLOR << 24;
        gDrawCursor->low = tint;
        gDrawCursor++;
    }
}

void EmitFilledRect(s32 left, s32 top, s32 right, s32 bottom)
{
    struct DrawCommand *command;

    if (left < 0)
        left = 0;
    if (top < 0)
        top = 0;
    if (right > 319)
        right = 319;
    if (bottom > 239)
        bottom = 239;
    if (left > right || top > bottom)
        return;
    command = gDrawCursor++;
    command->high = (u32)OP_FILL << 24 | (right & 0x3FF) << 14 | (bottom & 0x3FF) << 2;
    command->low = (left & 0x3FF) << 14 | (top & 0x3FF) << 2;
}

void EmitLetterbox(s16 height)
{
    if (height > 0) {
        EmitTint(0, 0, 0, 255);
        EmitFilledRect(0, 0, 319, height - 1);
        EmitFilledRect(0, 240 - height, 319, 239);
    }
}

void EmitMesh(const struct Mesh *mesh)
{
    struct DrawCommand *command = gDrawCursor;
    const u8 *index = mesh->indices;
    s32 i;

    command->high = OP_VERTICES << 24 | mesh->vertexCount << 12 | mesh->vertexCount * 2;
    command->low = (u32)mesh->vertices;
    command++;
    for (i = 0; i < mesh->triangleCount; i++, index += 3, command++) {
        command->high = OP_TRIANGLE << 24 | index[0] << 17 | index[1] << 9 | index[2] << 1;
        command->low = 0;
    }
    gDrawCursor = command;
}

void EmitModelForDistance(const struct DetailLevel *level, s32 distance)
{
    while (level->address != 0 && distance > level->range)
        level++;
    if (level->address != 0)
        gDrawCursor = EmitCall(gDrawCursor, level->address);
}

void FinishDrawList(void)
{
    struct DrawCommand *start = gDrawBuffers[gBackBuffer];

    EmitSync();
    gDrawCursor->high = (u32)OP_END << 24;
    gDrawCursor->low = 0;
    SubmitDrawList(start, (++gDrawCursor - start) * sizeof *start);
}

void RelocateDrawList(struct DrawCommand *command, u32 base)
{
    for (;; command++) {
        switch (command->high >> 24) {
        case OP_VERTICES:
        case OP_CALL:
        case 0xFD:
            if (command->low >> 24 == 0)
                command->low += base;
            break;
        case OP_END:
            return;
        }
    }
}

void SetVertex(struct Vertex *vertex, s16 x, s16 y, s16 z, s16 u, s16 v, u32 color)
{
    vertex->position[0] = x;
    vertex->position[1] = y;
    vertex->position[2] = z;
    vertex->flags = 0;
    vertex->texture[0] = u * 32;
    vertex->texture[1] = v * 32;
    vertex->color[0] = color >> 24;
    vertex->color[1] = color >> 16;
    vertex->color[2] = color >> 8;
    vertex->color[3] = color;
}

struct Vertex *BuildShadowQuad(s16 radius, u8 opacity)
{
    struct Vertex *quad = AllocateForFrame(4 * sizeof *quad);
    s32 i;

    for (i = 0; i < 4; i++)
        SetVertex(&quad[i], i & 1 ? radius : -radius, 1, i & 2 ? radius : -radius, (i & 1) * 31, (i >> 1) * 31, opacity);
    return quad;
}

void ScrollMeshTexture(struct Mesh *mesh, s16 du, s16 dv)
{
    u16 i;

    if (mesh->vertices[0].texture[0] + du > 0x2000)
        du -= 0x2000;
    for (i = 0; i < mesh->vertexCount; i++) {
        mesh->vertices[i].texture[0] += du;
        mesh->vertices[i].texture[1] += dv;
    }
}

void MorphMesh(struct Mesh *mesh, const struct Vertex *from, const struct Vertex *to, s32 weight)
{
    s32 i, axis;

    for (i = 0; i < mesh->vertexCount; i++) {
        for (axis = 0; axis < 3; axis++)
            mesh->vertices[i].position[axis] = (from[i].position[axis] * (256 - weight) + to[i].position[axis] * weight) >> 8;
    }
}

s32 TextureMaskBits(u32 size)
{
    s32 bits = 0;

    while (1u << bits < size)
        bits++;
    return bits;
}
