/* Loads quests. */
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

#define FOUR(name) name "1 " name "2 " name "3 " name "4 "
#define SIX(name) FOUR(name) name "5 " name "6 "
#define OBJECTIVE_COLUMNS \
    FOUR("RequiredNpcOrGo") SIX("RequiredItemId") FOUR("RequiredNpcOrGoCount") SIX("RequiredItemCount")
#define REWARD_COLUMNS FOUR("RewardItem") SIX("RewardChoiceItemID")
#define OTHER_COLUMNS \
    "ID LogTitle LogDescription QuestLevel MinLevel AllowableRaces QuestSortID RewardNextQuest Flags QuestInfoID RewardMoney"
#define QUEST_COLUMNS OBJECTIVE_COLUMNS REWARD_COLUMNS OTHER_COLUMNS

static const char *text_or_empty(struct arena *arena, const char *text)
{
    return arena_strdup(arena, text ? text : "");
}

static void take_quest(void *context, const struct row *row)
{
    enum { COUNTS = OBJECTIVES, REWARDS = 2 * OBJECTIVES, CHOICES = REWARDS + 4, ID = CHOICES + 6 };
    enum { NAME = ID + 1, SUMMARY, LEVEL, LEAST, RACES, AREA, NEXT, FLAGS, INFO, MONEY };
    enum { DAILY = 0x1000, WEEKLY = 0x8000 };
    enum { GROUP = 1, RAID = 62, DUNGEON = 81, ESCORT = 84, HEROIC };
    struct world *world = context;
    struct quest *quest =
        map_ensure(&world->arena, &world->quests_by_id, KEY(row_uint(row, ID)), sizeof *quest);
    int64_t info = row_int(row, INFO);
    *quest =
        (struct quest){.id = (uint32_t)row_uint(row, ID),
                       .title = text_or_empty(&world->arena, row_text(row, NAME)),
                       .summary = text_or_empty(&world->arena, row_text(row, SUMMARY)),
                       .level = (int)row_int(row, LEVEL),
                       .least_level = (int)row_int(row, LEAST),
                       .races = (uint32_t)row_uint(row, RACES),
                       .area = (int32_t)row_int(row, AREA),
                       .next_in_chain = (uint32_t)row_uint(row, NEXT),
                       .money = (int32_t)row_int(row, MONEY),
                       .is_daily = row_uint(row, FLAGS) & DAILY,
                       .is_for_a_group = info == GROUP || info == RAID || info == DUNGEON || info == HEROIC,
                       .is_unusual = row_uint(row, FLAGS) & (DAILY | WEEKLY) || (info && info != ESCORT)};
    for (size_t i = 0; i < OBJECTIVES; i++)
        quest->objectives[i] = (struct objective){(int32_t)row_int(row, i), (int)row_int(row, COUNTS + i)};
    for (size_t i = REWARDS; i < ID; i++)
        if (row_uint(row, i))
            ids_add_once(&world->arena, i < CHOICES ? &quest->rewards : &quest->choices, row_uint(row, i));
    quest->is_defunct = is_junk(quest->title);
    LIST_ADD(&world->arena, world->quests, quest);
    if (!quest->is_defunct)
        names_add(&world->arena, &world->names, quest->title, OWN_NAME, quest_thing(quest));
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
    quest->has_terms = row_int(row, 7);
    quest->is_unusual |= row_int(row, 6) || quest->has_terms;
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

enum tie { DEFUNCT, TERMS, POOLED, BREADCRUMB, CREATURE_GIVER, CREATURE_TAKER, OBJECT_GIVER, OBJECT_TAKER };

/* The columns are a quest, a tie, and what the tie names. */
static void take_tie(void *context, const struct row *row)
{
    struct world *world = context;
    struct quest *quest = quest_at(world, row_int(row, 0));
    int64_t tie = row_int(row, 1);
    if (!quest)
        return;
    quest->is_defunct |= tie == DEFUNCT;
    quest->has_terms |= tie == TERMS;
    quest->is_unusual |= tie == TERMS || tie == POOLED;

    if (tie == BREADCRUMB)
        quest->breadcrumb_for = (uint32_t)row_uint(row, 2);
    struct npc *npc = map_get(tie >= OBJECT_GIVER ? &world->objects_by_entry : &world->npcs_by_entry,
                              KEY(row_uint(row, 2)));
    npc_list *list = tie == CREATURE_GIVER || tie == OBJECT_GIVER ? &quest->givers : &quest->takers;
    if (tie >= CREATURE_GIVER && npc) {
        LIST_ADD(&world->arena, *list, npc);
        npc->has_quests = true;
    }
}

static int load_ties(struct db *db, struct world *world)
{
    static const struct {
        const char *query;
        enum tie tie;
    } sources[] = {
        {"SELECT entry, ?, 0 FROM disables WHERE sourceType = 1", DEFUNCT},
        {"SELECT SourceEntry, ?, 0 FROM conditions WHERE SourceTypeOrReferenceId IN (19, 20)", TERMS},
        {"SELECT quest, ?, 0 FROM game_event_creature_quest", TERMS},
        {"SELECT quest, ?, 0 FROM game_event_gameobject_quest", TERMS},
        {"SELECT questId, ?, 0 FROM game_event_seasonal_questrelation", TERMS},
        {"SELECT entry, ?, 0 FROM pool_quest", POOLED},
        {"SELECT quest, ?, id FROM creature_queststarter", CREATURE_GIVER},
        {"SELECT quest, ?, id FROM creature_questender", CREATURE_TAKER},
        {"SELECT quest, ?, id FROM gameobject_queststarter", OBJECT_GIVER},
        {"SELECT quest, ?, id FROM gameobject_questender", OBJECT_TAKER},
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        TRY(world_scan(db, take_tie, world, sources[i].query, (int)sources[i].tie));
    int has_breadcrumbs = db_has_column(db, "quest_template_addon", "BreadcrumbForQuestId");
    if (has_breadcrumbs <= 0)
        return has_breadcrumbs;
    return db_scan(db, take_tie, world, "SELECT ID, ?, BreadcrumbForQuestId FROM quest_template_addon",
                   (int)BREADCRUMB);
}

static void take_mark(void *context, const struct row *row)
{
    struct world *world = context;
    struct quest *quest = quest_at(world, row_int(row, 0));
    struct mark mark = {(int)row_int(row, 1), spot_in_row(row, 2)};
    FOR_EACH (frame, world->geography.frames)
        if (frame->id == row_uint(row, 6) && frame->map == mark.spot.map)
            mark.spot.zone = (uint16_t)frame->zone->id;
    if (quest)
        LIST_ADD(&world->arena, quest->marks, mark);
}

/* Quests are filed under a dungeon's own area, or under the ground outside, which has the same name. */
static const struct dungeon *dungeon_of(const struct world *world, const struct quest *quest)
{
    const struct site *site =
        quest->area > 0 ? map_get(&world->geography.sites_by_id, KEY((uint64_t)quest->area)) : NULL;
    const struct dungeon *dungeon = site ? map_get(&world->dungeons_by_map, KEY(site->spot.map)) : NULL;
    FOR_EACH (other, world->dungeons)
        if (site && text_equal((*other)->name, site->name + STARTS_WITH(site->name, "The ")))
            dungeon = *other;
    return dungeon;
}

static void tie_to_quarry(struct world *world, struct quest *quest, uint32_t entry)
{
    struct npc *npc = map_get(&world->npcs_by_entry, KEY(entry));
    if (npc && !npc->sought_for)
        npc->sought_for = quest;
    if (npc && !quest->dungeon && quest->is_for_a_group)
        quest->dungeon = npc->boss_of;
}

/* Only an item that one creature alone drops says where that is. */
static void tie_to_objectives(struct world *world, struct quest *quest)
{
    quest->dungeon = dungeon_of(world, quest);
    for (size_t i = 0; i < OBJECTIVES && !quest->is_defunct; i++) {
        int32_t entry = quest->objectives[i].entry;
        stock_list rows =
            i >= KILL_OBJECTIVES && entry > 0 ? stock_with(&world->stock[LOOT], entry) : (stock_list){0};
        const npc_list *droppers =
            rows.count == 1 ? map_get(&world->stock[LOOT].holders, KEY(rows.items->list)) : NULL;
        if (droppers || (i < KILL_OBJECTIVES && entry > 0))
            tie_to_quarry(world, quest, droppers ? droppers->items[0]->entry : (uint32_t)entry);
    }
}

/* The ends are cut off, since most zones also have a few quests for those who pass early or come back later.
 */
static void grade_zones(struct world *world)
{
    AUTO_ARENA struct arena scratch = {0};
    struct map levels_by_zone = {0};
    LIST_OF(struct zone *) zones = {0};
    FOR_EACH (quest, world->quests) {
        struct zone *zone =
            (*quest)->area > 0 ? map_get(&world->geography.zones, KEY((uint64_t)(*quest)->area)) : NULL;
        if (!zone || is_capital(zone) || (*quest)->level < 1 || (*quest)->is_defunct || (*quest)->is_unusual)
            continue;
        id_list *levels = map_ensure(&scratch, &levels_by_zone, KEY(zone->id), sizeof *levels);
        if (!levels->count)
            LIST_ADD(&scratch, zones, zone);
        LIST_ADD(&scratch, *levels, (uint64_t)(*quest)->level);
    }
    FOR_EACH (zone, zones) {
        id_list *levels = map_get(&levels_by_zone, KEY((*zone)->id));
        ids_sort(*levels);
        enum { WIDEST = 14 };
        (*zone)->level = (int)levels->items[levels->count / 12];
        while (levels->items[levels->count - 1] > levels->items[levels->count / 4] + WIDEST)
            levels->count--;
        (*zone)->top_level = (int)levels->items[levels->count - 1 - levels->count / 12];
    }
}

int quests_load(struct db *db, struct world *world)
{
    enum { REPEATABLE_OR_MONTHLY = 0x11 };
    TRY(world_select(db, take_quest, world, QUEST_COLUMNS, "quest_template", "ORDER BY ID"));
    TRY(world_scan(
        db, take_addon, world,
        "SELECT ID, MaxLevel, AllowableClasses, PrevQuestID, NextQuestID, ExclusiveGroup, SpecialFlags & ?,"
        " RequiredSkillID OR RequiredMinRepFaction OR RequiredMaxRepFaction FROM quest_template_addon",
        (int)REPEATABLE_OR_MONTHLY));
    FOR_EACH (quest, world->quests) {
        struct quest *next = quest_at(world, (*quest)->next_in_chain);
        if (next)
            LIST_ADD(&world->arena, next->previous_in_chain, (*quest)->id);
    }
    TRY(load_ties(db, world));
    FOR_EACH (quest, world->quests)
        tie_to_objectives(world, quest_at(world, (*quest)->id));
    grade_zones(world);
    int has_marks = db_has_column(db, "quest_poi", "ObjectiveIndex");
    return has_marks <= 0
               ? has_marks
               : world_scan(
                     db, take_mark, world,
                     "SELECT poi.QuestID, ObjectiveIndex, AVG(X), AVG(Y), NULL, MapID, WorldMapAreaId FROM quest_poi poi"
                     " JOIN quest_poi_points points ON points.QuestID = poi.QuestID AND points.Idx1 = poi.id"
                     " GROUP BY poi.QuestID, poi.id, ObjectiveIndex, MapID, WorldMapAreaId ORDER BY poi.QuestID, poi.id");
}
