/* One consumer at a time: the leader holds a named lock, on the connection that it writes with. */
#pragma once

#include "core/db/db.h"

/* Returns 1 if the lock is ours, or 0 if somebody else held it for all of `seconds`. */
MUST_CHECK int leader_lock(struct db *db, int seconds);

/* The id of the connection that holds the lock, or 0. */
MUST_CHECK int leader_connection(struct db *db, int64_t *holder);
MUST_CHECK int leader_exists(struct db *db, bool *exists);
