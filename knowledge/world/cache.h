/* The daemon's one copy of the world. It is loaded on a thread of its own when first wanted, and then
 * never changes, so any thread may read it. */
#pragma once

#include "knowledge/world/quarry.h"
#include "knowledge/world/world.h"

struct world_cache;

#define AUTO_WORLD_CACHE __attribute__((cleanup(world_cache_free)))

struct world_cache *world_cache_new(const struct settings *settings);
/* For a command, whose output the log's news of the loading would only clutter. */
struct world_cache *world_cache_new_silent(const struct settings *settings);
void world_cache_free(struct world_cache **world_cache);

/* Waits for the loading, if that is under way. No other thread may be asking. */
void world_cache_settle(struct world_cache *world_cache);

/* The world, or NULL while it is not loaded. After a failure, which is logged, it is tried again once a
 * minute at most. */
const struct world *world_cache_peek(struct world_cache *world_cache);

/* The same, but the first call waits some seconds for the first try to end. */
const struct world *world_cache_await(struct world_cache *world_cache);

/* The quarries, for the feed's thread alone, which loads them itself. NULL with no cache or no world
 * database, and after a failure, which is tried again likewise. */
const struct quarries *world_cache_quarries(struct world_cache *world_cache);
