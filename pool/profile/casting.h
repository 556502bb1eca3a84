/* Naming the bots who might fill each slot. */
#pragma once

#include "core/db/db.h"
#include "pipeline/settings/settings.h"
#include "pool/common/protocol.h"
#include "pool/profile/profile.h"

/* A character as the game last saved them, and whether the pool must leave them alone. */
struct saved_bot {
    uint32_t guid, class_id, level, map;
    int race;
    const char *name;
    pb_point at;
    bool is_leased, is_grouped;
    const char *objection; /* such as "is offline"; NULL for one that may be cast */
};

typedef LIST_OF(struct saved_bot) bot_list;

MUST_CHECK int bots_load(struct db *db, struct arena *arena, bot_list *bots);

/* What a hunt asks of the cast. Zeroed, it asks nothing. */
struct demands {
    uint32_t barred_races; /* a mask of those who cannot attack the quarry */
    uint32_t ideal_level;
};

/* Fills the slots' candidates, and returns the mean level of the first choices. A refusal is -ESRCH. */
MUST_CHECK int cast_profile(struct arena *arena, bot_list bots, struct demands demands,
                            struct profile *profile);

/* Chooses the bounty of a hunt, fills in all that depends on it, and casts: who is online decides which
 * bounties will do. */
MUST_CHECK int cast_hunt(struct db *db, struct arena *arena, const struct settings *settings, bot_list bots,
                         struct profile *profile);
