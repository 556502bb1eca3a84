#include "sidecar/talk/model/concessions.h"

#include <ctype.h>

bool speaks_of_length(struct complaint complaint)
{
    return complaint.status == 413 ||
           ((complaint.status == 400 || complaint.status == 422) &&
            CONTAINS(complaint.all, "context length", "context size", "context window", "too long"));
}

bool refuses_a_part(struct complaint complaint)
{
    /* A gateway answers 404 if none of its providers takes all of the parameters. */
    return complaint.status == 404
               ? CONTAINS(complaint.all, "parameter")
               : (complaint.status == 400 || complaint.status == 422) && !speaks_of_length(complaint);
}

struct mention {
    const char *at, *name;
};

/* "X is not supported; use Y" is about the first that it names. */
static void note_mention(struct mention *first, const char *text, const char *words, const char *name)
{
    for (const char *at = text; *words && (at = strcasestr(at, words)) && (!first->at || at < first->at);
         at++) {
        bool starts_a_word = at == text || (!isalnum((unsigned char)at[-1]) && at[-1] != '_');
        /* "Roles" and "thinking" name a part, but "stopped" does not. */
        const char *end = at + strlen(words);
        end += STARTS_WITH(end, "s", "ing");
        if (starts_a_word && !isalnum((unsigned char)*end) && *end != '_')
            *first = (struct mention){at, name};
    }
}

static void add_parameters(struct arena *arena, concessions *names, json_t *object)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (text_equal(key, "options"))
            add_parameters(arena, names, value);
        /* A gateway's `provider` says who may read the players' words. */
        else if (!IS_ONE_OF(key, "model", "messages", "stream", "provider"))
            LIST_ADD(arena, *names, arena_strdup(arena, key));
    }
}

static const char *string_at(const json_t *messages, size_t index, const char *key)
{
    return json_string_value(json_object_get(json_array_get(messages, index), key));
}

static bool has_system_message(const json_t *request)
{
    return text_equal(string_at(json_object_get(request, "messages"), 0, "role"), "system");
}

const char *concession_wanted(struct arena *arena, struct complaint complaint, const char *request)
{
    /* A chat template that raises an error gets a 500 from some servers. So does a lack of system memory. */
    long status = complaint.status;
    if (status != 400 && status != 404 && status != 422 && status != 500)
        return NULL;
    const char *const system_words[] = {status < 500 || CONTAINS(complaint.all, "support", "allow") ? "system"
                                                                                                    : "",
                                        "system message",
                                        "system prompt",
                                        "system_instruction",
                                        "developer instruction",
                                        "role"};
    AUTO_JSON json_t *sent = json_loads(request, 0, NULL);
    struct mention first = {0};
    concessions parameters = {0};
    add_parameters(arena, &parameters, sent);
    FOR_EACH (name, parameters)
        note_mention(&first, complaint.all, *name, *name);
    for (size_t i = 0; has_system_message(sent) && i < COUNT_OF(system_words); i++)
        note_mention(&first, complaint.all, system_words[i], SYSTEM_MESSAGE);
    return first.name;
}

concessions concessions_left(struct arena *arena, const char *request)
{
    AUTO_JSON json_t *sent = json_loads(request, 0, NULL);
    concessions left = {0};
    add_parameters(arena, &left, sent);
    if (json_object_get(sent, "max_tokens"))
        LIST_ADD(arena, left, "max_completion_tokens");
    if (has_system_message(sent))
        LIST_ADD(arena, left, SYSTEM_MESSAGE);
    /* Ollama would load the model again for a call that lacks this. */
    return concessions_without(arena, left, "num_ctx");
}

concessions concessions_without(struct arena *arena, concessions all, const char *name)
{
    concessions rest = {0};
    FOR_EACH (each, all)
        if (!text_equal(*each, name))
            LIST_ADD(arena, rest, *each);
    return rest;
}

/* The rules and the card then open the user's first message. */
static void fold_system_message(json_t *messages)
{
    json_object_set_new(
        json_array_get(messages, 1), "content",
        json_sprintf("%s\n\n%s", string_at(messages, 0, "content"), string_at(messages, 1, "content")));
    json_array_remove(messages, 0);
}

void concessions_apply(concessions made, json_t *request)
{
    FOR_EACH (name, made) {
        if (text_equal(*name, SYSTEM_MESSAGE) && has_system_message(request))
            fold_system_message(json_object_get(request, "messages"));
        /* A reply without a limit costs money, so the limit's newer name is tried before none. */
        if (text_equal(*name, "max_tokens") && !json_object_get(request, "max_completion_tokens"))
            json_object_set(request, "max_completion_tokens", json_object_get(request, *name));
        json_object_del(request, *name);
        json_object_del(json_object_get(request, "options"), *name);
    }
}

const char *concessions_keep(struct arena *arena, concessions *made, concessions more)
{
    struct text news = {.arena = arena};
    FOR_EACH (name, more) {
        if (strings_have(*made, *name))
            continue;
        LIST_ADD(arena, *made, arena_strdup(arena, *name));
        text_addf(&news, "%s%s", news.length ? ", " : "", *name);
    }
    return news.bytes;
}
