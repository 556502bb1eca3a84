/* hearsay_control: what the sidecar tells the script. Written outside any batch, and read without locks. */
#pragma once

#include "core/db/db.h"
#include "pipeline/settings/settings.h"

/* The database's clock, which every part of a realm shares. A simulated realm runs it ahead with the
 * row `clock_shift_ms`; a real one has no such row. */
MUST_CHECK int control_now(struct db *db, int64_t *now);

MUST_CHECK int control_set(struct db *db, const char *name, const char *value, int64_t now);

/* The script stops writing when this has not happened for a long time. */
MUST_CHECK int control_beat(struct db *db, int64_t now);

MUST_CHECK int control_publish_settings(struct db *db, const struct settings *settings, int64_t now);
