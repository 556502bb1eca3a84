#include "tests/support/model_answers.h"

#include "core/db/rows.h"
#include "core/text.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

/* Of length 1, and the nearer to another text's the more words they share. */
static json_t *bag_of_words(const char *text)
{
    AUTO_ARENA struct arena arena = {0};
    double counts[SCRIPTED_DIMENSIONS] = {0}, squares = 0;
    for (char *rest = text_fold(&arena, text ? text : ""); rest;) {
        const char *word = text_key(&arena, strsep(&rest, " \n"));
        counts[XXH3_64bits(word, strlen(word)) % SCRIPTED_DIMENSIONS] += *word != '\0';
    }
    for (size_t i = 0; i < SCRIPTED_DIMENSIONS; i++)
        squares += counts[i] * counts[i];
    json_t *vector = json_array();
    for (size_t i = 0; i < SCRIPTED_DIMENSIONS; i++)
        json_array_append_new(vector, json_real(squares > 0 ? counts[i] / sqrt(squares) : 0));
    return vector;
}

static json_t *embeddings(const json_t *inputs, bool is_openai)
{
    json_t *entries = json_array();
    size_t i;
    const json_t *input;
    json_array_foreach (inputs, i, input) {
        json_t *vector = bag_of_words(json_string_value(input));
        json_array_append_new(entries, is_openai ? json_pack("{si so}", "index", (int)i, "embedding", vector)
                                                 : vector);
    }
    return json_pack("{so}", is_openai ? "data" : "embeddings", entries);
}

static json_t *chat(const struct scripted_reply *reply, bool is_warm_up, bool is_openai)
{
    const char *content = reply->content                  ? reply->content
                          : is_warm_up || reply->thinking ? ""
                                                          : SCRIPTED_LINE;
    const char *reason = is_warm_up ? "load" : reply->is_cut_off ? "length" : "stop";
    json_t *message = json_pack("{ss ss ss*}", "role", "assistant", "content", content,
                                is_openai ? "reasoning" : "thinking", reply->thinking);
    return is_openai ? json_pack("{s[{so ss}]}", "choices", "message", message, "finish_reason", reason)
                     : json_pack("{so sb ss}", "message", message, "done", true, "done_reason", reason);
}

char *scripted_body(const struct seen_request *request, const struct scripted_reply *reply)
{
    bool is_openai = strstr(request->path, "/chat/completions") || strstr(request->path, "/embeddings");
    AUTO_JSON json_t *json = request->kind == EMBED_CALL
                                 ? embeddings(json_object_get(request->json, "input"), is_openai)
                                 : chat(reply, request->kind == WARM_CALL, is_openai);
    return json_dumps(json, JSON_COMPACT);
}
