/* Against a server of our own on loopback, which holds posts to Discord's documented limits. */
#include "handlers/chronicle/webhook.h"
#include "tests/fixtures/fixture.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#define WAITING "SELECT COUNT(*) FROM hearsay_chronicle_posts"

static int listener;
static struct batch batch;

static void given_a_hook(void)
{
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    ck_assert(bind(listener, (struct sockaddr *)&address, length) == 0 && listen(listener, 4) == 0);
    ck_assert(getsockname(listener, (struct sockaddr *)&address, &length) == 0);
    set_setting("chronicle.webhook",
                format("http://127.0.0.1:%d/api/webhooks/1/hushtoken", ntohs(address.sin_port)));
    batch = (struct batch){db, &test_arena, &settings, .now = NOON};
}

/* The job and the server take turns on one thread, so a job that waited for the network would hang the test.
 */
static bool step(void)
{
    return must(webhook_send(&batch, batch.now)) == 0;
}

/* Returns the content of the next post. */
static const char *answer_with(const char *status)
{
    int connection = -1;
    char bytes[8192] = "";
    size_t length = 0;
    AUTO_JSON json_t *body = NULL;
    WAIT_UNTIL(step() && (connection = accept4(listener, NULL, NULL, SOCK_NONBLOCK)) >= 0);
    while (step() && !body) {
        ssize_t got = read(connection, bytes + length, sizeof bytes - 1 - length);
        length += got > 0 ? (size_t)got : 0;
        body = strstr(bytes, "\r\n\r\n") ? json_loads(strstr(bytes, "\r\n\r\n"), 0, NULL) : NULL;
    }
    const char *reply = format("HTTP/1.1 %s\r\nContent-Length: 0\r\n\r\n", status);
    ck_assert_int_gt(write(connection, reply, strlen(reply)), 0);
    WAIT_UNTIL(step() && read(connection, bytes, sizeof bytes) == 0);
    close(connection);
    ck_assert_str_eq(json_text(&test_arena, json_object_get(body, "allowed_mentions")), "{\"parse\":[]}");
    ck_assert_uint_le(text_characters(member_text(body, "content")), 2000);
    return arena_strdup(&test_arena, member_text(body, "content"));
}

static void expect_no_call_until(int64_t instant)
{
    batch.now = instant - 1;
    for (int i = 0; i < 5 && step(); i++)
        pause_briefly();
    ck_assert_int_lt(accept(listener, NULL, NULL), 0);
    batch.now = instant;
}

TEST(names_become_neither_mentions_nor_markup)
{
    given_a_hook();
    must(webhook_post(&batch, "@everyone <@1> **Ünder** [a](http://b)"));
    ck_assert_str_eq(answer_with("204 No Content"),
                     "\\@everyone \\<\\@1\\> \\*\\*Ünder\\*\\* \\[a\\]\\(http\\:\\/\\/b\\)");
    expect_sql("0", WAITING);
}

TEST(a_long_text_goes_in_parts_two_seconds_apart)
{
    given_a_hook();
    char stars[1501] = "";
    memset(stars, '*', 1500);
    must(webhook_post(&batch, format("first\n%s", stars)));
    ck_assert_str_eq(answer_with("204 No Content"), "first");
    expect_no_call_until(NOON + 2 * SECOND);
    ck_assert_uint_eq(strlen(answer_with("204 No Content")), 2000);
    expect_sql("1", WAITING);
}

TEST(a_post_waits_as_long_as_it_is_told_to_and_is_dropped_if_refused_or_stale)
{
    given_a_hook();
    must(webhook_post(&batch, "one"));
    must(webhook_post(&batch, "two"));
    answer_with("429 Too Many Requests\r\nRetry-After: 7");
    expect_no_call_until(NOON + 8 * SECOND);
    ck_assert_str_eq(answer_with("502 Bad Gateway"), "one");
    expect_no_call_until(batch.now + 5 * MINUTE);
    ck_assert_str_eq(answer_with("404 Not Found"), "one");
    expect_sql("1", WAITING);
    batch.now += DAY;
    step();
    expect_sql("0", WAITING);
}

TEST(the_url_is_never_shown)
{
    given_a_hook();
    setenv("HEARSAY_CHRONICLE_WEBHOOK", settings.chronicle_webhook, 1);
    const char *shown = shell("hearsay settings show; hearsay settings show --json; hearsay doctor").out;
    expect_in(shown, "chronicle.webhook");
    expect_not_in(shown, "hushtoken");
}
