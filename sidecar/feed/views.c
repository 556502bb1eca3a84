#include "sidecar/feed/views.h"

#include "pipeline/control.h"
#include "pipeline/faults.h"
#include "pipeline/leader.h"
#include "pipeline/schema.h"

#include <inttypes.h>

enum { PUBLIC_DEPTH = 20000 };

static void hide_errors(json_t *events)
{
    size_t i;
    json_t *event;
    json_array_foreach (events, i, event) {
        if (text_equal(member_text(event, "state"), "failed"))
            json_object_update_new(event,
                                   json_pack("{s:n, s:s, s:n}", "who", "what", "was set aside", "where"));
        json_object_set_new(event, "error", json_null());
    }
}

/* hearsay_feed has no row for an event that is pending. */
static void summarize_pending(const struct settings *settings, json_t *event)
{
    AUTO_ARENA struct arena arena = {0};
    const json_t *payload = json_object_get(event, "payload");
    struct event parsed;
    if (json_is_string(payload) &&
        event_parse(&arena, settings->handlers, member_text(event, "kind"),
                    (struct cell){json_string_value(payload), json_string_length(payload)}, &parsed) >= 0) {
        struct summary summary = summary_of(&arena, &parsed);
        json_object_update_new(event, json_pack("{s:s?, s:s?, s:s?}", "who", summary.who, "what",
                                                summary.what, "where", summary.where));
    }
    json_object_del(event, "payload");
}

static int describe(const struct catalog *catalog, id_list ids, json_t **list)
{
    enum { LONGEST_SUMMARIZED = 65536 };
    TRY(db_query_json(
        catalog->db, list,
        "SELECT e.id, happened_at AS `when`, e.kind, who, what, `where`, e.state, error,"
        " IF(f.id IS NULL AND LENGTH(payload) <= ?, payload, NULL) AS payload FROM hearsay_events e"
        " LEFT JOIN hearsay_feed f ON f.id = e.id AND e.state <> 'pending' WHERE e.id IN (?) ORDER BY e.id",
        (int)LONGEST_SUMMARIZED, ids));
    for (size_t i = 0; i < json_array_size(*list); i++)
        summarize_pending(catalog->context, json_array_get(*list, i));
    if (catalog->is_public)
        hide_errors(*list);
    return 0;
}

int feed_list(struct db *db, const struct settings *settings, struct feed_filter filter,
              struct catalog *catalog)
{
    AUTO_ARENA struct arena arena = {0};
    struct view view = filter.view;
    int64_t last = 0;
    if (view.is_public)
        TRY(db_query_int(db, &last, "SELECT MAX(id) FROM hearsay_events"));
    struct sql wanted = sql_new(db, &arena);
    sql_add(&wanted, "id > ? AND (? IS NULL OR state = ?) AND (? IS NULL OR kind = ?)",
            MAX(filter.after_id, last - PUBLIC_DEPTH), filter.state, filter.state, filter.kind, filter.kind);
    *catalog =
        (struct catalog){.db = db, .describe = describe, .context = settings, .is_public = view.is_public};
    if (!view.is_public)
        return catalog_find_newest(catalog, view, "hearsay_events WHERE ?", wanted);

    /* The log has a key by kind, and all but the pending events. */
    int64_t most = view.offset + view.limit;
    struct sql always_public = sql_new(db, &arena);
    event_kind_list kinds = event_kinds(&arena, settings->handlers);
    FOR_EACH (kind, kinds)
        if ((*kind)->audience == AUDIENCE_PUBLIC)
            sql_add_item(&always_public, "?", (*kind)->name);
    TRY(catalog_find(
        catalog,
        "SELECT id FROM hearsay_events FORCE INDEX (by_state) WHERE state = 'pending' AND ? AND kind IN (?) ORDER BY id DESC LIMIT ?",
        wanted, always_public, most));
    TRY(catalog_find(
        catalog,
        "SELECT id FROM hearsay_feed FORCE INDEX (?) WHERE ? AND audience = 'public' ORDER BY id DESC LIMIT ?",
        db_name(filter.kind ? "by_kind" : "PRIMARY"), wanted, most));
    catalog_keep_newest(catalog, view);
    return 0;
}

static int require_failed(struct db *db, uint64_t id)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_query(db, &arena, &rows, "SELECT state FROM hearsay_events WHERE id = ?", id));
    if (!rows.count)
        return errorf(-ESRCH, "there is no event %" PRIu64, id);
    if (!text_equal(row_text(rows.items, 0), "failed"))
        return errorf(-EPERM, "event %" PRIu64 " is %s; only a failed one can be retried", id,
                      row_text(rows.items, 0));
    return 0;
}

