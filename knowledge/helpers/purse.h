/* The gold that stories and Lua handlers together may mail to one account in a day. */
#pragma once

#include "pipeline/batch.h"

/* Cuts `copper` to what handlers.daily_cap leaves of that day, and counts it as paid. */
MUST_CHECK int purse_take(struct batch *batch, const struct character *to, int64_t at, int64_t *copper);

/* A job. */
MUST_CHECK int purse_prune(struct batch *batch, int64_t feed_time);
