/* When the periodic jobs run: the handlers', and the feed's own upkeep. */
#pragma once

#include "sidecar/feed/feed.h"

/* Zeroed, every job is due. */
struct schedule {
    int64_t last_run[32];
    int64_t events_done; /* by the feed, at the last round */
};

/* Runs one step of each job that is due. Returns 1 if any has more to do at once. A job that fails waits
 * for its next turn, so the next call goes on with the others. */
MUST_CHECK int jobs_run_due(const struct feed *feed, struct schedule *schedule, int64_t now);
