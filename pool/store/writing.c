#include "core/clock.h"
#include "core/db/bulk.h"
#include "core/map.h"
#include "pipeline/control.h"
#include "pipeline/leader.h"
#include "pool/store/store.h"

#include <inttypes.h>

int store_stop_all(struct db *db, const char *reason)
{
    int64_t now;
    TRY(control_now(db, &now));
    TRY(db_exec(
        db,
        "UPDATE hearsay_pool_matches SET state = 'stopped', reason = ?, ended_at = ? WHERE state IN " UNDER_WAY,
        reason, db_time(now)));
    return db_exec(
        db,
        "UPDATE hearsay_pool_leases SET state = ?, live = FALSE, held = FALSE, revision = revision + 1 WHERE live = 1",
        lifecycle_name(RELEASED));
}

/* The lock is looked at after the row is ours, so a successor's term always comes later than this one. */
static int take_term(struct store *store, int64_t feed_connection, int64_t abandon_after,
                     uint64_t *last_epoch, uint64_t *last_order)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    int64_t holder, is_abandoned;
    TRY(control_now(store->db, &store->now));
    TRY(db_query_int(store->db, &is_abandoned, "SELECT beat_at < ? FROM hearsay_pool_coordinator",
                     db_time(store->now - abandon_after)));
    TRY(db_exec(
        store->db,
        "INSERT INTO hearsay_pool_coordinator (id, term, commits, last_epoch, last_order, beat_at, report)"
        " VALUES (1, 1, 0, 0, 0, ?, '{}') ON DUPLICATE KEY UPDATE term = term + 1,"
        " beat_at = VALUES(beat_at), report = VALUES(report)",
        db_time(store->now)));
    TRY(leader_connection(store->db, &holder));
    if (holder != feed_connection)
        return errorf(-ESTALE, "this sidecar no longer leads");
    if (is_abandoned)
        TRY(store_stop_all(store->db, "no coordinator ran for pool.abandon_after"));
    TRY(db_query(
        store->db, &arena, &rows,
        "SELECT term, GREATEST(last_epoch, (SELECT COALESCE(MAX(epoch), 0) FROM hearsay_pool_leases)),"
        " GREATEST(last_order, (SELECT COALESCE(MAX(id), 0) FROM hearsay_pool_orders),"
        " (SELECT COALESCE(MAX(order_id), 0) FROM hearsay_pool_acks))"
        " FROM hearsay_pool_coordinator WHERE id = 1"));
    store->term = row_uint(rows.items, 0);
    *last_epoch = row_uint(rows.items, 1);
    *last_order = row_uint(rows.items, 2);
    return 0;
}

int store_begin_term(struct store *store, int64_t feed_connection, int64_t abandon_after,
                     uint64_t *last_epoch, uint64_t *last_order)
{
    TRY(db_begin(store->db));
    return db_end(store->db, take_term(store, feed_connection, abandon_after, last_epoch, last_order));
}

/* The compare of the compare-and-set. A new lease expects no live one. */
static int compare_leases(struct store *store, struct arena *arena, const struct changes *changes)
{
    id_list bots = {0};
    FOR_EACH (lease, changes->leases)
        LIST_ADD(arena, bots, (*lease)->bot);
    struct rows rows;
    TRY(db_query(
        store->db, arena, &rows,
        "SELECT bot, IF(live, revision, 0), epoch FROM hearsay_pool_leases WHERE bot IN (?) FOR UPDATE",
        bots));
    struct map stored = {0};
    FOR_EACH (row, rows)
        map_put(arena, &stored, KEY(row_uint(row, 0)), row);
    FOR_EACH (lease, changes->leases) {
        const struct row *row = map_get(&stored, KEY((*lease)->bot));
        if ((row ? row_uint(row, 1) : 0) != (*lease)->revision || (row && row_uint(row, 2) > (*lease)->epoch))
            return errorf(-ESTALE, "the lease of bot %" PRIu32 " was changed by someone else", (*lease)->bot);
    }
    return 0;
}

static struct db_value home(const struct lease_record *lease, double coordinate)
{
    return lease->has_home ? db_real(coordinate) : db_text(NULL);
}

static int write_leases(struct store *store, struct arena *arena, const struct changes *changes)
{
    if (!changes->leases.count)
        return 0;
    TRY(compare_leases(store, arena, changes));
    struct bulk rows = bulk_new(
        store->db, arena,
        "REPLACE INTO hearsay_pool_leases (bot, match_id, slot, state, live, held, revision, epoch, server,"
        " version, worker, session, tasks_done, task_ms, notes, home_x, home_y, home_z, watch, watch_x,"
        " watch_y, watch_yards, watch_entries) VALUES ?");
    FOR_EACH (each, changes->leases) {
        const struct lease_record *lease = *each;
        const pb_task *watch = lease->watch;
        id_list entries = {0};
        for (size_t i = 0; watch && i < watch->n_entries; i++)
            LIST_ADD(arena, entries, watch->entries[i]);
        bulk_add(&rows, lease->bot, lease->match, lease->slot, lifecycle_name(lease->state),
                 lifecycle_is_live(lease->state), lifecycle_is_held(lease->state), lease->revision + 1,
                 lease->epoch, db_text(lease->server), lease->version, db_text(lease->worker), lease->session,
                 lease->tasks_done, lease->task_ms, db_bytes(lease->notes, lease->notes_length),
                 home(lease, lease->home.x), home(lease, lease->home.y), home(lease, lease->home.z),
                 watch ? watch->number : 0, watch ? (double)watch->at->x : 0.0,
                 watch ? (double)watch->at->y : 0.0, watch ? (double)watch->yards : 0.0,
                 ids_to_text(arena, entries));
    }
    return bulk_finish(&rows);
}

