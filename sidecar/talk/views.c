#include "sidecar/talk/views.h"

#include "core/clock.h"
#include "core/db/db.h"
#include "core/string_list.h"
#include "pipeline/control.h"
#include "pipeline/request.h"
#include "sidecar/talk/allowance.h"
#include "sidecar/talk/director/presence.h"

/* The script records a dropped line on its command, which does not name its request. The command has the same
 * cause, listener and words, and is made as the request is finished or, in a scene, a few turns later. */
#define LONGEST_SCENE (5 * MINUTE)

static const char *why_dropped(struct rows drops, int64_t id, const char *speech)
{
    FOR_EACH (drop, drops) {
        const char *text = row_text(drop, 1); /* it may have been cut to fit */
        if (row_int(drop, 0) == id && *text && strncmp(speech, text, strlen(text)) == 0)
            return row_text(drop, 2);
    }
    return NULL;
}

static void apply_drops_to_line(struct arena *arena, struct rows drops, json_t *line)
{
    int64_t id = json_integer_value(json_object_get(line, "id"));
    bool is_scene = text_equal(json_string_at(line, "purpose"), "scene");
    const char *why =
        text_equal(json_string_at(line, "state"), "dropped") ? json_string_at(line, "outcome") : NULL;
    char *rest = json_string_at(line, "said") ? arena_strdup(arena, json_string_at(line, "said")) : NULL;
    struct text heard = {.arena = arena};
    AUTO_JSON json_t *speakers = json_array();
    for (size_t turn = 0; rest; turn++) {
        const char *speech = strsep(&rest, is_scene ? "\n" : "");
        const char *reason = why_dropped(drops, id, speech);
        why = why ? why : reason;
        if (!reason) {
            text_addf(&heard, "%s%s", heard.length ? "\n" : "", speech);
            json_array_append(speakers, json_array_get(json_object_get(line, "speakers"), turn));
        }
    }
    json_object_update_new(line, json_pack("{s:s?}", "dropped", why));
    if (heard.length && (why || is_scene))
        json_object_update_new(line, json_pack("{s:s, s:O}", "said", heard.bytes, "speakers", speakers));
    else if (why)
        json_object_update_new(line,
                               json_pack("{s:n, s:s, s:s}", "said", "state", "dropped", "outcome", why));
}

/* For each of the rows of hearsay_requests in `lines`, which have `speakers`: sets `dropped` to why any of
 * it was dropped, takes that part out of `said`, and if nothing is left makes the state "dropped". Commands
 * up to `too_old` were made before the first of them, and those after `last` long after the last. */
static int drops_apply(struct db *db, json_t *lines, int64_t too_old, int64_t last)
{
    AUTO_ARENA struct arena arena = {0};
    id_list ids = {0};
    size_t i;
    json_t *line;
    json_array_foreach (lines, i, line)
        LIST_ADD(&arena, ids, (uint64_t)json_integer_value(json_object_get(line, "id")));
    struct rows drops;
    TRY(db_query(
        db, &arena, &drops,
        "SELECT r.id, c.text, COALESCE(c.outcome, 'no reason was recorded')"
        " FROM hearsay_commands c FORCE INDEX (by_state) JOIN hearsay_requests r"
        " ON r.kind = c.kind AND r.event_id <=> c.event_id AND r.target_guid <=> c.target_guid"
        " AND (r.purpose = 'scene' OR r.speaker_guid <=> c.speaker_guid) AND (r.event_id IS NOT NULL OR"
        " TIMESTAMPDIFF(MICROSECOND, r.created_at, c.created_at) DIV 1000 BETWEEN 0 AND r.latency_ms + ?)"
        " WHERE c.state = 'dropped' AND c.id > ? AND c.id <= ? AND r.id IN (?)",
        LONGEST_SCENE, too_old, last, ids));
    json_array_foreach (lines, i, line)
        apply_drops_to_line(&arena, drops, line);
    return 0;
}

static const char *reason_for(const char *gate)
{
    static const char *const reasons[][2] = {
        {"range", "fewer than two idle bots of their faction are within say range"},
        {"cooldown", "they, or the bots near them, have just had a scene"},
        {"combat", "they are in combat or dead, or just were"},
        {"quest", "they have just opened quest text"},
        {"quiet", "they have asked for none, with .hs quiet"},
        {"company", "a human beside them is busy, or has asked for quiet"},
        {"login", "they have only just logged in"},
        {"talk", "they are talking with a bot"},
        {"cap", "director.scenes_per_hour is reached"},
        {"model", "the model is still wording the last scene"},
        {"off", "director.enabled is off"},
    };
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (text_equal(gate, reasons[i][0]))
            return reasons[i][1];
    return "no running sidecar has looked yet";
}

static int add_humans(struct db *db, const struct settings *settings, int64_t now, json_t *status)
{
    AUTO_ARENA struct arena arena = {0};
    presence_list presences;
    TRY(presences_load(db, &arena, settings, now, &presences));
    json_t *humans = json_array();
    json_object_set_new(status, "humans", humans);
    FOR_EACH (presence, presences) {
        struct rows rows;
        TRY(db_query(db, &arena, &rows, "SELECT gate FROM hearsay_gates WHERE guid = ?",
                     presence->human.guid));
        const char *gate = !settings->director_enabled ? "off"
                           : rows.count                ? row_text(rows.items, 0)
                                                       : "none";
        json_array_append_new(humans,
                              json_pack("{s:s, s:s?, s:i, s:s, s:s}", "name", presence->human.name, "place",
                                        presence->place.name, "bots_near", (int)presence->bots.count, "gate",
                                        gate, "reason", reason_for(gate)));
    }
    return 0;
}

