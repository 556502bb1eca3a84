/* One consumer at a time: the leader holds a named lock, on the connection that it writes with. */
#pragma once

#include "core/db.h"

/* Returns 1 if the lock is ours, or 0 if somebody else held it for all of `seconds`. */
MUST_CHECK int leader_lock(struct db *db, int seconds);

MUST_CHECK int leader_exists(struct db *db, bool *exists);
