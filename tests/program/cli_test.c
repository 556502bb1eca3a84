#include "pipeline/leader.h"
#include "pipeline/schema.h"
#include "tests/fixtures/fixture.h"

#include <signal.h>

static const struct {
    const char *arguments;
    int status;
    const char *error;
} refusals[] = {
    {"", 2, "no command given"},
    {"dance", 2, "unknown command 'dance'"},
    {"rumor", 2, "expected one of: rumor list, rumor trace"},
    {"rumor list extra", 2, "usage: hearsay rumor list [--all]"},
    {"rumor list --once", 2, "--once does not go with this command"},
    {"rumor list --loud", 2, "unknown option --loud"},
    {"rumor list --all=yes", 2, "--all takes no value"},
    {"staus", 2, "unknown command 'staus'; did you mean `hearsay status`?"},
    {"STATUS", 2, "did you mean `hearsay status`?"},
    {"rumours", 2, "did you mean `hearsay rumor`?"},
    {"rumour list", 2, "did you mean `hearsay rumor`?"},
    {"snapshot Orgrimmar", 2, "did you mean `hearsay city snapshot`?"},
    {"help citty", 2, "did you mean `hearsay city`?"},
    {"rumor lsit", 2, "unknown command 'rumor lsit'; did you mean `hearsay rumor list`?"},
    {"identity exprot", 2, "did you mean `hearsay identity export`?"},
    {"generat man", 2, "unknown command 'generat'; see `hearsay --help`"},
    {"city restore x --dryrun", 2, "unknown option --dryrun; did you mean --dry-run?"},
    {"feed list --limt=5", 2, "unknown option --limt; did you mean --limit?"},
    {"status -json", 2, "did you mean --json?"},
    {"status --folow", 2, "unknown option --folow; see `hearsay status --help`"},
    {"grudge show", 2, "usage: hearsay grudge show NAME"},
    {"incident show x", 2, "must be a whole number"},
    {"feed list --state new", 2, "--state is pending, done or failed"},
    {"feed list --limit 0", 2, "--limit must be a whole number above 0"},
    {"feed retry", 2, "either the ids"},
    {"feed retry 5", 1, "there is no event 5"},
    {"incident show 5", 1, "there is no incident 5"},
    {"band show Old Nobody", 1, "no band 'Old Nobody'"},
    {"--config /no/such/file status", 1, "cannot read /no/such/file"},
};

TEST_EACH(a_refusal_names_its_cause_also_as_json, COUNT_OF(refusals))
{
    struct outcome plain = shell(format("hearsay %s", refusals[_i].arguments));
    ck_assert_int_eq(plain.status, refusals[_i].status);
    ck_assert_str_eq(plain.out, "");
    expect_in(plain.err, refusals[_i].error);

    struct outcome json = shell(format("hearsay %s --json", refusals[_i].arguments));
    ck_assert_int_eq(json.status, refusals[_i].status);
    expect_in(members_of(json.out, "error"), refusals[_i].error);
}

TEST(help_needs_no_database_and_other_commands_say_how_to_name_one)
{
    unsetenv("AC_CHARACTER_DATABASE_INFO");
    expect_in(shell("hearsay incident --help").out, "incident show ID");
    expect_not_in(shell("hearsay feed --help").out, "incident");
    expect_in(shell("hearsay status").err, "AC_CHARACTER_DATABASE_INFO");
}

TEST(a_refused_login_ends_the_daemon_and_does_not_show_the_password)
{
    setenv("AC_CHARACTER_DATABASE_INFO", format(".;%s/socket;root;hunter2;x", getenv("SCRATCH_DB")), 1);
    struct outcome run = shell("hearsay run 2>&1; echo status $?; hearsay settings show");
    expect_in(run.out, "Access denied");
    expect_in(run.out, "status 1");
    expect_not_in(run.out, "hunter2");
}

TEST(only_migrate_migrates_and_it_can_be_run_again)
{
    AUTO_DB struct db *other = fresh_database("r2 odd`name");
    setenv("AC_CHARACTER_DATABASE_INFO", connection_to("r2 odd`name"), 1);
    struct outcome run = shell("hearsay run");
    ck_assert_int_eq(run.status, 1);
    expect_in(run.err, "run `hearsay migrate`");
    ck_assert_str_eq(query_text(other, "SHOW TABLES"), "");

    must(schema_migrate(other, 1));
    must(db_exec(other, "INSERT INTO hearsay_events (kind, payload) VALUES ('death', ?)",
                 death_json(bot("Moo"), bot("Grub"), HERE)));
    expect_in(shell("hearsay rumor list").err, "the schema is version 1");
    ck_assert_str_eq(listed("migrate", "from,to"), format("1|%d", schema_latest()));
    ck_assert_str_eq(listed("migrate", "from"), format("%d", schema_latest()));
    ck_assert_str_eq(listed("run --once", "done"), "1");
    ck_assert_str_eq(listed("grudge show moo", "killer"), "Grub"); /* with no `characters` table at all */

    /* As if each migration had been cut off before it was recorded. */
    must(db_exec(other, "DELETE FROM hearsay_control"));
    ck_assert_str_eq(listed("migrate", "from"), "0");
    ck_assert_str_eq(listed("grudge list", "kills"), "1");

    must(db_exec(other, "UPDATE hearsay_control SET value = 999 WHERE name = 'schema'"));
    expect_in(shell("hearsay migrate").err, "newer than this hearsay");
}

