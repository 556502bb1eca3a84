#include "core/backoff.h"
#include "core/expiring/redis.h"
#include "tests/support/model_server.h"
#include "tests/support/redis_server.h"
#include "tests/talk/calls.h"

#include <pthread.h>
#include <signal.h>

#define AUTO_EXPIRING __attribute__((cleanup(expiring_close)))

static struct redis_server redis;

static struct expiring *open_expiring(const char *url)
{
    struct expiring *expiring;
    must(expiring_open(url, &expiring));
    return expiring;
}

/* Case 0 is in process, and case 1 in Redis. */
static struct expiring *open_either(int with_redis)
{
    if (with_redis)
        redis_server_start(&redis, "");
    return open_expiring(with_redis ? redis.url : "");
}

TEST_EACH(a_pool_gives_out_no_more_than_its_limit, 2)
{
    AUTO_EXPIRING struct expiring *expiring = open_either(_i);
    must(expiring_check(expiring));
    uint64_t first = expiring_take(expiring, "slots", 2, HOUR),
             second = expiring_take(expiring, "slots", 2, HOUR);
    ck_assert(first && second && first != second);
    ck_assert(!expiring_take(expiring, "slots", 2, HOUR));
    ck_assert(!expiring_take(expiring, "closed", 0, HOUR));
    ck_assert(expiring_take(expiring, "another pool, 100% ж", 1, INT64_MAX));
    ck_assert_int_eq(expiring_count(expiring, "another pool, 100% ж"), 1);

    expiring_give_back(expiring, "slots", first);
    expiring_give_back(expiring, "slots", first);
    expiring_give_back(expiring, "closed", second);
    expiring_give_back(expiring, "slots", 0);
    ck_assert_int_eq(expiring_count(expiring, "slots"), 1);
    ck_assert(expiring_take(expiring, "slots", 2, HOUR));
    ck_assert(!expiring_take(expiring, "slots", 2, HOUR));
}

TEST_EACH(each_token_expires_by_itself, 2)
{
    AUTO_EXPIRING struct expiring *expiring = open_either(_i);
    ck_assert(expiring_take(expiring, "no cooldown", 1, 0) && expiring_take(expiring, "no cooldown", 1, 0));

    int64_t before = clock_monotonic();
    ck_assert(expiring_take(expiring, "scenes", 2, HOUR) && expiring_take(expiring, "scenes", 2, 60));
    WAIT_UNTIL(expiring_count(expiring, "scenes") < 2);
    ck_assert_int_ge(clock_monotonic() - before, 58);
    WAIT_UNTIL(expiring_take(expiring, "scenes", 2, HOUR));
    ck_assert_int_eq(expiring_count(expiring, "scenes"), 2);
}

TEST(cooldowns_outlast_the_sweeping_of_spent_ones)
{
    AUTO_EXPIRING struct expiring *expiring = open_expiring("");
    for (int bot = 0; bot < 5000; bot++)
        ck_assert(expiring_take(expiring, format("bot:%d", bot), 1, bot % 10 ? 0 : HOUR));
    for (int bot = 0; bot < 5000; bot++)
        ck_assert_int_eq(expiring_count(expiring, format("bot:%d", bot)), bot % 10 == 0);
}

TEST(sidecars_share_pools_and_a_crashed_ones_tokens_expire)
{
    redis_server_start(&redis, "");
    struct expiring *crashing = open_expiring(redis.url);
    AUTO_EXPIRING struct expiring *other = open_expiring(redis.url);
    uint64_t token = expiring_take(crashing, "slots", 1, HOUR);
    ck_assert(!expiring_take(other, "slots", 1, HOUR));
    ck_assert_str_eq(redis_server_ask(&redis, "KEYS '*'"), "hearsay:slots");
    expiring_give_back(crashing, "slots", token);

    ck_assert(expiring_take(crashing, "slots", 1, 100) && expiring_take(crashing, "forgotten", 1, 100));
    expiring_close(&crashing);
    WAIT_UNTIL(expiring_take(other, "slots", 1, HOUR));
    WAIT_UNTIL(text_equal(redis_server_ask(&redis, "KEYS '*'"), "hearsay:slots"));
}

