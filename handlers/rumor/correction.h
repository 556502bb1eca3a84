/* A rumor that blames a human: following it back to a witness, and putting it right. */
#pragma once

#include "handlers/handler.h"
#include "handlers/rumor/belief.h"

/* Of the bot's beliefs, one that blames the asker, or shows at first hand that such a rumor is wrong. NULL if
 * it has none. */
MUST_CHECK int find_blame(const struct inquiry *inquiry, const struct sayable *beliefs,
                          const struct belief **found);

/* The fact that a witness has cleared the asker, or NULL if one has already. */
MUST_CHECK int clearing_by(const struct inquiry *inquiry, const struct belief *witness,
                           const struct fact **cleared);

/* The believers who are nearest to the witness learn the truth, and think no worse of the human. */
MUST_CHECK int correct_next_hop(struct batch *batch, const struct fact *cleared);

/* Everyone who wrongly blames the human stops at once, with no word said. */
MUST_CHECK int retract_blame(struct batch *batch, uint64_t human);

/* For each round of gossip: every correction goes one teller further. */
MUST_CHECK int corrections_spread(struct batch *batch, int64_t feed_time);
