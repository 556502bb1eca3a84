/* Which facts go into the chronicle, and the totals that they add to. */
#pragma once

#include "handlers/handler.h"

/* The handler's `store`: for the batch's facts, and its humans' levels and deaths. */
MUST_CHECK int keep_batch(struct batch *batch, void *state);

/* Whether a level has to be weighed against the other humans' levels as they were then. */
bool may_be_a_first(const struct batch *batch, const struct event *level);

/* A job that has work only once: asks the other handlers what came before the chronicle. */
MUST_CHECK int keep_the_past(struct batch *batch, int64_t feed_time);

/* The handler's `erase`. The persona columns see to the totals. */
MUST_CHECK int erase_entries(struct batch *batch, uint64_t persona, const char *name);

/* The handler's `forget` and `moved`. Entries are found through their cast, and so need no keys by persona.
 */
MUST_CHECK int disown_entries(struct batch *batch, id_list personas);
MUST_CHECK int follow_move(struct batch *batch, uint64_t persona);
