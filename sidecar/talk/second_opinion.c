#include "sidecar/talk/second_opinion.h"

#include "knowledge/language/lines.h"
#include "sidecar/talk/prompt.h"

static const char *schema_for(struct arena *arena, const struct request *request)
{
    json_t *lookups = json_pack("[s]", "none"), *argument = json_pack("{s:s}", "type", "string"),
           *names = json_array();
    string_list listed = {0};
    size_t most = 0;

    FOR_EACH (alternative, request->alternatives) {
        json_array_append_new(lookups, json_string(alternative->lookup));
        most = MAX(most, alternative->arguments.count);
        FOR_EACH (name, alternative->arguments) {
            if (!strings_have(listed, *name))
                json_array_append_new(names, json_string(*name));
            LIST_ADD(arena, listed, *name);
        }
    }
    if (listed.count)
        json_object_set(argument, "enum", names);
    json_decref(names);
    AUTO_JSON json_t *schema = json_pack(
        "{s:s, s:{s:{s:s, s:o}, s:{s:s, s:o, s:i}}, s:[s, s], s:b}", "type", "object", "properties", "lookup",
        "type", "string", "enum", lookups, "arguments", "type", "array", "items", argument, "maxItems",
        (int)most, "required", "lookup", "arguments", "additionalProperties", false);
    return json_text(arena, schema);
}

struct model_call second_opinion_call(struct arena *arena, const struct request *request)
{
    struct text user = {.arena = arena};
    FOR_EACH (alternative, request->alternatives) {
        AUTO_JSON json_t *pick = json_pack("{s:s, s:[]}", "lookup", alternative->lookup, "arguments");
        FOR_EACH (name, alternative->arguments)
            json_array_append_new(json_object_get(pick, "arguments"), json_string(*name));
        text_addf(
            &user, "%s\n",
            line_for(arena, "prompt.opinion.choice", (struct choice){0},
                     SLOTS({"reply", json_text(arena, pick)},
                           {"example", alternative->example ? alternative->example : alternative->lookup})));
    }
    text_add(&user, line_for(arena, "prompt.opinion.line", (struct choice){0},
                             SLOTS({"words", quoted_words(arena, request->heard ? request->heard : "")})));
    return (struct model_call){.kind = CALL_CHAT,
                               .system = line_for(arena, "prompt.opinion", (struct choice){0}, NO_SLOTS),
                               .user = text_string(&user),
                               .lines = 1,
                               .schema = schema_for(arena, request)};
}

const struct alternative *second_opinion_of(const struct request *request, const char *reply)
{
    const char *start = strchr(reply, '{');
    AUTO_JSON json_t *pick = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    const json_t *arguments = json_object_get(pick, "arguments");
    FOR_EACH (alternative, request->alternatives) {
        bool is_same = text_equal(json_string_value(json_object_get(pick, "lookup")), alternative->lookup) &&
                       json_array_size(arguments) == alternative->arguments.count;
        for (size_t i = 0; is_same && i < alternative->arguments.count; i++)
            is_same =
                text_equal(json_string_value(json_array_get(arguments, i)), alternative->arguments.items[i]);
        if (is_same)
            return alternative;
    }
    return NULL;
}