static void *take_all(void *taken)
{
    AUTO_EXPIRING struct expiring *expiring = open_expiring(redis.url);
    for (int pool = 0; pool < 200; pool++)
        *(int *)taken +=
            expiring_take(expiring, (char[]){(char)('a' + pool / 20), (char)('a' + pool % 20), 0}, 1, HOUR) !=
            0;
    return NULL;
}

TEST(of_sidecars_that_race_for_a_token_one_gets_it)
{
    redis_server_start(&redis, "");
    pthread_t threads[3];
    int taken[3] = {0};
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, take_all, &taken[i]);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(taken[0] + taken[1] + taken[2], 200);
}

TEST(limits_hold_through_an_outage_and_are_shared_again_afterwards)
{
    keep_log();
    redis_server_start(&redis, "");
    AUTO_EXPIRING struct expiring *expiring = open_expiring(redis.url), *other = open_expiring(redis.url);
    ck_assert(expiring_take(expiring, "slots", 2, HOUR));

    redis_server_stop(&redis);
    ck_assert(expiring_take(expiring, "slots", 2, HOUR));
    ck_assert(!expiring_take(expiring, "slots", 2, HOUR));
    ck_assert_int_eq(expiring_count(expiring, "slots"), 2);
    ck_assert_int_lt(expiring_check(expiring), 0);
    expect_in(error_message(), redis.socket);

    redis_server_start(&redis, "");
    WAIT_UNTIL(expiring_count(expiring, "slots") == 2 && strstr(kept_log(), "is back"));
    ck_assert(!expiring_take(expiring, "slots", 2, HOUR));
    ck_assert(expiring_take(expiring, "cooldown", 1, HOUR) && !expiring_take(other, "cooldown", 1, HOUR));
    ck_assert_int_eq(times_in(kept_log(), "warning: cannot use Redis"), 1);
    ck_assert_int_eq(times_in(kept_log(), "\n"), 2);
}

TEST(a_redis_that_hangs_is_an_outage_and_a_slot_that_it_missed_expires)
{
    keep_log();
    redis_server_start(&redis, "");
    AUTO_EXPIRING struct expiring *expiring = open_expiring(redis.url), *other = open_expiring(redis.url);
    uint64_t token = expiring_take(expiring, "slots", 1, 3 * SECOND);

    kill(redis.process.pid, SIGSTOP);
    ck_assert(expiring_take(expiring, "cooldown", 1, HOUR));
    expect_in(kept_log(), "no answer in time");
    expiring_give_back(expiring, "slots", token);
    ck_assert_int_eq(expiring_count(expiring, "slots"), 0);

    kill(redis.process.pid, SIGCONT);
    WAIT_UNTIL(expiring_take(other, "slots", 1, HOUR));
    ck_assert_int_eq(expiring_count(expiring, "cooldown"), 1);
}

TEST(a_quick_restart_of_redis_is_no_outage)
{
    keep_log();
    redis_server_start(&redis, "");
    AUTO_EXPIRING struct expiring *expiring = open_expiring(redis.url);
    ck_assert(expiring_take(expiring, "cooldown", 1, HOUR));
    redis_server_stop(&redis);
    redis_server_start(&redis, "");
    ck_assert_int_eq(expiring_count(expiring, "cooldown"), 1);
    ck_assert_str_eq(kept_log(), "");
}

TEST(a_redis_that_refuses_is_named_and_done_without)
{
    keep_log();
    redis_server_start(&redis, "--requirepass sesame");
    AUTO_EXPIRING struct expiring *expiring = open_expiring(redis.url);
    ck_assert_int_lt(expiring_check(expiring), 0);
    expect_in(error_message(), "NOAUTH");
    ck_assert(expiring_take(expiring, "slots", 1, HOUR) && !expiring_take(expiring, "slots", 1, HOUR));
}

