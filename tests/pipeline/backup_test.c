/* Dumps and restores of the characters database, with real dump programs. */
#include "pipeline/schema.h"
#include "tests/fixtures/fixture.h"

#include <unistd.h>

#define REALM "r2_backup"
#define RARE(entry) creature(entry, format("Rare %d", entry), RANK_RARE, 20)

static struct db *realm;

static void use_realm(void)
{
    realm = fresh_database(REALM);
    setenv("AC_CHARACTER_DATABASE_INFO", connection_to(REALM), 1);
}

static const char *succeed(const char *command)
{
    struct outcome outcome = shell(command);
    ck_assert_msg(outcome.status == 0, "%s: %s", command, outcome.err);
    return outcome.out;
}

static void load_released_dump(void)
{
    bool is_mariadb = strstr(query_text(db, "SELECT VERSION()"), "MariaDB");
    run_sql_file(REALM, format("tests/pipeline/schema10-%s.sql.gz", is_mariadb ? "mariadb" : "mysql"));
}

static void given_released_realm(void)
{
    use_realm();
    load_released_dump();
}

/* The server's own program, or MariaDB's whatever the server is. */
static const char *dump(bool with_mariadbs, const char *user)
{
    const char *path = format("%s/dump.sql", getenv("SCRATCH_DB"));
    succeed(format(
        "\"$(%s bash -c '. tools/mysql-paths.sh; mysql_dump || MYSQL_HOME=$OWN mysql_dump')\" --no-defaults"
        " --socket=\"$SCRATCH_DB/socket\" --user=%s --no-tablespaces " REALM " >%s",
        with_mariadbs ? "OWN=$MYSQL_HOME MYSQL_HOME=" : "", user, path));
    return path;
}

struct contents {
    const char *query, *rows;
};

typedef LIST_OF(struct contents) contents_list;

/* Each table and view with the columns that it has now, so that the same can be asked of a later schema. */
static contents_list all_contents(void)
{
    struct rows tables;
    contents_list all = {0};
    must(db_query(realm, &test_arena, &tables,
                  "SELECT TABLE_NAME, GROUP_CONCAT('`', COLUMN_NAME, '`' ORDER BY ORDINAL_POSITION)"
                  " FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE()"
                  " AND TABLE_NAME <> 'hearsay_control' GROUP BY TABLE_NAME"));
    FOR_EACH (table, tables) {
        const char *query = format("SELECT %s FROM `%s` ORDER BY %s", row_text(table, 1), row_text(table, 0),
                                   row_text(table, 1));
        LIST_ADD(&test_arena, all, (struct contents){query, query_text(realm, query)});
    }
    ck_assert_uint_gt(all.count, 40);
    return all;
}

static void expect_contents(contents_list all)
{
    FOR_EACH (table, all)
        ck_assert_msg(text_equal(query_text(realm, table->query), table->rows), "this differs: %s",
                      table->query);
}

TEST(a_dump_of_the_released_schema_opens_whole)
{
    needs_handler("bounty");
    given_released_realm();
    contents_list before = all_contents();
    const char *hunters = query_text(realm, "SELECT collected_by, COUNT(*), SUM(paid) FROM hearsay_bounties"
                                            " WHERE state = 'collected' GROUP BY collected_by ORDER BY 1");
    ck_assert_str_eq(listed("migrate", "from,to"), format("10|%d", schema_latest()));
    expect_contents(before);
    expect_in(hunters, "Wren|");
    ck_assert_str_eq(query_text(realm, "SELECT c.name, bounties, paid FROM hearsay_hunters"
                                       " JOIN hearsay_characters c USING (persona) ORDER BY 1"),
                     hunters);
    ck_assert_str_eq(query_text(realm, "SELECT MIN(number), MIN(mailed) FROM hearsay_wipe_reports"), "1|1");
    succeed("hearsay run --once");
    expect_in(listed("grudge ladder", "killer,victim"), "Skarn|Wren");
}

enum { OLD_DUMP, RUN_AGAIN, NEW_DUMP_BESIDE_THE_VIEW, PASTS };

TEST_EACH(newer_tables_are_emptied_only_after_an_old_dump, PASTS)
{
    static const char later[] = "SELECT COUNT(*) FROM hearsay_values WHERE name = 'later'";
    given_released_realm();
    listed("migrate", "to");
    must(db_exec(realm, "INSERT INTO hearsay_values VALUES ('epithet', 'later', 50000101, 1, NULL)"));
    if (_i == OLD_DUMP) {
        load_released_dump();
    } else if (_i == RUN_AGAIN) {
        must(db_exec(realm, "DELETE FROM hearsay_control WHERE name = 'schema'"));
    } else {
        must(db_exec(realm, "DROP TABLE hearsay_feed"));
        must(db_exec(realm, "CREATE VIEW hearsay_feed AS SELECT 1 AS id"));
        must(db_exec(realm, "UPDATE hearsay_control SET value = value - 1 WHERE name = 'schema'"));
    }
    listed("migrate", "to");
    ck_assert_str_eq(query_text(realm, later), _i == OLD_DUMP ? "0" : "1");
}

