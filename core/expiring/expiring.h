/* Pools of tokens that expire by themselves. A model slot is a token that is given back, and a
 * cooldown is the one token of its pool, which is not. The pools are in this process, or in Redis, where
 * every sidecar on that Redis shares them. While Redis is away they are in this process, after a warning.
 * Nothing durable may be only here. One thread uses a struct expiring, and no call blocks it for long. */
#pragma once

#include "core/base.h"

struct expiring;

/* "" means no Redis. Only a URL that cannot be read is an error; the error never repeats its password. */
MUST_CHECK int expiring_open(const char *redis_url, struct expiring **expiring);
void expiring_close(struct expiring **expiring);

/* A token that lasts `lifetime` milliseconds, or 0 if `limit` of the pool's are out. */
uint64_t expiring_take(struct expiring *expiring, const char *pool, int64_t limit, int64_t lifetime);
void expiring_give_back(struct expiring *expiring, const char *pool, uint64_t token);

/* How many of the pool's tokens are out. */
int64_t expiring_count(struct expiring *expiring, const char *pool);

/* Fails, with the cause, if a Redis is configured and does not answer. */
MUST_CHECK int expiring_check(struct expiring *expiring);

/* Whether a Redis is configured, so that tokens may come and go by another process's doing. */
bool expiring_is_shared(const struct expiring *expiring);
