/* The coordinator's tables: taking over from them, the news in them, and committing to them. */
#pragma once

#include "core/db/db.h"
#include "pool/coordinator/coordinator.h"

struct store {
    struct db *db;
    uint64_t term;

    int64_t now, now_monotonic; /* one moment, by the database's clock and by ours */

    /* By the database's clock. */
    int64_t read_at, matches_read_at, all_read_at, pulse_written_at;
};

/* Begins a term, which ends any earlier coordinator's right to commit. -ESTALE unless the connection
 * `feed_connection` holds the feed's lock: a sidecar that wakes from a freeze may not know yet that it has
 * lost it. After a gap of more than `abandon_after` the bots have been let go, so all is stopped. */
MUST_CHECK int store_begin_term(struct store *store, int64_t feed_connection, int64_t abandon_after,
                                uint64_t *last_epoch, uint64_t *last_order);

/* With no coordinator: ends whatever is under way. The script needs no lease to give its bots back. */
MUST_CHECK int store_stop_all(struct db *db, const char *reason);

/* Gives a new coordinator the matches and leases that are under way. */
MUST_CHECK int store_load(struct store *store, struct coordinator *coordinator);

/* Gives the coordinator new matches, stops, the pulse, acks and snapshots. */
MUST_CHECK int store_read_news(struct store *store, struct coordinator *coordinator);

/* Commits the changes in one transaction with the heartbeat. `report` may be NULL. -ESTALE if the term is
 * over, or a lease is not as this coordinator left it. */
MUST_CHECK int store_commit(struct store *store, const struct changes *changes, const json_t *report);

/* Deletes a part of what has been kept for longer than `keep`. Returns 1 if there is more. */
MUST_CHECK int store_prune(struct store *store, int64_t keep);

static inline pb_bytes row_bytes(const struct row *row, size_t column)
{
    return (pb_bytes){row->cells[column].length, (uint8_t *)row->cells[column].text};
}

#define UNDER_WAY "('queued', 'gathering', 'setting up', 'running')"
