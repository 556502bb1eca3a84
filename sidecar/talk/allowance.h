/* model.daily_cap. The count is in the database, so that a restart does not renew it. */
#pragma once

#include "core/db/db.h"
#include "pipeline/settings/settings.h"

/* Counts one call, or fails if today's are spent. The second half of them is kept for players. */
MUST_CHECK int allowance_spend(struct db *db, const struct settings *settings, bool for_player, int64_t now);

MUST_CHECK int allowance_spent(struct db *db, int64_t now, int64_t *calls);
