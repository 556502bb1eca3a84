#include "sidecar/talk/allowance.h"

#include "core/clock.h"
#include "pipeline/state.h"

/* One number in hearsay_state holds the day and its count, so that one statement can start a new day or add
 * to this one. */
static const char key[] = "model.calls";

static int64_t start_of_day(int64_t now)
{
    return now / DAY * 1000000000;
}

int allowance_spend(struct db *db, const struct settings *settings, bool for_player, int64_t now)
{
    int64_t start = start_of_day(now), most = settings->model_daily_cap / (for_player ? 1 : 2);
    int changed =
        !most ? 0
              : db_exec(db,
                        "INSERT INTO hearsay_state (name, value) VALUES (?, ? + 1) ON DUPLICATE KEY UPDATE"
                        " value = IF(value < ?, GREATEST(value, ?) + 1, value)",
                        key, start, start + most, start);
    return changed ? changed : errorf(-EDQUOT, "model.daily_cap leaves no call for this today");
}

int allowance_spent(struct db *db, int64_t now, int64_t *calls)
{
    int64_t value = 0;
    TRY(state_get(db, key, &value));
    *calls = MAX(value - start_of_day(now), 0);
    return 0;
}
