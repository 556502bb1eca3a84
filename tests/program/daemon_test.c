/* `hearsay run` as a real process, with real signals and a database that really goes away. */
#include "pipeline/schema.h"
#include "sidecar/daemon/run.h"
#include "tests/fixtures/fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define PENDING "SELECT COUNT(*) FROM hearsay_events WHERE state = 'pending'"
#define KILLS "SELECT COALESCE(SUM(kills), 0) FROM hearsay_grudges"
#define LEADER "IS_USED_LOCK('" TEST_DATABASE ".hearsay')"

static void given_pvp(int count)
{
    while (count-- > 0)
        given(NOON, "death", death_json(bot("Moo"), bot("Grub"), HERE));
}

static struct process start_leader(void)
{
    struct process sidecar = process_start("exec hearsay run");
    wait_for_log(sidecar, "leads the feed");
    return sidecar;
}

/* The sidecar's next batch gets as far as marking this row, and waits there until the lock is closed. */
static struct db *hold_row(uint64_t id)
{
    struct db *holder = open_database(TEST_DATABASE);
    must(db_begin(holder));
    must(db_exec(holder, "SELECT id FROM hearsay_events WHERE id = ? FOR UPDATE", id));
    return holder;
}

static void wait_for_mid_batch(void)
{
    wait_for_sql(
        "1",
        "SELECT COUNT(*) > 0 FROM information_schema.PROCESSLIST WHERE INFO LIKE 'UPDATE hearsay_events%'");
}

TEST(the_leader_publishes_the_scripts_settings_and_its_heartbeat)
{
    setenv("HEARSAY_SCRIPT_NEAR_YARDS", "60", 1);
    struct process sidecar = start_leader();
    wait_for_sql("1", "SELECT COUNT(*) FROM hearsay_control WHERE name = 'sidecar'");
    expect_sql("600000\n60", "SELECT value FROM hearsay_control"
                             " WHERE name IN ('script.near_yards', 'script.budget_window') ORDER BY name");
    ck_assert_str_eq(listed("status", "sidecar.running"), "true");
    stop_sidecar(sidecar);
}

/* By the marks' own times. A slow machine only spreads them further. */
TEST_EACH(the_catch_up_rate_spreads_a_backlog_out, 2)
{
    setenv("HEARSAY_FEED_CATCH_UP_RATE", "10", 1);
    given_pvp(11);
    if (_i) {
        struct process sidecar = start_leader();
        wait_for_sql("0", PENDING);
        stop_sidecar(sidecar);
    } else {
        ck_assert_int_eq(process_finish(process_start("exec hearsay run --once")).status, 0);
    }
    expect_sql("11", KILLS);
    expect_sql(
        "1", "SELECT MAX(state_since) >= MIN(state_since) + INTERVAL 600000 MICROSECOND FROM hearsay_events");
}

TEST(sigterm_finishes_the_batch_and_takes_no_other)
{
    setenv("HEARSAY_FEED_BATCH_SIZE", "3", 1);
    given_pvp(5);
    struct db *holder = hold_row(2);
    struct process sidecar = start_leader();
    wait_for_mid_batch();
    kill(sidecar.pid, SIGTERM);
    db_close(&holder);
    ck_assert_int_eq(process_finish(sidecar).status, 0);
    expect_sql("3", KILLS);
    expect_sql("2", PENDING);
    expect_sql("0", "SELECT value FROM hearsay_state WHERE name = 'feed.at_work'");
}

TEST(a_standby_does_nothing_until_the_leader_is_gone)
{
    struct process leader = start_leader();
    struct process standby = process_start("exec hearsay run");
    wait_for_log(standby, "standing by");
    kill(leader.pid, SIGSTOP);
    given_pvp(3);

    struct outcome once = shell("hearsay run --once --json");
    ck_assert_int_eq(once.status, 1);
    expect_in(members_of(once.out, "error"), "another sidecar");
    expect_sql("3", PENDING);

    kill(leader.pid, SIGKILL);
    process_finish(leader);
    wait_for_sql("3", KILLS);
    stop_sidecar(standby);
}

