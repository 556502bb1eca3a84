/* Keeps the daemon from writing while its tables are being replaced, as by the restore of a dump.
 *
 * A dump carries a table's rows but not the time at which it was created, so those times show a restore. A
 * transaction holds the tables that it has touched, and they are looked at just before it commits. So it
 * either lies wholly before the restore, or is rolled back. */
#pragma once

#include "core/db/db.h"

/* What one look at the tables leaves for the next. Starts zeroed. */
struct table_watch {
    int64_t stamp, rows;
    int calm_looks;
    bool is_short; /* a table or the version is missing, and no table has come for some seconds */
};

/* Notes the tables as they are, so that a start right after a migration need not wait for them. */
MUST_CHECK int table_guard_record(struct db *db);

/* Call once a second. Returns 1 when the tables are whole, still and of this program's schema: from then on
 * they are the ones that this process writes to. Otherwise 0, and the error message says why. Creation times
 * are whole seconds, so a process that is `lasting` does not take tables in the second of their making. */
MUST_CHECK int table_guard_accept(struct db *db, bool is_lasting, struct table_watch *watch);

/* From now on a write on this connection fails with -ESTALE unless the tables are the accepted ones. */
void table_guard_attach(struct db *db);
