#include "pipeline/request.h"

#include "core/db/bulk.h"

#include <inttypes.h>

const char *purpose_name(enum purpose purpose)
{
    static const char *const names[PURPOSES] = {"answer", "unknown", "talk", "scene", "report", "warm"};
    return names[purpose];
}

static json_t *character_json(const struct character *who)
{
    return json_pack("{s:I, s:s?, s:i, s:i, s:i}", "guid", (json_int_t)who->guid, "name", who->name, "race",
                     who->race, "class", who->class_id, "level", who->level);
}

/* NULL for none. */
static json_t *strings_json(string_list strings)
{
    json_t *array = strings.count ? json_array() : NULL;
    FOR_EACH (string, strings)
        json_array_append_new(array, json_string(*string));
    return array;
}

static const char *brief_of(struct arena *arena, const struct request *request)
{
    json_t *cast = json_array(), *alternatives = request->alternatives.count ? json_array() : NULL;
    FOR_EACH (speaker, request->cast)
        json_array_append_new(cast, character_json(speaker));
    FOR_EACH (one, request->alternatives)
        json_array_append_new(alternatives,
                              json_pack("{s:s, s:s*, s:o*, s:s, s:s*}", "lookup", one->lookup, "example",
                                        one->example, "arguments", strings_json(one->arguments), "text",
                                        one->text, "links", one->links));
    AUTO_JSON json_t *brief = json_pack(
        "{s:o, s:o, s:s*, s:s*, s:s*, s:s*, s:o, s:o*, s:s*, s:s*, s:o*, s:o*, s:o*, s:s*, s:s*, s:s*}",
        "cast", cast, "listener", character_json(&request->listener), "place", request->place, "weather",
        request->weather, "heard", request->heard, "gist", request->gist, "rows",
        request->rows.count ? strings_json(request->rows) : json_array(), "victims",
        strings_json(request->victims), "links", request->command.links, "recognised", request->recognised,
        "verbatim", request->is_verbatim ? json_true() : NULL, "named", strings_json(request->named),
        "alternatives", alternatives, "occasion", request->occasion, "feeling", request->feeling, "language",
        request->language);
    return brief ? json_text(arena, brief) : "{}";
}

int requests_store(struct db *db, struct arena *arena, request_list requests, bool is_final)
{
    struct bulk rows = bulk_new(
        db, arena,
        "INSERT INTO hearsay_requests (kind, speaker_guid, target_guid, subject, template, event_id, expires_at,"
        " purpose, listener, brief, created_at, deadline, state, said, outcome) VALUES ?");
    FOR_EACH (request, requests) {
        const struct command *command = &request->command;
        const char *outcome = request->purpose == PURPOSE_UNKNOWN ? "no rows"
                              : request->is_verbatim              ? VERBATIM_OUTCOME
                                                                  : "no model";
        bulk_add(&rows, command_kind_name(command->kind), db_id(command->speaker_guid),
                 db_id(command->target_guid), command->subject, command->text, db_id(command->event_id),
                 db_time(command->expires_at), purpose_name(request->purpose), persona_of(&request->listener),
                 brief_of(arena, request), db_time(request->created_at), db_time(request->deadline),
                 is_final ? "done" : "pending", is_final ? command->text : NULL, is_final ? outcome : NULL);
    }
    return bulk_finish(&rows);
}

int requests_pending(struct db *db, struct arena *arena, id_list except, id_list *ids)
{
    enum { STEP = 200 };
    *ids = (id_list){0};
    return db_query_ids(db, arena, ids,
                        "SELECT id FROM hearsay_requests FORCE INDEX (by_state) WHERE state = 'pending'"
                        " AND (? OR id NOT IN (?)) ORDER BY id LIMIT ?",
                        except.count == 0, except, (int)STEP);
}

static const char *text_in(struct arena *arena, const json_t *value)
{
    return json_is_string(value) ? arena_strdup(arena, json_string_value(value)) : NULL;
}

static string_list strings_in(struct arena *arena, const json_t *array)
{
    string_list strings = {0};
    size_t i;
    const json_t *item;
    json_array_foreach (array, i, item)
        if (json_is_string(item))
            LIST_ADD(arena, strings, text_in(arena, item));
    return strings;
}

