typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

struct Link {
    struct Link *next;
    struct Link *previous;
    s16 order;
    u16 tag;
};

struct Chain {
    struct Link *first;
    struct Link *last;
    u16 length;
};

struct Spark {
    struct Spark *next;
    s16 x;
    s16 y;
    s8 speedX;
    s8 speedY;
    u8 life;
};

struct HeapBlock {
    struct HeapBlock *next;
    u32 size;
    u8 used;
    u8 owner;
};

struct SceneNode {
    struct SceneNode *child;
    struct SceneNode *sibling;
    s16 localX;
    s16 localY;
    s16 worldX;
    s16 worldY;
};

struct CachedAsset {
    struct CachedAsset *next;
    u32 id;
    void *bytes;
};

extern struct Spark gSparkPool[40];
extern struct Spark *gFreeSparks;
extern struct Spark *gLiveSparks;
extern struct HeapBlock *gHeapStart;
extern struct CachedAsset *gAssetBuckets[13];

void ClearChain(struct Chain *chain)
{
    chain->first = chain->last = 0;
    chain->length = 0;
}

s32 IsChainEmpty(const struct Chain *chain)
{
    return chain->first == 0;
}

void AppendLink(struct Chain *chain, struct Link *link)
{
    link->next = 0;
    link->previous = chain->last;
    if (chain->last != 0)
        chain->last->next = link;
    else
        chain->first = link;
    chain->last = link;
    chain->length++;
}

void DetachLink(struct Chain *chain, struct Link *link)
{
    if (link->previous)
        link->previous->next = link->next;
    else
        chain->first = link->next;
    if (link->next)
        link->next->previous = link->previous;
    else
        chain->last = link->previous;
    chain->length--;
}

struct Link *ShiftLink(struct Chain *chain)
{
    struct Link *link = chain->first;

    if (link != 0)
        DetachLink(chain, link);
    return link;
}

void InsertLinkInOrder(struct Chain *chain, struct Link *link)
{
    struct Link *after = chain->first;

    while (after != 0 && after->order <= link->order)
        after = after->next;
    if (after == 0) {
        AppendLink(chain, link);
        return;
    }
    link->next = after;
    link->previous = after->previous;
    *(after->previous ? &after->previous->next : &chain->first) = link;
    after->previous = link;
    chain->length++;
}

struct Link *GetNthLink(const struct Chain *chain, u16 index)
{
    struct Link *link;

    for (link = chain->first; link != 0 && index != 0; link = link->next)
        index--;
    return link;
}

void MoveTaggedLinks(struct Chain *from, struct Chain *to, u16 tag)
{
    struct Link *link, *next;

    for (link = from->first; link != 0; link = next) {
        next = link->next;
        if (link->tag == tag) {
            DetachLink(from, link);
            AppendLink(to, link);
        }
    }
}

void VisitChainBackwards(struct Chain *chain, void (*visit)(struct Link *, s32), s32 argument)
{
    struct Link *link;

    for (link = chain->last; link; link = link->previous)
        visit(link, argument);
}

void ResetSparkPool(void)
{
    s32 i;

    for (i = 0; i < 39; i++)
        gSparkPool[i].next = &gSparkPool[i + 1];
    gSparkPool[i].next = 0;
    gFreeSparks = gSparkPool;
    gLiveSparks = 0;
}

void EmitSpark(s16 x, s16 y, s8 speedX, s8 speedY, u8 life)
{
    struct Spark *spark = gFreeSparks;

    if (spark == 0)
        return;
    gFreeSparks = spark->next;
    spark->next = gLiveSparks;
    gLiveSparks = spark;
    spark->x = x;
    spark->y = y;
    spark->speedX = speedX;
    spark->speedY = speedY;
    spark->life = life;
}

void UpdateSparks(void)
{
    struct Spark **slot = &gLiveSparks;
    struct Spark *spark;

    while ((spark = *slot) != 0) {
        if (--spark->life == 0 || spark->y > 2560) {
            *slot = spark->next;
            spark->next = gFreeSparks;
            gFreeSparks = spark;
            continue;
        }
        spark->x += spark->speedX;
        spark->y += spark->speedY;
        if (spark->speedY < 100)
            spark->speedY += 3;
        slot = &spark->next;
    }
}

struct Spark *ReverseSparks(struct Spark *spark)
{
    struct Spark *reversed = 0;

    while (spark) {
        struct Spark *next = spark->next;

        spark->next = reversed;
        reversed = spark;
        spark = next;
    }
    return reversed;
}

struct Spark *MergeSparksByHeight(struct Spark *a, struct Spark *b)
{
    struct Spark head;
    struct Spark *tail = &head;

    while (a && b) {
        if (a->y <= b->y) {
            tail->next = a;
            a = a->next;
        } else {
            tail->next = b;
            b = b->next;
        }
        tail = tail->next;
    }
    tail->next = a ? a : b;
    return head.next;
}

void CreateHeap(void *memory, u32 size)
{
    gHeapStart = memory;
    gHeapStart->next = 0;
    gHeapStart->size = size - sizeof(struct HeapBlock);
    gHeapStart->used = 0;
}

void *HeapAllocate(u32 size, u8 owner)
{
    struct HeapBlock *block;

    size = (size + 3) & ~3;
    for (block = gHeapStart; block != 0; block = block->next) {
        if (block->used || block->size < size)
            continue;
        if (block->size - size >= sizeof *block + 16) {
            struct HeapBlock *rest = (struct HeapBlock *)((u8 *)(block + 1) + size);

            rest->next = block->next;
            rest->size = block->size - size - sizeof *block;
            rest->used = 0;
            block->next = rest;
            block->size = size;
        }
        block->used = 1;
        block->owner = owner;
        return block + 1;
    }
    return 0;
}

void HeapRelease(void *memory)
{
    if (memory != 0)
        ((struct HeapBlock *)memory - 1)->used = 0;
}

void CoalesceHeap(void)
{
    struct HeapBlock *block;

    for (block = gHeapStart; block != 0; block = block->next) {
        while (!block->used && block->next != 0 && !block->next->used) {
            block->size += block->next->size + sizeof *block;
            block->next = block->next->next;
        }
    }
}

u32 MeasureFreeHeap(u32 *largest)
{
    const struct HeapBlock *block = gHeapStart;
    u32 total = 0;

    *largest = 0;
    do {
        if (!block->used) {
            total += block->size;
            if (block->size > *largest)
                *largest = block->size;
        }
    } while ((block = block->next) != 0);
    return total;
}

void AdoptSceneNode(struct SceneNode *parent, struct SceneNode *child)
{
    child->sibling = parent->child;
    parent->child = child;
}

void PlaceSceneNodes(struct SceneNode *node, s16 x, s16 y)
{
    for (; node != 0; node = node->sibling) {
        node->worldX = x + node->localX;
        node->worldY = y + node->localY;
        if (node->child != 0)
            PlaceSceneNodes(node->child, node->worldX, node->worldY);
    }
}

void *LookUpAsset(u32 id)
{
    struct CachedAsset **bucket = &gAssetBuckets[id % 13];
    struct CachedAsset *previous = 0;
    struct CachedAsset *asset;

    for (asset = *bucket; asset != 0; previous = asset, asset = asset->next) {
        if (asset->id != id)
            continue;
        if (previous != 0) {
            previous->next = asset->next;
            asset->next = *bucket;
            *bucket = asset;
        }
        return asset->bytes;
    }
    return 0;
}
