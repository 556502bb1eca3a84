#include "pool/profile/node.h"

#include "core/units.h"

#include <math.h>
#include <string.h>

enum { LONGEST_ECHO = 40, LONGEST_DURATION_TEXT = 40 };

const char *node_echo(struct arena *arena, const char *text)
{
    return text_cut(text_plain(arena, text), LONGEST_ECHO);
}

struct node node_member(struct node object, const char *key)
{
    return (struct node){object.arena, json_object_get(object.json, key),
                         arena_printf(object.arena, "%s%s%s", object.path, *object.path ? "." : "",
                                      node_echo(object.arena, key))};
}

struct node node_item(struct node list, size_t index)
{
    return (struct node){list.arena, json_array_get(list.json, index),
                         arena_printf(list.arena, "%s[%zu]", list.path, index)};
}

void node_blame(struct node node, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *cause = arena_vprintf(node.arena, format, values);
    va_end(values);
    error_set("%s%s%s", node.path, *node.path ? ": " : "", cause);
}

static const char *choices(struct arena *arena, const char *const *words)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; words[i]; i++)
        text_addf(&text, "%s%s", !i ? "" : words[i + 1] ? ", " : " or ", words[i]);
    return text_string(&text);
}

static const char *advice(struct arena *arena, const char *typed, const char *const *words)
{
    struct guess guess = {.typed = text_fold(arena, node_echo(arena, typed))};
    /* The earlier offer wins a tie, and "lap" is "laps" rather than "map". */
    for (size_t i = 0; words[i]; i++)
        if (*words[i] == *guess.typed)
            guess_offer(&guess, words[i], words[i]);
    for (size_t i = 0; words[i]; i++)
        guess_offer(&guess, words[i], words[i]);
    return guess.meant ? arena_printf(arena, "did you mean \"%s\"?", guess.meant)
                       : arena_printf(arena, "expected %s", choices(arena, words));
}

int node_required(struct node node)
{
    return node.json ? 0 : node_refuse(node, "this key is required");
}

int node_object(struct node node, const char *const *keys)
{
    if (!json_is_object(node.json))
        return node_refuse(node, "expected an object, with keys such as \"%s\"", keys[0]);
    const char *key;
    json_t *value;
    json_object_foreach (node.json, key, value) {
        if (strings_index(keys, key) < 0)
            return node_refuse(node_member(node, key), "unknown key; %s", advice(node.arena, key, keys));
    }
    return 0;
}

int node_list(struct node node, size_t least, size_t most, const char *noun)
{
    TRY(node_required(node));
    size_t size = json_array_size(node.json);
    if (!json_is_array(node.json) || size < least || size > most)
        return node_refuse(node, "expected a list of %zu to %zu %s", least, most, noun);
    return 0;
}

int node_word(struct node node, const char *const *words)
{
    const char *word = json_string_value(node.json);
    if (!word)
        return node_refuse(node, "expected %s", choices(node.arena, words));
    int index = strings_index(words, text_fold(node.arena, word));
    if (index < 0)
        return node_refuse(node, "\"%s\" is not known; %s", node_echo(node.arena, word),
                           advice(node.arena, word, words));
    return index;
}

int node_text(struct node node, size_t most_characters, const char **text)
{
    if (!node.json)
        return 0;
    char *plain =
        json_is_string(node.json) ? text_trim(text_plain(node.arena, json_string_value(node.json))) : NULL;
    if (!plain || !*plain || text_characters(plain) > most_characters)
        return node_refuse(node, "expected text of 1 to %zu characters", most_characters);
    *text = plain;
    return 0;
}

int node_switch(struct node node, int *is_on)
{
    if (!node.json)
        return 0;
    if (!json_is_boolean(node.json))
        return node_refuse(node, "expected true or false");
    *is_on = json_is_true(node.json);
    return 0;
}

static bool is_between(struct node node, double least, double most)
{
    double number = json_number_value(node.json);
    return json_is_number(node.json) && number >= least && number <= most;
}

static const char *quotes_hint(struct node node)
{
    return json_is_string(node.json) ? ", without quotes" : "";
}

int node_integer(struct node node, int least, int most, int *value)
{
    if (!node.json)
        return 0;
    double number = json_number_value(node.json);
    if (!is_between(node, least, most) || number != floor(number))
        return node_refuse(node, "expected a whole number from %d to %d%s", least, most, quotes_hint(node));
    *value = (int)number;
    return 0;
}

int node_count(struct node node, int least, int most, uint32_t *value)
{
    int number = (int)*value;
    TRY(node_integer(node, least, most, &number));
    *value = (uint32_t)number;
    return 0;
}

int node_yards(struct node node, double least, double most, float *yards)
{
    if (!node.json)
        return 0;
    if (!is_between(node, least, most))
        return node_refuse(node, "expected a number of yards from %g to %g%s", least, most,
                           quotes_hint(node));
    *yards = (float)json_number_value(node.json);
    return 0;
}

int node_duration(struct node node, int64_t least, int64_t most, uint32_t *milliseconds)
{
    if (!node.json)
        return 0;
    const char *text = "";
    int64_t duration;
    if (node_text(node, LONGEST_DURATION_TEXT, &text) < 0 || duration_parse(text, &duration) < 0)
        return node_refuse(node, "expected a duration with a unit, such as \"30s\" or \"5m\"");
    if (duration < least || duration > most)
        return node_refuse(node, "expected a duration from %s to %s", duration_words(node.arena, least),
                           duration_words(node.arena, most));
    *milliseconds = (uint32_t)duration;
    return 0;
}
