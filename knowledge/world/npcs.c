/* Loads creatures, quest objects, and where they stand. */
#include "knowledge/world/hostility.h"
#include "knowledge/world/world.h"

#include <ctype.h>

struct loading {
    struct world *world;
    struct map factions;
    struct map *by_entry; /* of what is being loaded */
};

/* The game's builders leave creatures about that nobody sees, and not all have the flag that says so. A word
 * alone does not condemn one that has wares, quests or loot, or is a critter or a pet. */
static bool is_scaffolding(const char *name, bool has_a_part)
{
    static const char *const words[] = {"Credit",
                                        "Bunny",
                                        "Trigger",
                                        "Marker",
                                        "DND",
                                        "Doodad",
                                        "Proxy",
                                        "Invis",
                                        "Invisible",
                                        "Invisman",
                                        "Cosmetic",
                                        "Debug",
                                        "Event Controller",
                                        "Spawn Controller",
                                        "Event Generator",
                                        "Monster Generator",
                                        "Channel Target",
                                        "Image Target",
                                        "Charge Target",
                                        "DB Target",
                                        "Portal Dummy"};
    if (strpbrk(name, "[<") || *name == '(' || strncmp(name, "zz", 2) == 0)
        return true;
    for (size_t i = 0; !has_a_part && i < COUNT_OF(words); i++) {
        const char *at = strstr(name, words[i]);
        if (at && !isalpha((unsigned char)at[strlen(words[i])]))
            return true;
    }
    return false;
}

static void take_template(void *context, const struct row *row)
{
    struct loading *loading = context;
    struct world *world = loading->world;
    if (is_scaffolding(row_text(row, 1), row_int(row, 7)))
        return;
    struct npc *npc = map_ensure(&world->arena, loading->by_entry, KEY(row_uint(row, 0)), sizeof *npc);
    uint32_t faction = (uint32_t)row_uint(row, 2);
    *npc = (struct npc){.entry = (uint32_t)row_uint(row, 0),
                        .name = arena_strdup(&world->arena, row_text(row, 1)),
                        .is_object = loading->by_entry == &world->objects_by_entry,
                        .services = (uint32_t)row_uint(row, 3),
                        .level = (int)row_int(row, 4),
                        .is_elite = row_int(row, 5),
                        .loot_id = (uint32_t)row_uint(row, 6)};
    if (npc->is_object)
        return;
    npc->hostile_races = races_attacked_by(&loading->factions, faction);
    npc->allied_races = races_allied_with(&loading->factions, faction);
    LIST_ADD(&world->arena, world->npcs, npc);
    names_add(&world->arena, &world->npc_names, npc->name, npc);
}

static void take_spawn(void *context, const struct row *row)
{
    struct loading *loading = context;
    struct npc *npc = map_get(loading->by_entry, KEY(row_uint(row, 0)));
    if (npc)
        LIST_ADD(&loading->world->arena, npc->spots,
                 (struct spot){(float)row_real(row, 1), (float)row_real(row, 2), (float)row_real(row, 3),
                               (uint16_t)row_uint(row, 4), (uint16_t)row_uint(row, 5)});
}

static void take_trainer(void *context, const struct row *row)
{
    struct npc *npc = map_get(((struct loading *)context)->by_entry, KEY(row_uint(row, 0)));
    if (npc)
        npc->trains_class = (int)row_int(row, 1);
}

static void take_last_lesson(void *context, const struct row *row)
{
    struct npc *npc = map_get(((struct loading *)context)->by_entry, KEY(row_uint(row, 0)));
    if (npc)
        npc->trains_up_to = (int)row_int(row, 1);
}

int spawn_entry_column(struct db *db, const char **column)
{
    int is_older = db_has_column(db, "creature", "id1");
    TRY(is_older);
    *column = is_older ? "id1" : "id";
    return 0;
}

/* A spawn with a positive game event is there only while that runs. */
int spawns_always_there(struct db *db, struct arena *arena, const char *table, struct sql *condition)
{
    const char *events = arena_printf(arena, "game_event_%s", table);
    *condition = sql_new(db, arena);
    sql_add(condition, "phaseMask & 1");
    int has_events = db_has_column(db, events, "guid");
    TRY(has_events);
    if (has_events)
        sql_add(condition, " AND guid NOT IN (SELECT guid FROM ? WHERE eventEntry > 0)", db_name(events));
    return 0;
}

