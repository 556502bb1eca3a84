/* What the bounty board shows of itself. */
#pragma once

#include "handlers/handler.h"

extern const struct lookup bounty_lookups[];

/* telling.c */
MUST_CHECK int tell_bounties(struct notice *notice, const struct asking *asking);
MUST_CHECK int answer_bounties(const struct inquiry *inquiry, struct answer *answer);
MUST_CHECK int bounty_offer(struct occasion *occasion);
