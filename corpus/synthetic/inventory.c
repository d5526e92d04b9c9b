typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { BAG_SIZE = 30, STACK_LIMIT = 99, GOLD_LIMIT = 999999 };
enum { ITEM_POTION, ITEM_ETHER, ITEM_CURE, ITEM_REVIVE, ITEM_SEED, ITEM_GEAR, ITEM_KEY };

struct ItemInfo {
    const char *name;
    u16 price;
    u8 category;
    u8 gearSlot;
    s16 power;
    u8 wearers;
    u8 weight;
};

struct BagSlot {
    u16 item;
    u8 count;
    u8 isNew;
};

struct Member {
    s16 hp;
    s16 maxHp;
    s16 mp;
    s16 maxMp;
    u16 gear[4];
    u8 job;
    u8 strength;
    u8 ailments;
};

struct Recipe {
    u16 ingredients[3];
    u8 amounts[3];
    u16 product;
};

extern const struct ItemInfo gItemInfo[];
extern struct BagSlot gBag[BAG_SIZE];
extern u8 gBagUsed;
extern u32 gGold;

extern void ShowMessage(u16 message);

const char *GetItemName(u16 item)
{
    return gItemInfo[item].name;
}

u16 GetResalePrice(u16 item)
{
    return gItemInfo[item].price * 3 / 4;
}

s32 IsKeyItem(u16 item)
{
    return gItemInfo[item].category == ITEM_KEY;
}

u8 GetBagSpace(void)
{
    return BAG_SIZE - gBagUsed;
}

void EarnGold(u32 amount)
{
    gGold += amount;
    if (gGold > GOLD_LIMIT)
        gGold = GOLD_LIMIT;
}

s32 SpendGold(u32 amount)
{
    if (gGold < amount)
        return 0;
    gGold -= amount;
    return 1;
}

s8 FindBagSlot(u16 item)
{
    s8 i;

    for (i = 0; i < gBagUsed; i++) {
        if (gBag[i].item == item)
            return i;
    }
    return -1;
}

u8 CountItem(u16 item)
{
    s8 slot = FindBagSlot(item);

    return slot < 0 ? 0 : gBag[slot].count;
}

s32 GiveItem(u16 item, u8 count)
{
    s32 slot = FindBagSlot(item);

    if (slot >= 0) {
        if (gBag[slot].count + count > STACK_LIMIT)
            return 0;
        gBag[slot].count += count;
        return 1;
    }
    if (gBagUsed == BAG_SIZE)
        return 0;
    gBag[gBagUsed].item = item;
    gBag[gBagUsed].count = count;
    gBag[gBagUsed].isNew = 1;
    gBagUsed++;
    return 1;
}

s32 TakeItem(u16 item, u8 count)
{
    s32 slot = FindBagSlot(item);

    if (slot < 0 || gBag[slot].count < count)
        return 0;
    gBag[slot].count -= count;
    if (gBag[slot].count == 0) {
        gBagUsed--;
        for (; slot < gBagUsed; slot++)
            gBag[slot] = gBag[slot + 1];
    }
    return 1;
}

void MarkBagSeen(void)
{
    s32 i;

    for (i = 0; i < BAG_SIZE; i++)
        gBag[i].isNew = 0;
}

static s32 BagSortKey(const struct BagSlot *slot)
{
    return gItemInfo[slot->item].category << 16 | slot->item;
}

void SortBag(void)
{
    s32 i, j;

    for (i = 1; i < gBagUsed; i++) {
        struct BagSlot held = gBag[i];

        for (j = i; j > 0 && BagSortKey(&gBag[j - 1]) > BagSortKey(&held); j--)
            gBag[j] = gBag[j - 1];
        gBag[j] = held;
    }
}

u32 WeighBag(void)
{
    const struct BagSlot *slot;
    u32 weight = 0;

    for (slot = gBag; slot != &gBag[gBagUsed]; slot++)
        weight += gItemInfo[slot->item].weight * slot->count;
    return weight;
}

s32 ListItemsInCategory(u8 category, u16 *out, s32 capacity)
{
    s32 found = 0;
    s32 i;

    for (i = 0; i < gBagUsed; i++) {
        if (gItemInfo[gBag[i].item].category != category)
            continue;
        out[found++] = gBag[i].item;
        if (found == capacity)
            break;
    }
    return found;
}

u8 GetAffordableCount(u16 item)
{
    u32 room = STACK_LIMIT - CountItem(item);
    u32 affordable;

    if (gItemInfo[item].price == 0)
        return room;
    affordable = gGold / gItemInfo[item].price;
    return affordable < room ? affordable : room;
}

void BuyItem(u16 item, u8 count, u8 discount)
{
    u32 cost = gItemInfo[item].price * count;

    cost -= cost * discount / 100;
    if (cost > gGold) {
        ShowMessage(120);
    } else if (!GiveItem(item, count)) {
        ShowMessage(121);
    } else {
        SpendGold(cost);
        ShowMessage(122);
    }
}

s32 CanWear(const struct Member *member, u16 item)
{
    return gItemInfo[item].category == ITEM_GEAR && (gItemInfo[item].wearers >> member->job & 1);
}

s32 WearGear(struct Member *member, u16 item)
{
    u16 *worn = &member->gear[gItemInfo[item].gearSlot];

    if (!CanWear(member, item) || !TakeItem(item, 1))
        return 0;
    if (*worn != 0 && !GiveItem(*worn, 1)) {
        GiveItem(item, 1);
        return 0;
    }
    *worn = item;
    return 1;
}

s16 TotalArmor(const struct Member *member)
{
    s16 armor = member->strength / 4;
    u8 slot;

    for (slot = 1; slot < 4; slot++) {
        if (member->gear[slot] != 0)
            armor += gItemInfo[member->gear[slot]].power;
    }
    return member->ailments & 4 ? armor / 2 : armor;
}

s32 UseItemOn(struct Member *member, u16 item)
{
    const struct ItemInfo *info = &gItemInfo[item];

    if (member->hp == 0 && info->category != ITEM_REVIVE)
        return 0;
    switch (info->category) {
    case ITEM_POTION:
        if (member->hp == member->maxHp)
            return 0;
        member->hp += info->power;
        if (member->hp > member->maxHp)
            member->hp = member->maxHp;
        break;
    case ITEM_ETHER:
        member->mp += (member->maxMp - member->mp) * info->power / 100;
        break;
    case ITEM_CURE:
        if (!(member->ailments & info->power))
            return 0;
        member->ailments &= ~info->power;
        break;
    case ITEM_REVIVE:
        if (member->hp != 0)
            return 0;
        member->hp = member->maxHp / 2;
        member->ailments = 0;
        break;
    case ITEM_SEED:
        if (member->strength < 250)
            member->strength += 3;
        break;
    default:
        ShowMessage(130);
        return 0;
    }
    return TakeItem(item, 1);
}

s32 CraftRecipe(const struct Recipe *recipe)
{
    s32 i;

    for (i = 0; i < 3 && recipe->ingredients[i] != 0; i++) {
        if (CountItem(recipe->ingredients[i]) < recipe->amounts[i])
            return 0;
    }
    if (!GiveItem(recipe->product, 1))
        return 0;
    while (i-- != 0)
        TakeItem(recipe->ingredients[i], recipe->amounts[i]);
    return 1;
}
