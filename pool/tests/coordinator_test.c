/* The coordinator alone, without a socket or a database. */
#include "pool/tests/stand_ins.h"

TEST(a_bot_goes_through_its_lifecycle_and_is_released)
{
    begin();
    connect_worker(1, 0);
    queue(1, walking_plan(1, 1, 2));
    struct text path = {.arena = &test_arena};
    for (enum lifecycle last = NO_STATE; last != RELEASED; run(STEP)) {
        if (bots[1].lease.state != last)
            text_addf(&path, "%s ", lifecycle_name(last = bots[1].lease.state));
        if (last == ACTING && bots[1].turn && bots[1].turn->task->number > bots[1].lease.tasks_done) {
            pb_decision *decision = answer_to(bots[1].turn, VERB(NOTHING));
            decision->progress = PROGRESS(DONE);
            hear(1, FROM_WORKER(DECISION), decision);
        }
    }
    /* Some states last for less than a commit. */
    ck_assert_str_eq(text_string(&path), "provisioned leased connecting acting draining released ");
    ck_assert_str_eq(match_says(1), "done: ");
    ck_assert_int_eq(matches[1].tasks_done, 2);
    ck_assert(coordinator_is_idle(coordinator));
}

TEST(the_table_has_the_main_path_and_no_way_out_of_the_ends)
{
    static const int edges[][3] = {
        {PROVISIONED, ON_TAKEN, LEASED},        {LEASED, ON_SET_UP, CONNECTING},
        {CONNECTING, ON_HEARTBEAT, RUNNING},    {RUNNING, ON_TASK_GIVEN, ACTING},
        {ACTING, ON_TASK_ENDED, RUNNING},       {ACTING, ON_WORKER_LOST, RECONNECTING},
        {RECONNECTING, ON_HEARTBEAT, RUNNING},  {RECONNECTING, ON_RETRIES_OUT, FAILED},
        {RUNNING, ON_DISMISSED, DRAINING},      {DRAINING, ON_GIVEN_BACK, RELEASED},
        {PROVISIONED, ON_TASK_GIVEN, NO_STATE}, {DRAINING, ON_HEARTBEAT, NO_STATE},
    };
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        ck_assert_int_eq(lifecycle_next(edges[i][0], edges[i][1]), edges[i][2]);
    for (enum life_event event = 0; event < LIFE_EVENT_COUNT; event++)
        ck_assert(!lifecycle_next(FAILED, event) && !lifecycle_next(RELEASED, event));
}

TEST(nobody_is_taken_until_every_place_is_filled_and_the_next_candidate_is_tried)
{
    begin();
    connect_worker(1, 0);
    pb_plan *plan = walking_plan(1, 2, 1);
    plan->slots[1]->n_candidates = 4;
    plan->slots[1]->candidates = (uint32_t[]){2, 1, 3, 4};
    plan->slots[1]->most_level = 10;
    bots[2].refusal = STANDING_HUMAN_PARTY;
    bots[3].snapshot->level = 11;
    bots[4].refusal = STANDING_ABANDONED;
    queue(1, plan);
    run(2 * SECOND);
    ck_assert(bots[1].lease.state == PROVISIONED && bots[2].lease.state == RELEASED &&
              bots[3].lease.state == RELEASED);
    bots[4].refusal = 0;
    run(SECOND);
    ck_assert(bots[1].lease.state == ACTING && bots[4].lease.state == ACTING);
}

TEST(a_humans_character_is_never_taken)
{
    begin();
    connect_worker(1, 0);
    bots[2].refusal = STANDING_HUMAN;
    queue(1, walking_plan(1, 2, 1));
    run(2 * SECOND);
    ck_assert_str_eq(match_says(1), "failed: a walker is played by a human");
    ck_assert(!*bots[1].lease.server && !*bots[2].lease.server);
}

TEST(a_game_that_never_answers_fails_the_match_and_says_so)
{
    begin();
    connect_worker(1, 0);
    game_is_down = true;
    queue(1, walking_plan(1, 1, 1));
    run(21 * SECOND);
    expect_in(match_says(1), "failed: the game does not answer");
}

