#include "core/expiring/redis.h"

#include "core/address.h"
#include "core/error.h"
#include "core/string_list.h"
#include "core/text.h"
#include "core/url.h"

#include <hiredis/hiredis.h>
#include <signal.h>
#include <string.h>

static const struct timeval TIMEOUT = {.tv_usec = 500000};

static int malformed(const char *why)
{
    return errorf(-EBADMSG, "redis.url %s; write redis://[[user]:password@]host[:port][/db] or unix:///path",
                  why);
}

/* The last @ ends the password, so that one with an @, a / or a space in it needs no escaping. */
static const char *with_password_escaped(struct arena *arena, const char *text)
{
    struct text url = {.arena = arena};
    const char *start = text + strlen("redis://"), *end = strrchr(text, '@');
    for (const char *c = text; *c; c++)
        text_addf(&url, end && c >= start && c < end && strchr("@/?# ", *c) ? "%%%02X" : "%c",
                  (unsigned char)*c);
    return text_string(&url);
}

static int parse_tcp_url(struct arena *arena, const char *text, struct redis_url *url)
{
    AUTO_URL CURLU *parts = curl_url();
    CURLUcode code =
        curl_url_set(parts, CURLUPART_URL, with_password_escaped(arena, text), CURLU_NON_SUPPORT_SCHEME);
    if (code != CURLUE_OK)
        return malformed(arena_printf(arena, "is not a URL (%s)", curl_url_strerror(code)));
    const char *host = url_part(arena, parts, CURLUPART_HOST, 0),
               *port = url_part(arena, parts, CURLUPART_PORT, 0);
    const char *path = url_part(arena, parts, CURLUPART_PATH, 0);
    int64_t database = 0;
    if (!host || (path[1] && !text_to_integer(path + 1, &database)) || database < 0 || database > INT_MAX)
        return malformed("has no host, or a database that is not a number");
    const char *user = url_part(arena, parts, CURLUPART_USER, CURLU_URLDECODE);
    const char *password = url_part(arena, parts, CURLUPART_PASSWORD, CURLU_URLDECODE);
    port = port ? port : "6379";
    /* As for redis-cli, a lone word before the @ is the password. */
    *url = (struct redis_url){.host = *host == '[' ? arena_copy(arena, host + 1, strlen(host) - 2) : host,
                              .port = (int)strtol(port, NULL, 10),
                              .user = password && user && *user ? user : NULL,
                              .password = password ? password : user,
                              .database = (int)database,
                              .shown = arena_printf(arena, "%s:%s", host, port)};
    if (url->password && !*url->password)
        url->password = NULL;
    return 0;
}

int redis_url_parse(struct arena *arena, const char *text, struct redis_url *url)
{
    text = text_trim(arena_strdup(arena, text));
    if (strpbrk(strchr(text, '@') ? strrchr(text, '@') : text, "?#"))
        return malformed("has options, which are not supported");
    if (STARTS_WITH(text, "redis://"))
        return parse_tcp_url(arena, text, url);
    if (STARTS_WITH(text, "rediss://"))
        return malformed("asks for TLS, which is not supported");
    if (!STARTS_WITH(text, "unix:///"))
        return malformed("is not a Redis URL");
    const char *path = text + strlen("unix://");
    *url = (struct redis_url){.socket = path, .shown = path};
    return strlen(path) > LONGEST_SOCKET_PATH ? malformed("has a path that is too long for a socket") : 0;
}

#define DROP_EXPIRED                                           \
    "local time = redis.call('TIME') "                         \
    "local now = time[1] * 1000 + math.floor(time[2] / 1000) " \
    "redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now) "

/* The arguments are the token, the limit and the lifetime. A key goes when its last token does. */
static const char *const scripts[] = {
    [EXPIRING_TAKE] = DROP_EXPIRED "if redis.call('ZSCORE', KEYS[1], ARGV[1]) then return 1 end "
                                   "if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end "
                                   "redis.call('ZADD', KEYS[1], now + ARGV[3], ARGV[1]) "
                                   "local last = redis.call('ZRANGE', KEYS[1], -1, -1, 'WITHSCORES') "
                                   "redis.call('PEXPIREAT', KEYS[1], last[2]) "
                                   "return 1",
    [EXPIRING_GIVE_BACK] = "return redis.call('ZREM', KEYS[1], ARGV[1])",
    [EXPIRING_COUNT] = DROP_EXPIRED "return redis.call('ZCARD', KEYS[1])",
};

/* hiredis writes with write(), which raises SIGPIPE if Redis has gone. */
static int get_reply(redisContext *redis, redisReply **reply)
{
    sigset_t broken_pipe, before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    errno = 0;
    bool answered = redisGetReply(redis, (void **)reply) == REDIS_OK;
    bool timed_out = errno == EAGAIN || errno == ETIMEDOUT;
    if (!answered)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (answered)
        return 0;
    return timed_out ? errorf(-ETIMEDOUT, "no answer in time") : errorf(-EPIPE, "%s", redis->errstr);
}

/* -EPROTO if Redis answers with an error. */
static int get_answer(redisContext *redis, int64_t *answer)
{
    redisReply *reply;
    TRY(get_reply(redis, &reply));
    *answer = reply->integer;
    int r = reply->type == REDIS_REPLY_ERROR ? errorf(-EPROTO, "%.200s", reply->str) : 0;
    freeReplyObject(reply);
    return r;
}

static int log_in(redisContext *redis, const struct redis_url *url)
{
    int64_t answer;
    if (url->password) {
        if (url->user)
            redisAppendCommand(redis, "AUTH %s %s", url->user, url->password);
        else
            redisAppendCommand(redis, "AUTH %s", url->password);
        int r = get_answer(redis, &answer);
        /* Not in Redis's words, which may quote the command. */
        TRY(r == -EPROTO ? errorf(r, "it refuses the user or the password in redis.url") : r);
    }
    if (url->database) {
        redisAppendCommand(redis, "SELECT %d", url->database);
        TRY(get_answer(redis, &answer));
    }
    return 0;
}

int expiring_redis_connect(const struct redis_url *url, redisContext **redis)
{
    *redis = url->socket ? redisConnectUnixWithTimeout(url->socket, TIMEOUT)
                         : redisConnectWithTimeout(url->host, url->port, TIMEOUT);
    if (!*redis)
        return errorf(-ENOMEM, "out of memory");
    if ((*redis)->err || redisSetTimeout(*redis, TIMEOUT) != REDIS_OK)
        return errorf(-EIO, "%s", (*redis)->errstr);
    return log_in(*redis, url);
}

void expiring_redis_close(redisContext **redis)
{
    if (*redis)
        redisFree(*redis);
    *redis = NULL;
}

int expiring_redis_run(redisContext *redis, struct expiring_step *step)
{
    if (redisAppendCommand(redis, "EVAL %s 1 hearsay:%s %llu %lld %lld", scripts[step->verb], step->pool,
                           (unsigned long long)step->token, (long long)step->limit,
                           (long long)step->lifetime) != REDIS_OK)
        return errorf(-ENOMEM, "%s", redis->errstr);
    return get_answer(redis, &step->answer);
}
