#include "sidecar/web/rate_limit.h"

#include "core/clock.h"

enum { MICROSECONDS = 1000000, SAVINGS_SECONDS = 2 };

int64_t rate_limit_wait(const struct rate_limit *rate_limit, const struct settings *settings)
{
    int64_t savings = INT64_C(100) * SAVINGS_SECONDS * MICROSECONDS / settings->web_busy_percent;
    int64_t overdraft = rate_limit->spent_until - savings - clock_microseconds();
    return overdraft > 0 ? 1 + overdraft / MICROSECONDS : 0;
}

void rate_limit_spend(struct rate_limit *rate_limit, const struct settings *settings, int64_t microseconds)
{
    int64_t began = clock_microseconds() - microseconds;
    rate_limit->spent_until =
        MAX(rate_limit->spent_until, began) + microseconds * 100 / settings->web_busy_percent;
}