static int load_spawns(struct db *db, struct loading *loading, const char *table, const char *entry_column)
{
    AUTO_ARENA struct arena arena = {0};
    struct sql always;
    TRY(spawns_always_there(db, &arena, table, &always));
    return world_scan(
        db, take_spawn, loading,
        "SELECT ?, position_x, position_y, position_z, map, zoneId FROM ? WHERE ? ORDER BY guid",
        db_name(entry_column), db_name(table), always);
}

static int load_trainers(struct db *db, struct loading *loading)
{
    int is_newer = db_has_column(db, "creature_default_trainer", "TrainerId");
    int is_older = db_has_column(db, "creature_template", "trainer_class");
    TRY(MIN(is_newer, is_older));
    if (is_newer) {
        TRY(world_scan(
            db, take_trainer, loading,
            "SELECT CreatureId, Requirement FROM creature_default_trainer JOIN trainer ON Id = TrainerId WHERE Type = 0"));
        return world_scan(
            db, take_last_lesson, loading,
            "SELECT CreatureId, top FROM creature_default_trainer JOIN"
            " (SELECT TrainerId, MAX(ReqLevel) AS top FROM trainer_spell GROUP BY TrainerId) lists USING (TrainerId)");
    }
    if (!is_older)
        return 0;
    TRY(world_scan(
        db, take_trainer, loading,
        "SELECT entry, trainer_class FROM creature_template WHERE trainer_type = 0 AND trainer_class > 0"));
    /* A negative spell stands for another list. */
    return world_scan(
        db, take_last_lesson, loading,
        "SELECT own.ID, MAX(COALESCE(top, own.ReqLevel)) FROM npc_trainer own LEFT JOIN"
        " (SELECT ID, MAX(ReqLevel) AS top FROM npc_trainer GROUP BY ID) lists ON lists.ID = -own.SpellID"
        " GROUP BY own.ID");
}

static void index_spawned(struct world *world)
{
    FOR_EACH (npc, world->npcs) {
        if (!(*npc)->spots.count)
            continue;
        if ((*npc)->services >= SERVICE_TRAINER)
            LIST_ADD(&world->arena, world->servants, *npc);
        if ((*npc)->loot_id) {
            npc_list *list = map_ensure(&world->arena, &world->droppers, KEY((*npc)->loot_id), sizeof *list);
            LIST_ADD(&world->arena, *list, *npc);
        }
    }
}

/* A spawn's other entries (id2, id3, creature_multispawn) are left out: they stand there only by chance. */
int npcs_load(struct db *db, const char *data_dir, struct world *world)
{
    enum { INVISIBLE_TRIGGER = 128, CRITTER = 8, PET = 12 };
    AUTO_ARENA struct arena scratch = {0};
    struct loading loading = {.world = world, .by_entry = &world->npcs_by_entry};
    TRY(hostility_load(db, &scratch, data_dir, &loading.factions));
    TRY(db_scan(
        db, take_template, &loading,
        "SELECT entry, name, faction, npcflag, maxlevel, `rank` = 1, lootid,"
        " npcflag > 1 OR lootid OR type IN (?, ?) FROM creature_template WHERE flags_extra & ? = 0 AND name <> '' ORDER BY entry",
        (int)CRITTER, (int)PET, (int)INVISIBLE_TRIGGER));
    const char *entry_column;
    TRY(spawn_entry_column(db, &entry_column));
    TRY(load_spawns(db, &loading, "creature", entry_column));
    TRY(load_trainers(db, &loading));
    index_spawned(world);

    loading.by_entry = &world->objects_by_entry;
    TRY(world_scan(
        db, take_template, &loading,
        "SELECT entry, name, 0, 0, 0, 0, 0, TRUE FROM gameobject_template WHERE name <> ''"
        " AND entry IN (SELECT id FROM gameobject_queststarter UNION SELECT id FROM gameobject_questender)"));
    return load_spawns(db, &loading, "gameobject", "id");
}
