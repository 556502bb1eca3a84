/* Naming the bots who might fill each slot. */
#pragma once

#include "pool/profile/bots.h"
#include "pool/profile/profile.h"

/* What a hunt asks of the cast. Zeroed, it asks nothing. */
struct demands {
    uint32_t barred_races; /* a mask of those who cannot attack the quarry */
    uint32_t ideal_level;
};

/* Fills the slots' candidates, and returns the mean level of the first choices. A refusal is -ESRCH. */
MUST_CHECK int cast_profile(struct arena *arena, bot_list bots, struct demands demands,
                            struct profile *profile);
