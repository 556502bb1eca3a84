/* The pools of core/expiring/expiring.h as Redis keeps them: a sorted set each, of tokens scored by when they
 * expire on Redis's own clock. After any failure the connection is of no more use. -EPIPE means that it was
 * closed. */
#pragma once

#include "core/expiring/redis_url.h"

struct redisContext;

MUST_CHECK int expiring_redis_connect(const struct redis_url *url, struct redisContext **redis);
void expiring_redis_close(struct redisContext **redis);

enum expiring_verb {
    EXPIRING_TAKE,      /* answers 1 if the token is now out, and 0 if `limit` others are */
    EXPIRING_GIVE_BACK, /* answers nothing of use */
    EXPIRING_COUNT,     /* answers how many are out */
};

/* Each is atomic, and safe to repeat. */
struct expiring_step {
    enum expiring_verb verb;
    const char *pool;
    uint64_t token;
    int64_t limit, lifetime;
    int64_t answer;
};

/* In one round trip. */
MUST_CHECK int expiring_redis_run(struct redisContext *redis, struct expiring_step *steps, size_t count);
