/* Loads dungeons and raids: their levels, entrances and bosses. */
#include "knowledge/world/dbc.h"
#include "knowledge/world/world.h"

/* "Deadmines (DM)" and "Maraudon - All wings" lose their endings. */
static const char *name_in_comment(struct arena *arena, const char *comment)
{
    const char *dash = strstr(comment, " - ");
    size_t length = MIN(strcspn(comment, "("), dash ? (size_t)(dash - comment) : SIZE_MAX);
    return text_trim(arena_copy(arena, comment, length));
}

static struct dungeon *dungeon_on(const struct world *world, uint64_t map)
{
    return map_get(&world->dungeons_by_map, KEY(map));
}

/* Each dungeon's plainest mode comes first. */
static void take_dungeon(void *context, const struct row *row)
{
    enum { MAP, LEAST_LEVEL, GEAR, COMMENT };
    struct world *world = context;
    struct dungeon *dungeon = dungeon_on(world, row_uint(row, MAP));
    if (dungeon) {
        dungeon->heroic_level = dungeon->is_raid ? 0 : (int)row_int(row, LEAST_LEVEL);
        return;
    }
    const char *comment = row_text(row, COMMENT) ? row_text(row, COMMENT) : "";
    const struct game_map *map = map_get(&world->geography.maps, KEY(row_uint(row, MAP)));
    if (map ? !map->is_dungeon && !map->is_raid : !*comment)
        return;

    /* Without the DBC files there is only the table's comment, such as "Molten Core - 40man". */
    dungeon = map_ensure(&world->arena, &world->dungeons_by_map, KEY(row_uint(row, MAP)), sizeof *dungeon);
    *dungeon = (struct dungeon){(uint32_t)row_uint(row, MAP),
                                map ? map->name : name_in_comment(&world->arena, comment),
                                map ? map->is_raid : CONTAINS(comment, "0man", "5man"),
                                row_int(row, GEAR) > 0, (int)row_int(row, LEAST_LEVEL)};
    LIST_ADD(&world->arena, world->dungeons, dungeon);
    names_add(&world->arena, &world->names, dungeon->name, OWN_NAME, dungeon_thing(dungeon));

    /* Nobody says "Coilfang: The Underbog". */
    if (strchr(dungeon->name, ':'))
        names_add(&world->arena, &world->names, strchr(dungeon->name, ':'), OWN_NAME, dungeon_thing(dungeon));
}

static void take_entrance(void *context, const struct row *row)
{
    struct world *world = context;
    struct dungeon *dungeon = dungeon_on(world, row_uint(row, 0));
    if (dungeon && is_open_world(spot_in_row(row, 1)))
        LIST_ADD(&world->arena, dungeon->entrances, spot_in_row(row, 1));
}

/* The level that lets one in is far below the one that gets one out, so this goes by who lives there. */
static void grade_dungeons(struct world *world)
{
    AUTO_ARENA struct arena scratch = {0};
    struct map levels_by_map = {0};
    FOR_EACH (npc, world->npcs) {
        FOR_EACH (spot, (*npc)->spots) {
            if ((*npc)->rank != RANK_ELITE || !(*npc)->loot_id || !dungeon_on(world, spot->map))
                continue;
            id_list *levels = map_ensure(&scratch, &levels_by_map, KEY(spot->map), sizeof *levels);
            LIST_ADD(&scratch, *levels, (uint64_t)(*npc)->level);
        }
    }
    FOR_EACH (item, world->dungeons) {
        struct dungeon *dungeon = dungeon_on(world, (*item)->map);
        const id_list *levels = map_get(&levels_by_map, KEY(dungeon->map));
        if (!levels)
            continue;
        ids_sort(*levels);
        dungeon->low_level = (int)levels->items[levels->count / 10];
        dungeon->typical_level = (int)levels->items[levels->count / 2];
        dungeon->high_level = (int)levels->items[levels->count - 1 - levels->count / 50];
    }
}

struct encounter {
    uint32_t entry;
    struct boss boss;
    struct dungeon *dungeon;
};

struct loading {
    struct world *world;
    struct arena *scratch;
    struct dbc file;
    LIST_OF(struct encounter) encounters;
};

