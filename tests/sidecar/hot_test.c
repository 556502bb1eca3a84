#include "core/backoff.h"
#include "core/redis_url.h"
#include "tests/sidecar/errands.h"
#include "tests/support/model_server.h"
#include "tests/support/redis_server.h"

#include <pthread.h>
#include <signal.h>

#define AUTO_HOT __attribute__((cleanup(hot_close)))

static struct redis_server redis;

static struct hot *open_hot(const char *url)
{
    struct hot *hot;
    must(hot_open(url, &hot));
    return hot;
}

/* Case 0 is in process, and case 1 in Redis. */
static struct hot *open_either(int with_redis)
{
    if (with_redis)
        redis_server_start(&redis, "");
    return open_hot(with_redis ? redis.url : "");
}

TEST_EACH(a_pool_gives_out_no_more_than_its_limit, 2)
{
    AUTO_HOT struct hot *hot = open_either(_i);
    must(hot_check(hot));
    uint64_t first = hot_take(hot, "slots", 2, HOUR), second = hot_take(hot, "slots", 2, HOUR);
    ck_assert(first && second && first != second);
    ck_assert(!hot_take(hot, "slots", 2, HOUR));
    ck_assert(!hot_take(hot, "closed", 0, HOUR));
    ck_assert(hot_take(hot, "another pool, 100% ж", 1, INT64_MAX));
    ck_assert_int_eq(hot_count(hot, "another pool, 100% ж"), 1);

    hot_give_back(hot, "slots", first);
    hot_give_back(hot, "slots", first);
    hot_give_back(hot, "closed", second);
    hot_give_back(hot, "slots", 0);
    ck_assert_int_eq(hot_count(hot, "slots"), 1);
    ck_assert(hot_take(hot, "slots", 2, HOUR));
    ck_assert(!hot_take(hot, "slots", 2, HOUR));
}

TEST_EACH(each_token_expires_by_itself, 2)
{
    AUTO_HOT struct hot *hot = open_either(_i);
    ck_assert(hot_take(hot, "no cooldown", 1, 0) && hot_take(hot, "no cooldown", 1, 0));

    int64_t before = clock_monotonic();
    ck_assert(hot_take(hot, "scenes", 2, HOUR) && hot_take(hot, "scenes", 2, 60));
    WAIT_UNTIL(hot_count(hot, "scenes") < 2);
    ck_assert_int_ge(clock_monotonic() - before, 58);
    WAIT_UNTIL(hot_take(hot, "scenes", 2, HOUR));
    ck_assert_int_eq(hot_count(hot, "scenes"), 2);
}

TEST(cooldowns_outlast_the_sweeping_of_spent_ones)
{
    AUTO_HOT struct hot *hot = open_hot("");
    for (int bot = 0; bot < 5000; bot++)
        ck_assert(hot_take(hot, format("bot:%d", bot), 1, bot % 10 ? 0 : HOUR));
    for (int bot = 0; bot < 5000; bot++)
        ck_assert_int_eq(hot_count(hot, format("bot:%d", bot)), bot % 10 == 0);
}

TEST(sidecars_share_pools_and_a_crashed_ones_tokens_expire)
{
    redis_server_start(&redis, "");
    struct hot *crashing = open_hot(redis.url);
    AUTO_HOT struct hot *other = open_hot(redis.url);
    uint64_t token = hot_take(crashing, "slots", 1, HOUR);
    ck_assert(!hot_take(other, "slots", 1, HOUR));
    ck_assert_str_eq(redis_server_ask(&redis, "KEYS '*'"), "hearsay:slots");
    hot_give_back(crashing, "slots", token);

    ck_assert(hot_take(crashing, "slots", 1, 100) && hot_take(crashing, "forgotten", 1, 100));
    hot_close(&crashing);
    WAIT_UNTIL(hot_take(other, "slots", 1, HOUR));
    WAIT_UNTIL(text_equal(redis_server_ask(&redis, "KEYS '*'"), "hearsay:slots"));
}

