#include "pipeline/control.h"
#include "sidecar/feed/catch_up.h"
#include "sidecar/feed/claim.h"
#include "sidecar/feed/pace.h"
#include "tests/fixtures/evening.h"

#define PVP death_json(human("Ann"), bot("Grub"), HERE)
#define KILLS "SELECT COALESCE(SUM(kills), 0) FROM hearsay_grudges"
#define STATES "SELECT GROUP_CONCAT(state ORDER BY id) FROM hearsay_events"

static const char *handle_evening(uint64_t seed, const char *batch_size, int64_t now)
{
    empty_tables();
    set_setting("feed.batch_size", batch_size);
    set_setting("bounty.daily_cap", "6g");
    set_setting("bounty.lifetime", "2h");
    given_an_evening(seed, NOON, 300);
    set_clock(now);
    while (must(feed_step(&feed)))
        run_jobs();
    run_at(NOON + 2 * DAY);
    return everything_handled();
}

TEST_EACH(the_result_does_not_depend_on_where_batches_are_cut, 4)
{
    needs_handler("bounty");
    /* Early, all speech is fresh and no job has anything to do. Late, the jobs run between the batches. */
    int64_t now = _i % 2 ? NOON - HOUR : NOON + 2 * DAY;
    const char *at_once = handle_evening((uint64_t)_i, "500", now);
    expect_sql("1|1|1|1", "SELECT (SELECT COUNT(*) > 3 FROM hearsay_wipe_reports WHERE body IS NULL),"
                          " (SELECT COUNT(*) > 3 FROM hearsay_bounties WHERE paid > 0),"
                          " (SELECT COUNT(*) > 0 FROM hearsay_bounties WHERE state = 'expired'),"
                          " (SELECT COUNT(*) > 20 FROM hearsay_grudges)");
    ck_assert_str_eq(handle_evening((uint64_t)_i, "1", now), at_once);
    ck_assert_str_eq(handle_evening((uint64_t)_i, "13", now), at_once);
    ck_assert_int_eq(feed.counts.splits, 0);
}

TEST(catching_up_pays_the_mail_and_says_nothing_stale)
{
    needs_handler("bounty");
    handle_evening(1, "500", NOON - HOUR);
    const char *mail =
        "SELECT target_guid, copper, text FROM hearsay_commands WHERE kind = 'mail' ORDER BY event_id, 1";
    const char *on_time = query_text(db, mail);
    expect_sql("announce,mail,notice",
               "SELECT GROUP_CONCAT(DISTINCT kind ORDER BY kind) FROM hearsay_commands");
    handle_evening(1, "500", NOON + 2 * DAY);
    expect_sql(on_time, mail);
    expect_sql("mail", "SELECT DISTINCT kind FROM hearsay_commands");
}

TEST(a_catch_up_rate_makes_batches_small_and_rests_for_what_is_left_of_their_time)
{
    for (int i = 0; i < 6; i++)
        given(NOON, "death", PVP);
    set_setting("feed.catch_up_rate", "20");
    int64_t rest, began = clock_monotonic();
    ck_assert_int_eq(catch_up_step(&feed, &rest), 1);
    ck_assert_int_ge(clock_monotonic() - began + rest, 100);
    ck_assert_int_le(rest, 100);
    expect_sql("done,done,pending,pending,pending,pending", STATES);

    set_setting("feed.catch_up_rate", "0");
    ck_assert_int_eq(catch_up_step(&feed, &rest), 1);
    ck_assert_int_eq(rest, 0);
    expect_sql("6", KILLS);
}

TEST(setting_handled_rows_back_to_pending_changes_nothing)
{
    needs_handler("bounty");
    const char *before = handle_evening(1, "500", NOON);
    ck_assert_int_eq(must(db_exec(db, "UPDATE hearsay_events SET state = 'pending'")), 300);
    run_at(NOON + 2 * DAY);
    ck_assert_str_eq(everything_handled(), before);
}

TEST(id_8_that_commits_before_id_7_loses_neither)
{
    AUTO_DB struct db *game = open_database(TEST_DATABASE);
    must(db_begin(game));
    must(db_exec(game, "INSERT INTO hearsay_events (id, kind, payload) VALUES (7, 'death', ?)", PVP));
    must(db_exec(db, "INSERT INTO hearsay_events (id, kind, payload) VALUES (8, 'death', ?)", PVP));
    drain_feed();
    expect_sql("1", KILLS);
    must(db_end(game, 0));
    drain_feed();
    expect_sql("2", KILLS);
}

