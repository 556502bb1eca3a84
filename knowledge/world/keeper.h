/* The daemon's one copy of the world. It is loaded on a thread of its own when first wanted, and then
 * never changes, so any thread may read it. */
#pragma once

#include "knowledge/world/quarry.h"
#include "knowledge/world/world.h"

struct keeper;

#define AUTO_KEEPER __attribute__((cleanup(keeper_free)))

struct keeper *keeper_new(const struct settings *settings);
void keeper_free(struct keeper **keeper);

/* The world, or NULL while it is not loaded. After a failure, which is logged, it is tried again once a
 * minute at most. */
const struct world *keeper_peek(struct keeper *keeper);

/* The same, but the first call waits some seconds for the first try to end. */
const struct world *keeper_await(struct keeper *keeper);

/* For the feed's thread alone, which loads them itself. NULL with no keeper or no world database, and after a
 * failure, which is tried again likewise. */
const struct quarries *keeper_quarries(struct keeper *keeper);
