/* hearsay_state: named numbers that are carried from one transaction to the next. */
#pragma once

#include "core/db.h"

/* Leaves `value` as it is if the name has none. */
MUST_CHECK int state_get(struct db *db, const char *name, int64_t *value);
MUST_CHECK int state_set(struct db *db, const char *name, int64_t value);