static int (*meddle)(struct batch *batch);

static int meddling_store(struct batch *batch, void *state)
{
    (void)state;
    return meddle(batch);
}

/* Runs after the grudge handler, in its transaction. */
static void meddle_with(int (*meddling)(struct batch *batch))
{
    static const struct hook anything[] = {{"*"}, {0}};
    static const struct handler meddler = {"meddler", .on = anything, .store = meddling_store};
    meddle = meddling;
    settings.handlers = handlers_with(&test_arena, HANDLERS(built_in("grudge")), &meddler);
}

static int finish_row_2_elsewhere(struct batch *batch)
{
    (void)batch;
    AUTO_DB struct db *other = open_database(TEST_DATABASE);
    return db_exec(other, "UPDATE hearsay_events SET state = 'done' WHERE id = 2");
}

TEST(the_fence_undoes_a_batch_that_someone_else_touched)
{
    given(NOON, "death", PVP);
    given(NOON, "death", PVP);
    meddle_with(finish_row_2_elsewhere);
    ck_assert_int_eq(feed_step(&feed), -EAGAIN);
    expect_sql("0", KILLS);
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_commands");
    drain_feed();
    expect_sql("1", KILLS);
}

static int choke_on_row_6(struct batch *batch)
{
    FOR_EACH (event, batch->events)
        if (event->id == 6)
            return db_exec(batch->db, "INSERT INTO hearsay_state VALUES (REPEAT('x', 100), 1)");
    return 0;
}

TEST(a_row_that_the_database_refuses_is_found_by_halving)
{
    for (int i = 0; i < 9; i++)
        given(NOON, "death", PVP);
    meddle_with(choke_on_row_6);
    drain_feed();
    expect_sql("8", KILLS);
    expect_in(query_text(db, "SELECT id, error FROM hearsay_events WHERE state <> 'done'"),
              "6|meddler: database error 1406");
    ck_assert_int_eq(feed.hunt.batch_size, 0);
}

static int wait_for_a_lock(struct batch *batch)
{
    AUTO_DB struct db *other = open_database(TEST_DATABASE);
    must(db_begin(other));
    must(db_exec(other, "INSERT INTO hearsay_state VALUES ('held', 1)"));
    must(db_exec(batch->db, "SET innodb_lock_wait_timeout = 1"));
    return db_exec(batch->db, "INSERT INTO hearsay_state VALUES ('held', 2)");
}

TEST(trouble_that_is_not_the_rows_fault_blames_no_row)
{
    given(NOON, "death", PVP);
    meddle_with(wait_for_a_lock);
    ck_assert_int_eq(feed_step(&feed), -EAGAIN);
    expect_sql("pending", STATES);
    expect_sql("0", KILLS);
}