static void *take_all(void *taken)
{
    AUTO_HOT struct hot *hot = open_hot(redis.url);
    for (int pool = 0; pool < 200; pool++)
        *(int *)taken +=
            hot_take(hot, (char[]){(char)('a' + pool / 20), (char)('a' + pool % 20), 0}, 1, HOUR) != 0;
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

TEST(limits_hold_through_an_outage_and_redis_is_told_afterwards)
{
    keep_log();
    redis_server_start(&redis, "");
    AUTO_HOT struct hot *hot = open_hot(redis.url), *other = open_hot(redis.url);
    ck_assert(hot_take(hot, "slots", 2, HOUR));

    redis_server_stop(&redis);
    ck_assert(hot_take(hot, "slots", 2, HOUR));
    ck_assert(!hot_take(hot, "slots", 2, HOUR));
    ck_assert_int_eq(hot_count(hot, "slots"), 2);
    ck_assert_int_lt(hot_check(hot), 0);
    expect_in(error_message(), redis.socket);

    redis_server_start(&redis, "");
    WAIT_UNTIL(hot_count(hot, "slots") == 2 && strstr(kept_log(), "is back"));
    ck_assert_int_eq(hot_count(other, "slots"), 2);
    ck_assert_int_eq(times_in(kept_log(), "warning: cannot use Redis"), 1);
    ck_assert_int_eq(times_in(kept_log(), "\n"), 2);
}

TEST(a_redis_that_hangs_is_an_outage_and_learns_what_was_given_back)
{
    keep_log();
    redis_server_start(&redis, "");
    AUTO_HOT struct hot *hot = open_hot(redis.url), *other = open_hot(redis.url);
    uint64_t token = hot_take(hot, "slots", 1, HOUR);

    kill(redis.process.pid, SIGSTOP);
    ck_assert(hot_take(hot, "cooldown", 1, HOUR));
    expect_in(kept_log(), "no answer in time");
    hot_give_back(hot, "slots", token);
    ck_assert_int_eq(hot_count(hot, "slots"), 0);

    kill(redis.process.pid, SIGCONT);
    ck_assert_int_eq(hot_count(other, "slots"), 1);
    WAIT_UNTIL((hot_settle(hot), hot_count(other, "slots") == 0));
    ck_assert_int_eq(hot_count(other, "cooldown"), 1);
}

TEST(a_quick_restart_of_redis_is_no_outage)
{
    keep_log();
    redis_server_start(&redis, "");
    AUTO_HOT struct hot *hot = open_hot(redis.url);
    ck_assert(hot_take(hot, "cooldown", 1, HOUR));
    redis_server_stop(&redis);
    redis_server_start(&redis, "");
    ck_assert_int_eq(hot_count(hot, "cooldown"), 1);
    ck_assert_str_eq(kept_log(), "");
}

TEST(a_redis_that_refuses_is_named_and_done_without)
{
    keep_log();
    redis_server_start(&redis, "--requirepass sesame");
    AUTO_HOT struct hot *hot = open_hot(redis.url);
    ck_assert_int_lt(hot_check(hot), 0);
    expect_in(error_message(), "NOAUTH");
    ck_assert(hot_take(hot, "slots", 1, HOUR) && !hot_take(hot, "slots", 1, HOUR));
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

    AUTO_HOT struct hot *plain = open_hot(format("redis://:p%%40ss/word@%s/3", address));
    AUTO_HOT struct hot *named = open_hot(format("redis://bard:lute@%s/3", address));
    AUTO_HOT struct hot *apart = open_hot(format("redis://bard:lute@%s", address));
    AUTO_HOT struct hot *wrong = open_hot(format("redis://bard:sesame@%s", address));
    ck_assert(hot_take(plain, "slots", 1, HOUR));
    ck_assert_int_eq(hot_count(named, "slots"), 1);
    must(hot_check(apart));
    ck_assert_int_eq(hot_count(apart, "slots"), 0);
    ck_assert_int_lt(hot_check(wrong), 0);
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
        {"redis://:a:b@c/d@cache/2", "-|a:b@c/d|cache|6379|2"},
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
        struct hot *hot;
        ck_assert_msg(hot_open(urls[i], &hot) < 0, "%s was taken", urls[i]);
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
