typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { SIDE_LEFT = 1, SIDE_RIGHT = 2, SIDE_TOP = 4, SIDE_BOTTOM = 8 };

struct Box {
    s16 left;
    s16 top;
    s16 right;
    s16 bottom;
};

struct Corner {
    s16 x;
    s16 y;
};

struct Body {
    s16 x;
    s16 y;
    s16 speedX;
    s16 speedY;
    s8 offsetX;
    s8 offsetY;
    u8 width;
    u8 height;
    u8 layer;
    u8 hitsLayers;
    u8 contacts;
    u8 mass;
    void (*onTouch)(struct Body *self, struct Body *other);
};

extern struct Body *gBodies[32];
extern s32 gBodyCount;
extern const u8 gSlopeHeights[][16];

extern s32 IsSolidAt(s32 x, s32 y);
extern u8 SlopeKindAt(s32 x, s32 y);

s32 BoxWidth(const struct Box *box)
{
    return box->right - box->left;
}

s32 IsBodyGrounded(const struct Body *body)
{
    return body->contacts & SIDE_BOTTOM;
}

void RegisterBody(struct Body *body)
{
    if (gBodyCount < 32)
        gBodies[gBodyCount++] = body;
}

void SetBodyShape(struct Body *body, s8 offsetX, s8 offsetY, u8 width, u8 height)
{
    body->offsetX = offsetX;
    body->offsetY = offsetY;
    body->width = width;
    body->height = height;
}

void InflateBox(struct Box *box, s32 margin)
{
    box->left -= margin;
    box->top -= margin;
    box->right += margin;
    box->bottom += margin;
}

s32 BoxContains(const struct Box *box, s16 x, s16 y)
{
    return x >= box->left && x < box->right && y >= box->top && y < box->bottom;
}

s32 BoxesOverlap(const struct Box *a, const struct Box *b)
{
    if (a->right <= b->left || b->right <= a->left)
        return 0;
    if (a->bottom <= b->top || b->bottom <= a->top)
        return 0;
    return 1;
}

void GetBodyBox(const struct Body *body, struct Box *box)
{
    box->left = body->x + body->offsetX;
    box->top = body->y + body->offsetY;
    box->right = box->left + body->width;
    box->bottom = box->top + body->height;
}

s32 BodiesTouch(const struct Body *a, const struct Body *b)
{
    struct Box first, second;

    GetBodyBox(a, &first);
    GetBodyBox(b, &second);
    return BoxesOverlap(&first, &second);
}

s32 CirclesTouch(s32 x1, s32 y1, s32 radius1, s32 x2, s32 y2, s32 radius2)
{
    s32 reach = radius1 + radius2;

    x1 -= x2;
    y1 -= y2;
    return x1 * x1 + y1 * y1 <= reach * reach;
}

s32 CircleTouchesBox(const struct Box *box, s16 x, s16 y, u8 radius)
{
    s32 dx = x < box->left ? box->left - x : x > box->right ? x - box->right : 0;
    s32 dy = y < box->top ? box->top - y : y > box->bottom ? y - box->bottom : 0;

    return dx * dx + dy * dy < radius * radius;
}

static s32 SideOfEdge(const struct Corner *from, const struct Corner *to, s32 x, s32 y)
{
    return (to->x - from->x) * (y - from->y) - (to->y - from->y) * (x - from->x);
}

s32 TriangleContains(const struct Corner *corners, s32 x, s32 y)
{
    return SideOfEdge(&corners[0], &corners[1], x, y) >= 0
        && SideOfEdge(&corners[1], &corners[2], x, y) >= 0
        && SideOfEdge(&corners[2], &corners[0], x, y) >= 0;
}

s32 PolygonContains(const struct Corner *corners, s32 count, s32 x, s32 y)
{
    s32 inside = 0;
    s32 i, j;

    for (i = 0, j = count - 1; i < count; j = i++) {
        if ((corners[i].y > y) != (corners[j].y > y)
            && x < corners[i].x + (corners[j].x - corners[i].x) * (y - corners[i].y) / (corners[j].y - corners[i].y))
            inside = !inside;
    }
    return inside;
}

