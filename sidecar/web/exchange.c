#include "sidecar/web/exchange.h"

#include "core/json.h"
#include "core/text.h"

const char *parameter(const struct web_request *request, const char *name)
{
    FOR_EACH (given, request->parameters)
        if (text_equal(given->name, name))
            return given->value;
    return NULL;
}

struct web_reply json_reply(struct arena *arena, unsigned status, const json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(REAL_DIGITS));
    const char *body = arena_strdup(arena, text ? text : "null");
    free(text);
    return (struct web_reply){.status = status, .type = "application/json", .body = body};
}

struct web_reply refusal(struct arena *arena, unsigned status, const char *words)
{
    AUTO_JSON json_t *error = json_pack("{s:s}", "error", text_plain(arena, words));
    return json_reply(arena, status, error);
}

struct web_reply with_header(struct web_reply reply, const char *header, const char *value)
{
    reply.header = header;
    reply.value = value;
    return reply;
}
