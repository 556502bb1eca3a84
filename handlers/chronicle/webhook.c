#include "handlers/chronicle/webhook.h"

#include "core/heap.h"
#include "core/log.h"

#include <ctype.h>
#include <curl/curl.h>

/* Discord takes 2,000 characters a message. Escaping at most doubles a text, and a byte is at most a
 * character. */
enum { LONGEST_PART = 1000, SUPPRESS_EMBEDS = 4, TOO_MANY_REQUESTS = 429 };

#define BETWEEN_POSTS (2 * SECOND) /* a channel takes 30 a minute */
#define AFTER_A_FAILURE (5 * MINUTE)
#define PATIENCE (30 * SECOND)
#define STALE_AFTER DAY

/* Only the feed's thread runs jobs. */
static struct {
    CURLM *multi;
    CURL *call;
    struct curl_slist *headers;
    uint64_t post;
    int64_t not_before;
} sending;

int webhook_post(struct batch *batch, const char *text)
{
    while (*batch->settings->chronicle_webhook && *text) {
        char *part = text_cut(arena_strdup(batch->arena, text), LONGEST_PART);
        if (text[strlen(part)] && strrchr(part, '\n'))
            *strrchr(part, '\n') = '\0';
        TRY(db_exec(batch->db, "INSERT INTO hearsay_chronicle_posts (queued_at, text) VALUES (?, ?)",
                    db_time(batch->now), part));
        text += strlen(part);
        text += strspn(text, "\n");
    }
    return 0;
}

int webhook_erase(struct batch *batch, const char *name)
{
    return db_exec(batch->db, "DELETE FROM hearsay_chronicle_posts WHERE text REGEXP ?",
                   arena_printf(batch->arena, "(^|[^[:alnum:]])\\Q%s\\E([^[:alnum:]]|$)", name));
}

/* A backslash makes any ASCII mark a plain one. */
static const char *body_for(struct arena *arena, const char *text)
{
    struct text content = {.arena = arena};
    for (; *text; text++)
        text_addf(&content, "%s%c", isascii(*text) && ispunct(*text) ? "\\" : "", *text);
    AUTO_JSON json_t *body = json_pack("{s:s, s:i, s:{s:[]}}", "content", text_string(&content), "flags",
                                       SUPPRESS_EMBEDS, "allowed_mentions", "parse");
    return json_text(arena, body);
}

static size_t discard(char *bytes, size_t size, size_t count,
                      void *context) // NOLINT(readability-non-const-parameter)
{
    (void)bytes;
    (void)context;
    return size * count;
}

static int start_call(struct batch *batch)
{
    struct rows oldest;
    TRY(db_query(batch->db, batch->arena, &oldest,
                 "SELECT id, text, queued_at FROM hearsay_chronicle_posts ORDER BY id LIMIT 1"));
    if (!oldest.count)
        return 0;
    if (row_time(oldest.items, 2) < batch->now - STALE_AFTER) {
        TRY(db_exec(batch->db, "DELETE FROM hearsay_chronicle_posts WHERE queued_at < ?",
                    db_time(batch->now - STALE_AFTER)));
        return 0;
    }
    sending.post = row_uint(oldest.items, 0);
    sending.multi = must_have(curl_multi_init());
    sending.call = must_have(curl_easy_init());
    sending.headers = must_have(curl_slist_append(NULL, "Content-Type: application/json"));
    curl_easy_setopt(sending.call, CURLOPT_URL, batch->settings->chronicle_webhook);
    curl_easy_setopt(sending.call, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(sending.call, CURLOPT_NOPROXY, "localhost,127.0.0.1,::1");
    curl_easy_setopt(sending.call, CURLOPT_USERAGENT, "hearsay");
    curl_easy_setopt(sending.call, CURLOPT_HTTPHEADER, sending.headers);
    curl_easy_setopt(sending.call, CURLOPT_COPYPOSTFIELDS, body_for(batch->arena, row_text(oldest.items, 1)));
    curl_easy_setopt(sending.call, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(sending.call, CURLOPT_TIMEOUT_MS, (long)PATIENCE);
    curl_easy_setopt(sending.call, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(sending.call, CURLOPT_QUICK_EXIT,
                     1L); /* or giving up would wait for a stuck name server */
    curl_multi_add_handle(sending.multi, sending.call);
    return 0;
}

/* Returns whether the post is done with. The URL is a secret, and stays out of the log. */
static bool end_call(int64_t now, CURLcode outcome)
{
    long status = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(sending.call, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(sending.call, CURLINFO_RETRY_AFTER, &retry_after);
    curl_multi_remove_handle(sending.multi, sending.call);
    curl_easy_cleanup(sending.call);
    curl_multi_cleanup(sending.multi);
    curl_slist_free_all(sending.headers);
    sending.call = NULL;

    bool is_sent = status / 100 == 2, is_refused = status / 100 == 4 && status != TOO_MANY_REQUESTS;
    if (outcome != CURLE_OK && !is_sent)
        log_warning("chronicle.webhook cannot be reached: %s", curl_easy_strerror(outcome));
    else if (!is_sent && status != TOO_MANY_REQUESTS)
        log_warning("chronicle.webhook answered %ld%s", status,
                    is_refused ? ", so the post is dropped; check the URL" : "");
    sending.not_before = now + (is_sent           ? BETWEEN_POSTS
                                : retry_after > 0 ? MIN(retry_after, DAY / SECOND) * SECOND + SECOND
                                                  : AFTER_A_FAILURE);
    return is_sent || is_refused;
}

int webhook_send(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    int count;
    if (!sending.call && *batch->settings->chronicle_webhook && batch->now >= sending.not_before)
        TRY(start_call(batch));
    if (!sending.call)
        return 0;
    curl_multi_perform(sending.multi, &count);
    const CURLMsg *ended = curl_multi_info_read(sending.multi, &count);
    if (ended && end_call(batch->now, ended->data.result))
        TRY(db_exec(batch->db, "DELETE FROM hearsay_chronicle_posts WHERE id = ?", sending.post));
    return 0;
}