/* Without the DBC file, only a boss who is spawned shows which dungeon the fight is in. */
static struct dungeon *dungeon_of(const struct loading *loading, const struct encounter *encounter)
{
    enum { ID, MAP };
    for (uint32_t i = 0; i < loading->file.count; i++)
        if (dbc_uint(&loading->file, i, ID) == encounter->entry)
            return dungeon_on(loading->world, dbc_uint(&loading->file, i, MAP));
    const struct npc *npc = encounter->boss.npc;
    for (size_t i = 0; npc && i < npc->spots.count; i++)
        if (dungeon_on(loading->world, npc->spots.items[i].map))
            return dungeon_on(loading->world, npc->spots.items[i].map);
    return NULL;
}

static void take_encounter(void *context, const struct row *row)
{
    enum { ENTRY, IS_BY_SPELL, CREDIT, LAST_OF, COMMENT };
    struct loading *loading = context;
    struct world *world = loading->world;
    const char *name = row_text(row, COMMENT) ? row_text(row, COMMENT) : "";
    const struct npc *npc =
        row_int(row, IS_BY_SPELL) ? NULL : map_get(&world->npcs_by_entry, KEY(row_uint(row, CREDIT)));
    thing_list namesakes = npc ? (thing_list){0} : names_exactly(loading->scratch, &world->names, name);
    FOR_EACH (thing, namesakes)
        if (thing->kind == THING_CREATURE && (!npc || (thing->npc->loot_id && !npc->loot_id)))
            npc = thing->npc;
    struct encounter encounter = {
        (uint32_t)row_uint(row, ENTRY),
        {npc ? npc->name : arena_strdup(&world->arena, name), npc, row_int(row, LAST_OF)}};
    encounter.dungeon = dungeon_of(loading, &encounter);
    if (*encounter.boss.name)
        LIST_ADD(loading->scratch, loading->encounters, encounter);
}

/* A dungeon's fights are numbered in a row. So one between two of a dungeon belongs to it, and so does the
 * last one after them. */
static struct dungeon *dungeon_by_neighbours(const struct loading *loading, const struct encounter *encounter)
{
    const struct encounter *before = encounter, *after = encounter;
    bool has_ended = false;
    while (!before->dungeon && before > loading->encounters.items) {
        before--;
        has_ended |= before->boss.is_last && !text_equal(before->boss.name, encounter->boss.name);
    }
    while (!after->dungeon && after < &LIST_LAST(loading->encounters))
        after++;
    return before->dungeon == after->dungeon || (encounter->boss.is_last && !has_ended) ? before->dungeon
                                                                                        : NULL;
}

/* Each mode of a dungeon lists its fights again. */
static void add_boss(struct world *world, struct dungeon *dungeon, struct boss boss)
{
    FOR_EACH (other, dungeon->bosses) {
        if (text_equal(other->name, boss.name)) {
            other->is_last |= boss.is_last;
            return;
        }
    }
    LIST_ADD(&world->arena, dungeon->bosses, boss);
    struct npc *npc = boss.npc ? map_get(&world->npcs_by_entry, KEY(boss.npc->entry)) : NULL;
    if (npc)
        npc->boss_of = dungeon;
}

static int load_bosses(struct db *db, const char *data_dir, struct world *world)
{
    enum { FIELDS = 23 };
    AUTO_ARENA struct arena scratch = {0};
    struct loading loading = {world, &scratch};
    TRY(dbc_read_if_there(&scratch, data_dir, "DungeonEncounter", FIELDS, &loading.file));
    TRY(world_select(db, take_encounter, &loading,
                     "entry creditType creditEntry lastEncounterDungeon comment", "instance_encounters",
                     "ORDER BY entry"));
    FOR_EACH (encounter, loading.encounters) {
        struct dungeon *dungeon = dungeon_by_neighbours(&loading, encounter);
        if (dungeon)
            add_boss(world, dungeon, encounter->boss);
    }
    return 0;
}

int dungeons_load(struct db *db, const char *data_dir, struct world *world)
{
    TRY(world_select(db, take_dungeon, world, "map_id min_level min_avg_item_level comment",
                     "dungeon_access_template", "ORDER BY map_id, difficulty"));
    TRY(world_scan(
        db, take_entrance, world,
        "SELECT target_map, x, y, z, map FROM areatrigger_teleport JOIN areatrigger ON entry = ID ORDER BY ID"));
    FOR_EACH (item, world->dungeons) {
        const struct game_map *map = map_get(&world->geography.maps, KEY((*item)->map));
        if (!(*item)->entrances.count && map && map->has_entrance)
            LIST_ADD(&world->arena, dungeon_on(world, (*item)->map)->entrances, map->entrance);
    }
    grade_dungeons(world);
    return load_bosses(db, data_dir, world);
}
