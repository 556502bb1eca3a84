/* hearsay_state: named numbers that are carried from one transaction to the next. */
#pragma once

#include "core/db/db.h"

/* Leaves `value` as it is if the name has none. */
MUST_CHECK int state_get(struct db *db, const char *name, int64_t *value);
MUST_CHECK int state_set(struct db *db, const char *name, int64_t value);

/* Reserves `count` consecutive ids from the named counter, which never gives one out twice. `in_use` is the
 * highest that the tables hold, which after a partial restore may be ahead of the counter. */
MUST_CHECK int state_take_ids(struct db *db, const char *name, int64_t in_use, size_t count, uint64_t *first);
