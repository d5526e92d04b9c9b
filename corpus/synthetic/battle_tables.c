typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { STAT_ATTACK, STAT_DEFENSE, STAT_MAGIC, STAT_AGILITY, STAT_COUNT };
enum { AILING_BLIND = 1, AILING_MUTE = 2, AILING_VENOM = 4, AILING_STONE = 8, GUARDING = 0x80 };
enum { FIGHTER_COUNT = 8, PARTY_SIZE = 4, TOP_LEVEL = 60 };

struct Skill {
    u8 power;
    u8 element;
    u8 cost;
    u8 accuracy;
    u8 magical;
    u8 inflicts;
};

struct Breed {
    u8 baseStats[STAT_COUNT];
    u8 growth[STAT_COUNT];
    u16 reward;
    u8 element;
    const u16 *lessons;
};

struct Fighter {
    const struct Breed *breed;
    u32 experience;
    s16 health;
    s16 fullHealth;
    u16 stats[STAT_COUNT];
    s8 boosts[STAT_COUNT];
    u8 skills[4];
    u8 level;
    u8 mana;
    u8 conditions;
    u16 charge;
};

struct CurvePoint {
    s16 input;
    s16 output;
};

extern struct Fighter gFighters[FIGHTER_COUNT];
extern const struct Skill gSkills[];
extern const u32 gLevelThresholds[TOP_LEVEL + 1];
extern u8 gTurnOrder[FIGHTER_COUNT];

extern u16 RandomBelow(u16 limit);
extern void ShowMessage(u16 message);
extern void ShowDamageNumber(s32 fighter, s32 amount, s32 critical);

static const u8 sElementQuarters[5][5] = {
    { 4, 4, 4, 4, 4 }, { 4, 2, 1, 8, 4 }, { 4, 8, 2, 4, 1 }, { 4, 1, 4, 2, 8 }, { 4, 4, 8, 0, 2 }
};
static const u8 sBoostEighths[7] = { 4, 5, 6, 8, 10, 13, 16 };
static const char *const sRankTitles[] = { "Novice", "Squire", "Knight", "Champion" };

u8 GetSkillCost(u8 skill)
{
    return gSkills[skill].cost;
}

u8 GetElementQuarters(u8 attack, u8 defense)
{
    return sElementQuarters[attack][defense];
}

const char *GetRankTitle(const struct Fighter *fighter)
{
    return sRankTitles[(fighter->level - 1) / 15];
}

u32 GetExperienceToGo(const struct Fighter *fighter)
{
    return fighter->level == TOP_LEVEL ? 0 : gLevelThresholds[fighter->level + 1] - fighter->experience;
}

s32 CanFighterAct(u8 index)
{
    return gFighters[index].health > 0 && !(gFighters[index].conditions & AILING_STONE);
}

u16 GetBoostedStat(const struct Fighter *fighter, s32 stat)
{
    return fighter->stats[stat] * sBoostEighths[fighter->boosts[stat] + 3] >> 3;
}

void RaiseGuard(u8 index)
{
    gFighters[index].conditions |= GUARDING;
}

s32 BoostStat(struct Fighter *fighter, u8 stat, s8 change)
{
    s8 boost = fighter->boosts[stat] + change;

    if (boost > 3 || boost < -3) {
        ShowMessage(change > 0 ? 210 : 211);
        return 0;
    }
    fighter->boosts[stat] = boost;
    return 1;
}

u8 LevelForExperience(u32 experience)
{
    u8 level = 1;

    while (level < TOP_LEVEL && gLevelThresholds[level + 1] <= experience)
        level++;
    return level;
}

void DeriveStats(struct Fighter *fighter)
{
    s32 stat;

    for (stat = 0; stat < STAT_COUNT; stat++)
        fighter->stats[stat] = fighter->breed->baseStats[stat] + fighter->breed->growth[stat] * fighter->level / 10;
    fighter->fullHealth = 20 + fighter->level * 6 + fighter->stats[STAT_DEFENSE];
}

s32 LearnSkillsForLevel(struct Fighter *fighter)
{
    const u16 *lesson;
    s32 learned = 0;
    s32 slot;

    for (lesson = fighter->breed->lessons; *lesson != 0xFFFF; lesson++) {
        if (*lesson >> 8 != fighter->level)
            continue;
        for (slot = 0; slot < 3 && fighter->skills[slot] != 0; slot++)
            ;
        fighter->skills[slot] = *lesson;
        learned++;
    }
    return learned;
}