TEST(a_sidecar_frozen_before_its_commit_makes_no_statement_of_the_script_wait)
{
    static const char insert[] =
        "INSERT IGNORE INTO hearsay_events (kind, payload, dedupe_key) VALUES ('death', ?, ?)";
    AUTO_DB struct db *game = open_database(TEST_DATABASE);
    must(db_exec(game, "SET innodb_lock_wait_timeout = 1, lock_wait_timeout = 1"));
    must(db_exec(game, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
    must(db_exec(game, "INSERT INTO hearsay_commands (id, kind, text) VALUES (1, 'mail', 'earlier')"));
    must(db_exec(game, insert, PVP, "boot-1"));
    must(db_exec(game, insert, "broken", "boot-3"));

    claim rows;
    struct batch batch = {.db = db, .arena = &test_arena, .settings = &settings};
    must(claim_pending(db, &test_arena, &settings, 500, &rows));
    must(db_begin(db));
    claim_parse(rows, &batch);
    must(batch_work(&batch));
    ck_assert_str_eq(query_text(db, "SELECT COUNT(*) FROM hearsay_commands"), "2");
    must(claim_mark(rows, &batch));

    ck_assert_int_eq(db_exec(game, insert, PVP, "boot-1"), 0); /* sent again after a reconnect */
    ck_assert_int_eq(db_exec(game, insert, PVP, "boot-2"), 1);
    ck_assert_int_eq(db_exec(game, insert, PVP, "boot-4"), 1);
    ck_assert_str_eq(query_text(game, "SELECT text FROM hearsay_commands WHERE state = 'pending'"),
                     "earlier");
    ck_assert_int_eq(db_exec(game, "UPDATE hearsay_commands SET state = 'claimed' WHERE id = 1"), 1);
    ck_assert_int_eq(
        db_exec(game, "REPLACE INTO hearsay_heartbeat VALUES (1, 'b', 'v', NOW(), NOW(), 0, '{}', '{}')"), 1);
}

TEST(rows_are_pruned_14_days_after_they_were_handled_not_after_they_happened)
{
    must(db_begin(db));
    for (int i = 0; i < 2500; i++)
        given(NOON - 100 * DAY, "logout", format("{\"who\":%s,\"place\":%s}", human("Ann"), HERE));
    must(db_end(db, 0));
    given(NOON, "kill", "broken");
    run_at(NOON);
    must(db_exec(db, "UPDATE hearsay_events SET state_since = ? WHERE id <= 1200", db_time(NOON + DAY)));
    given(NOON - 100 * DAY, "kill", "waiting");

    set_clock(NOON + 14 * DAY);
    run_jobs();
    expect_sql("2502", "SELECT COUNT(*) FROM hearsay_events");
    set_clock(NOON + 14 * DAY + 1);
    run_jobs();
    expect_sql("1201", "SELECT COUNT(*) FROM hearsay_events");
    set_clock(NOON + 16 * DAY);
    run_jobs();
    expect_sql("pending", STATES);
}

TEST(commands_are_left_alone_until_finished_or_long_expired)
{
    must(db_exec(
        db,
        "INSERT INTO hearsay_commands (kind, text, state, expires_at) VALUES ('say', 'a', 'pending', ?),"
        " ('mail', 'b', 'pending', NULL), ('mail', 'c', 'claimed', NULL), ('mail', 'd', 'doubt', NULL),"
        " ('mail', 'e', 'done', NULL)",
        db_time(NOON)));
    const char *states = "SELECT GROUP_CONCAT(state ORDER BY id) FROM hearsay_commands";
    run_at(NOON + 5 * MINUTE);
    expect_sql("pending,pending,claimed,doubt,done", states);
    run_at(NOON + HOUR);
    expect_sql("dropped,pending,claimed,doubt,done", states);
    run_at(NOON + 15 * DAY);
    expect_sql("pending,claimed,doubt", states);
}

TEST_EACH(a_mechanic_can_be_turned_off, 3)
{
    needs_handler("bounty");
    static const char *const names[] = {"bounty.enabled", "grudge.enabled", "wipe.enabled"};
    static const char *const left[] = {"0|1|1", "1|0|1", "1|1|0"};
    set_setting(names[_i], "off");
    given_an_evening(1, NOON, 100);
    run_at(NOON + DAY);
    expect_sql(left[_i],
               "SELECT EXISTS (SELECT * FROM hearsay_bounties), EXISTS (SELECT * FROM hearsay_grudges),"
               " EXISTS (SELECT * FROM hearsay_deaths)");
    expect_sql("done", "SELECT DISTINCT state FROM hearsay_events");
}

TEST(the_log_keeps_no_row_whose_event_is_gone)
{
    for (int i = 0; i < 3; i++)
        given(NOON + i * DAY, "death", death_json(bot("Moo"), "null", HERE));
    run_at(NOON + 2 * DAY);
    must(db_exec(db, "UPDATE hearsay_events SET state_since = happened_at"));
    must(db_exec(db, "DELETE FROM hearsay_events WHERE id = 3"));
    run_at(NOON + 14 * DAY + HOUR);
    expect_sql("2", "SELECT id FROM hearsay_feed");
}

TEST(a_catch_up_rests_as_long_as_late_writes_call_for)
{
    ck_assert_int_eq(pace_rest(100, 0.02), 0);
    ck_assert_int_eq(pace_rest(100, 0.25), 900);
    ck_assert_int_eq(pace_rest(1000, 1), 5 * SECOND);
}

TEST_EACH(a_backlog_is_paced_only_while_someone_else_writes, 2)
{
    set_setting("feed.batch_size", "1");
    AUTO_PACE struct pace *pace = pace_new(&feed);
    for (int i = 0; i < 30; i++)
        given(NOON, "death", death_json(bot("Moo"), "null", HERE));
    int64_t rested = 0;
    for (int i = 0; i < 10; i++) {
        if (_i)
            given(NOON, "death", death_json(bot("Moo"), "null", HERE));
        pace_begin(pace);
        must(feed_step(&feed));
        pause_briefly();
        rested += pace_end(pace, false);
    }
    ck_assert_int_eq(rested > 0, _i);
    expect_sql(_i ? "1" : "", "SELECT value > 0 FROM hearsay_state WHERE name = 'feed.probe'");
}
