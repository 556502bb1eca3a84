/* This process's own tokens are always kept here as well, so that its limits hold when Redis goes away or
 * restarts empty. */
#include "core/expiring/expiring.h"

#include "core/backoff.h"
#include "core/clock.h"
#include "core/error.h"
#include "core/expiring/redis.h"
#include "core/list.h"
#include "core/log.h"
#include "core/map.h"

#include <sys/random.h>
#include <xxhash.h>

#define LONGEST_LIFETIME (36500 * DAY)
enum { FEW_POOLS = 256 };

struct token {
    uint64_t id;
    int64_t expires;
};

struct pool {
    const char *name;
    LIST_OF(struct token) tokens;
};

struct pools {
    struct arena arena;
    struct map by_name;
    LIST_OF(struct pool *) all;
};

struct expiring {
    struct arena arena;
    struct pools pools;
    size_t sweep_at; /* a number of pools */
    uint64_t last_token;

    bool is_shared;
    struct redis_url url;
    struct redisContext *redis;
    struct backoff backoff;
};

static void drop_expired(struct pool *pool)
{
    int64_t now = clock_monotonic();
    size_t kept = 0;
    FOR_EACH (token, pool->tokens)
        if (token->expires > now)
            pool->tokens.items[kept++] = *token;
    pool->tokens.count = kept;
}

static struct pool *pool_in(struct pools *pools, const char *name)
{
    XXH128_hash_t hash = XXH3_128bits(name, strlen(name));
    struct pool *pool =
        map_ensure(&pools->arena, &pools->by_name, PAIR_KEY(hash.high64, hash.low64), sizeof *pool);
    if (!pool->name) {
        pool->name = arena_strdup(&pools->arena, name);
        LIST_ADD(&pools->arena, pools->all, pool);
    }
    return pool;
}

/* Every bot and player that ever had a cooldown leaves a pool behind. */
static void sweep(struct expiring *expiring)
{
    struct pools kept = {0};
    FOR_EACH (old, expiring->pools.all) {
        drop_expired(*old);
        struct pool *pool = NULL;
        FOR_EACH (token, (*old)->tokens) {
            pool = pool ? pool : pool_in(&kept, (*old)->name);
            LIST_ADD(&kept.arena, pool->tokens, *token);
        }
    }
    arena_reset(&expiring->pools.arena);
    expiring->pools = kept;
    expiring->sweep_at = 2 * kept.all.count + FEW_POOLS;
}

static struct pool *own_pool(struct expiring *expiring, const char *name)
{
    if (expiring->pools.all.count >= expiring->sweep_at)
        sweep(expiring);
    struct pool *pool = pool_in(&expiring->pools, name);
    drop_expired(pool);
    return pool;
}

static int run_step(struct expiring *expiring, struct expiring_step *step)
{
    if (expiring->redis) {
        /* A connection that Redis closed for being idle, or in a quick restart, is no outage. */
        int r = expiring_redis_run(expiring->redis, step);
        if (r != -EPIPE)
            return r;
        expiring_redis_close(&expiring->redis);
    }
    TRY(expiring_redis_connect(&expiring->url, &expiring->redis));
    return expiring_redis_run(expiring->redis, step);
}

static int try_redis(struct expiring *expiring, struct expiring_step *step)
{
    if (run_step(expiring, step) < 0) {
        expiring_redis_close(&expiring->redis);
        return errorf(-EIO, "cannot use Redis at %s: %s", expiring->url.shown, error_message());
    }
    if (backoff_succeed(&expiring->backoff))
        log_info("Redis at %s is back", expiring->url.shown);
    return 0;
}

/* False if there is no Redis to answer. */
static bool ask_redis(struct expiring *expiring, struct expiring_step *step)
{
    if (!expiring->is_shared || backoff_holds(&expiring->backoff))
        return false;
    int64_t started = clock_monotonic();
    if (try_redis(expiring, step) == 0)
        return true;
    if (backoff_fail(&expiring->backoff, started, error_message()))
        log_warning("%s. Meanwhile, slots and cooldowns are not shared", expiring->backoff.cause);
    return false;
}

int expiring_open(const char *redis_url, struct expiring **expiring)
{
    struct arena arena = {0};
    struct expiring opened = {.sweep_at = FEW_POOLS, .is_shared = *redis_url != '\0'};
    int r = opened.is_shared ? redis_url_parse(&arena, redis_url, &opened.url) : 0;

    /* Tokens count up from a random start, so that no two processes make the same one. */
    if (r == 0 && getentropy(&opened.last_token, sizeof opened.last_token) < 0)
        r = errorf(-EIO, "cannot get random bytes: %s", strerror(errno));
    opened.last_token /= 2;

    *expiring = NULL;
    if (r < 0) {
        arena_reset(&arena);
        return r;
    }
    *expiring = ARENA_NEW(&arena, struct expiring);
    opened.arena = arena;
    **expiring = opened;
    return 0;
}

void expiring_close(struct expiring **expiring)
{
    if (!*expiring)
        return;
    expiring_redis_close(&(*expiring)->redis);
    arena_reset(&(*expiring)->pools.arena);
    struct arena arena = (*expiring)->arena;
    arena_reset(&arena);
    *expiring = NULL;
}

uint64_t expiring_take(struct expiring *expiring, const char *pool, int64_t limit, int64_t lifetime)
{
    struct pool *own = own_pool(expiring, pool);
    if ((int64_t)own->tokens.count >= limit)
        return 0;
    lifetime = MIN(MAX(lifetime, 0), LONGEST_LIFETIME);
    struct expiring_step step = {EXPIRING_TAKE, pool, ++expiring->last_token, .limit = limit,
                                 .lifetime = lifetime};
    if (ask_redis(expiring, &step) && !step.answer)
        return 0;
    LIST_ADD(&expiring->pools.arena, own->tokens,
             (struct token){.id = step.token, .expires = clock_monotonic() + lifetime});
    return step.token;
}

void expiring_give_back(struct expiring *expiring, const char *pool, uint64_t token)
{
    if (!token)
        return;
    /* If Redis misses this, the token stays out there until it expires. */
    ask_redis(expiring, &(struct expiring_step){EXPIRING_GIVE_BACK, pool, .token = token});
    struct pool *own = own_pool(expiring, pool);
    FOR_EACH (held, own->tokens)
        if (held->id == token)
            held->expires = NEVER;
}

int64_t expiring_count(struct expiring *expiring, const char *pool)
{
    struct expiring_step step = {EXPIRING_COUNT, .pool = pool};
    int64_t shared = ask_redis(expiring, &step) ? step.answer : 0;
    int64_t own = (int64_t)own_pool(expiring, pool)->tokens.count;
    return MAX(shared, own);
}

int expiring_check(struct expiring *expiring)
{
    return expiring->is_shared ? try_redis(expiring, &(struct expiring_step){EXPIRING_COUNT, .pool = "check"})
                               : 0;
}

bool expiring_is_shared(const struct expiring *expiring)
{
    return expiring->is_shared;
}
