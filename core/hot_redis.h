/* The pools of core/hot.h as Redis keeps them: a sorted set each, of tokens scored by when they expire on
 * Redis's own clock. After any failure the connection is of no more use. -EPIPE means that it was closed. */
#pragma once

#include "core/redis_url.h"

struct redisContext;

MUST_CHECK int hot_redis_connect(const struct redis_url *url, struct redisContext **redis);
void hot_redis_close(struct redisContext **redis);

enum hot_verb {
    HOT_TAKE,      /* answers 1 if the token is now out, and 0 if `limit` others are */
    HOT_GIVE_BACK, /* answers nothing of use */
    HOT_COUNT,     /* answers how many are out */
};

/* Each is atomic, and safe to repeat. */
struct hot_step {
    enum hot_verb verb;
    const char *pool;
    uint64_t token;
    int64_t limit, lifetime;
    int64_t answer;
};

/* In one round trip. */
MUST_CHECK int hot_redis_run(struct redisContext *redis, struct hot_step *steps, size_t count);
