/* The share of its time that the dashboard may spend in the database. */
#pragma once

#include "pipeline/settings/settings.h"

/* Time is earned at web.busy_percent, and a little of it can be saved up. Zeroed, it is full. */
struct rate_limit {
    int64_t spent_until; /* by the monotonic clock, in microseconds */
};

/* 0 if there is time left, or else the seconds until there is. */
int64_t rate_limit_wait(const struct rate_limit *rate_limit, const struct settings *settings);
void rate_limit_spend(struct rate_limit *rate_limit, const struct settings *settings, int64_t microseconds);
