#include "pool/views.h"

#include "core/clock.h"
#include "pipeline/control.h"
#include "pool/store/store.h"

#include <inttypes.h>

#define STALEST_BEAT (10 * SECOND)

/* Stuck points within one square of this side are one place. */
enum { PLACE_YARDS = 20 };

static int read_report(struct db *db, json_t **report)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    int64_t now;
    TRY(control_now(db, &now));
    TRY(db_query(
        db, &arena, &rows,
        "SELECT report FROM hearsay_pool_coordinator WHERE beat_at > ?"
        " AND NOT EXISTS (SELECT 1 FROM hearsay_control WHERE name = 'script.pool.enabled' AND value = '0')",
        db_time(now - STALEST_BEAT)));
    *report = rows.count ? json_loads(row_text(rows.items, 0), 0, NULL) : NULL;
    return 0;
}

int pool_is_running(struct db *db, bool *is_running)
{
    AUTO_JSON json_t *report = NULL;
    TRY(read_report(db, &report));
    *is_running = report != NULL;
    return 0;
}

int pool_status(struct db *db, struct view view, json_t **status)
{
    AUTO_JSON json_t *report = NULL, *matches = NULL, *leases = NULL;
    TRY(read_report(db, &report));
    TRY(db_query_json(
        db, &matches,
        "SELECT m.id, profile, state, NULLIF(reason, '') AS reason, bots, lost, tasks, tasks_done, seed,"
        " stop_asked, created_at, ended_at FROM hearsay_pool_matches m JOIN"
        " ((SELECT id FROM hearsay_pool_matches ORDER BY id DESC LIMIT ? OFFSET ?) UNION"
        " (SELECT id FROM hearsay_pool_matches WHERE state IN " UNDER_WAY ")) shown ON shown.id = m.id"
        " ORDER BY m.id DESC",
        view.limit, view.offset));
    TRY(db_query_json(
        db, &leases,
        "SELECT l.bot, c.name, l.match_id AS `match`, l.state, NULLIF(l.worker, '') AS worker, l.epoch,"
        " NULLIF(l.server, '') AS server, l.tasks_done FROM hearsay_pool_leases l"
        " LEFT JOIN characters c ON c.guid = l.bot WHERE l.live = 1 ORDER BY l.match_id, l.slot"));
    json_t *workers = json_object_get(report, "workers");
    *status =
        json_pack("{s:b, s:O?, s:O?, s:o, s:O, s:O}", "running", report != NULL, "tick_ms",
                  json_object_get(report, "tick_ms"), "paused", json_object_get(report, "paused"), "workers",
                  workers ? json_incref(workers) : json_array(), "matches", matches, "leases", leases);
    return 0;
}

int pool_find_match(struct db *db, int64_t *match)
{
    int64_t wanted = *match;
    TRY(db_query_int(db, match, "SELECT MAX(id) FROM hearsay_pool_matches WHERE ? IN (0, id)", wanted));
    if (*match)
        return 0;
    return wanted ? errorf(-ESRCH, "there is no match %" PRId64 "; `hearsay pool status` lists them", wanted)
                  : errorf(-ESRCH, "there has been no match yet");
}

struct order_record order_in(const struct row *row)
{
    return (struct order_record){.verb = row_text(row, 0),
                                 .x = row_real(row, 1),
                                 .y = row_real(row, 2),
                                 .z = row_real(row, 3),
                                 .target = row_uint(row, 4),
                                 .amount = row_real(row, 5)};
}

const char *order_words(struct arena *arena, const struct order_record *order)
{
    const char *verb = order->verb,
               *point = arena_printf(arena, "%.1f, %.1f, %.1f", order->x, order->y, order->z);
    if (text_equal(verb, "move"))
        return arena_printf(arena, "move to %s", point);
    if (text_equal(verb, "teleport"))
        return arena_printf(arena, "teleport to %s on map %.0f", point, order->amount);
    if (text_equal(verb, "wait"))
        return arena_printf(arena, "wait %.1f s", order->amount / SECOND);
    if (text_equal(verb, "level"))
        return arena_printf(arena, "level %.0f", order->amount);
    if (text_equal(verb, "party"))
        return arena_printf(arena, "party under %" PRIu64, order->target);
    if (order->amount > 0)
        return arena_printf(arena, "%s %" PRIu64 " from %.0f yards", verb, order->target, order->amount);
    return arena_printf(arena, "%s %" PRIu64, verb, order->target);
}

int pool_log(struct db *db, int64_t match, struct view view, json_t **commands)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_query(
        db, &arena, &rows,
        "SELECT o.verb, o.x, o.y, o.z, o.target, o.amount, o.id, o.match_id AS `match`, o.bot, c.name, o.epoch,"
        " o.version, o.sequence, NULLIF(o.worker, '') AS worker, a.outcome, o.created_at"
        " FROM (SELECT id FROM hearsay_pool_orders WHERE match_id = ? ORDER BY id DESC LIMIT ? OFFSET ?) last"
        " JOIN hearsay_pool_orders o ON o.id = last.id LEFT JOIN hearsay_pool_acks a ON a.order_id = o.id"
        " LEFT JOIN characters c ON c.guid = o.bot ORDER BY o.id",
        match, view.limit, view.offset));
    *commands = rows_json(&rows);
    for (size_t i = 0; i < rows.count; i++) {
        struct order_record order = order_in(&rows.items[i]);
        json_object_set_new(json_array_get(*commands, i), "command",
                            json_string(order_words(&arena, &order)));
    }
    return 0;
}

int pool_stuck(struct db *db, struct view view, json_t **places)
{
    return db_query_json(
        db, places,
        "SELECT map, CAST(ROUND(AVG(x)) AS SIGNED) AS x, CAST(ROUND(AVG(y)) AS SIGNED) AS y,"
        " CAST(ROUND(AVG(z)) AS SIGNED) AS z, COUNT(*) AS times, COUNT(DISTINCT bot) AS bots,"
        " COUNT(IF(remedy = 'give up', 1, NULL)) AS gave_up, MAX(match_id) AS last_match,"
        " MAX(happened_at) AS last_at FROM hearsay_pool_stuck s"
        " GROUP BY map, FLOOR(s.x / ?), FLOOR(s.y / ?) ORDER BY gave_up DESC, times DESC, last_at DESC"
        " LIMIT ? OFFSET ?",
        (int)PLACE_YARDS, (int)PLACE_YARDS, view.limit, view.offset);
}
