#include "knowledge/helpers/erasure.h"

#include "pipeline/links.h"

#include <ctype.h>
#include <inttypes.h>

enum { ROWS_READ = 2000, ROWS_CHANGED = 200 }; /* in one step, at most */

struct erasure {
    uint32_t guid;
    uint64_t after_id, last_id;
};

/* A table that was emptied may count from 1 again. */
static int order_up_to(struct batch *batch, const char *source, uint32_t guid, uint64_t *covered,
                       uint64_t last_id)
{
    uint64_t after_id = *covered <= last_id ? *covered : 0;
    *covered = last_id;
    if (after_id == last_id)
        return 0;
    return db_exec(batch->db,
                   "INSERT INTO hearsay_erasures (guid, source, after_id, last_id) VALUES (?, ?, ?, ?)", guid,
                   source, after_id, last_id);
}

/* These ranges are short, and the shortest is erased first: before the game can say the line. */
static int order_dropping(struct batch *batch, id_list guids, bool are_for_another)
{
    return db_exec(
        batch->db,
        "INSERT INTO hearsay_erasures (guid, source, after_id, last_id)"
        " SELECT target_guid, ?, MIN(id) - 1, MAX(id) FROM hearsay_commands FORCE INDEX (by_state)"
        " WHERE state = 'pending' AND target_guid IN (?) AND (? OR kind <> 'mail') GROUP BY target_guid",
        are_for_another ? "pending" : "commands", guids, are_for_another);
}

int erasure_drop_pending(struct batch *batch, id_list guids)
{
    return guids.count ? order_dropping(batch, guids, true) : 0;
}

int erasure_silence(struct batch *batch, uint32_t guid)
{
    return db_exec(batch->db,
                   "INSERT INTO hearsay_erasures (guid, source, after_id, last_id)"
                   " SELECT ?, 'unasked', MIN(id) - 1, MAX(id) FROM hearsay_commands FORCE INDEX (by_state)"
                   " WHERE state = 'pending' AND kind <> 'mail' HAVING COUNT(*) > 0",
                   guid);
}

int erasure_order(struct batch *batch, struct player *player, uint64_t last_event)
{
    uint64_t guid = guid_of_persona(player->persona);
    int64_t last_command;
    TRY(order_dropping(batch, (id_list){&guid, 1, 1}, false));
    TRY(db_query_int(batch->db, &last_command, "SELECT MAX(id) FROM hearsay_commands"));
    TRY(order_up_to(batch, "events", (uint32_t)guid, &player->forgot_event, last_event));
    return order_up_to(batch, "commands", (uint32_t)guid, &player->forgot_command, (uint64_t)last_command);
}

/* For a payload that is no JSON. A line is heard only by bots, so a human's guid in it is the speaker's. */
static bool mentions_guid(const char *payload, uint32_t guid)
{
    static const char key[] = "guid";
    for (const char *at = payload; (at = strstr(at, key));) {
        at += strlen(key);
        at += strspn(at, "\"': \t\r\n");
        if (isdigit((unsigned char)*at) && strtoull(at, NULL, 10) == guid)
            return true;
    }
    return false;
}

/* What is left of the payload, or NULL if it is someone else's. A key that we do not know could hold
 * anything. */
static const char *without_words(struct arena *arena, struct cell payload, uint32_t guid)
{
    static const char *const kept_keys[] = {"who", "channel", "to", "place", "gm"};
    AUTO_JSON json_t *old = json_loadb(payload.text, payload.length, JSON_ALLOW_NUL, NULL);
    const json_t *speaker = json_object_get(json_object_get(old, "who"), "guid");
    if (!json_is_number(speaker))
        return mentions_guid(payload.text, guid) ? "{}" : NULL;
    if (json_number_value(speaker) != guid)
        return NULL;
    AUTO_JSON json_t *blank = json_pack("{s:s}", "text", "");
    for (size_t i = 0; i < COUNT_OF(kept_keys); i++)
        if (json_object_get(old, kept_keys[i]))
            json_object_set(blank, kept_keys[i], json_object_get(old, kept_keys[i]));
    return json_text(arena, blank);
}

static struct sql wordless_kinds(struct batch *batch)
{
    struct sql names = sql_new(batch->db, batch->arena);
    event_kind_list kinds = event_kinds(batch->arena, batch->settings->handlers);
    FOR_EACH (kind, kinds) {
        bool has_words = false;
        FOR_EACH_UNTIL (key, (*kind)->keys, name)
            has_words |= key->type == KEY_WORDS;
        if (!has_words)
            sql_add_item(&names, "?", (*kind)->name);
    }
    return names;
}

