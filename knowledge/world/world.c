#include "knowledge/world/world.h"

#include "knowledge/world/hostility.h"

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
    *world = (struct world){0};
    AUTO_DB struct db *db = NULL;
    TRY(geography_read_files(&world->arena, settings->realm_data_dir, &world->geography));
    TRY(world_connect(settings, &db));
    TRY(geography_load_landmarks(db, &world->arena, &world->geography));
    TRY(npcs_load(db, settings->realm_data_dir, world));
    TRY(items_load(db, world));
    TRY(quests_load(db, world));
    return dungeons_load(db, world);
}

void world_free(struct world *world)
{
    arena_reset(&world->arena);
    *world = (struct world){0};
}
