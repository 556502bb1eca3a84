#include "sidecar/talk/tidy/envelope.h"

#include "core/db/rows.h"
#include "core/text.h"

static const char *string_under(json_t *object, const char *wanted)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value)
        if (wanted && strcasecmp(key, wanted) == 0)
            return json_string_value(value);
    return NULL;
}

/* Only keys that mean speech are read, since the others hold moods, actions and thoughts. */
static const char *speech_in(json_t *object, const char *speaker)
{
    static const char *const whose[] = {"speaker", "name", "character"};
    const char *const what[] = {"speech", "dialogue", "say",     "says", "line",    "reply",
                                "answer", "response", "message", "text", "content", speaker};
    for (size_t i = 0; speaker && i < COUNT_OF(whose); i++) {
        const char *name = string_under(object, whose[i]);
        if (name && strcasecmp(name, speaker) != 0)
            return NULL;
    }
    const char *speech = NULL;
    for (size_t i = 0; !speech && i < COUNT_OF(what); i++)
        speech = string_under(object, what[i]);
    return speech;
}

const char *out_of_envelope(struct arena *arena, const char *reply, const char *speaker)
{
    const char *start = strchr(reply, '{');
    AUTO_JSON json_t *object = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    const char *speech = speech_in(object, speaker);
    return speech ? arena_strdup(arena, speech) : reply;
}
