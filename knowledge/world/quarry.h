/* Which races cannot hunt each creature. Unlike the world as a whole, this is small enough to be loaded for
 * the first notable kill, with nobody online. */
#pragma once

#include "core/map.h"
#include "pipeline/settings/settings.h"

#define EVERY_RACE UINT32_MAX

struct quarries {
    struct arena arena;
    struct map by_entry; /* only those that are closed to some */
};

/* Free `quarries->arena` even after an error. */
MUST_CHECK int quarries_load(const struct settings *settings, struct quarries *quarries);

/* A mask of races: the creature's allies, or EVERY_RACE for a guard or a flight master. Where its faction is
 * not known, one that has dealings with players is taken for an ally of all but the side of `killer_race`. */
uint32_t quarry_closed_to(const struct quarries *quarries, uint32_t entry, int killer_race);
