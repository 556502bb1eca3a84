#include "tests/support/support.h"

#include <stdio.h>

/* Written apart from handlers/city/attachments.c, so that a mistake there is not repeated here. */
static const struct {
    const char *table, *belongs;
} spawn_tables[] = {
    {"waypoint_data", "id IN (SELECT path_id FROM creature_addon WHERE guid IN (?)) AND 0 NOT IN (?)"},
    {"creature_formations", "leaderGUID IN (?) OR memberGUID IN (?)"},
    {"linked_respawn", "linkType IN (0, 1) AND guid IN (?) OR linkType IN (0, 3) AND linkedGuid IN (?)"},
    {"smart_scripts", "source_type = 0 AND -entryorguid IN (?) AND 0 NOT IN (?)"},
    {"spawn_group", "spawnType = 0 AND spawnId IN (?) AND 0 NOT IN (?)"},
    {"creature_movement_override", "SpawnId"},
    {"creature_multispawn", "spawnId"},
    {"creature_addon", "guid"},
    {"creature_sparring", "guid"},
    {"game_event_creature", "guid"},
    {"game_event_model_equip", "guid"},
    {"game_event_npc_vendor", "guid"},
    {"game_event_npcflag", "guid"},
    {"pool_creature", "guid"},
    {"vehicle_accessory", "guid"},
    {"creature", "guid"},
};

struct db *real_world_if_given(void)
{
    const char *folder = getenv("WORLD_DATA");
    if (!folder || !*folder)
        return NULL;
    AUTO_DB struct db *server = open_database("mysql");
    if (!*query_text(server,
                     "SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = '" REAL_WORLD "'")) {
        must(db_exec(server, "CREATE DATABASE " REAL_WORLD));
        run_sql_file(REAL_WORLD, format("%s/acore_world.sql.gz", folder));
    }
    return open_database(REAL_WORLD);
}

void create_quest_logs(struct db *characters)
{
    must(db_exec(characters, "CREATE TABLE character_queststatus (guid INT UNSIGNED,"
                             " quest INT UNSIGNED, status TINYINT DEFAULT 3, PRIMARY KEY (guid, quest))"));
    must(db_exec(characters, "CREATE TABLE character_queststatus_rewarded (guid INT UNSIGNED,"
                             " quest INT UNSIGNED, active TINYINT DEFAULT 1, PRIMARY KEY (guid, quest))"));
}

int raze(struct db *world, const char *condition)
{
    struct rows doomed;
    id_list guids = {0};
    must(db_query(world, &test_arena, &doomed, format("SELECT guid FROM creature WHERE %s", condition)));
    FOR_EACH (row, doomed)
        LIST_ADD(&test_arena, guids, row_uint(row, 0));

    for (size_t i = 0; i < COUNT_OF(spawn_tables); i++) {
        const char *table = spawn_tables[i].table, *belongs = spawn_tables[i].belongs;
        int r = strchr(belongs, '?')
                    ? db_exec(world, format("DELETE FROM %s WHERE %s", table, belongs), guids, guids)
                    : db_exec(world, format("DELETE FROM %s WHERE %s IN (?)", table, belongs), guids);
        if (r != -ENOENT)
            must(r);
    }
    return (int)guids.count;
}

const char *world_checksums(struct db *world)
{
    struct sql tables = sql_new(world, &test_arena);
    for (size_t i = 0; i < COUNT_OF(spawn_tables); i++)
        sql_add_item(&tables, "?", db_name(spawn_tables[i].table));
    return query_text(world, "CHECKSUM TABLE ?", tables);
}