int feed_retry(struct db *db, id_list ids)
{
    FOR_EACH (id, ids)
        TRY(require_failed(db, *id));
    TRY(db_exec(db,
                "DELETE f FROM hearsay_events e STRAIGHT_JOIN hearsay_feed f ON f.id = e.id"
                " WHERE e.state = 'failed' AND (? OR e.id IN (?))",
                ids.count == 0, ids));
    return db_exec(db,
                   "UPDATE hearsay_events SET state = 'pending', error = NULL, state_since = UTC_TIMESTAMP(3)"
                   " WHERE state = 'failed' AND (? OR id IN (?))",
                   ids.count == 0, ids);
}

/* Puts the first row under the key, or null. */
static void set_first(json_t *status, const char *key, const json_t *rows)
{
    json_object_set(status, key, json_array_size(rows) ? json_array_get(rows, 0) : json_null());
}

static void decode_member(json_t *object, const char *key)
{
    const char *text = member_text(object, key);
    json_t *decoded = text ? json_loads(text, 0, NULL) : NULL;
    json_object_set_new(object, key, decoded ? decoded : json_object());
}

static int add_script(struct db *db, struct db_value now, json_t *status)
{
    AUTO_JSON json_t *rows = NULL;
    TRY(db_query_json(
        db, &rows,
        "SELECT version, TIMESTAMPDIFF(SECOND, beat_at, ?) AS silent_seconds, humans,"
        " TIMESTAMPDIFF(SECOND, beat_at, game_clock) AS clock_ahead_seconds, abilities, counters"
        " FROM hearsay_heartbeat WHERE id = 1",
        now));
    if (json_array_size(rows)) {
        decode_member(json_array_get(rows, 0), "abilities");
        decode_member(json_array_get(rows, 0), "counters");
    }
    set_first(status, "script", rows);
    return 0;
}

static int add_sidecar(struct db *db, struct db_value now, json_t *status)
{
    bool running;
    int64_t silent_seconds;
    TRY(leader_exists(db, &running));
    TRY(db_query_int(
        db, &silent_seconds,
        "SELECT TIMESTAMPDIFF(SECOND, updated_at, ?) FROM hearsay_control WHERE name = 'sidecar'", now));
    json_object_set_new(
        status, "sidecar",
        json_pack("{s:b, s:I}", "running", running, "silent_seconds", (json_int_t)silent_seconds));
    return 0;
}

#define COMMANDS(state) "(SELECT COUNT(*) FROM hearsay_commands WHERE state = '" #state "') AS " #state

static int add_counts(struct db *db, struct db_value now, struct tally tally, json_t *status)
{
    AUTO_JSON json_t *events = NULL, *commands = NULL;
    int64_t counts[FIRST_HANDLER_COUNT];
    for (size_t what = 0; what < FIRST_HANDLER_COUNT; what++)
        TRY(tally_count(db, &tally, what, &counts[what]));
    TRY(db_query_json(
        db, &events,
        "SELECT (SELECT COUNT(*) FROM hearsay_events WHERE state = 'pending') AS pending, ? AS done,"
        " (SELECT COUNT(*) FROM hearsay_events WHERE state = 'failed') AS failed,"
        " COALESCE((SELECT TIMESTAMPDIFF(SECOND, happened_at, ?) FROM hearsay_events"
        " FORCE INDEX (by_state) WHERE state = 'pending' ORDER BY id LIMIT 1), 0) AS lag_seconds",
        counts[DONE_EVENTS], now));
    TRY(db_query_json(
        db, &commands,
        "SELECT " COMMANDS(pending) "," COMMANDS(claimed) ", ? AS done, ? AS dropped," COMMANDS(doubt),
        counts[DONE_COMMANDS], counts[DROPPED_COMMANDS]));

    set_first(status, "events", events);
    set_first(status, "commands", commands);
    return 0;
}

/* The count of a handler whose table cannot be read is null, since that is when `status` is needed most. */
static int add_mechanics(struct db *db, struct tally tally, json_t *status)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_JSON json_t *mechanics = json_object();
    count_list counts = all_counts(&arena);
    for (size_t i = FIRST_HANDLER_COUNT; i < counts.count; i++) {
        int64_t count;
        int r = tally_count(db, &tally, i, &count);
        if (r == -ENOTCONN)
            return r;
        json_object_set_new(mechanics, counts.items[i]->name, r < 0 ? json_null() : json_integer(count));
    }
    return json_object_set(status, "mechanics", mechanics);
}

int feed_status(struct db *db, const struct settings *settings, struct tally tally, json_t **status)
{
    int64_t now;
    TRY(control_now(db, &now));
    *status = json_pack("{s:s, s:i}", "version", HEARSAY_VERSION, "schema", schema_latest());
    TRY(add_sidecar(db, db_time(now), *status));
    TRY(add_script(db, db_time(now), *status));
    TRY(add_counts(db, db_time(now), tally, *status));
    TRY(add_mechanics(db, tally, *status));

    AUTO_JSON json_t *faults = NULL;
    TRY(faults_list(db, settings, &faults));
    return json_object_set(*status, "faults", faults);
}
