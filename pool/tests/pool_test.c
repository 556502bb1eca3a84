/* The pool's tables and commands. tests/pool/end_to_end_test.lua has it with the game. */
#include "pipeline/control.h"
#include "pipeline/leader.h"
#include "pool/actions.h"
#include "pool/store/store.h"
#include "pool/worker/decide.h"
#include "tests/fixtures/fixture.h"
#include "tests/support/plans.h"

#include <signal.h>

static struct changes changes;

static struct store in_office(void)
{
    struct store store = {.db = feed.db};
    int64_t holder;
    ck_assert_int_eq(must(leader_lock(feed.db, 5)), 1);
    must(leader_connection(feed.db, &holder));
    must(store_begin_term(&store, holder, MINUTE, &changes.last_epoch, &changes.last_order));
    return store;
}

static int64_t given_match(uint64_t seed)
{
    int64_t match;
    must(pool_queue_match(feed.db, "stroll", walking_plan(1, 1, 2), seed, &match));
    return match;
}

static int commit_lease(struct store *store, uint64_t revision, uint64_t epoch, enum lifecycle state)
{
    struct lease_record lease = {.bot = 1, .match = 1, .state = state, .revision = revision, .epoch = epoch};
    struct changes one = {.last_epoch = epoch};
    LIST_ADD(&test_arena, one.leases, &lease);
    return store_commit(store, &one, NULL);
}

TEST(a_lease_changes_only_by_compare_and_set)
{
    struct store store = in_office();
    must(commit_lease(&store, 0, 5, PROVISIONED));
    ck_assert_int_eq(commit_lease(&store, 0, 6, PROVISIONED), -ESTALE);
    ck_assert_int_eq(commit_lease(&store, 2, 6, LEASED), -ESTALE);
    ck_assert_int_eq(commit_lease(&store, 1, 4, LEASED), -ESTALE);
    expect_sql("provisioned|5|5",
               "SELECT state, epoch, last_epoch FROM hearsay_pool_leases, hearsay_pool_coordinator");
    must(commit_lease(&store, 1, 6, RELEASED));
    must(commit_lease(&store, 0, 7, PROVISIONED));
}

TEST(a_new_term_ends_the_old_one_and_goes_on_from_its_epochs)
{
    struct store old = in_office();
    must(commit_lease(&old, 0, 5, PROVISIONED));
    struct store new = in_office();
    ck_assert_uint_eq(changes.last_epoch, 5);
    ck_assert_int_eq(commit_lease(&old, 1, 6, LEASED), -ESTALE);
    expect_in(error_message(), "another coordinator has taken over");
    must(commit_lease(&new, 1, 6, LEASED));
}

TEST(a_sidecar_that_has_lost_the_feeds_lock_cannot_begin_a_term)
{
    struct store leader = in_office(), woken = {.db = db};
    ck_assert_int_eq(store_begin_term(&woken, 1, MINUTE, &changes.last_epoch, &changes.last_order), -ESTALE);
    must(store_commit(&leader, &changes, NULL));
}

TEST_EACH(matches_outlast_a_gap_between_coordinators_only_while_the_script_keeps_their_bots, 2)
{
    struct store store = in_office();
    given_match(1);
    must(commit_lease(&store, 0, 5, ACTING));
    set_clock(NOON + MINUTE + _i);
    in_office();
    expect_sql(_i ? "stopped|0" : "queued|1",
               "SELECT m.state, live FROM hearsay_pool_matches m, hearsay_pool_leases");
}

/* A side-step, which goes by the seed. */
static void given_logged_command(struct store *store, uint64_t match, uint64_t seed)
{
    pb_turn *turn = PB_NEW(&test_arena, communication__turn);
    turn->lease = PB_NEW(&test_arena, communication__lease);
    turn->lease->bot = 1;
    turn->lease->match = match;
    turn->seed = seed;
    turn->task = walking_plan(1, 1, 1)->stages[0]->task;
    turn->behaviour = PB_NEW(&test_arena, communication__behaviour);
    turn->snapshot = PB_NEW(&test_arena, communication__snapshot);
    turn->snapshot->at = point_new(&test_arena, 1.1, 2.2, 3.3);
    struct changes log = {.last_order = changes.last_order};
    for (turn->sequence = 1; turn->sequence <= 3; turn->sequence++) {
        const pb_decision *decision = decide(&test_arena, turn);
        struct order_record order = order_of(decision->command);
        order.id = changes.last_order = ++log.last_order;
        order.worker = "w1";
        order.turn = pb_pack(&test_arena, turn);
        LIST_ADD(&test_arena, log.orders, order);
        if (decision->remedy)
            LIST_ADD(&test_arena, log.stuck,
                     (struct stuck_record){match, 1, 0, *turn->snapshot->at, decision->remedy});
        turn->notes = decision->notes;
    }
    must(store_commit(store, &log, NULL));
}

TEST(a_replay_agrees_with_the_log_only_from_the_same_seed)
{
    struct store store = in_office();
    int64_t match = given_match(7);
    given_logged_command(&store, (uint64_t)match, 7);
    const char *replay = format("pool replay %d", (int)match);
    ck_assert_str_eq(listed(replay, "replayed,differing,seed"), "3|0|7");
    int disagreements = 0;
    for (int seed = 8; seed < 16; seed++) {
        must(db_exec(db, "UPDATE hearsay_pool_matches SET seed = ?", seed));
        struct outcome outcome = shell(format("hearsay %s", replay));
        disagreements += outcome.status == 1 && strstr(outcome.out, "; 1 differs.");
    }
    ck_assert(disagreements > 0 && disagreements < 8);
}

