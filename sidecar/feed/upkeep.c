#include "sidecar/feed/upkeep.h"

#include "knowledge/helpers/purse.h"
#include "pipeline/control.h"
#include "pipeline/faults.h"
#include "pipeline/state.h"

enum { STEP = 1000 };

/* By then the script has long dealt with the row, or is not running. */
#define LONG_EXPIRED (10 * MINUTE)

static int beat(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    TRY(control_beat(batch->db, batch->now));
    return 0;
}

struct prunable {
    const char *table;
    const char *first_time, *last_time; /* the columns that say when a row came, and when it was finished */
    const char *finished;               /* a condition on the row `t` */
    const char *log;                    /* a table whose rows of the same id go with them, or NULL */
};

/* An index on the time would slow down every mark. Ids rise with time instead, so each step looks at the
 * next rows by id, and the walk ends at a step in which nothing is old. */
static int prune(struct batch *batch, struct prunable what)
{
    const char *cursor_name = arena_printf(batch->arena, "prune.%s", what.table);
    int64_t cursor = 0;
    TRY(state_get(batch->db, cursor_name, &cursor));

    struct sql finished = sql_new(batch->db, batch->arena);
    sql_add(&finished, what.finished);
    struct db_value cutoff = db_time(batch->now - batch->settings->feed_keep);
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT id, ? < ?, ? < ? AND ? FROM ? t WHERE id > ? ORDER BY id LIMIT ?",
                 db_name(what.first_time), cutoff, db_name(what.last_time), cutoff, finished,
                 db_name(what.table), cursor, (int)STEP));
    id_list expired = {0};
    bool any_old = false;
    FOR_EACH (row, rows) {
        any_old |= row_int(row, 1) || row_int(row, 2);
        if (row_int(row, 2))
            LIST_ADD(batch->arena, expired, row_uint(row, 0));
    }
    if (expired.count && what.log)
        TRY(db_exec(batch->db, "DELETE FROM ? WHERE id IN (?)", db_name(what.log), expired));
    if (expired.count)
        TRY(db_exec(batch->db, "DELETE t FROM ? t FORCE INDEX (PRIMARY) WHERE id IN (?) AND ?",
                    db_name(what.table), expired, finished));

    bool more = any_old && rows.count == STEP;
    if (more || cursor)
        TRY(state_set(batch->db, cursor_name, more ? row_int(&LIST_LAST(rows), 0) : 0));
    return more;
}

/* For when an admin has emptied hearsay_events. */
static int prune_orphans(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    struct rows ends;
    TRY(db_query(batch->db, batch->arena, &ends, "SELECT MIN(id), MAX(id) FROM hearsay_events"));
    int pruned = db_exec(batch->db, "DELETE FROM hearsay_feed WHERE id < ? OR id > ? LIMIT ?",
                         row_uint(ends.items, 0), row_uint(ends.items, 1), (int)STEP);
    return pruned < 0 ? pruned : pruned == STEP;
}

static int prune_events(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    return prune(
        batch,
        (struct prunable){
            "hearsay_events", "happened_at", "state_since",
            "state <> 'pending' AND NOT EXISTS (SELECT 1 FROM hearsay_missed m WHERE m.event_id = t.id)",
            "hearsay_feed"});
}

/* Mail in doubt stays until an admin has looked at it. */
static int prune_commands(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    return prune(batch, (struct prunable){"hearsay_commands", "created_at", "created_at",
                                          "state IN ('done', 'dropped')", NULL});
}

static int prune_requests(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    return prune(
        batch, (struct prunable){"hearsay_requests", "created_at", "created_at", "state <> 'pending'", NULL});
}

static int drop_unheard_speech(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    id_list ids = {0};
    TRY(db_query_ids(
        batch->db, batch->arena, &ids,
        "SELECT id FROM hearsay_commands FORCE INDEX (by_state) WHERE state = 'pending' AND expires_at < ?"
        " ORDER BY id LIMIT ?",
        db_time(batch->now - LONG_EXPIRED), (int)STEP));
    if (ids.count)
        TRY(db_exec(batch->db,
                    "UPDATE hearsay_commands FORCE INDEX (PRIMARY) SET state = 'dropped',"
                    " outcome = 'expired; the game never took it' WHERE id IN (?) AND state = 'pending'",
                    ids));
    return ids.count == STEP;
}

/* A fact stays for as long as its kind says, or any handler needs. */
static int prune_facts(struct batch *batch, int64_t feed_time)
{
    int64_t needed = 0;
    FOR_EACH_HANDLER (handler, batch->settings->handlers)
        needed = (*handler)->needs_facts ? MAX(needed, (*handler)->needs_facts(batch->settings)) : needed;

    struct rows kinds;
    TRY(db_query(batch->db, batch->arena, &kinds, "SELECT DISTINCT kind FROM hearsay_facts"));
    FOR_EACH (kind, kinds) {
        int64_t keep = MAX(needed, fact_kind_named(row_text(kind, 0))->keep);
        int pruned = db_exec(
            batch->db,
            "DELETE FROM hearsay_facts WHERE kind = ? AND happened_at < ? ORDER BY happened_at LIMIT ?",
            row_text(kind, 0), db_time(feed_time - keep), (int)STEP);
        if (pruned < 0 || pruned == STEP)
            return MIN(pruned, 1);
    }
    return 0;
}

static int expire_faults(struct batch *batch, int64_t feed_time)
{
    TRY(faults_expire(batch->db, feed_time - DAY));
    return 0;
}

static int write_outcome(struct batch *batch, const struct row *command)
{
    AUTO_JSON json_t *payload = json_pack("{s:s, s:s, s:I}", "act", row_text(command, 1), "state",
                                          row_text(command, 2), "guid", (json_int_t)row_int(command, 3));
    TRY(db_exec(batch->db, "UPDATE hearsay_commands SET act = NULL WHERE id = ?", row_uint(command, 0)));
    return db_exec(batch->db,
                   "INSERT INTO hearsay_events (happened_at, kind, payload) VALUES (?, 'outcome', ?)",
                   db_time(batch->now), json_text(batch->arena, payload));
}

/* The script is done with these rows, so the short transactions hold nothing that it wants. */
static int report_outcomes(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    struct rows acts;
    TRY(db_query(
        batch->db, batch->arena, &acts,
        "SELECT id, act, state, COALESCE(speaker_guid, target_guid) FROM hearsay_commands FORCE INDEX (by_act)"
        " WHERE act IS NOT NULL AND state IN ('done', 'dropped', 'doubt') ORDER BY id LIMIT ?",
        (int)STEP));
    FOR_EACH (act, acts) {
        TRY(db_begin(batch->db));
        TRY(db_end(batch->db, write_outcome(batch, act)));
    }
    return acts.count > 0;
}

const struct job upkeep_jobs[] = {
    {.name = "heartbeat", .every = 5 * SECOND, .run = beat},
    {.name = "drop unheard speech", .every = MINUTE, .run = drop_unheard_speech},
    {.name = "prune events", .every = 10 * MINUTE, .run = prune_events},
    {.name = "prune the log", .every = MINUTE, .run = prune_orphans},
    {.name = "prune commands", .every = 10 * MINUTE, .run = prune_commands},
    {.name = "prune requests", .every = 10 * MINUTE, .run = prune_requests},
    {.name = "prune facts", .every = 30 * MINUTE, .run = prune_facts, .waits_for_backlog = true},
    {.name = "prune payments", .every = DAY, .run = purse_prune},
    {.name = "expire faults", .every = HOUR, .run = expire_faults},
    {.name = "report outcomes", .every = SECOND, .run = report_outcomes},
    {0},
};
