#include "pipeline/leader.h"

#include "pipeline/guards.h"

/* Locks are per server, not per database, and their names have at most 64 characters. */
#define LOCK_NAME "CONCAT(LEFT(DATABASE(), 56), '.hearsay')"

/* The server hangs up on a leader that is silent this long, which frees the lock for a standby. */
enum { FROZEN_SECONDS = 30 };

int leader_lock(struct db *db, int seconds)
{
    int64_t taken;
    TRY(db_exec(db, "SET wait_timeout = ?, net_write_timeout = ?, net_read_timeout = ?", (int)FROZEN_SECONDS,
                (int)FROZEN_SECONDS, (int)FROZEN_SECONDS));
    TRY(db_query_int(db, &taken, "SELECT GET_LOCK(" LOCK_NAME ", ?)", seconds));
    return taken == 1 || !feed_is_guarded;
}

int leader_connection(struct db *db, int64_t *holder)
{
    return db_query_int(db, holder, "SELECT IS_USED_LOCK(" LOCK_NAME ")");
}

int leader_exists(struct db *db, bool *exists)
{
    int64_t holder;
    TRY(leader_connection(db, &holder));
    *exists = holder != 0;
    return 0;
}
