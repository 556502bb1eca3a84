#include "tests/support/model_server.h"
#include "tests/support/redis_server.h"
#include "tests/talk/calls.h"

#include <pthread.h>

enum { AMBIENT = 0 };

static struct model_server *server;
static struct redis_server redis;

static void stop_server(void)
{
    model_server_stop(&server);
}

/* Every chat hangs until the test lets it go. */
static struct scheduler *start(const char *slots)
{
    keep_log();
    server = model_server_start();
    atexit(stop_server);
    model_always(server, .hangs = true);
    set_setting("model.url", model_server_url(server));
    set_setting("model.embed_name", "embedder");
    set_setting("model.slots", slots);
    set_setting("model.timeout", "10m");
    return open_scheduler();
}

static struct scheduler *start_with_redis(const char *slots)
{
    redis_server_start(&redis, "");
    set_setting("redis.url", redis.url);
    return start(slots);
}

/* "a1" is from player a, and "-1" is ambient. */
static struct model_call *ask(struct scheduler *scheduler, const char *label)
{
    return submit(scheduler, chat_call(*label == '-' ? AMBIENT : (uint64_t)*label, label));
}

static void ask_each(struct scheduler *scheduler, const char *labels, struct model_call **model_calls)
{
    for (char *rest = format("%s", labels); rest;)
        *model_calls++ = ask(scheduler, strsep(&rest, " "));
}

static const char *calls(void)
{
    struct text labels = {.arena = &test_arena};
    for (size_t i = 0; model_server_chat(server, i); i++)
        text_addf(&labels, "%s%s", i ? " " : "", model_server_chat(server, i)->user);
    return text_string(&labels);
}

/* Waits for that many calls, and then gives one too many its chance. */
static void expect_calls(const char *labels)
{
    RUN_UNTIL(text_words(calls()) >= text_words(labels));
    for (int i = 0; i < 10; i++)
        run_schedulers();
    ck_assert_str_eq(calls(), labels);
}

static void let_all_go(void)
{
    model_always(server, .content = "Aye.");
    model_server_release(server);
}

TEST(players_go_first_and_in_turn)
{
    struct scheduler *scheduler = start("1");
    struct model_call *model_calls[8];
    ask(scheduler, "a1");
    expect_calls("a1");
    ask_each(scheduler, "-1 a2 a3 -2 b1 b2 c1 a4", model_calls);
    expect_calls("a1");
    let_all_go();
    expect_calls("a1 b1 c1 a2 b2 a3 a4 -1 -2");
    for (size_t i = 0; i < COUNT_OF(model_calls); i++)
        expect_end(model_calls[i], CALL_DONE);
    ck_assert_uint_eq(model_server_counts(server).most_at_once, 1);
}

TEST(free_slots_are_dealt_out_among_players)
{
    struct scheduler *scheduler = start("2");
    struct model_call *model_calls[3];
    ask_each(scheduler, "a1 a2 b1", model_calls);
    RUN_UNTIL(model_server_counts(server).requests == 2);
    ck_assert_msg(strstr(calls(), "a1") && strstr(calls(), "b1"), "%s", calls());
}

TEST(ambient_work_holds_one_slot_at_most)
{
    struct scheduler *scheduler = start("4");
    struct model_call *first = ask(scheduler, "-1"),
                      *embedding = submit(scheduler, embed_call(AMBIENT, "a", NULL));
    ask(scheduler, "-2");
    expect_calls("-1");
    ask(scheduler, "a1");
    expect_calls("-1 a1");
    ck_assert(!has_ended(first) && !has_ended(embedding));
    model_server_release_one(server, 0);
    expect_calls("-1 a1 -2");
    expect_end(embedding, CALL_DONE);
}

TEST(the_last_free_slot_is_kept_for_players)
{
    struct scheduler *scheduler = start("2");
    ask(scheduler, "a1");
    ask(scheduler, "-1");
    expect_calls("a1");
    model_server_release(server);
    expect_calls("a1 -1");
    ask(scheduler, "b1");
    ask(scheduler, "c1");
    expect_calls("a1 -1 b1");
    ck_assert_uint_eq(model_server_counts(server).hung_up, 0);
}

TEST(with_one_slot_a_player_cancels_the_ambient_call)
{
    struct scheduler *scheduler = start("1");
    struct model_call *scene = ask(scheduler, "-1");
    expect_calls("-1");
    struct model_call *question = ask(scheduler, "a1");
    expect_calls("-1 a1");
    expect_end(scene, CALL_CANCELLED);
    ck_assert_uint_eq(model_server_counts(server).hung_up, 1);
    ck_assert_uint_eq(model_server_counts(server).most_at_once, 1);
    model_server_release(server);
    expect_end(question, CALL_DONE);
    ck_assert_str_eq(kept_log(), "");
}

