#include "sidecar/replay/transcript.h"

#include "core/map.h"
#include "pipeline/lookup.h"

#include <xxhash.h>

/* `.hs forget` leaves a line with no text. */
int transcript_load(struct db *db, int64_t from, int64_t to, json_t **lines)
{
    return db_query_json(
        db, lines,
        "SELECT created_at AS at, kind, (SELECT name FROM hearsay_characters WHERE guid = speaker_guid) AS speaker,"
        " (SELECT name FROM hearsay_characters WHERE guid = target_guid) AS target,"
        " IF(kind IN ('mail', 'channel'), subject, NULL) AS subject, text, copper, event_id AS event"
        " FROM hearsay_commands WHERE created_at BETWEEN ? AND ? AND state <> 'dropped' AND text <> ''"
        " AND kind NOT IN ('order', 'charter') ORDER BY id",
        db_time(from), db_time(to));
}

static struct map_key key_of(const json_t *line, bool with_words)
{
    static const char *const members[] = {"kind", "target", "speaker", "subject", "text"};
    uint64_t hash = with_words ? (uint64_t)member_number(line, "copper") : 0;
    for (size_t i = 0; i < (with_words ? COUNT_OF(members) : 2); i++) {
        const char *text = member_text(line, members[i]);
        hash = XXH64(text ? text : "", text ? strlen(text) : 0, hash);
    }
    return PAIR_KEY((uint64_t)member_number(line, "event"), hash);
}

static bool is_settled(const json_t *line)
{
    return json_object_get(line, "change");
}

/* Lines with one key pair off in order. One that has no event for a cause pairs only by its words. */
static void pair_off(json_t *read, json_t *replayed, bool with_words)
{
    AUTO_ARENA struct arena arena = {0};
    struct map waiting = {0};
    LIST_OF(json_t *) * alike;
    for (size_t i = json_array_size(read); i-- > 0;) {
        json_t *line = json_array_get(read, i);
        if (is_settled(line) || (!with_words && !member_number(line, "event")))
            continue;
        alike = map_ensure(&arena, &waiting, key_of(line, with_words), sizeof *alike);
        LIST_ADD(&arena, *alike, line);
    }
    for (size_t i = 0; i < json_array_size(replayed); i++) {
        json_t *line = json_array_get(replayed, i);
        alike = is_settled(line) ? NULL : map_get(&waiting, key_of(line, with_words));
        if (!alike || !alike->count)
            continue;
        json_t *original = alike->items[--alike->count];
        json_object_set_new(original, "change", json_null());
        json_object_set_new(line, "change", json_string(with_words ? "same" : "changed"));
        json_object_set(line, "was", json_object_get(original, "text"));
    }
}

static bool is_earlier(const json_t *line, const json_t *other)
{
    return !other || strcmp(member_text(line, "at"), member_text(other, "at")) <= 0;
}

json_t *transcript_compare(json_t *read, json_t *replayed)
{
    pair_off(read, replayed, true);
    pair_off(read, replayed, false);
    json_t *merged = json_array();
    for (size_t old = 0, fresh = 0; old < json_array_size(read) || fresh < json_array_size(replayed);) {
        json_t *line = json_array_get(read, old);
        if (line && is_earlier(line, json_array_get(replayed, fresh))) {
            old++;
            if (is_settled(line))
                continue;
            json_object_update_new(line, json_pack("{s:s, s:O, s:n}", "change", "removed", "was",
                                                   json_object_get(line, "text"), "text"));
        } else {
            line = json_array_get(replayed, fresh++);
            if (!is_settled(line))
                json_object_update_new(line, json_pack("{s:s, s:n}", "change", "added", "was"));
        }
        json_array_append(merged, line);
    }
    return merged;
}
