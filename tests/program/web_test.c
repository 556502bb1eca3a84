/* The dashboard's server: who gets in, and that it never stands in the feed's way. */
#include "tests/fixtures/dashboard.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define TOKEN "correct-horse-battery"
#define PENDING "SELECT COUNT(*) FROM hearsay_events WHERE state = 'pending'"

static void expect_the_feed_to_run(void)
{
    given(NOON, "death", death_json(bot("Moo"), bot("Grub"), HERE));
    wait_for_sql("0", PENDING);
}

static void stop(struct process sidecar)
{
    kill(sidecar.pid, SIGTERM);
    struct outcome outcome = process_finish(sidecar);
    ck_assert_msg(outcome.status == 0, "status %d: %s", outcome.status, outcome.err);
}

static struct http_answer ask(const char *method, const char *host, const char *more)
{
    return http_exchange(
        port, format("%s /healthz HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n%s\r\n", method, host, more));
}

TEST(every_answer_has_the_policy_and_only_get_and_head_are_taken)
{
    struct process sidecar = start_dashboard("");
    const char *const paths[][2] = {{"/", "text/html"},
                                    {"/api/status", "application/json"},
                                    {"/nothing", "application/json"},
                                    {"/metrics", "text/plain"}};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *headers = http_get(port, paths[i][0], "").headers;
        expect_in(headers, "Content-Security-Policy: default-src 'none'; script-src 'self';");
        expect_in(headers, "X-Content-Type-Options: nosniff");
        expect_in(headers, format("Content-Type: %s", paths[i][1]));
    }
    struct http_answer head = ask("HEAD", "localhost", "");
    ck_assert(head.status == 200 && !*head.body);
    const char *const methods[] = {"POST", "PUT", "DELETE", "OPTIONS", "TRACE", "PATCH"};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        struct http_answer answer =
            ask(methods[i], "localhost", i % 2 ? "Content-Length: 1000000000\r\n" : "");
        ck_assert_int_eq(answer.status, 405);
        expect_in(answer.headers, "Allow: GET, HEAD");
    }
    ck_assert_int_ne(http_get(port, format("/%020000d", 0), "").status, 200);
    stop(sidecar);
}

TEST(the_host_must_be_one_of_ours)
{
    start_dashboard("HEARSAY_WEB_HOSTS='realm.example,\u00a0other.example'");
    const char *const ours[] = {"localhost",  "LOCALHOST:1",       "127.0.0.1:8780",
                                "[::1]:8780", "Realm.example:443", "other.example"};
    const char *const strangers[] = {"evil.example",
                                     "localhost.evil.example",
                                     "127.0.0.1.evil.example",
                                     "192.0.2.1",
                                     "",
                                     "localhost:1@evil.example",
                                     "[::1",
                                     "[::1]x"};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        ck_assert_msg(ask("GET", ours[i], "").status == 200, "%s", ours[i]);
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        ck_assert_msg(ask("GET", strangers[i], "").status == 403, "%s", strangers[i]);
    ck_assert_int_eq(http_exchange(port, "GET /api/status HTTP/1.0\r\n\r\n").status, 403);
}

TEST(with_a_token_nothing_is_served_without_it)
{
    struct process sidecar = start_dashboard(
        format("HEARSAY_WEB_TOKEN_FILE=%s", file_with("web.token", TOKEN "\r\n", strlen(TOKEN) + 2)));
    const char *const paths[] = {"/", "/api/status", "/metrics", "/healthz", "/healthz?token=" TOKEN};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        expect_in(http_get(port, paths[i], "").headers, "WWW-Authenticate: Basic");
        ck_assert_int_eq(http_get(port, paths[i], "Authorization: Bearer " TOKEN "s\r\n").status, 401);
        ck_assert_int_eq(http_get(port, paths[i], "Authorization: Basic !!\r\n").status, 401);
        ck_assert_int_eq(http_get(port, paths[i], "Authorization: Bearer " TOKEN "\r\n").status, 200);
    }
    const char *login = shell("printf anyone:" TOKEN " | base64 -w0").out;
    ck_assert_int_eq(http_get(port, "/", format("Authorization: Basic %s\r\n", login)).status, 200);
    ck_assert(!strstr(process_errors_so_far(sidecar), TOKEN));
    stop(sidecar);
}

/* 192.0.2.1 is set aside for examples, and is nobody's: nothing can listen there. */
static const char *const bad_settings[][3] = {
    {"192.0.2.1", "", "beyond loopback, which needs a token"},
    {"http://127.0.0.1", "", "is not HOST:PORT"},
    {"local_host!", "", "must be a bare name"},
    {"127.0.0.1", "HEARSAY_WEB_HOSTS='a.example;b.example'", "must be a bare name"},
    {"127.0.0.1", "HEARSAY_WEB_TOKEN_FILE=/no/such/file", "web.token_file: "},
    {"127.0.0.1", "HEARSAY_WEB_HOSTS=realm.example:80", "must be a bare name"},
};

