#include "sidecar/talk/model/reply.h"

#include "core/db/rows.h"
#include "core/db/view.h"
#include "core/error.h"
#include "sidecar/talk/model/thoughts.h"

#include <ctype.h>
#include <float.h>
#include <math.h>

#define unusable(...) errorf(-EBADMSG, __VA_ARGS__)

struct answer {
    struct text content;
    bool has_message, has_reasoning, is_done, is_cut_off;
};

static const char *string_in(const json_t *object, const char *key)
{
    const char *text = json_string_at(object, key);
    return text ? text : "";
}

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '\0';
}

/* A body is one object, or a stream of them. Moves `offset` past this one. */
static int next_object(const struct text *body, size_t *offset, json_t **object)
{
    json_error_t failure;
    *object = json_loadb(text_string(body) + *offset, body->length - *offset,
                         JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &failure);
    if (!*object) {
        enum json_error_code code = json_error_code(&failure);
        if (code == json_error_invalid_utf8 || code == json_error_null_character)
            return unusable(
                "the reply holds a NUL or bytes that are not UTF-8; if it goes on, try another model");
        if (code == json_error_premature_end_of_input && body->length > 0)
            return unusable("the reply ends in the middle; see the model server's log");
        return unusable("the reply is not JSON; " WRONG_URL_HINT);
    }
    *offset += (size_t)failure.position;
    *offset += strspn(text_string(body) + *offset, " \t\r\n");
    return 0;
}

static void add_message(struct answer *answer, const json_t *message)
{
    answer->has_message |= json_is_object(message);
    text_add(&answer->content, string_in(message, "content"));

    size_t i;
    const json_t *part;
    json_array_foreach (json_object_get(message, "content"), i, part) {
        if (text_equal(string_in(part, "type"), "text"))
            text_add(&answer->content, string_in(part, "text"));
        else
            answer->has_reasoning = true;
    }
    answer->has_reasoning |= *string_in(message, "thinking") || *string_in(message, "reasoning") ||
                             *string_in(message, "reasoning_content");
}

/* Ollama names the host that a cloud model runs on, and only llama.cpp reports `timings`. */
static enum reply_origin origin_of(const json_t *object)
{
    if (*string_in(object, "remote_host"))
        return ORIGIN_CLOUD;
    return json_object_get(object, "timings") ? ORIGIN_LLAMA_CPP : ORIGIN_UNKNOWN;
}

static int read_answer(const struct endpoint *endpoint, const struct text *body,
                       struct model_call *model_call, struct answer *answer)
{
    *answer = (struct answer){.content = {.arena = body->arena}};
    size_t offset = 0;
    do {
        AUTO_JSON json_t *object = NULL;
        TRY(next_object(body, &offset, &object));
        model_call->origin = origin_of(object);
        const json_t *choice =
            endpoint->is_openai ? json_array_get(json_object_get(object, "choices"), 0) : object;
        add_message(answer, json_object_get(choice, "message"));
        const json_t *tokens = json_at(object, "usage.completion_tokens_details");
        answer->has_reasoning |= json_number_value(json_object_get(tokens, "reasoning_tokens")) > 0;
        answer->is_done = endpoint->is_openai || json_is_true(json_object_get(object, "done"));
        const char *reason = string_in(choice, endpoint->is_openai ? "finish_reason" : "done_reason");
        answer->is_cut_off = STARTS_WITH(reason, "length", "max_tokens", "model_length");
        if (json_object_size(json_object_get(choice, "error")) ||
            STARTS_WITH(reason, "error", "abort", "insufficient", "content_filter", "safety", "refusal"))
            return unusable("the server stopped the reply (%s); if it goes on, see the model server's log",
                            endpoint_quote(body->arena, endpoint, reason));
    } while (offset < body->length);

    if (!answer->is_done && answer->has_message)
        return unusable("the model broke off (no done:true), as it does when it repeats itself; "
                        "if it goes on, try another model");
    return answer->is_done ? 0 : unusable("the reply holds no message; " WRONG_URL_HINT);
}

