/* How long the real commands take to snapshot and to restore the largest real cities. */
#include "pipeline/schema.h"
#include "tests/support/support.h"

#include <stdio.h>

static double seconds_for(const char *arguments)
{
    int64_t start = clock_monotonic();
    struct outcome outcome = shell(format("hearsay city %s", arguments));
    if (outcome.status != 0)
        give_up("city %s: %s", arguments, outcome.err);
    return (double)(clock_monotonic() - start) / SECOND;
}

int main(void)
{
    static const struct {
        const char *name, *spawns;
    } cities[] = {
        {"Orgrimmar", "map = 1 AND position_x BETWEEN 1400 AND 2200 AND position_y BETWEEN -4900 AND -4050"},
        {"Stormwind", "map = 0 AND position_x BETWEEN -9100 AND -7950 AND position_y BETWEEN 200 AND 1450"},
        {"Shattrath",
         "map = 530 AND position_x BETWEEN -2350 AND -1550 AND position_y BETWEEN 5100 AND 5850"},
    };
    isolate_from_real_settings();
    AUTO_DB struct db *world = real_world_if_given();
    if (!world) {
        puts("skipped, since WORLD_DATA is not set: timing city snapshots and restores");
        return 0;
    }
    AUTO_DB struct db *db = fresh_database("bench_chars");
    must(schema_migrate(db, schema_latest()));
    setenv("AC_CHARACTER_DATABASE_INFO", connection_to("bench_chars"), 1);
    setenv("AC_WORLD_DATABASE_INFO", connection_to(REAL_WORLD), 1);

    const char *whole = world_checksums(world);
    for (size_t i = 0; i < COUNT_OF(cities); i++) {
        double snapshot = seconds_for(format("snapshot %s", cities[i].name));
        int razed = raze(world, cities[i].spawns);
        double restore = seconds_for(format("restore %s", cities[i].name));
        printf("%s, %d spawns: snapshot %.2f s, restoring all of them %.2f s\n", cities[i].name, razed,
               snapshot, restore);
    }
    if (!text_equal(world_checksums(world), whole))
        give_up("the restored world differs from the original");
    return 0;
}