TEST(the_log_shows_the_last_commands_with_their_answers_and_stuck_shows_places)
{
    struct store store = in_office();
    given_logged_command(&store, (uint64_t)given_match(7), 7);
    must(db_exec(db, "INSERT INTO hearsay_pool_acks (order_id, outcome, version) VALUES (2, 'accepted', 1)"));
    ck_assert_str_eq(listed("pool log --limit 2", "id,verb,outcome,worker"),
                     "2|move|accepted|w1\n3|move|null|w1");
    expect_in(shell("hearsay pool log").out, "move to 50.0, 0.0, 0.0");
    must(db_exec(db, "INSERT INTO hearsay_pool_stuck (match_id, bot, map, x, y, z, remedy, happened_at)"
                     " VALUES (1, 2, 0, -500, 2, 3, 'give up', UTC_TIMESTAMP())"));
    ck_assert_str_eq(listed("pool stuck", "map,x,y,times,bots,gave_up"), "0|-500|2|1|1|1\n0|1|2|2|1|0");
}

TEST(a_finished_match_is_pruned_with_all_of_its_log_and_a_running_one_is_not)
{
    struct store store = in_office();
    int64_t finished = given_match(1);
    given_logged_command(&store, (uint64_t)finished, 1);
    given_logged_command(&store, (uint64_t)given_match(1), 1);
    must(db_exec(db, "INSERT INTO hearsay_pool_acks (order_id, outcome, version) VALUES (1, 'accepted', 1)"));
    must(db_exec(db, "UPDATE hearsay_pool_matches SET state = 'done', ended_at = ? WHERE id = ?",
                 db_time(NOON - DAY), finished));
    ck_assert_int_eq(must(store_prune(&store, DAY + 1)), 0);
    while (must(store_prune(&store, DAY - 1)))
        continue;
    expect_sql(
        "1|3|0|2",
        "SELECT (SELECT COUNT(*) FROM hearsay_pool_matches), (SELECT COUNT(*) FROM hearsay_pool_orders),"
        " (SELECT COUNT(*) FROM hearsay_pool_acks), (SELECT COUNT(*) FROM hearsay_pool_stuck)");
}

static const struct {
    const char *arguments, *words;
    int status;
} refusals[] = {
    {"pool log", "no match yet", 1},      {"pool replay 4", "no match 4", 1},
    {"pool stop 4", "no match 4", 1},     {"pool stop all", "MATCH must be", 2},
    {"pool start nonesuch", "patrol", 1},
};

TEST_EACH(a_command_that_cannot_be_done_says_why, COUNT_OF(refusals))
{
    struct outcome outcome = shell(format("hearsay %s", refusals[_i].arguments));
    ck_assert_int_eq(outcome.status, refusals[_i].status);
    expect_in(outcome.err, refusals[_i].words);
}

TEST(the_queue_has_a_limit)
{
    int64_t match;
    for (int i = 0; i < 100; i++)
        given_match(1);
    ck_assert_int_eq(pool_queue_match(db, "one more", walking_plan(1, 1, 1), 1, &match), -EBUSY);
}

TEST(the_pool_is_off_by_default_and_a_reload_turns_it_on_and_off)
{
    use_real_clock();
    const char *conf = file_with("pool.conf", "", 0);
    struct process sidecar = process_start(format("exec hearsay --config %s run", conf));
    wait_for_sql("0", "SELECT value FROM hearsay_control WHERE name = 'script.pool.enabled'");
    ck_assert_str_eq(listed("pool status", "running"), "false");
    wait_for_sql("1", "SELECT value FROM hearsay_state WHERE name = 'feed.at_work'");
    int64_t unreadable = given_match(1), stopped = given_match(1);
    must(db_exec(db, "UPDATE hearsay_pool_matches SET plan = 'nonsense' WHERE id = ?", unreadable));
    expect_in(shell(format("hearsay pool stop %d", (int)stopped)).out, "No coordinator is running");

    const char *on = format("[pool]\nenabled = on\nsocket = %s/pool.sock\n", getenv("SCRATCH_DB"));
    file_with("pool.conf", on, strlen(on));
    kill(sidecar.pid, SIGHUP);
    WAIT_UNTIL(strstr(listed("pool status", "workers"), "local-2"));
    ck_assert_str_eq(query_text(db, "SELECT state, reason FROM hearsay_pool_matches ORDER BY id"),
                     "failed|its plan cannot be read\nstopped|by `hearsay pool stop`");
    expect_in(shell(format("hearsay --config %s --json doctor", conf)).out, "workers connected");

    given_match(1);
    wait_for_sql("1", "SELECT COUNT(*) FROM hearsay_pool_leases WHERE live");
    file_with("pool.conf", "", 0);
    kill(sidecar.pid, SIGHUP);
    WAIT_UNTIL(text_equal(listed("pool status", "running,leases"), "false|[]"));
    expect_in(shell("hearsay pool status").out, "the pool was turned off");
    kill(sidecar.pid, SIGTERM);
    ck_assert_int_eq(process_finish(sidecar).status, 0);
}

TEST(a_sidecar_does_not_start_with_pool_settings_that_cannot_work)
{
    struct outcome outcome = shell("HEARSAY_POOL_ENABLED=on HEARSAY_POOL_LISTEN=127.0.0.1:1 hearsay run");
    ck_assert_int_eq(outcome.status, 1);
    expect_in(outcome.err, "pool.token_file");
}
