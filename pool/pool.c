#include "pool/pool.h"

#include "core/backoff.h"
#include "core/clock.h"
#include "core/expiring/expiring.h"
#include "core/heap.h"
#include "core/log.h"
#include "pipeline/table_guard.h"
#include "pool/store/store.h"
#include "pool/wire/hub.h"
#include "pool/worker/launcher.h"

#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>

enum { PATIENCE_SECONDS = 20, FROZEN_SECONDS = 30 };

#define BUSY_STEP INT64_C(50)
#define IDLE_STEP INT64_C(200)
#define BUSY_BEAT SECOND
#define IDLE_BEAT (2 * SECOND)
#define PRUNING_INTERVAL (10 * MINUTE)

struct pool {
    pthread_t thread;
    atomic_bool is_stopping;
    const struct settings *settings;
    int64_t feed_connection;
};

/* All that lasts for one term. Any failure ends it, and the next starts from what is stored. */
struct term {
    const struct settings *settings;
    struct store store;
    struct expiring *expiring;
    struct hub *hub;
    struct launcher *launcher;
    struct coordinator *coordinator;
    int64_t beat_at, next_pruning;
};

int pool_check_settings(const struct settings *settings)
{
    if (!settings->pool_enabled)
        return 0;
    TRY(coordinator_check_settings(settings));
    TRY(hub_check_settings(settings));
    return launcher_check_settings(settings);
}

static void send_to(void *term, uint64_t connection, const pb_to_worker *message)
{
    hub_send(((struct term *)term)->hub, connection, message);
}

static void hang_up(void *term, uint64_t connection, Communication__ErrorCode code, const char *description)
{
    hub_hang_up(((struct term *)term)->hub, connection, code, description);
}

/* A worker's leases live while one of its tokens does. Sessions are random, so realms may share a Redis. */
static const char *liveness(struct arena *arena, const char *identity, uint64_t session)
{
    return arena_printf(arena, "lease:%s:%" PRIu64, identity, session);
}

static void note_alive(void *context, const char *identity, uint64_t session)
{
    AUTO_ARENA struct arena arena = {0};
    struct term *term = context;
    if (expiring_is_shared(term->expiring))
        expiring_take(term->expiring, liveness(&arena, identity, session), INT32_MAX,
                      term->settings->pool_lease);
}

static bool is_alive(void *term, const char *identity, uint64_t session)
{
    AUTO_ARENA struct arena arena = {0};
    return expiring_count(((struct term *)term)->expiring, liveness(&arena, identity, session)) > 0;
}

static void heard(void *coordinator, uint64_t connection, const pb_from_worker *message)
{
    coordinator_hear(coordinator, connection, message, clock_monotonic());
}

static void left(void *coordinator, uint64_t connection)
{
    coordinator_lose_connection(coordinator, connection, clock_monotonic());
}

static enum worker_health health_of(void *context, const char *identity)
{
    const struct term *term = context;
    int64_t silence = coordinator_silence_of(term->coordinator, identity);
    return silence < 0 ? WORKER_ABSENT : silence > term->settings->pool_lease ? WORKER_HUNG : WORKER_WELL;
}

static int begin_term(struct term *term, int64_t feed_connection)
{
    const struct settings *settings = term->settings;
    uint64_t last_epoch, last_order;
    TRY(db_open(&settings->realm_characters_database, PATIENCE_SECONDS, &term->store.db));
    table_guard_attach(term->store.db);
    /* Frozen in a commit, we must not keep our successor waiting for ever. */
    TRY(db_exec(term->store.db, "SET wait_timeout = ?", (int)FROZEN_SECONDS));
    TRY(store_begin_term(&term->store, feed_connection, settings->pool_abandon_after, &last_epoch,
                         &last_order));
    TRY(expiring_open(settings->redis_url, &term->expiring));
    TRY(hub_open(settings, &term->hub));
    TRY(launcher_open(settings, hub_address(term->hub), &term->launcher));
    term->coordinator =
        coordinator_new(settings, (struct coordinator_ports){send_to, hang_up, note_alive, is_alive, term},
                        last_epoch, last_order, clock_monotonic());
    TRY(store_load(&term->store, term->coordinator));
    log_info("the pool's workers connect to %s", hub_address(term->hub));
    return 0;
}

