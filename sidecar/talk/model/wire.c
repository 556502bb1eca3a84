#include "sidecar/talk/model/wire.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/text.h"

/* Enough that a bot does not repeat itself, and little enough that a small model keeps to the point. */
#define TEMPERATURE 0.5

/* Ollama's own limit for loading a model. It gives the load up if the caller hangs up. */
#define LOAD_TIMEOUT (5 * MINUTE)

/* 8,192 dimensions, each with all of its digits on an indented line. */
enum { LARGEST_VECTOR_BYTES = 8192 * 40 };

/* JSON cannot carry bytes that are not UTF-8. */
static json_t *string_of(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    AUTO_ARENA struct arena arena = {0};
    struct text mended = {.arena = &arena};
    for (char *rest = arena_strdup(&arena, text); rest;) {
        text_add(&mended, text_plain(&arena, strsep(&rest, "\n")));
        text_add(&mended, rest ? "\n" : "");
    }
    return json_string(text_string(&mended));
}

static void add_message(json_t *messages, const char *role, const char *content)
{
    json_array_append_new(messages, json_pack("{ss so}", "role", role, "content", string_of(content)));
}

static json_t *chat_body(const struct settings *settings, const struct model_call *model_call)
{
    json_t *messages = json_array();
    if (model_call->kind == CALL_CHAT) {
        if (model_call->system && *model_call->system)
            add_message(messages, "system", model_call->system);
        FOR_EACH (exchange, model_call->exchanges) {
            add_message(messages, "user", exchange->user);
            add_message(messages, "assistant", exchange->assistant);
        }
        add_message(messages, "user", model_call->user ? model_call->user : "");
    }
    return json_pack("{so so sb}", "model", string_of(settings->model_name), "messages", messages, "stream",
                     false);
}

static json_t *embed_body(const struct settings *settings, const struct model_call *model_call)
{
    json_t *inputs = json_array();
    FOR_EACH (input, model_call->inputs)
        json_array_append_new(inputs, string_of(*input));
    return json_pack("{so so}", "model", string_of(settings->model_embed_name), "input", inputs);
}

static void add_sampling(json_t *object, const char *limit_name, const struct settings *settings,
                         const struct model_call *model_call)
{
    json_object_set_new(object, limit_name,
                        json_integer(settings->model_num_predict * MAX(model_call->lines, 1)));
    json_object_set_new(object, "temperature", json_real(model_call->schema ? 0 : TEMPERATURE));
    if (model_call->stops_at_newline)
        json_object_set_new(object, "stop", json_pack("[s]", "\n"));
}

static void add_ollama_options(json_t *body, const struct settings *settings,
                               const struct model_call *model_call)
{
    /* A call with another num_ctx, or with none, makes Ollama load the model again. */
    json_t *options = json_pack("{sI}", "num_ctx", (json_int_t)settings->model_num_ctx);
    if (model_call->kind == CALL_CHAT)
        add_sampling(options, "num_predict", settings, model_call);
    /* Ollama's own penalty has a small model misspell whatever the prompt has lately said. */
    if (model_call->stops_at_newline)
        json_object_set_new(options, "repeat_penalty", json_integer(1));
    json_object_set_new(body, "options", options);
    json_object_set_new(body, "keep_alive", json_integer(howmany(settings->model_keep_alive, SECOND)));
    if (model_call->kind != CALL_EMBED)
        json_object_set_new(body, "think", json_false());
}

struct http_request wire_request(struct arena *arena, const struct settings *settings,
                                 const struct endpoint *endpoint, const struct model_call *model_call,
                                 concessions made)
{
    bool embeds = model_call->kind == CALL_EMBED;
    AUTO_JSON json_t *body = embeds ? embed_body(settings, model_call) : chat_body(settings, model_call);
    if (!endpoint->is_openai)
        add_ollama_options(body, settings, model_call);
    else if (!embeds)
        add_sampling(body, "max_tokens", settings, model_call);
    if (model_call->schema && endpoint->is_openai)
        json_object_set_new(body, "response_format",
                            json_pack("{s:s, s:{s:s, s:b, s:o}}", "type", "json_schema", "json_schema",
                                      "name", "choice", "strict", true, "schema",
                                      json_loads(model_call->schema, 0, NULL)));
    else if (model_call->schema)
        json_object_set_new(body, "format", json_loads(model_call->schema, 0, NULL));
    if (!embeds) {
        extra_body_merge(settings->model_extra_body, body);
        concessions_apply(made, body);
    }

    size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(REAL_DIGITS);
    size_t length = json_dumpb(body, NULL, 0, flags);
    char *bytes = arena_alloc(arena, length + 1);
    json_dumpb(body, bytes, length, flags);

    return (struct http_request){
        .url = embeds ? endpoint->embed_url : endpoint->chat_url,
        .body = bytes,
        .timeout = MAX(settings->model_timeout, model_call->kind == CALL_WARM ? LOAD_TIMEOUT : 0),
        .largest_reply = (size_t)settings->model_max_reply_bytes +
                         (embeds ? model_call->inputs.count * LARGEST_VECTOR_BYTES : 0),
    };
}

#define EXAMPLE "write it like {\"reasoning_effort\": \"none\"}"

int extra_body_check(const char *setting)
{
    static const char *const our_own[] = {"model", "messages", "stream"};
    if (!*setting)
        return 0;
    json_error_t failure;
    AUTO_JSON json_t *extra = json_loads(setting, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &failure);
    AUTO_ARENA struct arena arena = {0};
    if (!extra)
        return errorf(-EBADMSG, "model.extra_body is not JSON (%s, at character %d); " EXAMPLE,
                      text_plain(&arena, failure.text), failure.column);
    if (!json_is_object(extra))
        return errorf(-EBADMSG, "model.extra_body is not a JSON object; " EXAMPLE);
    for (size_t i = 0; i < COUNT_OF(our_own); i++)
        if (json_object_get(extra, our_own[i]))
            return errorf(-EBADMSG, "model.extra_body sets \"%s\", which hearsay fills in; take that key out",
                          our_own[i]);
    return 0;
}

static void merge(json_t *patch, json_t *target)
{
    const char *key;
    json_t *value;
    json_object_foreach (patch, key, value) {
        if (json_is_null(value))
            json_object_del(target, key);
        else if (json_is_object(value) && json_is_object(json_object_get(target, key)))
            merge(value, json_object_get(target, key));
        else
            json_object_set(target, key, value);
    }
}

void extra_body_merge(const char *setting, json_t *request)
{
    AUTO_JSON json_t *extra = json_loads(setting, 0, NULL);
    merge(extra, request);
}