void ShareExperience(void)
{
    u32 reward = 0;
    s32 survivors = 0;
    s32 i;

    for (i = 0; i < FIGHTER_COUNT; i++) {
        if (i < PARTY_SIZE)
            survivors += CanFighterAct(i);
        else if (gFighters[i].breed != 0)
            reward += gFighters[i].breed->reward * gFighters[i].level;
    }
    for (i = 0; i < PARTY_SIZE; i++) {
        struct Fighter *fighter = &gFighters[i];

        if (!CanFighterAct(i))
            continue;
        fighter->experience += reward / survivors;
        while (fighter->level < LevelForExperience(fighter->experience)) {
            fighter->level++;
            DeriveStats(fighter);
            ShowMessage(LearnSkillsForLevel(fighter) ? 221 : 220);
        }
    }
}

s32 EstimateDamage(const struct Fighter *user, const struct Fighter *target, const struct Skill *skill)
{
    s32 offense = GetBoostedStat(user, skill->magical ? STAT_MAGIC : STAT_ATTACK);
    s32 damage = offense * skill->power / (GetBoostedStat(target, STAT_DEFENSE) + 16) + user->level / 2;

    if (skill->element != 0 && skill->element == user->breed->element)
        damage += damage / 4;
    return damage * GetElementQuarters(skill->element, target->breed->element) / 4;
}

s32 PerformSkill(u8 userIndex, u8 targetIndex, u8 skillId)
{
    struct Fighter *user = &gFighters[userIndex];
    struct Fighter *target = &gFighters[targetIndex];
    const struct Skill *skill = &gSkills[skillId];
    s32 accuracy = skill->accuracy;
    s32 damage, critical;

    if (user->mana < skill->cost || (skill->magical && (user->conditions & AILING_MUTE))) {
        ShowMessage(200);
        return 0;
    }
    user->mana -= skill->cost;
    if (!skill->magical) {
        accuracy += (GetBoostedStat(user, STAT_AGILITY) - GetBoostedStat(target, STAT_AGILITY)) / 4;
        if (user->conditions & AILING_BLIND)
            accuracy /= 2;
    }
    if (RandomBelow(100) >= accuracy) {
        ShowMessage(201);
        return 0;
    }
    damage = EstimateDamage(user, target, skill);
    damage += RandomBelow(damage / 8 + 1);
    critical = !skill->magical && RandomBelow(24) == 0;
    if (critical)
        damage *= 2;
    else if (target->conditions & GUARDING)
        damage = (damage + 2) / 3;
    if (damage > 9999)
        damage = 9999;
    ShowDamageNumber(targetIndex, damage, critical);
    if (damage >= target->health) {
        target->health = 0;
        target->conditions = 0;
        ShowMessage(targetIndex < PARTY_SIZE ? 202 : 203);
    } else {
        target->health -= damage;
        if ((skill->inflicts & ~target->conditions) && RandomBelow(3) == 0)
            target->conditions |= skill->inflicts;
    }
    return damage;
}

u16 ChooseEnemyMove(const struct Fighter *enemy)
{
    s32 bestScore = -1;
    u16 choice = 0;
    u8 slot, target;

    for (slot = 0; slot < 4; slot++) {
        u8 skill = enemy->skills[slot];

        if (skill == 0 || GetSkillCost(skill) > enemy->mana)
            continue;
        for (target = 0; target < PARTY_SIZE; target++) {
            s32 score;

            if (gFighters[target].health == 0)
                continue;
            score = EstimateDamage(enemy, &gFighters[target], &gSkills[skill]);
            if (score >= gFighters[target].health)
                return target << 8 | skill;
            if (score > bestScore) {
                bestScore = score;
                choice = target << 8 | skill;
            }
        }
    }
    return choice;
}

s32 ChargeTurnGauges(void)
{
    s32 ready = 0;
    s32 i;

    for (i = 0; i < FIGHTER_COUNT; i++) {
        if (CanFighterAct(i) && (gFighters[i].charge += GetBoostedStat(&gFighters[i], STAT_AGILITY)) >= 1000) {
            gFighters[i].charge -= 1000;
            gTurnOrder[ready++] = i;
        }
    }
    return ready;
}

s32 JudgeBattle(void)
{
    u32 standing = 0;
    u32 i;

    for (i = 0; i < FIGHTER_COUNT; i++)
        standing |= CanFighterAct(i) << i;
    if (!(standing & 0x0F))
        return -1;
    return (standing & 0xF0) == 0;
}

s16 ReadCurve(const struct CurvePoint *points, s32 count, s16 input)
{
    s32 i;

    if (input <= points[0].input)
        return points[0].output;
    for (i = 1; i < count; i++) {
        if (input < points[i].input)
            return points[i - 1].output
                + (points[i].output - points[i - 1].output) * (input - points[i - 1].input) / (points[i].input - points[i - 1].input);
    }
    return points[count - 1].output;
}

u8 GetHealthColor(const struct Fighter *fighter)
{
    if (fighter->health * 5 <= fighter->fullHealth)
        return 2;
    return fighter->health * 2 <= fighter->fullHealth;
}
