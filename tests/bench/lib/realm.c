#include "tests/bench/lib/realm.h"
#include "pipeline/schema.h"

void must_run(const char *command)
{
    struct outcome outcome = shell(command);
    if (outcome.status != 0)
        give_up("%s: %s", command, outcome.err);
}

const char *use_a_world(const char *database)
{
    AUTO_DB struct db *real = real_world_if_given();
    if (!real)
        puts("skipped, since WORLD_DATA is not set: a real city's plot");
    const char *world_data = getenv("WORLD_DATA");
    setenv("AC_WORLD_DATABASE_INFO", connection_to(real ? REAL_WORLD : database), 1);
    if (real && world_data) {
        setenv("AC_DATA_DIR", world_data, 1);
        return "Stormwind";
    }
    AUTO_DB struct db *made_up = fresh_database(database);
    run_sql_file(database, "tests/realm/world.sql");
    setenv("HEARSAY_CITIES_TALLOWMERE", "map 0, x 1000..1200, y 400..600", 1);
    return "Tallowmere";
}

struct settings real_world_settings(void)
{
    struct settings settings;
    settings_set_defaults(&test_arena, &settings);
    must(connection_parse(&test_arena, connection_to(REAL_WORLD), &settings.realm_world_database));
    settings.realm_data_dir = getenv("WORLD_DATA");
    return settings;
}

struct db *fresh_characters(void)
{
    struct db *db = fresh_database("bench_chars");
    must(schema_migrate(db, schema_latest()));
    create_quest_logs(db);
    return db;
}
