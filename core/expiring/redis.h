/* The pools of core/expiring/expiring.h as Redis keeps them: each is a sorted set of tokens, scored by when
 * they expire on Redis's own clock. */
#pragma once

#include "core/arena.h"

/* redis.url is redis://[[user]:password@]host[:port][/db] or unix:///path. */
struct redis_url {
    const char *socket; /* or NULL, for a host and a port */
    const char *host;
    int port;
    const char *user, *password; /* each NULL if there is none */
    int database;
    const char *shown; /* for messages: the address alone */
};

/* The error repeats no part of the text, since any part of a mistyped URL may be its password. */
MUST_CHECK int redis_url_parse(struct arena *arena, const char *text, struct redis_url *url);

struct redisContext;

MUST_CHECK int expiring_redis_connect(const struct redis_url *url, struct redisContext **redis);
void expiring_redis_close(struct redisContext **redis);

enum expiring_verb {
    EXPIRING_TAKE,      /* answers 1 if the token is now out, and 0 if `limit` others are */
    EXPIRING_GIVE_BACK, /* answers nothing of use */
    EXPIRING_COUNT,     /* answers how many are out */
};

/* A step is atomic, and safe to repeat. */
struct expiring_step {
    enum expiring_verb verb;
    const char *pool;
    uint64_t token;
    int64_t limit, lifetime;
    int64_t answer;
};

/* After any failure the connection is of no more use. -EPIPE means that Redis had closed it. */
MUST_CHECK int expiring_redis_run(struct redisContext *redis, struct expiring_step *step);
