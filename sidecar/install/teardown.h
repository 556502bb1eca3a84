/* Dropping hearsay's tables without aborting the game. docs/reference/script.md describes the script's side.
 */
#pragma once

#include "core/db/db.h"
#include "sidecar/install/plan.h"

MUST_CHECK int teardown_warn_of_mail(struct db *db, struct plan *plan, const char *fate);

/* Fails while the script has bots in the world whose strategies it has changed, and warns of those that are
 * not in the world: only the script can give them theirs back. */
MUST_CHECK int teardown_mind_held_bots(struct db *db, struct plan *plan);

/* Changes nothing. Returns how many tables and views there are to drop; fails while a sidecar runs. */
MUST_CHECK int teardown_plan(struct db *db, struct plan *plan);

/* Asks the script to stop, and drops the tables once that is certain. Waits `patience` milliseconds for it.
 * The request is a lock of this connection, so however that ends, a script with tables carries on. */
MUST_CHECK int teardown_drop_tables(struct db *db, int64_t patience);
