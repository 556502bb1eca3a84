#include "sidecar/talk/model/complaint.h"

#include "core/db/rows.h"
#include "core/db/view.h"

static void add_strings(struct text *all, json_t *value)
{
    size_t i;
    const char *key;
    json_t *item;
    if (json_is_string(value))
        text_addf(all, "%s\n", json_string_value(value));
    json_array_foreach (value, i, item)
        add_strings(all, item);
    json_object_foreach (value, key, item)
        if (!IS_ONE_OF(key, "input", "flagged_input"))
            add_strings(all, item);
}

/* A gateway's own message may say only that its provider failed, with the provider's body beside it. */
static const char *message_of(struct arena *arena, const json_t *error)
{
    const char *raw = json_string_at(error, "metadata.raw");
    AUTO_JSON json_t *inner = raw ? json_loads(raw, 0, NULL) : NULL;
    const json_t *choices[] = {json_at(inner, "error.message"), error, json_object_get(error, "message"),
                               json_object_get(error, "detail")};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (json_is_string(choices[i]))
            return arena_strdup(arena, json_string_value(choices[i]));
    return "";
}

static struct complaint complaint_of(struct arena *arena, long status, json_t *error)
{
    struct text all = {.arena = arena};
    add_strings(&all, json_object_get(error, "param"));
    add_strings(&all, error);
    double code = json_number_value(json_object_get(error, "code"));
    if (status < 300)
        status = code >= 400 && code < 600 ? (long)code : 500;
    return (struct complaint){status, message_of(arena, error), text_string(&all)};
}

/* NULL if the object reports none. */
static json_t *error_in(json_t *object)
{
    json_t *error = json_object_get(object, "error");
    if (json_object_size(error) || json_string_length(error))
        return error;
    return text_equal(json_string_at(object, "object"), "error") ? object : NULL;
}

struct complaint complaint_in(long status, const struct text *body)
{
    /* In a stream of objects, the error is the last. */
    json_error_t end = {0};
    for (size_t offset = 0; offset < body->length; offset += (size_t)end.position) {
        AUTO_JSON json_t *json = json_loadb(body->bytes + offset, body->length - offset,
                                            JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &end);
        if (!json)
            break;
        json_t *object = json_is_array(json) ? json_array_get(json, 0) : json, *error = error_in(object);
        if (error || status >= 300)
            return complaint_of(body->arena, status, error ? error : object);
    }
    const char *words = text_string(body);
    bool is_web_page = words[strspn(words, " \t\r\n")] == '<';
    if (status < 300 || is_web_page)
        words = "";
    return (struct complaint){status < 300 ? 0 : status, words, words};
}