/* The model as the last leader published it: that leader's settings need not be this process's. */
static int add_model(struct db *db, int64_t now, json_t *status)
{
    AUTO_JSON json_t *rows = NULL;
    int64_t calls;
    TRY(allowance_spent(db, now, &calls));
    TRY(db_query_json(
        db, &rows,
        "SELECT value AS name, (SELECT NULLIF(value, '') FROM hearsay_control WHERE name = 'model_outage') AS outage,"
        " ? AS metered_calls_today FROM hearsay_control WHERE name = 'model' AND value <> ''",
        calls));
    return json_object_set(status, "model", json_array_size(rows) ? json_array_get(rows, 0) : json_null());
}

/* No index has the time, but ids rise with it. So this looks further back until a row is older, and then
 * closes in. Rows up to `older` are from before the instant, and those after `newer` are not. */
static int ids_around(struct db *db, const char *table, int64_t instant, int64_t *older, int64_t *newer)
{
    enum { CLOSE_ENOUGH = 256 };
    TRY(db_query_int(db, newer, "SELECT MAX(id) FROM ?", db_name(table)));
    *older = 0;
    for (int64_t step = CLOSE_ENOUGH; *newer - *older > CLOSE_ENOUGH; step *= 2) {
        int64_t id = *newer - MIN(step, (*newer - *older) / 2), is_older;
        TRY(db_query_int(
            db, &is_older,
            "SELECT COALESCE((SELECT created_at < ? FROM ? WHERE id <= ? ORDER BY id DESC LIMIT 1), TRUE)",
            db_time(instant), db_name(table), id));
        *(is_older ? older : newer) = id;
        step = MIN(step, *newer);
    }
    return 0;
}

int dialogue_status(struct db *db, const struct settings *settings, json_t **status)
{
    int64_t now, too_old;
    AUTO_JSON json_t *lines = NULL;
    TRY(control_now(db, &now));
    TRY(ids_around(db, "hearsay_requests", now - HOUR, &too_old, &(int64_t){0}));
    TRY(db_query_json(
        db, &lines,
        "SELECT COUNT(IF(by_model, 1, NULL)) AS by_model, COUNT(IF(by_model, NULL, said)) AS from_templates,"
        " COUNT(rejected) AS rejected, COUNT(IF(state = 'pending', 1, NULL)) AS pending"
        " FROM hearsay_requests WHERE id > ? AND created_at > ? AND purpose <> 'warm'",
        too_old, db_time(now - HOUR)));
    *status = json_pack("{s:O}", "lines", json_array_get(lines, 0));
    TRY(add_model(db, now, *status));
    return add_humans(db, settings, now, *status);
}

/* Any other outcome may be an error, in the words of the endpoint or the database. */
static bool is_our_own_wording(const char *outcome)
{
    return STARTS_WITH(outcome, "rejected: ", "no model", "no rows", "the model picked", VERBATIM_OUTCOME,
                       "too late to be said");
}

/* Only the commands made since the first of the requests are searched. */
static int add_drops(struct db *db, id_list ids, json_t *lines)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows span;
    int64_t too_old, last;
    TRY(db_query(
        db, &arena, &span,
        "SELECT MIN(created_at), MAX(created_at), MAX(latency_ms) FROM hearsay_requests WHERE id IN (?)",
        ids));
    if (!row_text(span.items, 0))
        return 0;
    TRY(ids_around(db, "hearsay_commands", row_time(span.items, 0) - MINUTE, &too_old, &(int64_t){0}));
    TRY(ids_around(db, "hearsay_commands",
                   row_time(span.items, 1) + row_int(span.items, 2) + LONGEST_SCENE + MINUTE, &(int64_t){0},
                   &last));
    return drops_apply(db, lines, too_old, last);
}

int dialogue_describe(const struct catalog *catalog, id_list ids, json_t **list)
{
    TRY(db_query_json(
        catalog->db, list,
        "SELECT id, created_at, purpose, kind, state, said, by_model, outcome, rejected, latency_ms, brief"
        " FROM hearsay_requests WHERE id IN (?) ORDER BY id",
        ids));
    size_t i;
    json_t *line;
    json_array_foreach (*list, i, line) {
        AUTO_JSON json_t *brief = json_loads(json_string_at(line, "brief"), 0, NULL);
        json_t *speakers = json_array(), *cast = json_object_get(brief, "cast");
        for (size_t c = 0; c < json_array_size(cast); c++)
            json_array_append(speakers, json_object_get(json_array_get(cast, c), "name"));
        json_object_del(line, "brief");
        const char *outcome = json_string_at(line, "outcome");
        if (catalog->is_public && outcome && !is_our_own_wording(outcome))
            json_object_set_new(line, "outcome", json_string("the model gave no line"));
        json_object_update_new(line, json_pack("{s:o, s:O?, s:O?, s:O?}", "speakers", speakers, "listener",
                                               json_at(brief, "listener.name"), "heard",
                                               json_object_get(brief, "heard"), "rows",
                                               json_object_get(brief, "rows")));
    }
    return add_drops(catalog->db, ids, *list);
}

int dialogue_list(struct db *db, struct view view, struct catalog *catalog)
{
    *catalog = (struct catalog){.db = db, .describe = dialogue_describe, .is_public = view.is_public};
    return catalog_find_newest(
        catalog, view,
        "hearsay_requests WHERE purpose <> 'warm' AND (NOT ? OR (kind IN ('say', 'yell', 'mail') OR subject IN ('general', 'trade', 'lfg'))"
        " AND NOT outcome <=> 'forgotten')",
        view.is_public);
}