TEST(a_connection_lost_in_mid_batch_loses_and_doubles_nothing)
{
    given_pvp(4);
    struct db *holder = hold_row(2);
    struct process sidecar = start_leader();
    wait_for_mid_batch();
    int64_t connection;
    must(db_query_int(db, &connection, "SELECT " LEADER));
    must(db_exec(db, "KILL ?", connection));
    db_close(&holder);
    wait_for_sql("0", PENDING);
    expect_sql("4", KILLS);
    stop_sidecar(sidecar);
}

TEST(it_waits_out_a_database_restart)
{
    struct process sidecar = start_leader();
    db_close(&db);
    db_close(&feed.db);
    ck_assert_int_eq(shell("tools/scratch-db.sh stop \"$SCRATCH_DB\"").status, 0);
    struct process started_meanwhile = process_start("exec hearsay run");
    wait_for_log(started_meanwhile, "trying again");
    int once = shell("hearsay run --once").status;
    ck_assert_int_eq(shell("tools/scratch-db.sh start \"$SCRATCH_DB\"").status, 0);

    ck_assert_int_eq(once, 1);
    db = open_database(TEST_DATABASE);
    given_pvp(2);
    wait_for_sql("2", KILLS);
    stop_sidecar(started_meanwhile);
    given_pvp(1);
    wait_for_sql("3", KILLS);
    stop_sidecar(sidecar);
}

TEST(kills_from_outside_never_get_a_good_row_blamed)
{
    given_pvp(1);
    db_close(&feed.db);
    static const int signals[] = {SIGKILL, SIGSEGV, SIGABRT, SIGKILL, SIGSEGV};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct db *holder = hold_row(1);
        struct process sidecar = process_start("ulimit -c 0; exec hearsay run");
        wait_for_mid_batch();
        kill(sidecar.pid, signals[i]);
        ck_assert_int_ne(process_finish(sidecar).status, 0);
        db_close(&holder);
        wait_for_sql(
            "0",
            "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND ID <> CONNECTION_ID()");
    }
    ck_assert_str_eq(listed("run --once", "done,failed"), "1|0");
    expect_sql("1", KILLS);
}

static void crash_on_rows_11_and_17(struct batch *batch, void *state, const struct event *event)
{
    (void)batch;
    (void)state;
    if (event->id == 11)
        raise(SIGSEGV);
    if (event->id == 17)
        abort();
}

static int run_with_a_crashing_handler(void)
{
    const struct handler crasher = {"crasher", .on = HOOKS({"*", crash_on_rows_11_and_17})};
    const struct handler *const handlers[] = {built_in("grudge"), &crasher, NULL};
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO); /* a sanitizer would report the crash */
        settings.handlers = handlers;
        _exit(run_once(&(struct feed){.settings = &settings}) < 0);
    }
    int status;
    waitpid(child, &status, 0);
    return status;
}

TEST(rows_that_crash_the_process_are_set_aside_at_the_first_restart)
{
    given_pvp(30);
    ck_assert_int_ne(run_with_a_crashing_handler(), 0);
    expect_sql("30", PENDING);
    ck_assert_int_eq(run_with_a_crashing_handler(), 0);
    expect_sql("11|1\n17|1", "SELECT id, error LIKE 'it crashes the sidecar (%' FROM hearsay_events"
                             " WHERE state <> 'done' ORDER BY id");
    expect_sql("28", KILLS);
}

TEST(a_failing_claim_is_a_loud_error_and_heals)
{
    struct db *other = fresh_database("r2_broken");
    run_sql_file("r2_broken", "tests/realm/characters.sql");
    grant_least_privilege("r2_broken", NULL);
    must(schema_migrate(other, schema_latest()));
    must(db_exec(other, "RENAME TABLE hearsay_events TO elsewhere"));
    setenv("AC_CHARACTER_DATABASE_INFO", sidecar_connection_to("r2_broken"), 1);
    static const char *const commands[] = {"hearsay run --once", "hearsay status"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome outcome = shell(commands[i]);
        ck_assert_int_eq(outcome.status, 1);
        expect_in(outcome.err, i ? "hearsay_events' doesn't exist" : "hearsay_events is missing");
    }

    struct process sidecar = process_start("exec hearsay run");
    wait_for_log(sidecar, "hearsay_events is missing");
    must(db_exec(other, "INSERT INTO elsewhere (kind, payload) VALUES ('death', ?)",
                 death_json(bot("Moo"), bot("Grub"), HERE)));
    must(db_exec(other, "RENAME TABLE elsewhere TO hearsay_events"));
    WAIT_UNTIL(text_equal(query_text(other, KILLS), "1"));
    stop_sidecar(sidecar);
    db_close(&other);
}

