typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { ENTITY_COUNT = 48 };
enum { ENTITY_ACTIVE = 1, ENTITY_HIDDEN = 2, ENTITY_GROUNDED = 4, ENTITY_HOSTILE = 8, ENTITY_PERSISTENT = 0x100 };

struct EntityKind {
    s16 maxHealth;
    u16 flags;
    s16 topSpeed;
    u8 weight;
    u8 dropItem;
};

struct Entity {
    s32 x;
    s32 y;
    s16 speedX;
    s16 speedY;
    u16 flags;
    s16 health;
    u8 kind;
    u8 action;
    s8 facing;
    u8 hurtTimer;
    struct Entity *parent;
    u16 age;
    u8 scratch[6];
};

extern struct Entity gEntities[ENTITY_COUNT];
extern const struct EntityKind gEntityKinds[];
extern struct Entity *gHero;
extern u8 gLiveEntityCount;
extern s16 gGravity;

extern void RunEntityAction(struct Entity *entity);
extern void DropPickup(u8 item, s32 x, s32 y);
extern void PlayEffect(u16 effect);
extern s32 FloorHeightAt(s32 x, s32 y);

struct Entity *GetEntity(u8 index)
{
    return &gEntities[index];
}

s32 GetEntityIndex(struct Entity *entity)
{
    return entity - gEntities;
}

void HideEntity(struct Entity *entity)
{
    entity->flags |= ENTITY_HIDDEN;
}

void SetEntityAction(struct Entity *entity, u8 action)
{
    entity->action = action;
    entity->age = 0;
}

s32 IsEntityAlive(struct Entity *entity)
{
    return (entity->flags & ENTITY_ACTIVE) && entity->health > 0;
}

s16 GetEntityMaxHealth(struct Entity *entity)
{
    return gEntityKinds[entity->kind].maxHealth;
}

void TurnEntityAround(struct Entity *entity)
{
    entity->facing = -entity->facing;
    entity->speedX = -entity->speedX;
}

void FaceHero(struct Entity *entity)
{
    entity->facing = gHero->x < entity->x ? -1 : 1;
}

struct Entity *FindFreeEntity(void)
{
    s32 i;

    for (i = 1; i < ENTITY_COUNT; i++) {
        if (!(gEntities[i].flags & ENTITY_ACTIVE))
            return &gEntities[i];
    }
    return 0;
}

struct Entity *SpawnEntity(u8 kind, s16 x, s16 y, s8 facing, struct Entity *parent)
{
    struct Entity *entity = FindFreeEntity();
    s32 i;

    if (entity == 0)
        return 0;
    entity->kind = kind;
    entity->x = x * 256;
    entity->y = y * 256;
    entity->speedX = entity->speedY = 0;
    entity->facing = facing;
    entity->parent = parent;
    entity->flags = gEntityKinds[kind].flags | ENTITY_ACTIVE;
    entity->health = gEntityKinds[kind].maxHealth;
    for (i = 0; i < 6; i++)
        entity->scratch[i] = 0;
    gLiveEntityCount++;
    return entity;
}

void DespawnEntity(struct Entity *entity)
{
    struct Entity *child;

    entity->flags = 0;
    gLiveEntityCount--;
    for (child = gEntities; child < gEntities + ENTITY_COUNT; child++) {
        if (child->parent == entity && (child->flags & ENTITY_ACTIVE))
            DespawnEntity(child);
    }
}

struct Entity *GetRootEntity(struct Entity *entity)
{
    while (entity->parent != 0)
        entity = entity->parent;
    return entity;
}

u8 CountEntitiesOfKind(u8 kind)
{
    u8 i;
    u8 count = 0;

    for (i = 0; i < ENTITY_COUNT; i++) {
        if ((gEntities[i].flags & ENTITY_ACTIVE) && gEntities[i].kind == kind)
            count++;
    }
    return count;
}

void MoveEntity(struct Entity *entity)
{
    entity->x += entity->speedX;
    entity->y += entity->speedY;
}

void ApplyEntityGravity(struct Entity *entity)
{
    s32 floor = FloorHeightAt(entity->x >> 8, entity->y >> 8) * 256;

    entity->speedY += gGravity;
    if (entity->speedY > 0x600)
        entity->speedY = 0x600;
    if (entity->y + entity->speedY >= floor) {
        if (entity->speedY > 0x400)
            PlayEffect(14);
        entity->y = floor;
        entity->speedY = 0;
        entity->flags |= ENTITY_GROUNDED;
    } else {
        entity->flags &= ~ENTITY_GROUNDED;
    }
}

void ApplyEntityFriction(struct Entity *entity, s16 friction)
{
    if (entity->speedX > friction)
        entity->speedX -= friction;
    else if (entity->speedX < -friction)
        entity->speedX += friction;
    else
        entity->speedX = 0;
}

void HealEntity(struct Entity *entity, s32 amount)
{
    s16 limit = GetEntityMaxHealth(entity);

    entity->health += amount;
    if (entity->health > limit)
        entity->health = limit;
}

s32 HurtEntity(struct Entity *victim, struct Entity *attacker, s16 damage)
{
    const struct EntityKind *kind = &gEntityKinds[victim->kind];

    if (victim->hurtTimer != 0 || !IsEntityAlive(victim))
        return 0;
    victim->health -= damage;
    if (victim->health <= 0) {
        if (kind->dropItem != 0)
            DropPickup(kind->dropItem, victim->x, victim->y - 0x800);
        DespawnEntity(victim);
        return 2;
    }
    victim->hurtTimer = victim == gHero ? 90 : 20;
    if (attacker != 0)
        victim->speedX = attacker->facing * 0x1800 / (kind->weight + 4);
    return 1;
}

struct Entity *FindNearestHostile(s32 x, s32 y, s32 range)
{
    struct Entity *nearest = 0;
    s32 best = range * range;
    s32 i;

    for (i = 0; i < ENTITY_COUNT; i++) {
        struct Entity *entity = &gEntities[i];
        s32 dx, dy;

        if ((entity->flags & (ENTITY_HOSTILE | ENTITY_HIDDEN)) != ENTITY_HOSTILE)
            continue;
        dx = (entity->x - x) >> 8;
        dy = (entity->y - y) >> 8;
        if (dx * dx + dy * dy < best) {
            best = dx * dx + dy * dy;
            nearest = entity;
        }
    }
    return nearest;
}

void UpdateEntities(void)
{
    struct Entity *entity = gEntities;
    s32 remaining = ENTITY_COUNT;

    do {
        if (entity->flags & ENTITY_ACTIVE) {
            if (entity->hurtTimer != 0)
                entity->hurtTimer--;
            RunEntityAction(entity);
            MoveEntity(entity);
            if (entity->age != 0xFFFF)
                entity->age++;
        }
        entity++;
    } while (--remaining != 0);
}

void CullDistantEntities(s16 left, s16 right)
{
    u16 i;

    for (i = 1; i < ENTITY_COUNT; i++) {
        s16 x = gEntities[i].x >> 8;

        if (gEntities[i].flags == 0 || (gEntities[i].flags & ENTITY_PERSISTENT))
            continue;
        if (x < left - 64 || x > right + 64)
            DespawnEntity(&gEntities[i]);
    }
}

void FollowParent(struct Entity *entity)
{
    struct Entity *parent = entity->parent;

    entity->facing = parent->facing;
    entity->x += (parent->x - parent->facing * 0x1000 - entity->x) / 8;
    entity->y += (parent->y - 0x1400 - entity->y) / 4;
}
