#include "knowledge/world/keeper.h"

#include "core/clock.h"
#include "core/log.h"

#include <pthread.h>
#include <time.h>

/* Several times what a load takes. The waiter may be the feed. */
enum { LONGEST_WAIT_SECONDS = 8 };

struct keeper {
    const struct settings *settings;
    struct world world; /* the loader's alone until `is_loaded` */
    pthread_t loader;
    pthread_mutex_t lock;
    pthread_cond_t tried;
    bool has_loader, is_loading, is_loaded, was_awaited;
    int64_t tries, next_try;

    struct quarries quarries;
    bool has_quarries;
    int64_t next_quarry_try;
};

struct keeper *keeper_new(const struct settings *settings)
{
    struct keeper *keeper = malloc(sizeof *keeper);
    if (!keeper)
        abort();
    *keeper = (struct keeper){
        .settings = settings, .lock = PTHREAD_MUTEX_INITIALIZER, .tried = PTHREAD_COND_INITIALIZER};
    return keeper;
}

void keeper_free(struct keeper **keeper)
{
    if (!*keeper)
        return;
    if ((*keeper)->has_loader)
        pthread_join((*keeper)->loader, NULL);
    world_free(&(*keeper)->world);
    arena_reset(&(*keeper)->quarries.arena);
    free(*keeper);
    *keeper = NULL;
}

static void *load(void *context)
{
    struct keeper *keeper = context;
    int r = world_load(keeper->settings, &keeper->world);
    if (r < 0)
        world_free(&keeper->world);

    pthread_mutex_lock(&keeper->lock);
    if (r < 0 && keeper->tries == 0)
        log_warning("bots know nothing of the world for now: %s", error_message());
    else if (r >= 0)
        log_info("the world is loaded: %zu NPCs and %zu quests", keeper->world.npcs.count,
                 keeper->world.quests.count);
    if (r >= 0 && *keeper->settings->realm_data_dir && !keeper->world.geography.has_files)
        log_warning(
            "this process sees no DBC files in %s/dbc, so answers leave zones out; try `hearsay doctor`",
            keeper->settings->realm_data_dir);
    keeper->is_loaded = r >= 0;
    keeper->is_loading = false;
    keeper->tries++;
    keeper->next_try = clock_monotonic() + MINUTE;
    pthread_cond_broadcast(&keeper->tried);
    pthread_mutex_unlock(&keeper->lock);
    return NULL;
}

static const struct world *get(struct keeper *keeper, bool waits)
{
    pthread_mutex_lock(&keeper->lock);
    if (!keeper->is_loaded && !keeper->is_loading && clock_monotonic() >= keeper->next_try) {
        if (keeper->has_loader)
            pthread_join(keeper->loader, NULL);
        keeper->is_loading = keeper->has_loader = pthread_create(&keeper->loader, NULL, load, keeper) == 0;
    }
    if (waits && !keeper->was_awaited) {
        struct timespec limit = {.tv_sec = time(NULL) + LONGEST_WAIT_SECONDS};
        while (keeper->is_loading && !keeper->tries &&
               pthread_cond_timedwait(&keeper->tried, &keeper->lock, &limit) == 0)
            continue;
        keeper->was_awaited = true;
    }
    const struct world *world = keeper->is_loaded ? &keeper->world : NULL;
    pthread_mutex_unlock(&keeper->lock);
    return world;
}

const struct world *keeper_peek(struct keeper *keeper)
{
    return get(keeper, false);
}

const struct world *keeper_await(struct keeper *keeper)
{
    return get(keeper, true);
}

const struct quarries *keeper_quarries(struct keeper *keeper)
{
    if (!keeper || !keeper->settings->realm_world_database.database)
        return NULL;
    if (!keeper->has_quarries && clock_monotonic() >= keeper->next_quarry_try) {
        arena_reset(&keeper->quarries.arena);
        keeper->quarries = (struct quarries){0};
        keeper->has_quarries = quarries_load(keeper->settings, &keeper->quarries) >= 0;
        if (!keeper->has_quarries && !keeper->next_quarry_try)
            log_warning("bounties know no factions for now: %s", error_message());
        keeper->next_quarry_try = clock_monotonic() + MINUTE;
    }
    return keeper->has_quarries ? &keeper->quarries : NULL;
}