static void wait_for_notice(int notify_socket, const char *words)
{
    char message[256];
    do
        memset(message, 0, sizeof message);
    while (recv(notify_socket, message, sizeof message - 1, 0) > 0 && !strstr(message, words));
    expect_in(message, words);
}

TEST(systemd_hears_ready_the_watchdog_and_stopping)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, format("%s/notify", getenv("SCRATCH_DB")), sizeof address.sun_path - 1);
    unlink(address.sun_path);
    int notify_socket = socket(AF_UNIX, SOCK_DGRAM, 0);
    ck_assert_int_eq(bind(notify_socket, (struct sockaddr *)&address, sizeof address), 0);
    setenv("NOTIFY_SOCKET", address.sun_path, 1);
    setenv("WATCHDOG_USEC", "200000", 1);

    struct process sidecar = process_start("exec hearsay run");
    wait_for_notice(notify_socket, "READY=1\nSTATUS=leading");
    wait_for_notice(notify_socket, "WATCHDOG=1");
    wait_for_notice(notify_socket, "WATCHDOG=1");
    kill(sidecar.pid, SIGTERM);
    wait_for_notice(notify_socket, "STOPPING=1");
    ck_assert_int_eq(process_finish(sidecar).status, 0);
}

static void rewrite_and_reload(struct process sidecar, const char *text)
{
    file_with("reloaded.conf", text, strlen(text));
    kill(sidecar.pid, SIGHUP);
}

TEST(sighup_reloads_settings_and_lines_and_keeps_the_old_ones_if_the_new_are_bad)
{
    setenv("HEARSAY_CONFIG", file_with("reloaded.conf", "", 0), 1);
    struct process sidecar = start_leader();
    const char *connection = query_text(db, "SELECT " LEADER);
    const char *folder = text_folder_with("lines/mine.txt", "[wipe.subject]\nOops\n");
    rewrite_and_reload(sidecar, format("script.near_yards = 60\ntext.folder = %s\n", folder));
    wait_for_sql("60", "SELECT value FROM hearsay_control WHERE name = 'script.near_yards'");

    static const char *const bad[][2] = {{"grudge.enabled = off\nbounty.rest = soon\n", "reloaded.conf:2"},
                                         {"grudge.enabled = off\ntext.folder = /no/such\n", "/no/such"},
                                         {"grudge.enabled = off\nredis.url = ftp://x\n", "redis.url"},
                                         {"realm.characters_database = .;/no/socket;a;b;c\n", "/no/socket"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        rewrite_and_reload(sidecar, bad[i][0]);
        wait_for_log(sidecar, bad[i][1]);
    }
    expect_in(process_errors_so_far(sidecar), "the old settings stay in force");
    given_pvp(1);
    wait_for_sql("1", KILLS);
    const char *victims[] = {human("Ann"), bot("A"), bot("B")};
    must(db_begin(db));
    for (size_t i = 0; i < COUNT_OF(victims); i++)
        given(DAY, "death", death_json(victims[i], "null", HERE));
    must(db_end(db, 0));
    wait_for_sql("Oops", "SELECT subject FROM hearsay_commands WHERE kind = 'mail'");
    expect_sql(connection, "SELECT " LEADER);
    stop_sidecar(sidecar);
}

TEST(sighup_can_move_a_sidecar_to_another_database)
{
    AUTO_DB struct db *other = fresh_database("r2_broken");
    must(schema_migrate(other, schema_latest()));
    setenv("HEARSAY_CONFIG", file_with("reloaded.conf", "", 0), 1);
    struct process sidecar = start_leader();
    rewrite_and_reload(sidecar, format("realm.characters_database = \"%s\"\n", connection_to("r2_broken")));
    wait_for_sql("NULL|1", "SELECT " LEADER ", IS_USED_LOCK('r2_broken.hearsay') > 0");
    expect_sql("0", "SELECT value FROM hearsay_state WHERE name = 'feed.at_work'");
    stop_sidecar(sidecar);
}