/* Both of these lower `last_id` if they stop short of it. The cause of a failure may quote the payload. */
static int erase_events(struct batch *batch, struct erasure *step)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT id, payload FROM hearsay_events FORCE INDEX (PRIMARY) WHERE id > ? AND id <= ?"
                 " AND kind NOT IN (?) AND LOCATE(?, payload) ORDER BY id LIMIT ?",
                 step->after_id, step->last_id, wordless_kinds(batch),
                 arena_printf(batch->arena, "%" PRIu32, step->guid), (int)ROWS_CHANGED));
    if (rows.count == ROWS_CHANGED)
        step->last_id = row_uint(&LIST_LAST(rows), 0);
    id_list ids = {0};
    struct sql payloads = sql_new(batch->db, batch->arena);
    FOR_EACH (row, rows) {
        const char *payload = without_words(batch->arena, row->cells[1], step->guid);
        if (!payload)
            continue;
        LIST_ADD(batch->arena, ids, row_uint(row, 0));
        sql_add(&payloads, " WHEN ? THEN ?", row_uint(row, 0), payload);
    }
    if (!ids.count)
        return 0;
    TRY(db_exec(batch->db,
                "UPDATE hearsay_feed SET what = CASE WHEN state = 'failed' THEN 'forgotten'"
                " WHEN kind = 'chat' THEN CONCAT(SUBSTRING_INDEX(what, ':', 1), ': ') "
                " WHEN kind = 'command' THEN 'typed ' ELSE kind END WHERE id IN (?)",
                ids));
    return db_exec(batch->db,
                   "UPDATE hearsay_events FORCE INDEX (PRIMARY) SET payload = CASE id ? END,"
                   " error = IF(error IS NULL, NULL, 'forgotten') WHERE id IN (?)",
                   payloads, ids);
}

/* The script claims no line, and leaves alone the mark of one that is finished. */
static int erase_commands(struct batch *batch, struct erasure *step, bool are_for_another)
{
    id_list ids = {0};
    TRY(db_query_ids(
        batch->db, batch->arena, &ids,
        "SELECT id FROM hearsay_commands FORCE INDEX (PRIMARY) WHERE id > ? AND id <= ? AND target_guid = ?"
        " AND IF(?, state = 'pending', kind <> 'mail') ORDER BY id LIMIT ?",
        step->after_id, step->last_id, step->guid, are_for_another, (int)ROWS_CHANGED));
    if (ids.count == ROWS_CHANGED)
        step->last_id = LIST_LAST(ids);
    if (!ids.count)
        return 0;
    return db_exec(
        batch->db,
        "UPDATE hearsay_commands FORCE INDEX (PRIMARY) SET text = IF(?, text, ''), links = IF(?, links, NULL),"
        " outcome = IF(state = 'pending', ?, outcome), state = IF(state = 'pending', 'dropped', state)"
        " WHERE id IN (?)",
        are_for_another, are_for_another,
        are_for_another ? "the receiver's guid has gone to another" : "forgotten", ids);
}

/* The script reads a line again when its delay is over, and then keeps it from them. What answers somebody's
 * words is still said. */
static int except_from_commands(struct batch *batch, const struct erasure *step)
{
    id_list ids = {0};
    TRY(db_query_ids(
        batch->db, batch->arena, &ids,
        "SELECT c.id FROM hearsay_commands c FORCE INDEX (PRIMARY) LEFT JOIN hearsay_events e ON e.id = event_id"
        " WHERE c.id > ? AND c.id <= ? AND c.state = 'pending' AND COALESCE(e.kind, '') NOT IN ('chat', 'command')"
        " AND c.kind NOT IN ('mail', 'order', 'charter')",
        step->after_id, step->last_id));
    struct text exception = {.arena = batch->arena};
    links_add_exception(&exception, step->guid);
    return ids.count
               ? db_exec(
                     batch->db,
                     "UPDATE hearsay_commands FORCE INDEX (PRIMARY) SET links = CONCAT(?, COALESCE(links, ''))"
                     " WHERE id IN (?)",
                     exception.bytes, ids)
               : 0;
}

int erasure_step(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    struct rows due;
    TRY(db_query(
        batch->db, batch->arena, &due,
        "SELECT id, source, guid, after_id, last_id FROM hearsay_erasures ORDER BY last_id - after_id, id LIMIT 1"));
    if (!due.count)
        return 0;
    const struct row *order = due.items;
    bool is_of_events = text_equal(row_text(order, 1), "events");
    struct erasure step = {(uint32_t)row_uint(order, 2), row_uint(order, 3), row_uint(order, 4)};

    /* Pruning leaves long gaps, which cost nothing to cross. */
    int64_t first_id;
    TRY(db_query_int(batch->db, &first_id, "SELECT MIN(id) FROM ? WHERE id > ?",
                     db_name(is_of_events ? "hearsay_events" : "hearsay_commands"), step.after_id));
    if (first_id)
        step.last_id = MIN(step.last_id, (uint64_t)first_id + ROWS_READ - 1);
    if (is_of_events)
        TRY(erase_events(batch, &step));
    else if (text_equal(row_text(order, 1), "unasked"))
        TRY(except_from_commands(batch, &step));
    else
        TRY(erase_commands(batch, &step, text_equal(row_text(order, 1), "pending")));

    if (step.last_id < row_uint(order, 4))
        TRY(db_exec(batch->db, "UPDATE hearsay_erasures SET after_id = ? WHERE id = ?", step.last_id,
                    row_uint(order, 0)));
    else
        TRY(db_exec(batch->db, "DELETE FROM hearsay_erasures WHERE id = ?", row_uint(order, 0)));
    return 1;
}
