#include "sidecar/feed/claim.h"

#include "core/db/bulk.h"
#include "pipeline/guards.h"

#include <inttypes.h>

/* How far into a backlog a row from earlier can be and still hold deadlines back. */
enum { LOOKAHEAD_ROWS = 1000 };

/* Leaves room to add any setting's duration and still have a DATETIME. */
#define LAST_INSTANT (DAY * 365 * 7000)

int claim_pending(struct db *db, struct arena *arena, const struct settings *settings, int64_t limit,
                  claim *rows)
{
    struct rows found;
    TRY(db_query(
        db, arena, &found,
        "SELECT id, happened_at, kind, IF(LENGTH(payload) <= ?, payload, NULL), LENGTH(payload), applied"
        " FROM hearsay_events FORCE INDEX (by_state) WHERE state = 'pending' ORDER BY id LIMIT ?",
        settings->feed_max_payload_bytes, limit));
    *rows = (claim){0};
    FOR_EACH (row, found)
        LIST_ADD(arena, *rows,
                 (struct claimed_row){.id = row_uint(row, 0),
                                      .at = row_time(row, 1),
                                      .when = row_text(row, 1),
                                      .kind = row_text(row, 2),
                                      .payload = row_text(row, 3),
                                      .length = row_uint(row, 4),
                                      .applied = feed_is_guarded && row_int(row, 5)});
    return 0;
}

static int parse_row(struct claimed_row *row, struct batch *batch)
{
    if (!row->payload)
        return errorf(-EBADMSG, "the payload is %zu bytes, over the limit of %" PRId64, row->length,
                      batch->settings->feed_max_payload_bytes);
    if (row->at < 0 || row->at > LAST_INSTANT)
        return errorf(-EBADMSG, "happened_at is out of range");
    struct event event;
    TRY(event_parse(batch->arena, batch->settings->handlers, row->kind,
                    (struct cell){row->payload, row->length}, &event));
    event.id = row->id;
    event.at = row->at;
    row->summary = summary_of(batch->arena, &event);
    row->audience = event.audience;
    LIST_ADD(batch->arena, batch->events, event);
    return 0;
}

void claim_parse(claim rows, struct batch *batch)
{
    FOR_EACH (row, rows)
        if (!row->applied && !row->fault && parse_row(row, batch) < 0)
            row->fault = arena_strdup(batch->arena, error_message());
}

static int fence(int marked, id_list ids)
{
    if (feed_is_guarded && marked >= 0 && (size_t)marked != ids.count)
        return errorf(-EAGAIN, "%zu events were changed by someone else during the batch",
                      ids.count - (size_t)marked);
    return marked;
}

/* A row that has failed may hold anything, so it is public only if every event of its kind is. */
static enum audience audience_of_row(const struct claimed_row *row, const struct batch *batch)
{
    if (!row->fault)
        return row->audience;
    const struct event_kind *kind = event_kind_named(batch->arena, batch->settings->handlers, row->kind);
    return kind ? kind->audience : AUDIENCE_PRIVATE;
}

static int add_to_log(claim rows, struct batch *batch)
{
    struct bulk log = bulk_new(
        batch->db, batch->arena,
        "REPLACE INTO hearsay_feed (id, `when`, kind, who, what, `where`, state, audience) VALUES ?");
    FOR_EACH (row, rows)
        if (!row->applied)
            bulk_add(&log, row->id, row->when, row->kind, row->summary.who,
                     row->fault ? event_error_text(batch->arena, row->fault) : row->summary.what,
                     row->summary.where, row->fault ? "failed" : "done",
                     audience_name(audience_of_row(row, batch)));
    return bulk_finish(&log);
}

int claim_mark(claim rows, struct batch *batch)
{
    id_list done = {0}, failed = {0};
    struct sql faults = sql_new(batch->db, batch->arena);
    FOR_EACH (row, rows) {
        if (row->fault) {
            LIST_ADD(batch->arena, failed, row->id);
            sql_add(&faults, " WHEN ? THEN ?", row->id, event_error_text(batch->arena, row->fault));
        } else {
            LIST_ADD(batch->arena, done, row->id);
        }
    }
    if (done.count)
        TRY(fence(db_exec(batch->db,
                          "UPDATE hearsay_events FORCE INDEX (PRIMARY) SET state = 'done', applied = TRUE,"
                          " error = NULL, state_since = ? WHERE id IN (?) AND state = 'pending'",
                          db_time(batch->now), done),
                  done));
    if (failed.count)
        TRY(fence(db_exec(batch->db,
                          "UPDATE hearsay_events FORCE INDEX (PRIMARY) SET state = 'failed',"
                          " error = CASE id ? END, state_since = ? WHERE id IN (?) AND state = 'pending'",
                          faults, db_time(batch->now), failed),
                  failed));
    return add_to_log(rows, batch);
}

int claim_feed_time(struct db *db, const struct settings *settings, int64_t now, int64_t *feed_time)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_query(db, &arena, &rows,
                 "SELECT MIN(happened_at) FROM (SELECT happened_at FROM hearsay_events FORCE INDEX (by_state)"
                 " WHERE state = 'pending' ORDER BY id LIMIT ?) AS next_up",
                 (int)LOOKAHEAD_ROWS));
    *feed_time = now - settings->feed_settle_time;
    if (row_text(rows.items, 0))
        *feed_time = MIN(*feed_time, MAX(row_time(rows.items, 0), 0));
    return row_text(rows.items, 0) != NULL;
}
