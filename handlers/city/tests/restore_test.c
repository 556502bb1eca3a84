#include "tests/fixtures/town.h"

#include <signal.h>

#define TOTALS "missing,restored,conflicts"

TEST(a_razed_town_comes_back_bit_for_bit_and_a_second_run_changes_nothing)
{
    const char *whole = given_a_baseline();
    raze(world, IN_TOWN);
    const char *razed = world_checksums(world);
    ck_assert_str_eq(city("diff tallowmere", 0, TOTALS), "40|0|0");
    ck_assert_str_eq(city("diff tallowmere --check", 1, TOTALS), "40|0|0");
    ck_assert_str_eq(city("restore tallowmere --dry-run", 0, TOTALS ",side_rows"), "40|0|0|26");
    ck_assert_str_eq(world_checksums(world), razed);

    expect_in(shell("hearsay city restore tallowmere").out,
              "restored 40 spawns and 26 side rows.\nThe game reads spawns only when it starts: restart");
    ck_assert_str_eq(world_checksums(world), whole);
    ck_assert_str_eq(city("restore tallowmere", 0, TOTALS ",needs_restart"), "0|0|0|false");
    ck_assert_str_eq(city("diff tallowmere --check", 0, "intact,differences"), "40|[]");
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST_EACH(any_third_of_the_town_comes_back, 3)
{
    const char *whole = given_a_baseline();
    int razed = raze(world, format(IN_TOWN " AND CRC32(guid) %% 3 = %d", _i));
    ck_assert_str_eq(city("diff tallowmere", 0, "edited"), "0");
    ck_assert_str_eq(city("restore tallowmere", 0, TOTALS), format("%d|%d|0", razed, razed));
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST(side_rows_that_npc_delete_left_behind_stay_as_they_are)
{
    given_a_baseline();
    change("UPDATE pool_creature SET description = 'edited' WHERE guid = 5037");
    change("DELETE FROM waypoint_data WHERE id = 50110 AND point = 2");
    const char *edited = world_checksums(world);
    change("DELETE FROM creature WHERE guid IN (5010, 5011, 5037, 5039)");
    change("DELETE FROM creature_addon WHERE guid = 5011");
    change("DELETE FROM game_event_creature WHERE guid = 5039");
    ck_assert_str_eq(city("restore tallowmere", 0, "restored,side_rows"), "4|2");
    ck_assert_str_eq(world_checksums(world), edited);
}

TEST(a_spawn_that_still_exists_is_left_alone_and_diff_shows_it)
{
    given_a_baseline();
    change("UPDATE creature SET map = 1, position_x = 9 WHERE guid = 5020");
    change("DELETE FROM game_event_creature WHERE guid = 5039");
    change("INSERT INTO creature_addon (guid) VALUES (5021)");
    change("INSERT INTO creature (guid, id1, position_x, position_y) VALUES (7000, 80001, 1100, 500)");
    const char *edited = world_checksums(world);
    ck_assert_str_eq(city("restore tallowmere", 0, TOTALS), "0|0|0");
    const char *said = shell("hearsay city restore tallowmere").out;
    expect_not_in(said, "nothing is missing");
    expect_in(said, "--exact puts them back:\nGUID");
    ck_assert_str_eq(world_checksums(world), edited);
    ck_assert_str_eq(city("diff tallowmere --check --exact", 1, "edited"), "3");

    struct outcome diff = shell("hearsay city diff tallowmere --check");
    ck_assert_int_eq(diff.status, 0);
    expect_in(diff.out, "37 intact, 0 missing, 0 in conflict, 3 moved or edited, 1 added");
    expect_in(diff.out, "Tallowmere Watchman   edited  map, position_x\n");
    expect_in(diff.out, "edited  creature_addon\n");
    expect_in(diff.out, "edited  game_event_creature\n");
    expect_in(diff.out, "7000  80001  Burdock Boar");
}

TEST(a_stranger_with_a_spawns_guid_is_reported_and_gets_none_of_its_rows)
{
    given_a_baseline();
    raze(world, IN_TOWN);
    change("INSERT INTO creature (guid, id1, map) VALUES (5011, 80002, 571)");
    change("UPDATE creature SET id1 = 80009 WHERE guid = 6001");
    ck_assert_str_eq(city("diff tallowmere", 0, TOTALS), "39|0|1");
    ck_assert_str_eq(city("restore tallowmere", 1, TOTALS ",held_back"), "39|39|1|3");

    expect_world("80002|571", "SELECT id1, map FROM creature WHERE guid = 5011");
    expect_world("5003\n5012", "SELECT guid FROM creature_addon ORDER BY guid");
    expect_world("0|1",
                 "SELECT (SELECT COUNT(*) FROM creature_formations), (SELECT COUNT(*) FROM waypoint_data)");
    expect_world("", "SELECT guid FROM linked_respawn WHERE linkedGuid = 6001");
    expect_in(shell("hearsay city restore tallowmere").out, "the guid now belongs to entry 80002");
    ck_assert_str_eq(city("diff tallowmere --check", 1, TOTALS), "0|0|1");
}

TEST(rows_left_under_a_missing_spawns_guid_are_reported_and_block_nothing)
{
    given_a_baseline();
    raze(world, IN_TOWN);
    change("INSERT INTO game_event_creature VALUES (2, 5020)");
    change("INSERT INTO waypoint_data VALUES (50110, 9, 0, 0)");
    change("INSERT INTO linked_respawn VALUES (77, 6003, 3)");
    change("UPDATE creature SET position_x = 1100, position_y = 500 WHERE guid = 6001");
    ck_assert_str_eq(city("diff tallowmere", 0, "added"), "1");
    struct outcome restore = shell("hearsay city restore tallowmere");
    expect_in(restore.out, "restored 40 spawns and 23 side rows");
    expect_in(restore.out, "5011  81011  Tallowmere Watchman  missing  waypoint_data\n");
    expect_in(restore.out, "5020  81011  Tallowmere Watchman  missing  game_event_creature\n");
}

TEST(rows_of_game_objects_with_the_same_guid_are_not_ours)
{
    given_a_baseline();
    raze(world, IN_TOWN);
    change("DELETE FROM linked_respawn");
    change("DELETE FROM smart_scripts");
    city("restore tallowmere", 0, TOTALS);
    expect_world("0\n0\n1\n3", "SELECT linkType FROM linked_respawn ORDER BY 1");
    expect_world("greets\nbows", "SELECT comment FROM smart_scripts ORDER BY id");
}

static void upgrade_to_multispawn(void)
{
    change(
        "CREATE TABLE creature_multispawn (spawnId INT UNSIGNED, entry INT UNSIGNED, PRIMARY KEY (spawnId, entry))");
    change(
        "INSERT INTO creature_multispawn SELECT guid, id2 FROM creature WHERE id2 UNION SELECT guid, id3 FROM creature WHERE id3");
    change("ALTER TABLE creature CHANGE id1 id INT UNSIGNED NOT NULL AFTER map, DROP id2, DROP id3");
    use_world_database("r2_world");
}

TEST_EACH(a_baseline_of_either_form_restores_onto_the_newer, 2)
{
    given_a_baseline();
    upgrade_to_multispawn();
    if (_i)
        ck_assert_str_eq(city("snapshot tallowmere --force", 0, "lost"), "0");
    const char *whole = world_checksums(world);
    ck_assert_str_eq(city("diff tallowmere", 0, "intact"), "40");
    raze(world, IN_TOWN);
    ck_assert_str_eq(city("restore tallowmere", 0, TOTALS), "40|40|0");
    expect_world("3", "SELECT COUNT(*) FROM creature_multispawn");
    ck_assert_str_eq(world_checksums(world), whole);
}

static const struct {
    const char *change, *error;
} mismatches[] = {
    {"ALTER TABLE creature ADD mood INT", "creature.mood is only in the world"},
    {"ALTER TABLE creature DROP wander_distance", "creature.wander_distance is only in the baseline"},
    {"ALTER TABLE creature MODIFY orientation DOUBLE", "creature.orientation was float and is now double"},
    {"ALTER TABLE creature CHANGE id1 id INT UNSIGNED NOT NULL, DROP id2, DROP id3",
     "rows of creature_multispawn"},
    {"ALTER TABLE smart_scripts CHANGE comment remark TEXT", "smart_scripts.comment is only in the baseline"},
    {"DROP TABLE pool_creature", "rows of pool_creature, and the world has no such table"},
    {"ALTER TABLE pool_creature ENGINE = MyISAM", "pool_creature is not an InnoDB table"},
    {"ALTER TABLE vehicle_accessory ADD CHECK (guid <> 5010)", "nothing was restored: vehicle_accessory"},
};

TEST_EACH(a_mismatch_is_refused_by_name_and_nothing_is_written, COUNT_OF(mismatches))
{
    given_a_baseline();
    raze(world, IN_TOWN);
    change(mismatches[_i].change);
    const char *razed = world_checksums(world);
    expect_in(city("restore tallowmere", 1, "error"), mismatches[_i].error);
    ck_assert_str_eq(world_checksums(world), razed);
}

TEST(into_rehearses_on_a_scratch_copy_and_touches_nothing_else)
{
    given_a_baseline();
    const char *original = query_text(world, "CHECKSUM TABLE creature");
    raze(world, IN_TOWN);
    change("CREATE TABLE `my copy` LIKE creature");
    change("INSERT INTO `my copy` SELECT * FROM creature");
    change("GRANT INSERT ON `my copy` TO hearsay@localhost");
    change("CREATE VIEW disguise AS SELECT * FROM creature");
    const char *razed = world_checksums(world);

    ck_assert_str_eq(city("restore tallowmere --into 'my copy'", 0, TOTALS ",needs_restart"),
                     "40|40|0|false");
    ck_assert_str_eq(strchr(query_text(world, "CHECKSUM TABLE `my copy`"), '|'), strchr(original, '|'));
    expect_in(city("restore tallowmere --into nowhere", 1, "error"), "no table nowhere");
    expect_in(city("restore tallowmere --into disguise", 1, "error"), "no table disguise");
    expect_in(city("restore tallowmere --into creature", 1, "error"), "takes a scratch copy");
    expect_in(city("restore tallowmere --into creature_addon", 1, "error"), "has no column map");
    ck_assert_str_eq(world_checksums(world), razed);
}

TEST(restore_warns_once_the_world_has_been_updated)
{
    given_a_baseline();
    ck_assert_str_eq(shell("hearsay city restore tallowmere").err, "");
    change("INSERT INTO updates (name) VALUES ('2030_01_01_00.sql')");
    struct outcome restore = shell("hearsay city restore tallowmere");
    ck_assert_int_eq(restore.status, 0);
    expect_in(restore.err, "`updates` table has changed");
}

/* Starts a restore, and kills it when it has inserted the spawns and waits at their holiday rows. */
static void kill_in_mid_restore(const char *database, const char *name)
{
    AUTO_DB struct db *blocker = open_database(database);
    must(db_exec(blocker, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
    must(db_begin(blocker));
    must(db_exec(blocker, "SELECT COUNT(*) FROM game_event_creature FOR UPDATE"));
    struct process restore = process_start(format("exec hearsay city restore %s", name));
    wait_for_sql(
        "1",
        "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE INFO LIKE 'INSERT INTO `game_event_creature`%'");
    kill(restore.pid, SIGKILL);
    ck_assert_int_eq(process_finish(restore).status, 128 + SIGKILL);
    db_close(&blocker);
    wait_for_sql("1", "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE DB = ?", database);
}

TEST(kill_9_in_mid_restore_leaves_nothing)
{
    const char *whole = given_a_baseline();
    raze(world, IN_TOWN);
    const char *razed = world_checksums(world);
    kill_in_mid_restore("r2_world", "tallowmere");
    ck_assert_str_eq(world_checksums(world), razed);
    city("restore tallowmere", 0, TOTALS);
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST(a_third_of_the_real_orgrimmar_and_stormwind_comes_back)
{
    world = real_world("restoring the real Orgrimmar and Stormwind");
    if (!world)
        return;
    use_world_database(REAL_WORLD);
    ck_assert_str_eq(
        city("snapshot --all", 0, "city,spawns"),
        "Stormwind|779\nIronforge|445\nDarnassus|459\nExodar|594\nOrgrimmar|460\nThunder Bluff|286\n"
        "Undercity|306\nSilvermoon|364\nShattrath|919\nDalaran|545\nGoldshire|143\nSentinel Hill|51\n"
        "Auberdine|67\nSouthshore|66\nAllerian Stronghold|95\nFizzcrank Airstrip|39\nCrossroads|57\nTarren Mill|55\n"
        "Brackenwall Village|28\nRevantusk Village|41\nStonebreaker Hold|75\nAgmar's Hammer|120");
    const char *whole = world_checksums(world);
    int orgrimmar = raze(
        world,
        "map = 1 AND position_x BETWEEN 1400 AND 2200 AND position_y BETWEEN -4900 AND -4050 AND RAND(1) < 1 / 3");
    int stormwind = raze(
        world,
        "map = 0 AND position_x BETWEEN -9100 AND -7950 AND position_y BETWEEN 200 AND 1450 AND RAND(2) < 1 / 3");
    ck_assert(orgrimmar > 120 && stormwind > 220);

    const char *razed = world_checksums(world);
    kill_in_mid_restore(REAL_WORLD, "orgrimmar");
    ck_assert_str_eq(world_checksums(world), razed);

    ck_assert_str_eq(city("restore orgrimmar", 0, TOTALS), format("%d|%d|0", orgrimmar, orgrimmar));
    ck_assert_str_eq(city("restore 'Stormwind City'", 0, TOTALS), format("%d|%d|0", stormwind, stormwind));
    ck_assert_str_eq(world_checksums(world), whole);

    raze(world, "map = 530 AND position_x BETWEEN -2350 AND -1550 AND position_y BETWEEN 5100 AND 5850");
    city("diff --all --check", 1, "city");
    city("restore --all", 0, "city");
    city("diff --all --check", 0, "city");
    ck_assert_str_eq(world_checksums(world), whole);

    change("UPDATE creature SET map = 571 WHERE map = 1 AND position_x BETWEEN 1400 AND 2200"
           " AND position_y BETWEEN -4900 AND -4050 ORDER BY guid LIMIT 100");
    ck_assert_str_eq(city("diff orgrimmar", 0, "intact,edited"), "360|100");
    ck_assert_str_eq(city("restore orgrimmar --exact --yes", 0, "overwritten"), "100");
    ck_assert_str_eq(world_checksums(world), whole);
}