TEST_EACH(bad_settings_are_refused_with_their_place, COUNT_OF(bad_settings))
{
    static const char *const commands[] = {"run", "run --once", "settings show", "doctor"};
    const char *const *bad = bad_settings[_i];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome outcome =
            shell(format("HEARSAY_WEB_LISTEN=%s:8780 %s hearsay %s 2>&1", bad[0], bad[1], commands[i]));
        ck_assert_int_eq(outcome.status, 1);
        expect_in(outcome.out, "HEARSAY_WEB_");
        expect_in(outcome.out, bad[2]);
    }
}

TEST(a_reload_with_a_bad_token_keeps_the_dashboard_as_it_was)
{
    struct process sidecar =
        start_dashboard(format("HEARSAY_WEB_TOKEN_FILE=%s", file_with("web.token", TOKEN, strlen(TOKEN))));
    file_with("web.token", "short", strlen("short"));
    kill(sidecar.pid, SIGHUP);
    wait_for_words(sidecar, "the old settings stay in force: HEARSAY_WEB_TOKEN_FILE: web.token_file");
    WAIT_UNTIL(http_get(port, "/healthz", "Authorization: Bearer " TOKEN "\r\n").status == 200);
    fetch("/healthz", 401);
    stop(sidecar);
}

TEST(a_taken_port_is_a_warning_and_is_taken_up_once_it_is_free)
{
    int holder;
    port = free_port(&holder);
    struct process sidecar = start_sidecar_on("127.0.0.1", "");
    wait_for_words(sidecar, "warning: no dashboard for now");
    expect_the_feed_to_run();
    close(holder);
    wait_for_words(sidecar, "the dashboard is at");
    fetch("/healthz", 200);
    kill(sidecar.pid, SIGHUP);
    wait_for_words(sidecar, "reloaded");
    WAIT_UNTIL(http_get(port, "/healthz", "").status == 200);
    stop(sidecar);
}

TEST(run_once_opens_no_port)
{
    int holder;
    struct outcome outcome =
        shell(format("HEARSAY_WEB_LISTEN=127.0.0.1:%d hearsay run --once", free_port(&holder)));
    ck_assert(outcome.status == 0 && !strstr(outcome.err, "dashboard"));
}

TEST(slow_clients_hold_up_nobody_and_are_cut_off_even_if_they_trickle)
{
    start_dashboard("");
    int slow[400];
    for (size_t i = 0; i < COUNT_OF(slow); i++)
        ck_assert_int_gt(send(slow[i] = visit(port), "GET / HTTP/1.1\r\nX: ", 19, MSG_NOSIGNAL), 0);
    fetch("/api/status", 200);
    expect_the_feed_to_run();
    int last = slow[COUNT_OF(slow) - 1];
    while (poll(&(struct pollfd){last, POLLIN, 0}, 1, 1000) == 0)
        send(last, "x", 1, MSG_NOSIGNAL);
    ck_assert_int_le(read(last, (char[1]){0}, 1), 0);
}

TEST(a_page_that_waits_for_the_database_delays_no_event_and_uses_up_the_rate_limit)
{
    start_dashboard("HEARSAY_WEB_BUSY_PERCENT=1");
    fetch("/api/pool/stuck", 200);
    AUTO_DB struct db *locker = open_database(TEST_DATABASE);
    must(db_exec(locker, "LOCK TABLES hearsay_pool_stuck WRITE"));
    int waiting = visit(port);
    static const char request[] = "GET /api/pool/stuck HTTP/1.1\r\nHost: localhost\r\n\r\n";
    ck_assert_int_gt(send(waiting, request, strlen(request), MSG_NOSIGNAL), 0);
    expect_the_feed_to_run();

    struct http_answer answer;
    while ((answer = http_get(port, "/api/pool/stuck", "")).status == 503)
        ck_assert(!strstr(answer.body, "database error"));
    ck_assert_int_eq(answer.status, 429);
    expect_in(answer.headers, "Retry-After: ");
    fetch("/", 200);
    fetch("/healthz", 200);
}

TEST(a_table_that_cannot_be_read_is_no_outage_of_the_database)
{
    start_dashboard("");
    expect_in(fetch("/metrics", 200), "\nhearsay_status_readable 1\n");
    must(db_exec(db, "LOCK TABLES hearsay_heartbeat WRITE"));
    const char *scrape = fetch("/metrics", 200);
    expect_in(scrape, "\nhearsay_database_up 1\n");
    expect_in(scrape, "\nhearsay_status_readable 0\n");
}

TEST(with_the_database_away_it_says_so_and_recovers)
{
    start_dashboard("");
    ck_assert_str_eq(members_of(fetch("/healthz", 200), "ok,database,leader"), "true|true|true");
    db_close(&db);
    ck_assert_int_eq(shell("tools/scratch-db.sh stop \"$SCRATCH_DB\"").status, 0);
    struct http_answer health = http_get(port, "/healthz", ""), status = http_get(port, "/api/status", ""),
                       metrics = http_get(port, "/metrics", "");
    ck_assert_int_eq(shell("tools/scratch-db.sh start \"$SCRATCH_DB\"").status, 0);
    ck_assert(health.status == 503 && status.status == 503);
    ck_assert_str_eq(members_of(status.body, "error"), "the database cannot be reached");
    expect_in(metrics.body, "\nhearsay_database_up 0\n");
    WAIT_UNTIL(http_get(port, "/healthz", "").status == 200);
}