static struct scheduler *chaining;

static void ask_next(struct model_call *model_call)
{
    free(model_call);
    ask(chaining, "a1");
}

TEST(what_on_end_submits_gets_the_slot_that_was_freed)
{
    chaining = start("1");
    struct model_call *recall = malloc(sizeof *recall);
    *recall = *embed_call('a', "a", NULL);
    recall->on_end = ask_next;
    submit(chaining, recall);
    struct model_call *scene = ask(chaining, "-1");
    expect_calls("a1");
    ck_assert(!has_ended(scene));
}

TEST(a_full_queue_costs_ambient_work_and_then_whoever_floods_it)
{
    set_setting("model.queue", "3");
    struct scheduler *scheduler = start("1");
    struct model_call *model_calls[10];
    ask_each(scheduler, "a1 -1 b1 a2 a3 a4 a5", model_calls);
    expect_calls("a1");
    ask_each(scheduler, "c1", model_calls + 7);
    expect_calls("a1");
    ask_each(scheduler, "d1 -2", model_calls + 8);
    expect_calls("a1");

    struct text refused = {.arena = &test_arena};
    for (size_t i = 0; i < COUNT_OF(model_calls); i++)
        if (has_ended(model_calls[i]) && model_calls[i]->end == CALL_REFUSED)
            text_addf(&refused, " %s", model_calls[i]->user);
    ck_assert_str_eq(text_string(&refused), " -1 a2 a3 a4 d1 -2");
    let_all_go();
    expect_calls("a1 b1 c1 a5");
}

TEST(a_call_that_goes_stale_in_the_queue_is_never_sent)
{
    struct scheduler *scheduler = start("1");
    ask(scheduler, "a1");
    expect_calls("a1");
    struct model_call *late = chat_call('b', "b1");
    late->deadline = clock_monotonic() + 50;
    expect_end(run_call(scheduler, late), CALL_STALE);
    ck_assert_int_ge(clock_monotonic(), late->deadline);
    ck_assert_int_eq(late->took, 0);
    let_all_go();
    expect_end(ask(scheduler, "c1"), CALL_DONE);
    ck_assert_str_eq(calls(), "a1 c1");
}

TEST(a_call_whose_time_went_in_the_queue_is_no_sign_of_a_hang)
{
    struct scheduler *scheduler = start("1");
    ask(scheduler, "a1");
    struct model_call *late = ask(scheduler, "b1");
    expect_calls("a1");
    int64_t since = clock_monotonic();
    RUN_UNTIL(clock_monotonic() - since > 100);
    model_server_release(server);
    expect_calls("a1 b1");
    late->deadline = model_server_chat(server, 1)->at;
    expect_end(late, CALL_STALE);
    RUN_UNTIL(model_server_counts(server).hung_up == 1);
    ck_assert_str_eq(kept_log(), "");
    ask(scheduler, "c1");
    expect_calls("a1 b1 c1");
}

TEST(closing_cancels_what_is_left_and_frees_its_slots)
{
    struct scheduler *scheduler = start_with_redis("1");
    struct model_call *running = ask(scheduler, "a1"), *waiting = ask(scheduler, "b1");
    expect_calls("a1");
    close_scheduler(scheduler);
    ck_assert(has_ended(running) && has_ended(waiting));
    expect_end(running, CALL_CANCELLED);
    expect_end(waiting, CALL_CANCELLED);
    ck_assert_str_eq(redis_server_ask(&redis, "DBSIZE"), "0");
}

static void *wake_soon(void *scheduler)
{
    pause_briefly();
    scheduler_wake(scheduler);
    return NULL;
}

TEST(an_idle_scheduler_sleeps_until_it_is_woken_and_asks_redis_nothing)
{
    struct scheduler *scheduler = start_with_redis("2");
    scheduler_wake(scheduler);
    scheduler_run(scheduler, HOUR);

    int64_t before = clock_monotonic();
    scheduler_run(scheduler, 50);
    ck_assert_int_ge(clock_monotonic() - before, 50);

    pthread_t waker;
    pthread_create(&waker, NULL, wake_soon, scheduler);
    scheduler_run(scheduler, HOUR);
    pthread_join(waker, NULL);
    ck_assert_ptr_null(strstr(redis_server_ask(&redis, "INFO commandstats"), "eval"));
}

TEST(sidecars_on_one_redis_share_the_slots)
{
    struct scheduler *one = start_with_redis("2"), *two = open_scheduler();
    ask(one, "-1");
    expect_calls("-1");
    ask(two, "-2");
    ask(two, "a1");
    expect_calls("-1 a1");
    ask(one, "b1");
    expect_calls("-1 a1");
    model_server_release_one(server, 1);
    expect_calls("-1 a1 b1");
    let_all_go();
    expect_calls("-1 a1 b1 -2");
    ck_assert_uint_eq(model_server_counts(server).most_at_once, 2);
}