TEST_EACH(a_bot_that_is_lost_fails_the_match_unless_it_may_lose_one, 8)
{
    begin();
    connect_worker(1, 0);
    pb_plan *plan = walking_plan(1, 2, 1);
    plan->may_lose = _i / 4;
    queue(1, plan);
    run(2 * SECOND);
    const char *causes[] = {"is in a human's party", "died", "is on another map", "failed task 1: a cliff"};
    bots[2].refusal = _i % 4 == 0 ? STANDING_HUMAN_PARTY : 0;
    bots[2].snapshot->health = _i % 4 != 1;
    bots[2].snapshot->map = _i % 4 == 2;
    if (_i % 4 == 3)
        report(2, PROGRESS(FAILED), "a cliff");
    run(SECOND);
    expect_in(match_says(1),
              format("%s: a walker (guid 2) %s", plan->may_lose ? "running" : "failed", causes[_i % 4]));
    ck_assert_int_eq(bots[2].lease.state, RELEASED);
    ck_assert_int_eq(bots[1].lease.state, plan->may_lose ? ACTING : RELEASED);
}

TEST_EACH(only_a_match_that_keeps_together_waits_for_its_slowest, 2)
{
    begin();
    connect_worker(1, 0);
    pb_plan *plan = walking_plan(1, 2, 2);
    plan->together = _i;
    plan->stages[1]->goes_home = true;
    queue(1, plan);
    run(2 * SECOND);
    bots[1].snapshot->at->x = 50;
    report(1, PROGRESS(DONE), "");
    ck_assert_int_eq(bots[1].turn->task->number, _i ? 1 : 2);
    report(2, PROGRESS(DONE), "");
    ck_assert_int_eq(bots[1].turn->task->number, 2);
    ck_assert_float_eq(bots[1].turn->task->at->x, 1);
}

TEST(a_task_has_a_limit_that_leaves_out_the_time_when_the_game_is_down)
{
    under_way(1, 1);
    game_is_down = true;
    run(10 * MINUTE);
    game_is_down = false;
    run(45 * SECOND);
    ck_assert_str_eq(match_says(1), "running: ");
    run(15 * SECOND);
    expect_in(match_says(1), "failed task 1: it took longer than its limit");
}

TEST(a_frozen_worker_loses_its_bot_at_the_end_of_the_lease_and_its_command_is_stale)
{
    under_way(1, 1);
    connect_worker(2, 0);
    const pb_turn *before = bots[1].turn;
    workers[1].is_frozen = true;
    run(5 * SECOND);
    ck_assert_uint_eq(bots[1].lease.epoch, before->lease->epoch);
    run(500);
    ck_assert(bots[1].lease.state == ACTING && text_equal(bots[1].lease.worker, "w2"));

    pb_decision *late = answer_to(before, VERB(MOVE));
    late->progress = PROGRESS(DONE);
    decide_as(1, late);
    ck_assert_uint_lt(LIST_LAST(orders).epoch, bots[1].lease.epoch);
    ck_assert_int_eq(bots[1].lease.tasks_done, 0);
    for (int i = 0; i < 10; i++)
        decide_as(1, late);
    ck_assert_str_eq(workers[1].last_word, "busy");
    decide_as(2, answer_to(bots[1].turn, VERB(MOVE)));
    ck_assert_int_eq(orders.count, 3);
    ck_assert_uint_eq(LIST_LAST(orders).epoch, bots[1].lease.epoch);
}

TEST(after_the_coordinators_own_freeze_what_has_waited_renews_nothing)
{
    under_way(1, 1);
    now += 10 * SECOND;
    decide_as(1, answer_to(bots[1].turn, VERB(MOVE)));
    ck_assert_uint_lt(LIST_LAST(orders).epoch, bots[1].lease.epoch);
}

TEST_EACH(with_no_worker_left_a_bot_fails_when_its_retries_run_out, 2)
{
    under_way(1, 1);
    workers[1].is_up = false;
    coordinator_lose_connection(coordinator, 1, now);
    run(6300);
    ck_assert_int_eq(bots[1].lease.state, RECONNECTING);
    if (_i)
        connect_worker(2, 0);
    run(3 * STEP);
    ck_assert_int_eq(bots[1].lease.state, _i ? ACTING : FAILED);
    ck_assert_str_eq(match_says(1), _i ? "running: " : "failed: a walker (guid 1) found no worker");
}

TEST_EACH(a_takeover_keeps_the_epoch_only_for_a_worker_that_redis_vouches_for, 3)
{
    under_way(1, 2);
    report(1, PROGRESS(DONE), "");
    pb_decision *decision = answer_to(bots[1].turn, VERB(MOVE));
    decision->notes = (pb_bytes){4, (uint8_t *)"note"};
    decide_as(1, decision);
    uint64_t epoch = bots[1].lease.epoch;
    has_redis = _i > 0;
    workers[1].is_up = false;
    bots[1].turn = NULL;
    take_over();
    run(SECOND);
    connect_as(2, "w1", _i == 2 ? 99 : 1, 0);
    run(2 * SECOND);
    ck_assert_int_eq(bots[1].turn->lease->epoch == epoch, _i == 1);
    ck_assert_int_eq(bots[1].turn->task->number, 2);
    ck_assert_mem_eq(bots[1].turn->notes.data, "note", 4);
}

