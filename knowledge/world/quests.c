#include "knowledge/world/quests.h"

#include "core/string_list.h"

static struct quest *quest_at(const struct world *world, int64_t id)
{
    return map_get(&world->quests_by_id, KEY((uint64_t)llabs(id)));
}

static bool is_junk(const char *title)
{
    return CONTAINS(title, "<", "[", "deprecated", "unused", "zzold", "reuse", "test quest") ||
           strstr(title, "FLAG") || !text_words(title);
}

static void take_quest(void *context, const struct row *row)
{
    struct world *world = context;
    struct quest *quest =
        map_ensure(&world->arena, &world->quests_by_id, KEY(row_uint(row, 0)), sizeof *quest);
    *quest = (struct quest){.id = (uint32_t)row_uint(row, 0),
                            .title = arena_strdup(&world->arena, row_text(row, 1)),
                            .level = (int)row_int(row, 2),
                            .least_level = (int)row_int(row, 3),
                            .races = (uint32_t)row_uint(row, 4),
                            .area = (int32_t)row_int(row, 5),
                            .next_in_chain = (uint32_t)row_uint(row, 6),
                            .is_unusual = row_int(row, 7)};
    quest->is_defunct = is_junk(quest->title);
    LIST_ADD(&world->arena, world->quests, quest);
    if (!quest->is_defunct)
        names_add(&world->arena, &world->quest_names, quest->title, quest);
}

static void take_addon(void *context, const struct row *row)
{
    struct world *world = context;
    struct quest *quest = quest_at(world, row_int(row, 0)), *next = quest_at(world, row_int(row, 4));
    if (!quest)
        return;
    quest->most_level = (int)row_int(row, 1);
    quest->classes = (uint32_t)row_uint(row, 2);
    quest->exclusive_group = (int32_t)row_int(row, 5);
    quest->is_unusual |= row_int(row, 6) != 0;
    if (row_int(row, 3))
        LIST_ADD(&world->arena, quest->prerequisites, (int32_t)row_int(row, 3));
    if (next)
        LIST_ADD(&world->arena, next->prerequisites, (int32_t)quest->id);
    if (quest->exclusive_group) {
        id_list *group = map_ensure(&world->arena, &world->quest_groups,
                                    KEY((uint64_t)quest->exclusive_group), sizeof *group);
        LIST_ADD(&world->arena, *group, quest->id);
    }
}

enum mark { DEFUNCT, UNUSUAL, BREADCRUMB, CREATURE_GIVER, CREATURE_TAKER, OBJECT_GIVER, OBJECT_TAKER };

/* The columns are a quest, a mark, and what the mark names. */
static void take_mark(void *context, const struct row *row)
{
    struct world *world = context;
    struct quest *quest = quest_at(world, row_int(row, 0));
    int64_t mark = row_int(row, 1);
    if (!quest)
        return;
    quest->is_defunct |= mark == DEFUNCT;
    quest->is_unusual |= mark == UNUSUAL;
    if (mark == BREADCRUMB)
        quest->breadcrumb_for = (uint32_t)row_uint(row, 2);
    const struct npc *npc = map_get(mark >= OBJECT_GIVER ? &world->objects_by_entry : &world->npcs_by_entry,
                                    KEY(row_uint(row, 2)));
    npc_list *list = mark == CREATURE_GIVER || mark == OBJECT_GIVER ? &quest->givers : &quest->takers;
    if (mark >= CREATURE_GIVER && npc)
        LIST_ADD(&world->arena, *list, npc);
}