TEST(the_migration_gives_a_reused_guid_nothing_and_a_renamed_hunter_everything)
{
    needs_handler("bounty");
    given_released_realm();
    must(db_exec(realm, "ALTER TABLE characters ADD creation_date TIMESTAMP NOT NULL DEFAULT '2020-01-01'"));
    must(db_exec(realm, "DELETE FROM hearsay_bounties"));
    struct rows two;
    must(db_query(realm, &test_arena, &two, "SELECT guid, name FROM characters ORDER BY guid LIMIT 2"));
    for (int i = 0; i < 4; i++)
        must(db_exec(
            realm,
            "INSERT INTO hearsay_bounties (id, entry, creature, level, grade, state, copper, posted_at,"
            " first_killer, expires_at, collected_at, collected_by, collector_guid)"
            " VALUES (?, 1, 'x', 1, 'rare', 'collected', 1, NOW(), 'y', NOW(), ?, ?, ?)",
            i + 1, i == 1 ? "2019-01-01" : "2021-01-01",
            i == 0   ? "Maiden"
            : i == 1 ? "Forerunner"
                     : row_text(&two.items[i % 2], 1),
            row_uint(&two.items[i % 2], 0)));
    listed("migrate", "to");
    ck_assert_str_eq(listed("bounty hunters", "name,bounties"),
                     format("%s|2\nForerunner|1\n%s|1", row_text(two.items, 1), row_text(two.items + 1, 1)));
}

TEST(a_user_with_the_released_grants_is_told_exactly_what_to_run)
{
    given_released_realm();
    must(db_exec(realm, "CREATE USER IF NOT EXISTS older@localhost"));
    struct rows tables;
    must(db_query(realm, &test_arena, &tables, "SHOW FULL TABLES"));
    FOR_EACH (table, tables) {
        const char *privileges = text_equal(row_text(table, 1), "VIEW") ? "SELECT, CREATE, CREATE VIEW, DROP"
                                 : strstr(row_text(table, 0), "hearsay_")
                                     ? "SELECT, INSERT, UPDATE, DELETE, CREATE"
                                     : "SELECT";
        must(db_exec(realm, format("GRANT %s ON ? TO older@localhost", privileges),
                     db_name(row_text(table, 0))));
    }
    setenv("AC_CHARACTER_DATABASE_INFO", format(".;%s/socket;older;;" REALM, getenv("SCRATCH_DB")), 1);
    contents_list before = all_contents();
    struct outcome refusal = shell("hearsay migrate");
    ck_assert_int_eq(refusal.status, 1);
    ck_assert_str_eq(query_text(realm, "SHOW FULL TABLES LIKE 'hearsay_feed'"), "hearsay_feed|VIEW");

    const char *grants = strstr(refusal.err, "GRANT ");
    run_sql_file(REALM, file_with("grants.sql", grants, strlen(grants)));
    listed("migrate", "to");
    expect_contents(before);
}

TEST_EACH(every_dump_program_and_user_saves_what_restores_whole, 4)
{
    needs_handler("bounty");
    given_released_realm();
    listed("migrate", "to");
    ck_assert_str_eq(
        query_text(realm,
                   "SELECT (SELECT COUNT(*) FROM information_schema.VIEWS WHERE TABLE_SCHEMA = DATABASE()),"
                   " (SELECT COUNT(*) FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE()"
                   " AND GENERATION_EXPRESSION <> '')"),
        "0|0");
    must(db_exec(realm, "CREATE USER IF NOT EXISTS backup@localhost"));
    must(db_exec(realm, "GRANT SELECT, LOCK TABLES ON " REALM ".* TO backup@localhost"));
    contents_list before = all_contents();
    const char *path = dump(_i / 2, _i % 2 ? "backup" : "root");
    db_close(&realm);
    use_realm();
    run_sql_file(REALM, path);
    expect_contents(before);
}

static void add_event(const char *kind, const char *payload)
{
    must(db_exec(realm, "INSERT INTO hearsay_events (kind, payload) VALUES (?, ?)", kind, payload));
}

static void wait_for_the_feed(void)
{
    WAIT_UNTIL(
        text_equal(query_text(realm, "SELECT COUNT(*) FROM hearsay_events WHERE state = 'pending'"), "0"));
}

static void add_hunts(int first, int count)
{
    for (int entry = first; entry < first + count; entry++) {
        add_event("kill", kill_json(bot("Grub"), RARE(entry), HERE));
        add_event("kill", kill_json(human("Ann"), RARE(entry), HERE));
        add_event("death", death_json(bot("Moo"), bot("Grub"), HERE));
    }
}