static struct character character_in(struct arena *arena, const json_t *json, bool is_bot)
{
    const char *name = text_in(arena, json_object_get(json, "name"));
    return (struct character){.guid = (uint32_t)json_integer_value(json_object_get(json, "guid")),
                              .name = name ? name : "",
                              .race = (int)json_integer_value(json_object_get(json, "race")),
                              .class_id = (int)json_integer_value(json_object_get(json, "class")),
                              .level = (int)json_integer_value(json_object_get(json, "level")),
                              .gender = -1,
                              .bot = is_bot};
}

static void read_brief(struct arena *arena, const char *text, struct request *request)
{
    AUTO_JSON json_t *brief = json_loads(text, 0, NULL);
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(brief, "cast"), i, item)
        LIST_ADD(arena, request->cast, character_in(arena, item, true));
    json_array_foreach (json_object_get(brief, "alternatives"), i, item)
        if (json_is_string(json_object_get(item, "lookup")) && json_is_string(json_object_get(item, "text")))
            LIST_ADD(arena, request->alternatives,
                     (struct alternative){text_in(arena, json_object_get(item, "lookup")),
                                          text_in(arena, json_object_get(item, "example")),
                                          strings_in(arena, json_object_get(item, "arguments")),
                                          text_in(arena, json_object_get(item, "text")),
                                          text_in(arena, json_object_get(item, "links"))});
    request->rows = strings_in(arena, json_object_get(brief, "rows"));
    request->victims = strings_in(arena, json_object_get(brief, "victims"));
    request->named = strings_in(arena, json_object_get(brief, "named"));
    request->command.links = text_in(arena, json_object_get(brief, "links"));
    request->recognised = text_in(arena, json_object_get(brief, "recognised"));
    request->occasion = text_in(arena, json_object_get(brief, "occasion"));
    request->language = text_in(arena, json_object_get(brief, "language"));
    request->feeling = text_in(arena, json_object_get(brief, "feeling"));
    request->is_verbatim = json_is_true(json_object_get(brief, "verbatim"));
    request->listener = character_in(arena, json_object_get(brief, "listener"), false);
    request->place = text_in(arena, json_object_get(brief, "place"));
    request->weather = text_in(arena, json_object_get(brief, "weather"));
    request->heard = text_in(arena, json_object_get(brief, "heard"));
    request->gist = text_in(arena, json_object_get(brief, "gist"));
    if (request->purpose < PURPOSE_REPORT && !request->cast.count)
        request->purpose = PURPOSE_UNKNOWN;
}

static enum purpose purpose_named(const char *name)
{
    for (enum purpose purpose = 0; purpose < PURPOSES; purpose++)
        if (text_equal(name, purpose_name(purpose)))
            return purpose;
    return PURPOSE_UNKNOWN;
}

int request_load(struct db *db, struct arena *arena, uint64_t id, struct request *request)
{
    struct rows rows;
    TRY(db_query(db, arena, &rows,
                 "SELECT kind, speaker_guid, target_guid, subject, template, event_id, expires_at, purpose,"
                 " created_at, deadline, brief FROM hearsay_requests WHERE id = ?",
                 id));
    if (!rows.count)
        return errorf(-EAGAIN, "request %" PRIu64 " was deleted while it was pending", id);
    const struct row *row = rows.items;
    *request = (struct request){.id = id,
                                .command = {.kind = command_kind_named(row_text(row, 0)),
                                            .speaker_guid = (uint32_t)row_uint(row, 1),
                                            .target_guid = (uint32_t)row_uint(row, 2),
                                            .subject = row_text(row, 3),
                                            .text = row_text(row, 4),
                                            .event_id = row_uint(row, 5),
                                            .expires_at = row_time(row, 6)},
                                .purpose = purpose_named(row_text(row, 7)),
                                .created_at = row_time(row, 8),
                                .deadline = row_time(row, 9)};
    read_brief(arena, row_text(row, 10), request);
    return 0;
}

int request_finish(struct db *db, struct arena *arena, const struct request *request, struct wording wording,
                   int64_t now)
{
    enum { LONGEST_REJECTED = 4000 };
    const char *rejected =
        wording.rejected ? text_cut(text_plain(arena, wording.rejected), LONGEST_REJECTED) : NULL;
    return db_exec(db,
                   "UPDATE hearsay_requests SET state = ?, said = ?, by_model = ?, outcome = ?, rejected = ?,"
                   " latency_ms = ? WHERE id = ? AND state = 'pending'",
                   wording.text ? "done" : "dropped", wording.text, wording.by_model,
                   wording.outcome ? event_error_text(arena, wording.outcome) : NULL, rejected,
                   MIN(MAX(now - request->created_at, 0), INT32_MAX), request->id);
}
