#include "knowledge/world/cache.h"

#include "core/clock.h"
#include "core/heap.h"
#include "core/log.h"
#include "knowledge/language/phrasebook.h"
#include "knowledge/world/locale.h"

#include <pthread.h>
#include <time.h>

/* Several times what loading the world takes, but no longer, since the feed may be the one that waits. */
enum { LONGEST_WAIT_SECONDS = 8 };

struct world_cache {
    const struct settings *settings;
    struct world world; /* the loader's alone until `is_loaded` */
    pthread_t loader;
    pthread_mutex_t lock;
    pthread_cond_t tried;
    bool has_loader, is_loading, is_loaded, was_awaited, is_silent;
    int64_t tries, next_try;

    struct quarries quarries;
    bool has_quarries;
    int64_t next_quarry_try;
};

struct world_cache *world_cache_new(const struct settings *settings)
{
    struct world_cache *world_cache = must_allocate(1, sizeof *world_cache);
    *world_cache = (struct world_cache){
        .settings = settings, .lock = PTHREAD_MUTEX_INITIALIZER, .tried = PTHREAD_COND_INITIALIZER};
    return world_cache;
}

struct world_cache *world_cache_new_silent(const struct settings *settings)
{
    struct world_cache *world_cache = world_cache_new(settings);
    world_cache->is_silent = true;
    return world_cache;
}

void world_cache_settle(struct world_cache *world_cache)
{
    if (world_cache->has_loader)
        pthread_join(world_cache->loader, NULL);
    world_cache->has_loader = false;
}

void world_cache_free(struct world_cache **world_cache)
{
    if (!*world_cache)
        return;
    world_cache_settle(*world_cache);
    world_free(&(*world_cache)->world);
    arena_reset(&(*world_cache)->quarries.arena);
    free(*world_cache);
    *world_cache = NULL;
}

/* The local ones are indexed here, so that no question waits for that. */
static void prepare_names(const struct world_cache *world_cache)
{
    const struct world *world = &world_cache->world;
    locale_load(world_cache->settings, realm_language());
    world_local_names(world);
    AUTO_ARENA struct arena arena = {0};
    book_lines own = phrasebook_own_lines();
    FOR_EACH (line, own)
        if (IS_ONE_OF(line->section, "nicknames", "lore") &&
            !names_exactly(&arena, &world->names, line->text).count)
            log_warning("%s: nothing in the world is named '%s'", line->where, line->text);
}

static void *load(void *context)
{
    struct world_cache *world_cache = context;
    phrasebook(); /* trained here, so that the first line of chat need not wait for it */
    int r = world_load(world_cache->settings, &world_cache->world);
    if (r < 0)
        world_free(&world_cache->world);
    else
        prepare_names(world_cache);

    pthread_mutex_lock(&world_cache->lock);
    if (r < 0 && world_cache->tries == 0)
        log_warning("bots know nothing of the world for now: %s", error_message());
    else if (r >= 0 && !world_cache->is_silent)
        log_info("the world is loaded: %zu NPCs and %zu quests", world_cache->world.npcs.count,
                 world_cache->world.quests.count);
    if (r >= 0 && *world_cache->settings->realm_data_dir && !world_cache->world.geography.has_files)
        log_warning(
            "this process sees no DBC files in %s/dbc, so answers leave zones out; try `hearsay doctor`",
            world_cache->settings->realm_data_dir);
    world_cache->is_loaded = r >= 0;
    world_cache->is_loading = false;
    world_cache->tries++;
    world_cache->next_try = clock_monotonic() + MINUTE;
    pthread_cond_broadcast(&world_cache->tried);
    pthread_mutex_unlock(&world_cache->lock);
    return NULL;
}

static const struct world *get(struct world_cache *world_cache, bool waits)
{
    if (waits)
        phrasebook(); /* training always ends, so the time limit is for the database alone */
    pthread_mutex_lock(&world_cache->lock);
    if (!world_cache->is_loaded && !world_cache->is_loading && clock_monotonic() >= world_cache->next_try) {
        if (world_cache->has_loader)
            pthread_join(world_cache->loader, NULL);
        world_cache->is_loading = world_cache->has_loader =
            pthread_create(&world_cache->loader, NULL, load, world_cache) == 0;
    }
    if (waits && !world_cache->was_awaited) {
        struct timespec limit = {.tv_sec = time(NULL) + LONGEST_WAIT_SECONDS};
        while (world_cache->is_loading && !world_cache->tries &&
               pthread_cond_timedwait(&world_cache->tried, &world_cache->lock, &limit) == 0)
            continue;
        world_cache->was_awaited = true;
    }
    const struct world *world = world_cache->is_loaded ? &world_cache->world : NULL;
    pthread_mutex_unlock(&world_cache->lock);
    return world;
}

const struct world *world_cache_peek(struct world_cache *world_cache)
{
    return get(world_cache, false);
}

const struct world *world_cache_await(struct world_cache *world_cache)
{
    return get(world_cache, true);
}

const struct quarries *world_cache_quarries(struct world_cache *world_cache)
{
    if (!world_cache || !world_cache->settings->realm_world_database.database)
        return NULL;
    if (!world_cache->has_quarries && clock_monotonic() >= world_cache->next_quarry_try) {
        arena_reset(&world_cache->quarries.arena);
        world_cache->quarries = (struct quarries){0};
        world_cache->has_quarries = quarries_load(world_cache->settings, &world_cache->quarries) >= 0;
        if (!world_cache->has_quarries && !world_cache->next_quarry_try)
            log_warning("bounties know no factions for now: %s", error_message());
        world_cache->next_quarry_try = clock_monotonic() + MINUTE;
    }
    return world_cache->has_quarries ? &world_cache->quarries : NULL;
}