/* The loader pauses for longer than the sidecar waits on tables that are merely still. */
TEST(a_restore_beside_the_sidecar_ends_as_one_without_it)
{
    needs_handler("bounty");
    use_realm();
    run_sql_file(REALM, "tests/realm/characters.sql");
    listed("migrate", "to");
    add_hunts(1, 20);
    const char *path = dump(false, "root");
    struct process sidecar = process_start("exec hearsay run");
    wait_for_the_feed();

    succeed(format("sed '/^DROP TABLE IF EXISTS `hearsay_facts`/i DO SLEEP(5);' %s |"
                   " tools/scratch-db.sh sql \"$SCRATCH_DB\" " REALM,
                   path));
    add_hunts(21, 30);
    wait_for_the_feed();
    expect_in(process_errors_so_far(sidecar), "whole and still");
    ck_assert_str_eq(
        query_text(
            realm,
            "SELECT (SELECT COUNT(*) FROM hearsay_events WHERE state = 'failed'),"
            " (SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'mail'),"
            " (SELECT bounties FROM hearsay_hunters), (SELECT kills FROM hearsay_grudges),"
            " (SELECT COUNT(*) FROM hearsay_facts WHERE kind = 'kill'), (SELECT COUNT(*) FROM hearsay_feed)"),
        "0|50|50|50|100|150");
    stop_sidecar(sidecar);
}

TEST(tables_that_are_made_first_and_filled_later_are_left_alone_meanwhile)
{
    needs_handler("bounty");
    use_realm();
    listed("migrate", "to");
    add_hunts(1, 1);
    const char *path = dump(false, "root");
    struct process sidecar = process_start("exec hearsay run");
    wait_for_the_feed();
    static const char load[] = "| tools/scratch-db.sh sql \"$SCRATCH_DB\" " REALM;
    succeed(format("sed '/^LOCK TABLES/,/^UNLOCK TABLES/d' %s %s", path, load));
    wait_for_log(sidecar, "whole and still");
    sleep(5);
    ck_assert_str_eq(query_text(realm, "SELECT name FROM hearsay_control"), "");
    succeed(format("sed -n '/^LOCK TABLES/,/^UNLOCK TABLES/p' %s %s", path, load));
    wait_for_the_feed();
    ck_assert_str_eq(query_text(realm, "SELECT bounties FROM hearsay_hunters"), "1");
    stop_sidecar(sidecar);
}

TEST(a_sidecar_that_starts_in_the_middle_of_a_restore_writes_nothing)
{
    use_realm();
    listed("migrate", "to");
    add_hunts(1, 1);
    const char *path = dump(false, "root");
    sleep(1);
    succeed(format("sed '/^DROP TABLE IF EXISTS `hearsay_facts`/,$d' %s |"
                   " tools/scratch-db.sh sql \"$SCRATCH_DB\" " REALM,
                   path));
    contents_list halfway = all_contents();
    struct process sidecar = process_start("exec hearsay run");
    wait_for_log(sidecar, "whole and still");
    sleep(4);
    expect_contents(halfway);
    run_sql_file(REALM, path);
    wait_for_the_feed();
    stop_sidecar(sidecar);
}

TEST(counters_that_have_fallen_behind_are_healed_and_the_events_they_cost_are_retried)
{
    needs_handler("bounty");
    given_released_realm();
    must(db_exec(realm, "UPDATE hearsay_state SET value = 0 WHERE name LIKE '%last%id'"));
    must(db_exec(realm, "UPDATE hearsay_events SET payload = ?, error = ? WHERE state = 'failed'",
                 kill_json(bot("Grub"), RARE(7), HERE),
                 "rumor: database error 1062: Duplicate entry '9' for key 'PRIMARY'"));
    const char *incidents = query_text(realm, "SELECT * FROM hearsay_incidents");
    listed("migrate", "to");
    add_event("kill", kill_json(human("Ann"), RARE(7), HERE));
    for (int i = 0; i < 3; i++)
        add_event("death", death_json(bot(format("Late%d", i)), "null", HERE));
    ck_assert_str_eq(listed("run --once", "done,failed"), "5|0");
    ck_assert_str_eq(listed("bounty show 7", "collected_by"), "Ann");
    expect_in(query_text(realm, "SELECT * FROM hearsay_incidents"), format("%s\n", incidents));
}

TEST(a_clash_in_our_own_keys_blames_no_event)
{
    must(db_exec(db, "ALTER TABLE hearsay_facts ADD UNIQUE KEY clashing (kind)"));
    given(NOON, "kill", kill_json(bot("Grub"), RARE(1), HERE));
    given(NOON, "kill", kill_json(bot("Grub"), RARE(2), HERE));
    int r = feed_step(&feed);
    must(db_exec(db, "ALTER TABLE hearsay_facts DROP KEY clashing"));
    ck_assert_int_eq(r, -EIO);
    drain_feed();
    expect_sql("done\ndone", "SELECT state FROM hearsay_events");
}
