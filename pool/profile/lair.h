/* Where a creature stands, by the world database, and where to set bots down near it. */
#pragma once

#include "core/db/db.h"
#include "core/map.h"
#include "pool/common/protocol.h"

/* What is worked out once for all bounties. */
struct survey {
    struct db *world;
    struct arena *arena;
    const char *entry_column;
    struct sql always_there, on_the_ground, takes_turns; /* conditions on `creature` */
    struct map factions;
};

struct lair {
    uint32_t map;
    pb_point *at;
    float yards;           /* that cover its wandering */
    uint32_t allied_races; /* a mask */
    bool takes_turns;      /* with other spawns, so that it may stand empty */
};

typedef LIST_OF(struct lair) lair_list;

MUST_CHECK int survey_begin(struct db *world, struct arena *arena, const char *data_dir,
                            struct survey *survey);

/* On any map, in the order of their guids. */
MUST_CHECK int lairs_of(const struct survey *survey, uint32_t entry, lair_list *lairs);

/* Where a creature of at most that level stands, just outside the lair; failing that, the lair itself. */
MUST_CHECK int landing_near(const struct survey *survey, const struct lair *lair, int level,
                            pb_point **landing);
