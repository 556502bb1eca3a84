/* Choosing the bounty of a profile's hunt. */
#pragma once

#include "pipeline/settings/settings.h"
#include "pool/profile/casting.h"

/* Fills in all that depends on the bounty, and casts: who is online decides which bounties will do. */
MUST_CHECK int cast_hunt(struct db *db, struct arena *arena, const struct settings *settings, bot_list bots,
                         struct profile *profile);
