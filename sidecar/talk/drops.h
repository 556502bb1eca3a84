/* Lines that were worded and then never heard. The script records that on the command, not on the request. */
#pragma once

#include "core/db/db.h"

/* For each of the rows of hearsay_requests in `lines`, which have `speakers`: sets `dropped` to why any of
 * it was dropped, takes that part out of `said`, and if nothing is left makes the state "dropped". Commands
 * up to `too_old` were made before the first of them. */
MUST_CHECK int drops_apply(struct db *db, json_t *lines, int64_t too_old);
