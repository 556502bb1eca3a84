#include "sidecar/talk/drops.h"

#include "core/clock.h"
#include "core/db/view.h"

/* A command does not name its request. It has the same cause, listener and words, and is made as the request
 * is finished or, in a scene, a few turns later. */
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

static void apply(struct arena *arena, struct rows drops, json_t *line)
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

int drops_apply(struct db *db, json_t *lines, int64_t too_old)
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
        " WHERE c.state = 'dropped' AND c.id > ? AND r.id IN (?)",
        LONGEST_SCENE, too_old, ids));
    json_array_foreach (lines, i, line)
        apply(&arena, drops, line);
    return 0;
}