static int write_orders(struct store *store, struct arena *arena, const struct changes *changes)
{
    struct bulk rows =
        bulk_new(store->db, arena,
                 "INSERT INTO hearsay_pool_orders (id, match_id, bot, epoch, version, sequence, verb, x,"
                 " y, z, target, amount, worker, turn, created_at, expires_at) VALUES ?");
    FOR_EACH (order, changes->orders)
        bulk_add(&rows, order->id, order->match, order->bot, order->epoch, order->version, order->sequence,
                 order->verb, order->x, order->y, order->z, order->target, order->amount, order->worker,
                 order->turn.len ? db_bytes(order->turn.data, order->turn.len) : db_text(NULL),
                 db_time(store->now), db_time(store->now + order->expires_at - store->now_monotonic));
    return bulk_finish(&rows);
}

static int write_stuck(struct store *store, struct arena *arena, const struct changes *changes)
{
    struct bulk rows = bulk_new(
        store->db, arena,
        "INSERT INTO hearsay_pool_stuck (match_id, bot, map, x, y, z, remedy, happened_at) VALUES ?");
    FOR_EACH (stuck, changes->stuck)
        bulk_add(&rows, stuck->match, stuck->bot, stuck->map, (double)stuck->at.x, (double)stuck->at.y,
                 (double)stuck->at.z, remedy_name(stuck->remedy), db_time(store->now));
    return bulk_finish(&rows);
}

static int write_changes(struct store *store, const struct changes *changes, const json_t *report)
{
    AUTO_ARENA struct arena arena = {0};
    int is_ours =
        db_exec(store->db,
                "UPDATE hearsay_pool_coordinator SET commits = commits + 1, last_epoch = ?, last_order = ?,"
                " beat_at = ?, report = COALESCE(?, report) WHERE id = 1 AND term = ?",
                changes->last_epoch, changes->last_order, db_time(store->now),
                db_text(report ? json_text(&arena, report) : NULL), store->term);
    if (is_ours <= 0)
        return is_ours ? is_ours : errorf(-ESTALE, "another coordinator has taken over");
    FOR_EACH (each, changes->matches) {
        const struct match_record *match = *each;
        TRY(db_exec(
            store->db,
            "UPDATE hearsay_pool_matches SET state = ?, reason = ?, lost = ?, tasks_done = ?, ended_at = ? WHERE id = ?",
            match_state_name(match->state), db_text(match->reason), match->lost, match->tasks_done,
            db_time(match->state >= MATCH_DONE ? store->now : NEVER), match->id));
    }
    TRY(write_leases(store, &arena, changes));
    TRY(write_orders(store, &arena, changes));
    return write_stuck(store, &arena, changes);
}

int store_commit(struct store *store, const struct changes *changes, const json_t *report)
{
    TRY(db_begin(store->db));
    return db_end(store->db, write_changes(store, changes, report));
}

static int prune_match(struct store *store, uint64_t match)
{
    enum { STEP = 1000 };
    AUTO_ARENA struct arena arena = {0};
    id_list orders = {0};
    TRY(db_query_ids(store->db, &arena, &orders,
                     "SELECT id FROM hearsay_pool_orders WHERE match_id = ? ORDER BY id LIMIT ?", match,
                     (int)STEP));

    TRY(db_exec(store->db, "DELETE FROM hearsay_pool_orders WHERE id IN (?)", orders));
    TRY(db_exec(store->db, "DELETE FROM hearsay_pool_acks WHERE order_id IN (?)", orders));
    if (orders.count == STEP)
        return 0;
    TRY(db_exec(store->db, "DELETE FROM hearsay_pool_stuck WHERE match_id = ?", match));
    TRY(db_exec(store->db, "DELETE FROM hearsay_pool_leases WHERE match_id = ? AND live = 0", match));
    return db_exec(store->db, "DELETE FROM hearsay_pool_matches WHERE id = ?", match);
}

int store_prune(struct store *store, int64_t keep)
{
    int64_t match;
    TRY(db_query_int(store->db, &match,
                     "SELECT MIN(id) FROM hearsay_pool_matches WHERE ended_at < ?"
                     " AND id NOT IN (SELECT match_id FROM hearsay_pool_leases WHERE live = 1)",
                     db_time(store->now - keep)));
    if (!match)
        return 0;
    TRY(db_begin(store->db));
    TRY(db_end(store->db, prune_match(store, (uint64_t)match)));
    return 1;
}