TEST(a_reloaded_script_gets_a_new_epoch_and_the_bot_keeps_its_worker)
{
    under_way(1, 1);
    uint64_t epoch = bots[1].lease.epoch;
    server = "second";
    run(SECOND);
    ck_assert_str_eq(bots[1].lease.server, "second");
    ck_assert_uint_gt(bots[1].turn->lease->epoch, epoch);
    ck_assert_str_eq(bots[1].lease.worker, "w1");
}

TEST_EACH(the_next_turn_waits_for_the_ack_and_its_snapshot_if_that_is_required, 2)
{
    set_setting("pool.require_ack", _i ? "on" : "off");
    under_way(1, 1);
    decide_as(1, answer_to(bots[1].turn, VERB(MOVE)));
    run(2 * SECOND);
    ck_assert_uint_eq(bots[1].turn->version, !_i);
    coordinator_take_ack(coordinator, LIST_LAST(orders).id, "accepted", 1);
    run(2 * SECOND);
    ck_assert_str_eq(workers[1].last_word, "accepted");
    ck_assert_uint_eq(bots[1].turn->version, !_i);
    bots[1].version = 1;
    run(STEP);
    ck_assert_uint_eq(bots[1].turn->version, 1);
}

TEST_EACH(a_worker_cannot_make_up_a_right, 5)
{
    under_way(1, 1);
    connect_worker(2, 0);
    pb_decision *decision = answer_to(bots[1].turn, VERB(MOVE));
    decision->lease->epoch += _i == 1;
    decision->lease->bot += _i == 2;
    decision->command->sequence += _i == 3;
    decision->command->expected_version += _i == 4;
    decide_as(_i ? 1 : 2, decision);
    ck_assert_str_eq(workers[_i ? 1 : 2].last_word, "no_lease");
    ck_assert_int_eq(orders.count, 0);
}

TEST_EACH(a_decision_that_is_not_allowed_costs_only_that_worker_its_connection, 6)
{
    under_way(1, 1);
    connect_worker(2, 0);
    pb_decision *decision = answer_to(bots[1].turn, _i == 0 ? 77 : VERB(MOVE));
    decision->command->to->x = _i == 1 ? __builtin_nanf("") : 1;
    decision->command->range = _i == 2 ? 41 : 0;
    decision->notes =
        (pb_bytes){_i == 3 ? LONGEST_NOTES + 1 : 0, arena_alloc(&test_arena, LONGEST_NOTES + 1)};
    decision->command->to = _i == 4 ? NULL : decision->command->to;
    decision->lease = _i == 5 ? NULL : decision->lease;
    decide_as(1, decision);
    run(SECOND);
    ck_assert(!workers[1].is_up && strncmp(workers[1].last_word, "2: ", 3) == 0);
    ck_assert_int_eq(orders.count, 0);
    ck_assert(bots[1].lease.state == ACTING && text_equal(bots[1].lease.worker, "w2"));
}

TEST(a_second_process_with_an_identity_replaces_the_first)
{
    under_way(1, 1);
    uint64_t epoch = bots[1].lease.epoch;
    connect_as(2, "w1", 99, 0);
    run(SECOND);
    expect_in(workers[1].last_word, "4: another worker");
    ck_assert(bots[1].lease.session == 99 && bots[1].lease.epoch > epoch);
}

TEST_EACH(placement_goes_by_free_capacity_and_latency, 3)
{
    begin();
    connect_worker(1, _i == 1 ? 2 : 10);
    connect_worker(2, 10);
    workers[2].lag = _i == 2 ? 400 : 0;
    run(SECOND);
    queue(1, walking_plan(1, 8, 1));
    run(2 * SECOND);
    int on_first = 0;
    for (int guid = 1; guid <= 8; guid++)
        on_first += text_equal(bots[guid].lease.worker, "w1");
    ck_assert_int_eq(on_first, ((int[]){4, 0, 8})[_i]);
}