static void end_term(struct term *term)
{
    launcher_close(&term->launcher);
    coordinator_free(&term->coordinator);
    hub_close(&term->hub);
    expiring_close(&term->expiring);
    db_close(&term->store.db);
}

static void log_endings(const struct changes *changes)
{
    FOR_EACH (match, changes->matches)
        if ((*match)->state >= MATCH_DONE)
            log_info("match %" PRIu64 " %s%s%s", (*match)->id, match_state_name((*match)->state),
                     *(*match)->reason ? ": " : "", (*match)->reason);
}

static int step(struct term *term)
{
    struct coordinator *coordinator = term->coordinator;
    TRY(store_read_news(&term->store, coordinator));
    int64_t now = clock_monotonic();
    const struct changes *changes = coordinator_step(coordinator, now);
    bool is_idle = coordinator_is_idle(coordinator);
    bool is_beat = now - term->beat_at >= (is_idle ? IDLE_BEAT : BUSY_BEAT);
    AUTO_JSON json_t *report = is_beat ? coordinator_report(coordinator) : NULL;
    if (is_beat || !changes_are_empty(changes))
        TRY(store_commit(&term->store, changes, report));
    log_endings(changes);
    coordinator_committed(coordinator);
    term->beat_at = is_beat ? now : term->beat_at;

    if (now >= term->next_pruning) {
        int has_more = store_prune(&term->store, term->settings->pool_keep);
        if (has_more < 0)
            log_warning("pool: cannot prune: %s", error_message());
        term->next_pruning = has_more > 0 ? now + SECOND : now + PRUNING_INTERVAL;
    }
    launcher_tend(term->launcher, health_of, term);
    hub_wait(term->hub, is_idle ? IDLE_STEP : BUSY_STEP, &(struct hub_listener){heard, left, coordinator});
    return 0;
}

static void *work(void *context)
{
    struct pool *pool = context;
    struct trouble trouble = {0};
    while (!pool->is_stopping) {
        struct term term = {.settings = pool->settings, .beat_at = NEVER};
        int r = begin_term(&term, pool->feed_connection);
        while (r >= 0 && !pool->is_stopping && (r = step(&term)) >= 0)
            trouble.backoff = 0;
        if (r >= 0) {
            coordinator_wind_up(term.coordinator);
            r = step(&term);
        }
        int64_t pause = 0;
        if (r < 0) {
            error_set("pool: %s", error_message());
            pause = note_trouble(&trouble);
        }
        end_term(&term);
        for (int64_t until = clock_monotonic() + pause; !pool->is_stopping && clock_monotonic() < until;)
            poll(NULL, 0, BUSY_STEP);
    }
    return NULL;
}

void pool_stay_off(struct db *leading)
{
    if (store_stop_all(leading, "the pool was turned off") < 0)
        log_warning("cannot stop the pool's matches: %s", error_message());
}

int pool_start(const struct settings *settings, struct db *leading, struct pool **started)
{
    int64_t feed_connection;
    TRY(db_query_int(leading, &feed_connection, "SELECT CONNECTION_ID()"));
    struct pool *pool = must_allocate(1, sizeof *pool);
    pool->settings = settings;
    pool->feed_connection = feed_connection;
    int failure = pthread_create(&pool->thread, NULL, work, pool);
    if (failure) {
        free(pool);
        return errorf(-EIO, "cannot start a thread: %s", strerror(failure));
    }
    *started = pool;
    return 0;
}

void pool_stop(struct pool **pool)
{
    if (!*pool)
        return;
    (*pool)->is_stopping = true;
    pthread_join((*pool)->thread, NULL);
    free(*pool);
    *pool = NULL;
}
