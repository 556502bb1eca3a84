/* Takes a player's words out of hearsay_events and hearsay_commands. Those are large and the script writes to
 * them, so it is done in small steps after the batch, by primary key, and outside any transaction. */
#pragma once

#include "knowledge/people/players.h"
#include "pipeline/handler.h"

/* Of their events up to this one, and of what bots have said to them so far. */
MUST_CHECK int erasure_order(struct batch *batch, struct player *player, uint64_t last_event);

/* A job. Each of its statements is safe to run twice. */
MUST_CHECK int erasure_step(struct batch *batch, int64_t feed_time);

/* Orders that whatever waits to be said or mailed to these guids be dropped. */
MUST_CHECK int erasure_drop_pending(struct batch *batch, id_list guids);

/* Orders that what bots are about to say unasked be kept from this guid. */
MUST_CHECK int erasure_silence(struct batch *batch, uint32_t guid);
