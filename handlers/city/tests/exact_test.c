/* What `city diff` says of spawns that are still there, and how `city restore --exact` puts them back. */
#include "tests/fixtures/town.h"

#include <pty.h>
#include <unistd.h>

#define EXACT "restore tallowmere --exact --yes"
#define MOVE_A_WATCHMAN "UPDATE creature SET map = 1, position_x = 9 WHERE guid = 5020"

static const struct {
    const char *change, *changes, *edited_added_overwritten;
} damage[] = {
    {"UPDATE creature SET map = 571 WHERE " IN_TOWN, "map", "40|0|40"},
    {"UPDATE creature SET orientation = 0 WHERE guid = 5001", "orientation", "1|0|1"},
    {"UPDATE creature SET Comment = UPPER(Comment) WHERE guid = 5002", "Comment", "1|0|1"},
    {"UPDATE creature SET position_z = 0 WHERE guid = 5008", "position_z", "1|0|1"},
    {"DELETE FROM waypoint_data WHERE id = 50110", "waypoint_data", "1|2|0"},
    {"DELETE FROM waypoint_data WHERE id = 50110 AND point = 2", "waypoint_data", "1|1|0"},
    {"UPDATE waypoint_data SET orientation = 1 WHERE id = 50110", "waypoint_data", "1|0|2"},
    {"INSERT INTO waypoint_data VALUES (50110, 3, 1 / 3, 0)", "waypoint_data", "1|0|1"},
    {"UPDATE creature_addon SET path_id = 7 WHERE guid = 5011", "creature_addon", "1|0|1"},
    {"DELETE FROM creature_addon WHERE guid = 5011", "creature_addon", "1|1|0"},
    {"UPDATE game_event_creature SET eventEntry = 2 WHERE guid = 5039", "game_event_creature", "1|1|1"},
    {"UPDATE creature_formations SET leaderGUID = 6003 WHERE memberGUID = 5012", "creature_formations",
     "2|0|1"},
    {"UPDATE linked_respawn SET linkedGuid = 6003 WHERE guid = 6002", "linked_respawn", "1|0|1"},
    {"UPDATE vehicle_accessory SET latin = 'E'", "vehicle_accessory", "1|1|1"},
    {"INSERT INTO vehicle_accessory (guid, `odd ``name?`, bits, exact, latin, seen)"
     " SELECT guid, `odd ``name?`, bits, exact, latin, seen FROM vehicle_accessory",
     "vehicle_accessory", "1|0|1"},
};

TEST_EACH(whatever_differs_is_reported_and_only_an_exact_restore_puts_it_back, COUNT_OF(damage))
{
    const char *whole = given_a_baseline();
    change(damage[_i].change);
    const char *damaged = world_checksums(world);
    expect_in(shell("hearsay city diff tallowmere").out, format("edited  %s\n", damage[_i].changes));
    city("diff tallowmere --check --exact", 1, "city");
    ck_assert_str_eq(city("restore tallowmere", 0, "side_rows,overwrites,needs_restart"), "0|[]|false");
    ck_assert_str_eq(city(EXACT " --dry-run", 0, "overwritten,needs_restart"), "0|false");
    ck_assert_str_eq(world_checksums(world), damaged);

    ck_assert_str_eq(city(EXACT, 0, "edited,side_rows,overwritten,needs_restart"),
                     format("%s|true", damage[_i].edited_added_overwritten));
    ck_assert_str_eq(world_checksums(world), whole);
    ck_assert_str_eq(city("diff tallowmere --check --exact", 0, "intact"), "40");
    ck_assert_str_eq(city("restore tallowmere --exact", 0, "overwrites,needs_restart"), "[]|false");
}

