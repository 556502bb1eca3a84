/* The share of its time that the dashboard may spend in the database. */
#pragma once

#include "core/settings.h"

/* Time is earned at web.busy_percent, and a little of it can be saved up. Zeroed, it is full. */
struct ration {
    int64_t spent_until; /* by the monotonic clock, in microseconds */
};

/* 0 if there is time left, or else the seconds until there is. */
int64_t ration_wait(const struct ration *ration, const struct settings *settings);
void ration_spend(struct ration *ration, const struct settings *settings, int64_t microseconds);
