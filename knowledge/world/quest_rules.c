/* Whether a character could take a quest. */
#include "knowledge/world/quests.h"

enum quest_standing quest_standing(const struct map *log, uint32_t id)
{
    const enum quest_standing *standing = map_get(log, KEY(id));
    return standing ? *standing : NOT_TAKEN;
}

bool quest_is_of_class(const struct quest *quest, int class_id)
{
    static const int32_t sorts[] = {[1] = 81,  [2] = 141, [3] = 261, [4] = 162, [5] = 262,
                                    [6] = 372, [7] = 82,  [8] = 161, [9] = 61,  [11] = 263};
    return quest->area < 0 && (size_t)class_id < COUNT_OF(sorts) && quest->area == -sorts[class_id];
}

bool quest_is_of_trade(const struct quest *quest, const char *key)
{
    enum { FISHING = -101, COOKING = -304, JEWELCRAFTING = -373 }; /* the only ones with dailies */
    return text_equal(key, quest->area == FISHING         ? "fishing"
                           : quest->area == COOKING       ? "cooking"
                           : quest->area == JEWELCRAFTING ? "jewelcrafting"
                                                          : NULL);
}

bool quest_wants(const struct quest *quest, struct thing thing)
{
    bool is_item = thing.kind == THING_ITEM;
    for (size_t i = is_item ? KILL_OBJECTIVES : 0; i < (is_item ? OBJECTIVES : KILL_OBJECTIVES); i++)
        if (quest->objectives[i].entry == (int32_t)thing.id)
            return true;
    return false;
}

bool quest_admits(const struct quest *quest, const struct character *who)
{
    return (!quest->races || quest->races & mask_of(who->race)) &&
           (!quest->classes || quest->classes & mask_of(who->class_id));
}

/* How many of an exclusive group have at least this standing, and how many there are. */
static size_t count_in_group(const struct world *world, int32_t group, const struct map *log,
                             enum quest_standing least, size_t *size)
{
    const id_list *members = map_get(&world->quest_groups, KEY((uint64_t)group));
    size_t count = 0;
    FOR_EACH (id, *members)
        count += quest_standing(log, (uint32_t)*id) >= least;
    *size = members->count;
    return count;
}

/* The game goes by the first prerequisite that is met, in an order that we cannot know. If that is in a
 * negative group, all of the group has to be done; or, of one that only has to be taken, no other. */
bool quest_has_prerequisite(const struct world *world, const struct quest *quest, const struct map *log)
{
    bool is_met = !quest->prerequisites.count;
    FOR_EACH (id, quest->prerequisites) {
        const struct quest *earlier = map_get(&world->quests_by_id, KEY((uint64_t)abs(*id)));
        enum quest_standing needed = *id > 0 ? REWARDED : IN_LOG;
        if (!earlier || quest_standing(log, earlier->id) != needed)
            continue;
        is_met = true;
        if (earlier->exclusive_group >= 0)
            continue;
        size_t size, count = count_in_group(world, earlier->exclusive_group, log, needed, &size);
        if (count != (*id > 0 ? size : 1))
            return false;
    }
    return is_met;
}

bool quest_is_open_to(const struct world *world, const struct quest *quest, const struct character *who,
                      const struct map *log)
{
    if (quest->is_defunct || quest->has_terms || !quest_admits(quest, who) ||
        who->level < quest->least_level || (quest->most_level && who->level > quest->most_level))
        return false;
    if (quest_standing(log, quest->id) || quest_standing(log, quest->next_in_chain) ||
        quest_standing(log, quest->breadcrumb_for))
        return false;
    size_t size;
    if (quest->exclusive_group > 0 && count_in_group(world, quest->exclusive_group, log, IN_LOG, &size))
        return false;
    FOR_EACH (id, quest->previous_in_chain)
        if (quest_standing(log, (uint32_t)*id) == IN_LOG)
            return false;
    return quest_has_prerequisite(world, quest, log);
}