void BoundCorners(struct Box *box, const struct Corner *corner, u16 count)
{
    box->left = box->right = corner->x;
    box->top = box->bottom = corner->y;
    while (--count) {
        corner++;
        if (corner->x < box->left)
            box->left = corner->x;
        else if (corner->x > box->right)
            box->right = corner->x;
        if (corner->y < box->top)
            box->top = corner->y;
        else if (corner->y > box->bottom)
            box->bottom = corner->y;
    }
}

void CheckBodyPairs(void)
{
    s32 i, j;

    for (i = 0; i < gBodyCount - 1; i++) {
        struct Body *a = gBodies[i];

        for (j = i + 1; j < gBodyCount; j++) {
            struct Body *b = gBodies[j];

            if (!(a->hitsLayers & b->layer) && !(b->hitsLayers & a->layer))
                continue;
            if (!BodiesTouch(a, b))
                continue;
            if (a->onTouch)
                a->onTouch(a, b);
            if (b->onTouch)
                b->onTouch(b, a);
        }
    }
}

void SeparateBodies(struct Body *a, struct Body *b)
{
    struct Box first, second;
    s16 depthX, depthY, share;

    GetBodyBox(a, &first);
    GetBodyBox(b, &second);
    depthX = a->x < b->x ? first.right - second.left : first.left - second.right;
    depthY = a->y < b->y ? first.bottom - second.top : first.top - second.bottom;
    if ((depthX < 0 ? -depthX : depthX) < (depthY < 0 ? -depthY : depthY)) {
        share = depthX * b->mass / (a->mass + b->mass);
        a->x -= share;
        b->x += depthX - share;
    } else if (depthY > 0) {
        a->y -= depthY;
        a->speedY = 0;
        a->contacts |= SIDE_BOTTOM;
    } else {
        b->y += depthY;
        b->speedY = 0;
        b->contacts |= SIDE_BOTTOM;
    }
}

s32 IsColumnBlocked(s32 x, s32 top, s32 bottom)
{
    s32 y;

    for (y = top; y < bottom; y += 8) {
        if (IsSolidAt(x, y))
            return 1;
    }
    return IsSolidAt(x, bottom - 1);
}

void SlideBodySideways(struct Body *body)
{
    struct Box box;
    s32 step = body->speedX < 0 ? -1 : 1;
    s32 remaining = body->speedX * step;

    body->contacts &= ~(SIDE_LEFT | SIDE_RIGHT);
    for (; remaining > 0; remaining--) {
        GetBodyBox(body, &box);
        if (IsColumnBlocked(step < 0 ? box.left - 1 : box.right, box.top, box.bottom)) {
            body->contacts |= step < 0 ? SIDE_LEFT : SIDE_RIGHT;
            body->speedX = 0;
            break;
        }
        body->x += step;
    }
}

s32 SlopeSurfaceAt(s32 x, s32 y)
{
    return (y | 15) - gSlopeHeights[SlopeKindAt(x, y)][x & 15];
}

void BounceBody(struct Body *body)
{
    if (body->contacts & (SIDE_LEFT | SIDE_RIGHT))
        body->speedX = -body->speedX;
    if (((body->contacts & SIDE_BOTTOM) && body->speedY > 0) || ((body->contacts & SIDE_TOP) && body->speedY < 0))
        body->speedY = -body->speedY * 3 / 4;
}

s32 TraceSightLine(s32 x, s32 y, s32 goalX, s32 goalY, struct Corner *hit)
{
    s32 dx = goalX > x ? goalX - x : x - goalX;
    s32 dy = goalY > y ? goalY - y : y - goalY;
    s32 stepX = goalX > x ? 1 : -1;
    s32 stepY = goalY > y ? 1 : -1;
    s32 error = dx - dy;

    while (x != goalX || y != goalY) {
        s32 doubled = error * 2;

        if (IsSolidAt(x, y)) {
            if (hit != 0) {
                hit->x = x;
                hit->y = y;
            }
            return 0;
        }
        if (doubled > -dy) {
            error -= dy;
            x += stepX;
        }
        if (doubled < dx) {
            error += dx;
            y += stepY;
        }
    }
    return 1;
}