TEST(admission_bounds_a_match_and_all_and_serves_the_queue_in_order)
{
    set_setting("pool.max_bots", "6");
    set_setting("pool.match_bots", "4");
    begin();
    queue(1, walking_plan(1, 4, 1));
    queue(2, walking_plan(5, 3, 1));
    queue(3, walking_plan(8, 1, 1));
    queue(4, walking_plan(9, 5, 1));
    run(SECOND);
    ck_assert_str_eq(match_says(1), "queued: no worker has room");
    expect_in(match_says(4), "failed: it has more bots than pool.match_bots");
    connect_worker(1, 0);
    run(2 * SECOND);
    ck_assert_str_eq(match_says(1), "running: ");
    expect_in(match_says(2), "queued: other matches have the bots");
    expect_in(match_says(3), "queued");
    coordinator_stop_match(coordinator, 1);
    run(2 * SECOND);
    ck_assert(matches[1].state == MATCH_STOPPED && matches[2].state == MATCH_RUNNING &&
              matches[3].state == MATCH_RUNNING);
}

TEST(a_slow_tick_admits_nobody_thins_the_turns_and_at_last_sheds_the_newest_match)
{
    under_way(1, 1);
    queue(2, walking_plan(2, 1, 1));
    run(2 * SECOND);
    tick_ms = 151;
    run(SECOND);
    queue(3, walking_plan(3, 1, 1));
    bots[1].turns = 0;
    run(55 * SECOND);
    ck_assert_str_eq(match_says(3), "queued: the world's tick is slow");
    ck_assert(bots[1].turns > 0 && bots[1].turns < 10);
    run(6 * SECOND);
    expect_in(match_says(2), "stopped: the world's tick stayed slower");
    tick_ms = 150;
    run(2 * SECOND);
    ck_assert(matches[1].state == MATCH_RUNNING && matches[3].state == MATCH_RUNNING);
}

TEST(a_match_waits_for_bots_that_another_has_and_holds_nobody_up)
{
    under_way(2, 1);
    queue(2, walking_plan(2, 2, 1));
    queue(3, walking_plan(4, 1, 1));
    queue(4, walking_plan(4, 1, 1));
    run(2 * SECOND);
    ck_assert_str_eq(match_says(2), "queued: a walker is leased to another match");
    ck_assert(matches[3].state == MATCH_RUNNING && matches[4].state == MATCH_QUEUED);
    coordinator_stop_match(coordinator, 1);
    run(2 * SECOND);
    ck_assert_str_eq(match_says(2), "running: ");
}

TEST(a_match_that_has_taken_no_bot_waits_out_a_slow_tick)
{
    begin();
    connect_worker(1, 0);
    queue(1, walking_plan(1, 1, 1));
    run(STEP);
    tick_ms = 200;
    run(3 * MINUTE);
    ck_assert_str_eq(match_says(1), "gathering: the world's tick is slow");
}

TEST(a_coordinator_that_stops_in_good_order_hands_on_how_long_a_task_has_taken)
{
    under_way(1, 1);
    run(16 * SECOND);
    coordinator_wind_up(coordinator);
    run(STEP);
    take_over();
    connect_worker(1, 0);
    run(2 * SECOND);
    ck_assert_uint_gt(bots[1].turn->now, 16 * SECOND);
}

TEST(a_set_up_step_is_repeated_until_the_game_shows_it_or_its_time_is_up)
{
    begin();
    connect_worker(1, 0);
    pb_plan *plan = walking_plan(1, 2, 1);
    pb_step *step = PB_NEW(&test_arena, plan__step);
    step->kind = SETUP_STEP(LEVEL);
    step->level = 12;
    plan->n_setup = 1;
    plan->setup = &step;
    bots[1].snapshot->level = 12;
    queue(1, plan);
    run(47 * SECOND);
    ck_assert_str_eq(match_says(1), "failed: a walker (guid 2) did not get its level");
    ck_assert_int_gt(orders.count, 1);
    FOR_EACH (order, orders)
        ck_assert(order->bot == 2 && text_equal(order->verb, "level") && order->amount == 12);
}

static const char *const bad_settings[][3] = {
    {"pool.heartbeat", "3s", "at most half of pool.lease"},
    {"pool.poll_interval", "3s", "orders expire"},
    {"pool.reconnect", "1s, soon", "pool.reconnect: "},
    {"pool.reconnect", "", "pool.reconnect: "},
    {"pool.reconnect", "1h", "out of range"},
    {"pool.reconnect", "1s,1s,1s,1s,1s,1s,1s,1s,1s,1s,1s,1s,1s,1s,1s,1s,1s", "more than 16"},
};

TEST_EACH(settings_that_cannot_work_together_are_refused, COUNT_OF(bad_settings))
{
    must(coordinator_check_settings(&settings));
    set_setting(bad_settings[_i][0], bad_settings[_i][1]);
    ck_assert_int_lt(coordinator_check_settings(&settings), 0);
    expect_in(error_message(), bad_settings[_i][2]);
}
