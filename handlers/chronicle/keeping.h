/* Which facts go into the chronicle, and the totals that they add to. */
#pragma once

#include "handlers/handler.h"

/* The handler's `store`: for the batch's facts, and its humans' levels and deaths. */
MUST_CHECK int keep_batch(struct batch *batch, void *state);

/* Whether a level has to be weighed against the other humans' levels as they were then. */
bool may_be_a_first(const struct batch *batch, const struct event *level);

/* A job that has work only once: asks the other handlers what came before the chronicle. */
MUST_CHECK int keep_the_past(struct batch *batch, int64_t feed_time);