TEST(migrate_does_not_alter_tables_under_a_running_sidecar)
{
    ck_assert_int_eq(leader_lock(db, 5), 1);
    ck_assert_int_eq(shell("hearsay migrate").status, 0);
    must(db_exec(db, "UPDATE hearsay_control SET value = 1 WHERE name = 'schema'"));
    expect_in(shell("hearsay migrate").err, "a sidecar is running");
}

TEST(a_failed_row_can_be_mended_and_retried)
{
    const char *payload = death_json(bot("Moo"), bot("Grub"), HERE);
    given(NOON, "death", payload);
    given(NOON, "deaht", payload);
    given(NOON, "death", "{}");
    drain_feed();
    ck_assert_str_eq(listed("feed list --state failed", "id,error"),
                     "2|unknown kind 'deaht'\n3|victim is missing");
    ck_assert_str_eq(listed("feed list --kind death", "id"), "1\n3");
    ck_assert_str_eq(listed("feed tail --limit 2", "id"), "2\n3");
    ck_assert_str_eq(listed("status", "events.pending,events.done,events.failed,script"), "0|1|2|null");

    expect_in(shell("hearsay feed retry 2 1").err, "event 1 is done");
    must(db_exec(db, "UPDATE hearsay_events SET kind = 'death'"));
    ck_assert_str_eq(listed("feed retry 2", "retried"), "1");
    drain_feed();
    ck_assert_str_eq(listed("grudge list", "kills"), "2");
    ck_assert_str_eq(listed("feed retry --all", "retried"), "1");
    expect_sql("done\ndone\npending", "SELECT state FROM hearsay_events ORDER BY id");
}

TEST(follow_prints_each_event_once_also_one_that_commits_late)
{
    static const char insert[] = "INSERT INTO hearsay_events (id, kind, payload) VALUES (?, ?, '{}')";
    must(db_exec(db, insert, 1, "first"));
    struct process tail = process_start("exec hearsay feed tail --follow >&2");
    static const struct {
        int id;
        const char *kind;
    } later[] = {{3, "third"}, {2, "second"}};
    wait_for_log(tail, "first");
    for (size_t i = 0; i < COUNT_OF(later); i++) {
        must(db_exec(db, insert, later[i].id, later[i].kind));
        wait_for_log(tail, later[i].kind);
    }
    kill(tail.pid, SIGINT);
    ck_assert_str_eq(process_finish(tail).err, "1  2030-01-01 12:00:00  first  -  -  -  pending\n"
                                               "3  2030-01-01 12:00:00  third  -  -  -  pending\n"
                                               "2  2030-01-01 12:00:00  second  -  -  -  pending\n");
}

TEST(tables_line_up_by_columns_and_pass_on_no_control_characters)
{
    given(NOON, "death", death_json(bot("Moo"), bot("影武者"), HERE));
    given(NOON, "death", death_json(bot("Moo"), bot("E\033[2J\n"), HERE));
    drain_feed();
    const char *table = shell("hearsay grudge list").out;
    expect_in(table, "KILLER  VICTIM  KILLS");
    expect_in(table, "\nE [2J   Moo     1");
    expect_in(table, "\n影武者  Moo     1");
}

TEST(status_shows_the_scripts_heartbeat_and_a_clock_that_is_off)
{
    expect_in(shell("hearsay status").out, "NEVER HEARD FROM");
    use_real_clock();
    must(db_exec(db, "INSERT INTO hearsay_heartbeat VALUES (1, 'b', '1.0', UTC_TIMESTAMP() - INTERVAL 2 HOUR,"
                     " UTC_TIMESTAMP() - INTERVAL 5 HOUR, 2, '{\"is_bot\":true}', '{\"shed_common\":7}')"));
    const char *status = shell("hearsay status").out;
    expect_in(status, "NOT RUNNING\n");
    expect_in(status, "SILENT: 1.0, last heartbeat 2 hours ago, 2 humans online");
    expect_in(status, "shed_common 7");
    expect_in(status, "3 hours behind");
}

TEST(a_command_line_has_at_most_32_kib)
{
    expect_in(shell("hearsay whois $(printf %032000d 0)").err, "no character is named");
    struct outcome outcome = shell("hearsay --json whois $(printf %033000d 0)");
    ck_assert_int_eq(outcome.status, 2);
    expect_in(outcome.out, "the command line is longer than 32 KiB");
}
