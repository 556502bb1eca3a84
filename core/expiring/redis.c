#include "core/expiring/redis.h"

#include "core/error.h"

#include <hiredis/hiredis.h>
#include <signal.h>
#include <string.h>

static const struct timeval PATIENCE = {.tv_usec = 500000};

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
    *redis = url->socket ? redisConnectUnixWithTimeout(url->socket, PATIENCE)
                         : redisConnectWithTimeout(url->host, url->port, PATIENCE);
    if (!*redis)
        return errorf(-ENOMEM, "out of memory");
    if ((*redis)->err || redisSetTimeout(*redis, PATIENCE) != REDIS_OK)
        return errorf(-EIO, "%s", (*redis)->errstr);
    return log_in(*redis, url);
}

void expiring_redis_close(redisContext **redis)
{
    if (*redis)
        redisFree(*redis);
    *redis = NULL;
}

int expiring_redis_run(redisContext *redis, struct expiring_step *steps, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (redisAppendCommand(redis, "EVAL %s 1 hearsay:%s %llu %lld %lld", scripts[steps[i].verb],
                               steps[i].pool, (unsigned long long)steps[i].token, (long long)steps[i].limit,
                               (long long)steps[i].lifetime) != REDIS_OK)
            return errorf(-ENOMEM, "%s", redis->errstr);
    for (size_t i = 0; i < count; i++)
        TRY(get_answer(redis, &steps[i].answer));
    return 0;
}
