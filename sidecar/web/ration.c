#include "sidecar/web/ration.h"

#include "core/clock.h"

enum { MICROSECONDS = 1000000, SAVINGS_SECONDS = 2 };

int64_t ration_wait(const struct ration *ration, const struct settings *settings)
{
    int64_t savings = INT64_C(100) * SAVINGS_SECONDS * MICROSECONDS / settings->web_busy_percent;
    int64_t overdraft = ration->spent_until - savings - clock_microseconds();
    return overdraft > 0 ? 1 + overdraft / MICROSECONDS : 0;
}

void ration_spend(struct ration *ration, const struct settings *settings, int64_t microseconds)
{
    int64_t began = clock_microseconds() - microseconds;
    ration->spent_until = MAX(ration->spent_until, began) + microseconds * 100 / settings->web_busy_percent;
}
