/* Spaces out the steps of a catch-up, so that the game's own writes are hardly slower than on an idle server.
 *
 * While a step runs, a thread makes one-row writes like the game's. The share of those that are late says how
 * much of the time the sidecar can work and still leave the game's 95th percentile alone. */
#pragma once

#include "sidecar/feed/feed.h"

struct pace;

#define AUTO_PACE __attribute__((cleanup(pace_free)))

struct pace *pace_new(const struct feed *feed);
void pace_free(struct pace **pace);

/* Around each step of the feed and its jobs. The second returns how long to rest: 0 unless the step left a
 * backlog and someone else is writing to the server. */
void pace_begin(struct pace *pace);
int64_t pace_end(struct pace *pace, bool has_jobs_left);

/* The rest after `worked` milliseconds, if this share of writes is late while the sidecar works. */
int64_t pace_rest(int64_t worked, double late_share);