static size_t length_of_whole_sentences(const char *text)
{
    const char *const *closers = STRINGS("\"", "'", ")", "*", "”", "’", "»", "」");
    size_t length = 0;
    for (const char *c = text; *c; c++) {
        size_t unspaced = STARTS_WITH(c, "。", "！", "？");
        const char *end = c + unspaced + STARTS_WITH(c, ".", "!", "?", "…");
        if (end == c)
            continue;
        while (starts_with_any(end, closers))
            end += starts_with_any(end, closers);
        bool may_be_half_a_number = *c == '.' && !c[1] && c > text && isdigit((unsigned char)c[-1]);
        if (unspaced || isspace((unsigned char)*end) || (!*end && !may_be_half_a_number))
            length = (size_t)(end - text);
    }
    return length;
}

static int read_chat(const struct endpoint *endpoint, const struct text *body, struct model_call *model_call)
{
    struct answer answer;
    TRY(read_answer(endpoint, body, model_call, &answer));
    if (!answer.has_message)
        return unusable("the reply holds no message; " WRONG_URL_HINT);

    struct thoughtless rest = without_thoughts(body->arena, text_string(&answer.content));
    const char *speech = rest.text ? rest.text : "";
    model_call->has_thought =
        answer.has_reasoning || rest.has_thought || (is_blank(speech) && answer.is_cut_off);
    int blank = answer.is_cut_off ? -EBADMSG : -ENODATA;
    if (is_blank(speech) && model_call->has_thought)
        return errorf(
            blank, "the model %s; `hearsay doctor` looks for a model.extra_body that stops its thinking",
            rest.has_thought       ? "gave only its reasoning, in a <think> block"
            : answer.has_reasoning ? "gave only its reasoning, in the reasoning field"
                                   : "ran out of tokens (model.num_predict) before it said anything");
    if (is_blank(speech))
        return errorf(blank, "the model's reply is empty; check that model.name is a chat model");
    size_t whole = length_of_whole_sentences(speech);
    if (answer.is_cut_off && !whole)
        return unusable(
            "the reply was cut off before the end of its first sentence; raise model.num_predict");
    model_call->text = arena_copy(model_call->arena, speech, answer.is_cut_off ? whole : strlen(speech));
    return 0;
}

static bool read_vector(struct arena *arena, const json_t *numbers, struct vector *vector)
{
    float *values = arena_alloc(arena, json_array_size(numbers) * sizeof *values);
    size_t i;
    const json_t *number;
    json_array_foreach (numbers, i, number) {
        if (!json_is_number(number) || fabs(json_number_value(number)) > FLT_MAX)
            return false;
        values[i] = (float)json_number_value(number);
    }
    *vector = (struct vector){values, json_array_size(numbers)};
    return vector->count > 0;
}

static int read_vectors(const struct endpoint *endpoint, const struct text *body,
                        struct model_call *model_call)
{
    AUTO_JSON json_t *object = NULL;
    TRY(next_object(body, &(size_t){0}, &object));
    const json_t *entries = json_object_get(object, endpoint->is_openai ? "data" : "embeddings");
    size_t count = model_call->inputs.count;
    if (json_array_size(entries) != count)
        return unusable(
            "the reply holds %zu vectors for %zu texts; check that model.embed_name is an embedding model",
            json_array_size(entries), count);

    struct vector *vectors = arena_alloc(model_call->arena, count * sizeof *vectors);
    for (size_t i = 0, dimensions = 0; i < count; i++) {
        /* OpenAI's entries say which input they are for, and need not come in order. */
        const json_t *entry = json_array_get(entries, i), *index = json_object_get(entry, "index");
        double at = json_is_number(index) ? json_number_value(index) : (double)i;
        struct vector *vector = at >= 0 && at < (double)count ? &vectors[(size_t)at] : NULL;
        if (!vector || vector->count ||
            !read_vector(model_call->arena, endpoint->is_openai ? json_object_get(entry, "embedding") : entry,
                         vector) ||
            (i > 0 && vector->count != dimensions))
            return unusable(
                "the reply's vectors are malformed; check that model.embed_name is an embedding model");
        dimensions = vector->count;
    }
    model_call->vectors.items = vectors;
    model_call->vectors.count = model_call->vectors.capacity = count;
    return 0;
}

int model_reply_read(const struct endpoint *endpoint, const struct text *body, struct model_call *model_call)
{
    if (model_call->kind == CALL_WARM)
        return read_answer(endpoint, body, model_call, &(struct answer){0});
    return model_call->kind == CALL_CHAT ? read_chat(endpoint, body, model_call)
                                         : read_vectors(endpoint, body, model_call);
}