static int load_marks(struct db *db, struct world *world)
{
    static const struct {
        const char *query;
        enum mark mark;
    } sources[] = {
        {"SELECT entry, ?, 0 FROM disables WHERE sourceType = 1", DEFUNCT},
        {"SELECT SourceEntry, ?, 0 FROM conditions WHERE SourceTypeOrReferenceId IN (19, 20)", UNUSUAL},
        {"SELECT quest, ?, 0 FROM game_event_creature_quest", UNUSUAL},
        {"SELECT quest, ?, 0 FROM game_event_gameobject_quest", UNUSUAL},
        {"SELECT questId, ?, 0 FROM game_event_seasonal_questrelation", UNUSUAL},
        {"SELECT entry, ?, 0 FROM pool_quest", UNUSUAL},
        {"SELECT quest, ?, id FROM creature_queststarter", CREATURE_GIVER},
        {"SELECT quest, ?, id FROM creature_questender", CREATURE_TAKER},
        {"SELECT quest, ?, id FROM gameobject_queststarter", OBJECT_GIVER},
        {"SELECT quest, ?, id FROM gameobject_questender", OBJECT_TAKER},
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        TRY(world_scan(db, take_mark, world, sources[i].query, (int)sources[i].mark));
    int has_breadcrumbs = db_has_column(db, "quest_template_addon", "BreadcrumbForQuestId");
    if (has_breadcrumbs <= 0)
        return has_breadcrumbs;
    return db_scan(db, take_mark, world, "SELECT ID, ?, BreadcrumbForQuestId FROM quest_template_addon",
                   (int)BREADCRUMB);
}

/* By the lower quartile, since most zones also have a few quests for those who come back later. */
static void grade_zones(struct world *world)
{
    AUTO_ARENA struct arena scratch = {0};
    struct map levels_by_zone = {0};
    LIST_OF(struct zone *) zones = {0};
    FOR_EACH (quest, world->quests) {
        struct zone *zone =
            (*quest)->area > 0 ? map_get(&world->geography.zones, KEY((uint64_t)(*quest)->area)) : NULL;
        if (!zone || is_capital(zone) || (*quest)->level < 1 || (*quest)->is_defunct)
            continue;
        id_list *levels = map_ensure(&scratch, &levels_by_zone, KEY(zone->id), sizeof *levels);
        if (!levels->count)
            LIST_ADD(&scratch, zones, zone);
        LIST_ADD(&scratch, *levels, (uint64_t)(*quest)->level);
    }
    FOR_EACH (zone, zones) {
        id_list *levels = map_get(&levels_by_zone, KEY((*zone)->id));
        ids_sort(*levels);
        (*zone)->level = (int)levels->items[levels->count / 4];
    }
}

int quests_load(struct db *db, struct world *world)
{
    enum { DAILY_OR_WEEKLY = 0x9000, REPEATABLE_OR_MONTHLY = 0x11 };
    TRY(world_scan(
        db, take_quest, world,
        "SELECT ID, COALESCE(LogTitle, ''), QuestLevel, MinLevel, AllowableRaces, QuestSortID, RewardNextQuest,"
        " Flags & ? OR QuestInfoID NOT IN (0, 84) FROM quest_template ORDER BY ID", /* 84 is an escort */
        (int)DAILY_OR_WEEKLY));
    TRY(world_scan(
        db, take_addon, world,
        "SELECT ID, MaxLevel, AllowableClasses, PrevQuestID, NextQuestID, ExclusiveGroup, SpecialFlags & ?"
        " OR RequiredSkillID OR RequiredMinRepFaction OR RequiredMaxRepFaction FROM quest_template_addon",
        (int)REPEATABLE_OR_MONTHLY));
    FOR_EACH (quest, world->quests) {
        struct quest *next = quest_at(world, (*quest)->next_in_chain);
        if (next)
            LIST_ADD(&world->arena, next->previous_in_chain, (*quest)->id);
    }
    TRY(load_marks(db, world));
    grade_zones(world);
    return 0;
}

int quest_log_load(struct db *characters, struct arena *arena, uint32_t guid, struct map *log)
{
    static const char *const queries[] = {
        [IN_LOG] = "SELECT quest FROM character_queststatus WHERE guid = ? AND status <> 0",
        [REWARDED] = "SELECT quest FROM character_queststatus_rewarded WHERE guid = ? AND active = 1",
    };
    *log = (struct map){0};
    for (enum quest_standing standing = IN_LOG; standing <= REWARDED; standing++) {
        struct rows rows;
        TRY(if_table_exists(db_query(characters, arena, &rows, queries[standing], guid)));
        FOR_EACH (row, rows)
            *(enum quest_standing *)map_ensure(arena, log, KEY(row_uint(row, 0)), sizeof standing) = standing;
    }
    return 0;
}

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
static bool has_prerequisite(const struct world *world, const struct quest *quest, const struct map *log)
{
    bool is_met = !quest->prerequisites.count;
    FOR_EACH (id, quest->prerequisites) {
        const struct quest *earlier = quest_at(world, *id);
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
    if (quest->is_defunct || quest->is_unusual || !quest_admits(quest, who) ||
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
    return has_prerequisite(world, quest, log);
}