TEST(a_missing_spawn_comes_back_to_the_rows_that_it_had)
{
    const char *whole = given_a_baseline();
    raze(world, IN_TOWN);
    change("INSERT INTO game_event_creature VALUES (2, 5020)");
    change("INSERT INTO waypoint_data VALUES (50110, 1, 0, 0), (50110, 9, 0, 0)");
    ck_assert_str_eq(city(EXACT, 0, "restored,overwritten"), "40|3");
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST(strangers_newcomers_and_neighbours_keep_what_they_have)
{
    given_a_baseline();
    change("UPDATE creature SET id1 = 80002, map = 1 WHERE guid = 5011");
    change("UPDATE creature_addon SET emote = 1 WHERE guid = 5011");
    change("UPDATE creature_formations SET dist = 9 WHERE memberGUID = 5012");
    change("DELETE FROM waypoint_data WHERE point = 2");
    change("INSERT INTO creature (guid, id1, position_x, position_y) VALUES (7000, 80001, 1100, 500)");
    change("INSERT INTO creature_addon (guid) VALUES (7000), (6001)");
    change("UPDATE creature SET position_z = 1 WHERE guid = 6001");
    change("INSERT INTO smart_scripts VALUES (-5006, 1, 1, 'an object''s')");
    const char *before = world_checksums(world);
    ck_assert_str_eq(city(EXACT, 1, "conflicts,added,held_back,side_rows,overwrites"), "1|1|1|0|[]");
    ck_assert_str_eq(world_checksums(world), before);
}

TEST(it_shows_what_it_overwrites_and_without_a_yes_writes_nothing)
{
    given_a_baseline();
    raze(world, "guid = 5001");
    change(MOVE_A_WATCHMAN);
    change("INSERT INTO creature_addon (guid, auras) VALUES (5021, '\033[2J')");
    const char *damaged = world_checksums(world);
    struct outcome unasked = shell("hearsay city restore tallowmere --exact </dev/null");
    ck_assert_int_eq(unasked.status, 1);
    ck_assert_str_eq(
        unasked.out,
        "To put tallowmere back as in baseline 1, this overwrites 2 rows:\n"
        "  5020 Tallowmere Watchman: change creature (guid 5020): map 1 -> 0, position_x 9 -> 1043.6428\n"
        "  5021 Tallowmere Watchman: delete from creature_addon (guid 5021): path_id 0, mount 0, emote 0, "
        "auras \"\\u001B[2J\"\n");
    expect_in(unasked.err, "add --yes");
    expect_in(shell("hearsay --json city restore tallowmere --exact </dev/null").err, unasked.out);
    expect_in(shell("hearsay city restore tallowmere --exact --dry-run").out, unasked.out);
    expect_in(city("diff tallowmere --exact", 0, "overwrites"), "\"position_x\":\"1043.6428\"");
    ck_assert_str_eq(world_checksums(world), damaged);
    expect_in(shell("hearsay city " EXACT).out, unasked.out);
}

static struct outcome answer_after(const char *meanwhile, const char *answer)
{
    int keyboard, terminal;
    ck_assert_int_eq(openpty(&keyboard, &terminal, NULL, NULL, NULL), 0);
    struct process restore =
        process_start(format("exec hearsay city restore tallowmere --exact <%s", ttyname(terminal)));
    wait_for_log(restore, "Go ahead?");
    change(meanwhile);
    ck_assert_int_gt(write(keyboard, answer, strlen(answer)), 0);
    return process_finish(restore);
}

TEST(only_what_the_admin_saw_and_agreed_to_is_overwritten)
{
    const char *whole = given_a_baseline();
    change(MOVE_A_WATCHMAN);
    expect_in(answer_after("DO 0", "n\n").err, "nothing was changed");
    expect_in(answer_after("UPDATE creature SET map = 1 WHERE guid = 5021", "y\n").err,
              "the city has changed since that was shown");
    expect_world("2", "SELECT COUNT(*) FROM creature WHERE map = 1 AND " IN_TOWN);
    expect_in(answer_after("DO 0", "y\n").out,
              "overwrote 2 rows.\nThe game reads spawns only when it starts");
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST(an_edit_made_during_the_restore_is_not_lost_and_nothing_is_written)
{
    given_a_baseline();
    change("UPDATE creature SET map = 1 WHERE guid IN (5002, 5020)");
    AUTO_DB struct db *editor = open_database("r2_world");
    must(db_begin(editor));
    must(db_exec(editor, "UPDATE creature SET Comment = 'mine' WHERE guid = 5020"));
    struct process restore = process_start("exec hearsay city " EXACT);
    wait_for_sql("1", "SELECT COUNT(*) FROM information_schema.PROCESSLIST"
                      " WHERE INFO LIKE 'UPDATE `creature` SET `guid` = _5020%'");
    must(db_end(editor, 0));
    expect_in(process_finish(restore).err, "nothing was restored: a row of creature has changed meanwhile");
    expect_world("5002|0\n5020|1",
                 "SELECT guid, Comment = 'mine' FROM creature WHERE map = 1 AND " IN_TOWN " ORDER BY guid");
}

TEST(a_user_with_the_grants_of_an_older_release_is_told_what_to_run)
{
    const char *whole = given_a_baseline();
    change("REVOKE UPDATE ON creature FROM hearsay@localhost");
    change("REVOKE UPDATE, DELETE ON creature_addon FROM hearsay@localhost");
    change(MOVE_A_WATCHMAN);
    change("INSERT INTO creature_addon (guid) VALUES (5021)");
    city(EXACT " --dry-run", 0, "city");
    char *grants = strstr(city("restore tallowmere --exact", 1, "error"), "GRANT ");
    ck_assert_pstr_eq(grants, "GRANT UPDATE ON `r2_world`.`creature` TO 'hearsay'@'localhost'; "
                              "GRANT DELETE ON `r2_world`.`creature_addon` TO 'hearsay'@'localhost';");
    run_sql_file("mysql", file_with("grants.sql", grants, strlen(grants)));
    city(EXACT, 0, "city");
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST(a_scratch_copy_without_keys_is_put_back_alone)
{
    given_a_baseline();
    const char *original = query_text(world, "CHECKSUM TABLE creature");
    change(MOVE_A_WATCHMAN);
    change("CREATE TABLE copy AS SELECT * FROM creature");
    change("GRANT UPDATE ON copy TO hearsay@localhost");
    const char *damaged = world_checksums(world);
    ck_assert_str_eq(city(EXACT " --into copy", 0, "overwritten,needs_restart"), "1|false");
    ck_assert_str_eq(strchr(query_text(world, "CHECKSUM TABLE copy"), '|'), strchr(original, '|'));
    ck_assert_str_eq(world_checksums(world), damaged);
}

static void add_spawn_groups(void)
{
    change("CREATE TABLE spawn_group (groupId INT UNSIGNED, spawnType TINYINT UNSIGNED, spawnId INT UNSIGNED,"
           " PRIMARY KEY (groupId, spawnType, spawnId))");
    change("INSERT INTO spawn_group VALUES (7, 0, 5001), (7, 1, 5002), (7, 0, 6001)");
    use_world_database("r2_world");
}

TEST(a_spawn_comes_back_to_its_spawn_group_and_a_game_objects_is_not_ours)
{
    given_a_town();
    add_spawn_groups();
    city("snapshot tallowmere", 0, "city");
    raze(world, IN_TOWN);
    change("DELETE FROM spawn_group");
    city("restore tallowmere", 0, "city");
    expect_world("7|0|5001", "SELECT * FROM spawn_group");
}

TEST_EACH(a_table_that_the_snapshot_did_not_look_at_is_left_alone, 2)
{
    given_a_town();
    city(_i ? "import handlers/city/tests/format1.baseline" : "snapshot tallowmere", 0, "city");
    add_spawn_groups();
    const char *whole = world_checksums(world);
    change(MOVE_A_WATCHMAN);
    change("DELETE FROM waypoint_data WHERE id = 50110");
    ck_assert_str_eq(city(EXACT, 0, "edited,side_rows,overwritten"), "2|2|1");
    ck_assert_str_eq(world_checksums(world), whole);
}

TEST(the_plot_marks_moves_and_lost_paths_even_after_a_change_of_columns)
{
    given_a_baseline();
    change(MOVE_A_WATCHMAN);
    change("DELETE FROM waypoint_data");
    change("ALTER TABLE creature ADD mood INT, DROP wander_distance");
    ck_assert_str_eq(city("plot tallowmere", 0, "missing,edited"), "0|2");
    const char *plot = shell("hearsay city plot tallowmere").out;
    expect_in(plot, "present  map, position_x\n");
    expect_in(plot, "present  waypoint_data\n");
    change("DROP TABLE creature_addon, waypoint_data");
    ck_assert_str_eq(city("plot tallowmere", 0, "spawns"), "40");
}
