#include "tests/sidecar/town.h"

struct db *world;

void given_a_town(void)
{
    world = fresh_database("r2_world");
    run_sql_file("r2_world", "tests/realm/world.sql");
    run_sql_file("r2_world", "tests/sidecar/town.sql");
    use_world_database("r2_world");
    setenv("HEARSAY_CITIES_TALLOWMERE", TOWN_BOX, 1);
}

const char *given_a_baseline(void)
{
    given_a_town();
    ck_assert_str_eq(city("snapshot tallowmere", 0, "spawns,baseline"), "40|1");
    return world_checksums(world);
}

const char *city(const char *arguments, int status, const char *keys)
{
    struct outcome outcome = shell(format("hearsay --json city %s", arguments));
    ck_assert_msg(outcome.status == status, "city %s: status %d: %s%.500s", arguments, outcome.status,
                  outcome.err, outcome.out);
    return members_of(outcome.out, keys);
}

void change(const char *statement)
{
    must(db_exec_verbatim(world, statement));
}
