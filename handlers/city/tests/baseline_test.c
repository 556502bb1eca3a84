#include "core/file.h"
#include "handlers/city/baseline_file.h"
#include "handlers/city/baseline_store.h"
#include "tests/fixtures/town.h"

#define SCRATCH(name) format("%s/%s", getenv("SCRATCH_DB"), name)

TEST(names_are_forgiving_and_an_unknown_one_lists_those_there_are)
{
    given_a_town();
    ck_assert_str_eq(city("snapshot thunder-bluff", 0, "city,spawns"), "Thunder Bluff|0");
    static const char *const spellings[] = {"'Thunder Bluff'", "thunder bluff", "THUNDER_BLUFF",
                                            "thunderbluff"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        ck_assert_str_eq(city(format("diff %s", spellings[i]), 0, "city"), "Thunder Bluff");
    expect_in(city("diff The Exodar", 1, "error"), "Exodar has no baseline");
    expect_in(city("diff Gotham", 1, "error"), "no city is named 'Gotham'; there are Stormwind, Ironforge, ");
    expect_in(city("diff Gotham", 1, "error"), "Dalaran, tallowmere");
    expect_in(city("diff", 2, "error"), "either a city's name or --all");
    expect_in(city("list", 0, "city,spawns"), "Orgrimmar|null\nThunder Bluff|0\n");
}

static const struct {
    const char *line, *outcome;
} own_cities[] = {
    {"Old Town = map 0, x 1000..1200, y 400..600", "40"},
    {"old-town = \"Y 600 .. 400.0, X 1000..1200,MAP 0\" # any order", "40"},
    {"Old Town = map 0, x 1000..1200, y 400..600, z 1e30..1e39", "1"},
    {"Old Town = map 2, x 1000..1200, y 400..600", "0"},
    {"Old Town = map 0, x 1000..1200", NULL},
    {"Old Town = x 1000..1200, y 400..600", NULL},
    {"Old Town = map 0, x 1000..1200, y 400..600, y 1..2", NULL},
    {"Old Town = map 0, x 1,000..1,200, y 400..600", NULL},
    {"Old Town = map 0, x nan..1200, y 400..600", NULL},
};

static const char *const bad_names[][2] = {
    {"\u200e", "a letter or digit"},
    {"\u2014\u2800", "a letter or digit"},
    {"\u200b", "the invisible character U+200B"},
    {"\u3164", "the invisible character U+3164"},
    {"Org\u00adrimmar", "the invisible character U+00AD"},
};

TEST_EACH(a_name_that_cannot_be_seen_is_refused, COUNT_OF(bad_names))
{
    const char *text = format("[cities]\n%s = " TOWN_BOX "\n", bad_names[_i][0]);
    expect_in(city(format("list --config %s", file_with("cities.conf", text, strlen(text))), 1, "error"),
              format("cities.conf:2: a city's name has %s", bad_names[_i][1]));
}

TEST(a_name_may_be_in_any_script_and_is_found_without_its_odd_spaces)
{
    static const char text[] = "[cities]\n藏宝海湾 = " TOWN_BOX "\nBooty\u00a0Bay = " TOWN_BOX "\n";
    given_a_town();
    setenv("HEARSAY_CONFIG", file_with("cities.conf", text, strlen(text)), 1);
    ck_assert_str_eq(city("snapshot 藏宝海湾", 0, "spawns"), "40");
    ck_assert_str_eq(city("snapshot booty bay", 0, "city"), "Booty\u00a0Bay");
    expect_in(city("diff 湾", 1, "error"), "no city is named");
}

TEST(a_baseline_under_a_name_that_is_now_refused_opens_whole_under_its_key)
{
    const char *whole = given_a_baseline();
    struct baseline baseline = {0};
    struct city unseen;
    must(city_parse(&test_arena, "\u200b", TOWN_BOX, &unseen));
    must(baseline_capture(world, &test_arena, &unseen, &baseline));
    baseline.taken_at = NOON;
    must(baseline_store_save(db, &test_arena, &baseline, 1));
    city(format("export '\u200b' %s --force", SCRATCH("unseen.baseline")), 0, "file");
    city(format("import %s --force", SCRATCH("unseen.baseline")), 0, "city");
    expect_sql(
        "E2808B|2",
        "SELECT HEX(city), COUNT(*) FROM hearsay_city_baselines WHERE city <> 'tallowmere' GROUP BY city");
    raze(world, IN_TOWN);
    ck_assert_str_eq(city("restore '\u200b'", 0, "restored"), "40");
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST(admins_add_cities_in_the_settings)
{
    given_a_town();
    for (size_t i = 0; i < COUNT_OF(own_cities); i++) {
        const char *text = format("[cities]\n%s\n", own_cities[i].line);
        const char *command =
            format("snapshot old town --force --config %s", file_with("cities.conf", text, strlen(text)));
        if (own_cities[i].outcome)
            ck_assert_str_eq(city(command, 0, "spawns"), own_cities[i].outcome);
        else
            expect_in(city(command, 1, "error"), "cities.conf:2: the city Old Town needs a box like");
    }
}

TEST(a_baseline_is_replaced_only_by_force_and_the_old_one_can_still_restore)
{
    const char *whole = given_a_baseline();
    raze(world, "guid IN (5001, 5002, 5003)");
    expect_in(city("snapshot tallowmere", 1, "error"), "would lose 3 spawns");
    expect_in(city("diff tallowmere --baseline previous", 1, "error"), "no previous baseline");
    expect_in(shell("hearsay city snapshot tallowmere --force").out,
              "It loses 3 spawns and 6 side rows of baseline 1");
    ck_assert_str_eq(city("list tallowmere", 0, "baseline,spawns"), "1|40\n2|37");
    ck_assert_str_eq(city("restore tallowmere", 0, "restored"), "0");
    ck_assert_str_eq(city("diff tallowmere --baseline previous", 0, "missing"), "3");
    expect_in(city("restore tallowmere --baseline 3", 1, "error"), "no baseline 3");
    ck_assert_str_eq(city("restore tallowmere --baseline 1", 0, "restored"), "3");
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST(a_snapshot_is_one_moment_even_while_the_world_changes)
{
    given_a_town();
    AUTO_DB struct db *blocker = open_database("r2_world");
    must(db_exec(blocker, "LOCK TABLES creature_addon WRITE"));
    struct process snapshot = process_start("exec hearsay --json city snapshot tallowmere");
    wait_for_sql("1",
                 "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE LIKE 'Waiting for table%'");
    must(db_exec(world, "DELETE FROM pool_creature"));
    db_close(&blocker);
    ck_assert_str_eq(members_of(process_finish(snapshot).out, "side_rows"), "26");
}

TEST(a_side_table_that_we_may_not_read_is_not_taken_for_absent)
{
    given_a_town();
    must(db_exec(db, "CREATE USER IF NOT EXISTS narrow@localhost"));
    must(db_exec(db, "GRANT SELECT ON r2_world.creature TO narrow@localhost"));
    must(db_exec(db, "GRANT SELECT ON r2_world.updates TO narrow@localhost"));
    setenv("AC_WORLD_DATABASE_INFO", format(".;%s;narrow;;r2_world", SCRATCH("socket")), 1);
    const char *error = city("snapshot tallowmere", 1, "error");
    expect_in(error, "creature_addon");
    expect_in(error, "needs SELECT on the whole world database");
}

TEST(all_goes_on_past_a_city_that_fails)
{
    given_a_town();
    expect_in(city("diff --all --check", 1, "error"), "no city has a baseline");
    city("snapshot stormwind", 0, "city");
    struct outcome all = shell("hearsay city snapshot --all");
    ck_assert_int_eq(all.status, 1);
    expect_in(all.err, "Stormwind already has a baseline");
    expect_in(all.out, "40 spawns");
    city("diff --all --check", 0, "city");
    raze(world, "guid = 5001");
    expect_in(city("diff --all", 0, "city,missing"), "Dalaran|0\ntallowmere|1");
    city("diff --all --check", 1, "city");

    shell("rm -rf \"$SCRATCH_DB/cold\"; mkdir \"$SCRATCH_DB/cold\"");
    expect_in(city(format("export --all %s", SCRATCH("cold")), 0, "file"), "cold/thunderbluff.baseline");
    expect_in(city(format("export Thunder Bluff %s", SCRATCH("cold/tb")), 0, "city,file"), "Thunder Bluff|");
    expect_in(shell("cd \"$SCRATCH_DB/cold\" && hearsay city export Stormwind City --force").out,
              "./stormwind.baseline");
    empty_tables();
    expect_in(city(format("import %s", SCRATCH("cold/*.baseline")), 0, "city,spawns"),
              "Stormwind|0\ntallowmere|40\n");
}

static struct cell exported(void)
{
    char *bytes;
    size_t length;
    city(format("export tallowmere %s --force", SCRATCH("town.baseline")), 0, "file");
    must(file_read(&test_arena, SCRATCH("town.baseline"), 1 << 20, &bytes, &length));
    return (struct cell){bytes, length};
}

TEST(an_exported_baseline_restores_a_realm_that_has_forgotten_the_city)
{
    const char *whole = given_a_baseline();
    struct cell file = exported();
    expect_in(city(format("export tallowmere %s", SCRATCH("town.baseline")), 1, "error"),
              "exists; --force replaces it");
    expect_in(city(format("import %s", SCRATCH("town.baseline")), 1, "error"), "already has a baseline");

    empty_tables();
    unsetenv("HEARSAY_CITIES_TALLOWMERE");
    raze(world, IN_TOWN);
    ck_assert_str_eq(city(format("import %s", SCRATCH("town.baseline")), 0, "city,spawns"), "tallowmere|40");
    ck_assert_str_eq(city("restore tallowmere", 0, "restored"), "40");
    ck_assert_str_eq(world_checksums(world), whole);
    ck_assert_str_eq(exported().text, file.text);
}

TEST(a_file_of_format_1_still_restores)
{
    const char *whole = given_a_baseline();
    raze(world, IN_TOWN);
    city("import handlers/city/tests/format1.baseline --force", 0, "city");
    ck_assert_str_eq(city("restore tallowmere", 0, "baseline,restored,world_updated"), "2|40|false");
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST(a_file_with_any_byte_changed_or_any_end_cut_off_is_refused_whole)
{
    given_a_baseline();
    struct cell file = exported();
    struct baseline baseline;
    must(baseline_decode(&test_arena, file, &baseline));
    for (size_t at = 0; at < file.length; at += at < 100 ? 1 : 7) {
        AUTO_ARENA struct arena arena = {0};
        char *spoiled = arena_copy(&arena, file.text, file.length);
        spoiled[at] ^= (char)(1 << at % 8);
        ck_assert_int_eq(baseline_decode(&arena, (struct cell){spoiled, file.length}, &baseline), -EBADMSG);
        ck_assert_int_eq(
            baseline_decode(&arena, (struct cell){arena_copy(&arena, file.text, at), at}, &baseline),
            -EBADMSG);
    }
    expect_in(
        city(format("import --force %s", file_with("cut.baseline", file.text, file.length - 1)), 1, "error"),
        "cut.baseline is refused: its checksum does not match");
    static const char newer[] = "hearsay city baseline 2\n";
    expect_in(city(format("import %s", file_with("new.baseline", newer, strlen(newer))), 1, "error"),
              "upgrade hearsay");
    ck_assert_str_eq(city("list tallowmere", 0, "baseline"), "1");
}

TEST(a_file_cannot_name_a_table_that_is_not_a_side_table)
{
    given_a_baseline();
    struct baseline baseline;
    struct cell file;
    must(baseline_decode(&test_arena, exported(), &baseline));
    baseline.side_tables.items[0].name = "command";
    must(baseline_encode(&test_arena, &baseline, &file));
    ck_assert_int_eq(baseline_decode(&test_arena, file, &baseline), -EBADMSG);
    expect_in(error_message(), "command is no side table");
}

TEST(a_table_has_no_more_columns_than_mysql_allows)
{
    given_a_baseline();
    struct baseline baseline, read;
    struct cell file;
    must(baseline_decode(&test_arena, exported(), &baseline));
    baseline.spawns.rows.count = 0;
    for (size_t count = baseline.spawns.columns.count + 1; count <= 4097; count++) {
        LIST_ADD(&test_arena, baseline.spawns.columns,
                 (struct table_column){format("c%zu", count), "int", false});
        if (count < 4096)
            continue;
        must(baseline_encode(&test_arena, &baseline, &file));
        ck_assert_int_eq(baseline_decode(&test_arena, file, &read), count == 4096 ? 0 : -EBADMSG);
    }
    expect_in(error_message(), "a table of more than 4096 columns");
}

TEST(a_baseline_damaged_in_the_database_is_refused_and_can_be_replaced)
{
    given_a_baseline();
    must(db_exec(db, "UPDATE hearsay_city_parts SET bytes = REPLACE(bytes, '81001', '81002')"));
    expect_in(city("restore tallowmere", 1, "error"), "baseline 1 of tallowmere cannot be read");
    ck_assert_str_eq(city("snapshot tallowmere --force", 0, "baseline,lost"), "2|null");
    must(db_exec(db, "DELETE FROM hearsay_city_parts"));
    ck_assert_str_eq(city("snapshot tallowmere --force", 0, "baseline,lost"), "3|null");
}

TEST(a_large_baseline_is_stored_in_parts)
{
    given_a_town();
    must(db_exec(world, "UPDATE creature SET Comment = REPEAT(MD5(guid), 1000)"));
    const char *whole = world_checksums(world);
    city("snapshot tallowmere", 0, "city");
    expect_sql("5", "SELECT COUNT(*) FROM hearsay_city_parts");
    raze(world, IN_TOWN);
    city("restore tallowmere", 0, "city");
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST(the_world_may_be_on_another_server)
{
    struct outcome run = shell(
        "tools/scratch-db.sh with bash -ec '"
        "sql() { tools/scratch-db.sh sql $SCRATCH_DB -Ns \"$@\"; };"
        "sql -e \"CREATE DATABASE far\"; sql far <tests/realm/world.sql;"
        "export AC_WORLD_DATABASE_INFO=\".;$SCRATCH_DB/socket;root;;far\" HEARSAY_CITIES_FAR=\"" TOWN_BOX
        "\";"
        "hearsay city snapshot far; sql far -e \"DELETE FROM creature\"; hearsay city restore far;"
        "sql far -e \"SELECT COUNT(*) FROM creature; SHOW TABLES LIKE \\\"hearsay%\\\"\"'");
    ck_assert_msg(run.status == 0, "%s", run.err);
    ck_assert_str_eq(strstr(run.out, "see them.\n"), "see them.\n40\n");
    expect_sql("40", "SELECT spawns FROM hearsay_city_baselines");
}

TEST(a_city_event_takes_the_first_snapshot_and_never_another)
{
    given_a_town();
    given(NOON, "city", "{\"name\":\"Tallowmere\"}");
    given(NOON, "city", "{\"name\":\"Gotham\"}");
    listed("run --once", "done");
    raze(world, "guid = 5001");
    given(NOON, "city", "{\"name\":\"tallowmere\",\"force\":true}");
    listed("run --once", "done");
    ck_assert_str_eq(city("list tallowmere", 0, "baseline,spawns"), "1|40");
    ck_assert_str_eq(city("diff tallowmere", 0, "missing"), "1");
    expect_sql("done|NULL\nfailed|no city is named 'Gotham'\ndone|NULL",
               "SELECT state, SUBSTRING_INDEX(error, ';', 1) FROM hearsay_events ORDER BY id");
}

TEST(a_city_event_fails_alone_while_the_world_is_away_and_can_be_retried)
{
    given_a_town();
    setenv("AC_WORLD_DATABASE_INFO", format(".;%s;root;;r2_world", SCRATCH("no-socket")), 1);
    given(NOON, "city", "{\"name\":\"tallowmere\"}");
    given(NOON, "death", death_json(bot("Moo"), bot("Grub"), HERE));
    listed("run --once", "done");
    expect_sql("failed|1\ndone|NULL",
               "SELECT state, error LIKE 'cannot open r2_world%' FROM hearsay_events ORDER BY id");

    setenv("AC_WORLD_DATABASE_INFO", sidecar_connection_to("r2_world"), 1);
    listed("feed retry 1", "retried");
    listed("run --once", "done");
    ck_assert_str_eq(city("list tallowmere", 0, "spawns"), "40");
}
