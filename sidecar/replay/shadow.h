/* A connection on which each of hearsay's tables is hidden by a temporary one of the same name. The handlers'
 * SQL runs there as it is, no other connection sees the result, and the server drops it all when the
 * connection ends, however that happens. */
#pragma once

#include "core/db/db.h"
#include "pipeline/settings/settings.h"

/* The tables start with what `live` holds from before `start`. Close the connection even after an error. */
MUST_CHECK int shadow_open(const struct settings *settings, struct db *live, int64_t start,
                           struct db **shadow);
