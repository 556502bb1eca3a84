/* When the periodic jobs run: the handlers', and the feed's own upkeep. */
#pragma once

#include "sidecar/feed/feed.h"

/* Zeroed, every job is due. */
struct schedule {
    struct arena arena;
    struct map last_run; /* by the hash of a handler's name and that of its job */
    int64_t origin;      /* a job that has yet to run counts as having run then */
    int64_t events_done; /* by the feed, at the last round */
    bool is_replay;      /* then there is no upkeep, and no job that reaches beyond its transaction */
};

#define AUTO_SCHEDULE __attribute__((cleanup(schedule_free)))
void schedule_free(struct schedule *schedule);

/* Runs one step of each job that is due. Returns 1 if any has more to do at once. A job that fails waits
 * for its next turn. A handler that is behind has no job but to make up for what waits. */
MUST_CHECK int jobs_run_due(struct feed *feed, struct schedule *schedule, int64_t now);