TEST(ambient_work_holds_one_slot_among_all_sidecars)
{
    struct scheduler *one = start_with_redis("4"), *two = open_scheduler();
    ask(one, "-1");
    expect_calls("-1");
    ask(two, "-2");
    expect_calls("-1");
    model_server_release(server);
    expect_calls("-1 -2");
}

TEST(with_one_slot_a_player_cancels_another_sidecars_ambient_call)
{
    struct scheduler *one = start_with_redis("1"), *two = open_scheduler();
    struct model_call *scene = ask(one, "-1");
    ask(one, "-2");
    expect_calls("-1");
    ask(two, "a1");
    run_schedulers();
    while (!has_ended(scene))
        scheduler_run(one, HOUR);
    expect_end(scene, CALL_CANCELLED);
    expect_calls("-1 a1");
    ck_assert_uint_eq(model_server_counts(server).hung_up, 1);
    model_server_release(server);
    expect_calls("-1 a1 -2");
    ck_assert_uint_eq(model_server_counts(server).most_at_once, 1);
}

TEST(a_busy_sidecar_lets_anothers_player_in)
{
    struct scheduler *busy = start_with_redis("1"), *quiet = open_scheduler();
    struct model_call *model_calls[6];
    ask_each(busy, "a1 a2 a3 a4 a5 a6", model_calls);
    expect_calls("a1");
    struct model_call *question = ask(quiet, "b1");
    expect_calls("a1");
    let_all_go();
    expect_end(question, CALL_DONE);
    ck_assert_msg(!has_ended(model_calls[5]), "%s", calls());
}

TEST(the_slot_of_a_crashed_sidecar_frees_itself)
{
    struct scheduler *scheduler = start_with_redis("1");
    struct model_call *doomed = chat_call('a', "a1");
    doomed->deadline = clock_monotonic() + 500;
    submit(scheduler, doomed);
    scheduler_run(scheduler, 0);
    ck_assert_str_eq(redis_server_ask(&redis, "ZCARD hearsay:model:slots"), "1");

    /* The first is never run again. */
    let_all_go();
    expect_end(run_call(open_scheduler(), chat_call('b', "b1")), CALL_DONE);
    ck_assert(!has_ended(doomed));
    ck_assert_int_ge(clock_monotonic(), doomed->deadline);
}

TEST(the_slots_hold_while_redis_is_away_and_are_shared_again_after)
{
    struct scheduler *one = start_with_redis("1"), *two = open_scheduler();
    ask(one, "a1");
    expect_calls("a1");
    redis_server_stop(&redis);
    ask(one, "b1");
    ask(one, "c1");
    expect_calls("a1");
    model_server_release(server);
    expect_calls("a1 b1");

    redis_server_start(&redis, "");
    RUN_UNTIL(strstr(kept_log(), "is back"));
    model_server_release(server);
    expect_calls("a1 b1 c1");
    ask(two, "d1");
    expect_calls("a1 b1 c1");
    let_all_go();
    RUN_UNTIL(text_words(calls()) == 4);
    ck_assert_uint_eq(model_server_counts(server).most_at_once, 1);
    ck_assert_int_eq(times_in(kept_log(), "warning"), 1);
}

TEST_EACH(under_random_load_each_call_ends_once_within_the_slots, 3)
{
    set_setting("model.queue", "4");
    struct scheduler *sidecars[] = {start_with_redis(format("%d", _i + 1)), open_scheduler()};
    model_always(server, .delay = 3);
    struct model_call *model_calls[60];
    uint64_t seed = (uint64_t)_i;
    for (size_t i = 0; i < COUNT_OF(model_calls); i++) {
        model_calls[i] =
            ask(sidecars[random_below(&seed, 2)], format("%c%zu", "--abc"[random_below(&seed, 5)], i));
        for (uint32_t turns = random_below(&seed, 3); turns > 0; turns--)
            run_schedulers();
    }
    for (size_t i = 0; i < COUNT_OF(model_calls); i++) {
        RUN_UNTIL(has_ended(model_calls[i]));
        bool may_be_cancelled = _i == 0 && model_calls[i]->player == AMBIENT;
        if (model_calls[i]->end != CALL_REFUSED &&
            !(may_be_cancelled && model_calls[i]->end == CALL_CANCELLED))
            expect_end(model_calls[i], CALL_DONE);
    }
    ck_assert_uint_le(model_server_counts(server).most_at_once, _i + 1);
    ck_assert_str_eq(redis_server_ask(&redis, "DBSIZE"), "0");
}