TEST(redis_over_tcp_takes_a_user_a_password_and_a_database)
{
    /* A model server that is down keeps a loopback port for us that nobody listens on. */
    struct model_server *holder = model_server_start();
    model_server_set_down(holder, true);
    const char *address = model_server_url(holder) + strlen("http://");
    redis_server_start(&redis, format("--bind 127.0.0.1 --port %s --requirepass 'p@ss/word'"
                                      " --user bard on '>lute' '~hearsay:*' +@all",
                                      strchr(address, ':') + 1));

    AUTO_EXPIRING struct expiring *plain = open_expiring(format("redis://:p%%40ss%%2Fword@%s/3", address));
    AUTO_EXPIRING struct expiring *named = open_expiring(format("redis://bard:lute@%s/3", address));
    AUTO_EXPIRING struct expiring *apart = open_expiring(format("redis://bard:lute@%s", address));
    AUTO_EXPIRING struct expiring *wrong = open_expiring(format("redis://bard:sesame@%s", address));
    ck_assert(expiring_take(plain, "slots", 1, HOUR));
    ck_assert_int_eq(expiring_count(named, "slots"), 1);
    must(expiring_check(apart));
    ck_assert_int_eq(expiring_count(apart, "slots"), 0);
    ck_assert_int_lt(expiring_check(wrong), 0);
    ck_assert_str_eq(
        error_message(),
        format("cannot use Redis at %s: it refuses the user or the password in redis.url", address));
    model_server_stop(&holder);
}

TEST(redis_urls_are_read)
{
    static const char *const cases[][2] = {
        {"redis://cache", "-|-|cache|6379|0"},
        {" REDIS://cache:7000/ ", "-|-|cache|7000|0"},
        {"redis://:a:b%40c%2Fd@cache/2", "-|a:b@c/d|cache|6379|2"},
        {"redis://:a@b/c #d?@cache", "-|a@b/c #d?|cache|6379|0"},
        {"redis://secret@cache", "-|secret|cache|6379|0"},
        {"redis://me:100%25%zz@[::1]:7000/15", "me|100%%zz|::1|7000|15"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct redis_url url;
        must(redis_url_parse(&test_arena, cases[i][0], &url));
        ck_assert_str_eq(format("%s|%s|%s|%d|%d", url.user ? url.user : "-",
                                url.password ? url.password : "-", url.host, url.port, url.database),
                         cases[i][1]);
    }
}

TEST(a_bad_redis_url_is_refused_without_its_password)
{
    const char *urls[] = {"sesame",
                          "http://:sesame@cache",
                          "rediss://:sesame@cache",
                          "redis://:sesame@",

                          "redis://me:sesame",
                          "redis://:sesame@cache:70000",
                          "redis://:sesame@cache/one",
                          "redis://:sesame@[::1",
                          "unix://sesame",
                          "unix:///run/redis?password=sesame",
                          format("unix:///%0200d", 0)};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        struct expiring *expiring;
        ck_assert_msg(expiring_open(urls[i], &expiring) < 0, "%s was taken", urls[i]);
        expect_in(error_message(), "redis.url");
        expect_not_in(error_message(), "sesame");
    }
}

TEST(back_off_doubles_with_each_new_attempt_up_to_a_limit)
{
    struct backoff backoff = {0};
    ck_assert(!backoff_holds(&backoff) && !backoff_succeed(&backoff));
    int64_t together = clock_monotonic() - 5 * SECOND;
    ck_assert(backoff_fail(&backoff, together, "it hangs"));
    ck_assert(!backoff_fail(&backoff, together, "it hangs"));
    ck_assert_int_ge(backoff.pause, 5 * SECOND);
    ck_assert_int_le(backoff.pause, clock_monotonic() - together);

    for (int i = 0; i < 5; i++) {
        int64_t before = backoff.pause;
        backoff_fail(&backoff, backoff.failed_at + 1, "it is off");
        ck_assert_int_eq(backoff.pause, MIN(2 * before, 30 * SECOND));
    }
    ck_assert(backoff_holds(&backoff) && backoff_succeed(&backoff) && !backoff_holds(&backoff));
}
