#include "knowledge/world/world.h"

#include "knowledge/world/hostility.h"
#include <math.h>

int world_connect(const struct settings *settings, struct db **db)
{
    /* The leader may be the caller, and must be back before its own server hangs up. */
    enum { PATIENCE_SECONDS = 20 };
    if (!settings->realm_world_database.database)
        return errorf(-ENOENT, "no world database is configured; set realm.worldserver_conf or "
                               "realm.world_database in hearsay.conf, or AC_WORLD_DATABASE_INFO");
    return db_open(&settings->realm_world_database, PATIENCE_SECONDS, db);
}

int if_table_exists(int outcome)
{
    return outcome == -ENOENT ? 0 : outcome;
}

int world_select(struct db *db, db_row_taker *take, void *context, const char *columns, const char *table,
                 const char *rest)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows present;
    int count = db_query(db, &arena, &present, "SHOW COLUMNS FROM ?", db_name(table));
    if (count < 0)
        return if_table_exists(count);
    struct sql wanted = sql_new(db, &arena), ending = sql_new(db, &arena);
    for (char *names = arena_strdup(&arena, columns); names;) {
        const char *name = strsep(&names, " ");
        bool is_there = false;
        FOR_EACH (column, present)
            is_there |= strcasecmp(row_text(column, 0), name) == 0;
        sql_add_item(&wanted, "?", is_there ? db_name(name) : db_text(NULL));
    }
    sql_add(&ending, rest);
    return db_scan(db, take, context, "SELECT ? FROM ? ?", wanted, db_name(table), ending);
}

struct spot spot_in_row(const struct row *row, size_t first)
{
    return (struct spot){(float)row_real(row, first), (float)row_real(row, first + 1),
                         row_text(row, first + 2) ? (float)row_real(row, first + 2) : NAN,
                         (uint16_t)row_uint(row, first + 3)};
}

void file_npc(struct world *world, struct map *lists, uint64_t key, const struct npc *npc)
{
    npc_list *list = map_ensure(&world->arena, lists, KEY(key), sizeof *list);
    LIST_ADD(&world->arena, *list, npc);
}

int world_check_files(const char *data_dir)
{
    AUTO_ARENA struct arena arena = {0};
    struct geography geography;
    struct map factions = {0};
    TRY(geography_read_files(&arena, data_dir, &geography));
    TRY(hostility_read_file(&arena, data_dir, &factions));
    return geography.has_files;
}

int world_load(const struct settings *settings, struct world *world)
{
    SPEAKING(english());
    *world = (struct world){0};
    world->local_names = arena_alloc(&world->arena, MOST_LANGUAGES * sizeof *world->local_names);
    AUTO_DB struct db *db = NULL;
    TRY(geography_read_files(&world->arena, settings->realm_data_dir, &world->geography));
    TRY(world_connect(settings, &db));
    TRY(geography_load_landmarks(db, &world->arena, &world->geography));
    TRY(sites_load(db, world));
    TRY(npcs_load(db, settings->realm_data_dir, world));
    TRY(services_load(db, settings->realm_data_dir, world));
    TRY(items_load(db, world));
    TRY(dungeons_load(db, settings->realm_data_dir, world));
    sites_name(world);
    TRY(quests_load(db, world));
    crossings_load(world);
    return 0;
}

void world_free(struct world *world)
{
    for (size_t i = 0; world->local_names && i < MOST_LANGUAGES; i++)
        arena_reset(&world->local_names[i].arena);
    arena_reset(&world->arena);
    *world = (struct world){0};
}
