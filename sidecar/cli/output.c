#include "sidecar/cli/output.h"

#include "core/string_list.h"
#include "core/units.h"

#include <stdio.h>

void print_json(const json_t *value)
{
    char *dump = json_dumps(value, JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_REAL_PRECISION(REAL_DIGITS));
    /* jansson escapes only the controls of ASCII, and the newlines that are left are its own. */
    for (const char *cursor = dump, *start = dump; cursor && *cursor; start = cursor) {
        int32_t character = text_next_character(&cursor);
        if (character != '\n' && text_is_control(character))
            printf("\\u%04X", (unsigned)character);
        else
            fwrite_unlocked(start, 1, (size_t)(cursor - start), stdout);
    }
    putchar('\n');
    free(dump);
}

const char *toned(struct arena *arena, enum tone tone, const char *words)
{
    return terminal_paint(arena, stdout, tone, words);
}

int print_result(const struct invocation *call, const json_t *value, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    progress_clear();
    if (call->json)
        print_json(value);
    else
        puts(text_plain(call->arena, arena_vprintf(call->arena, format, values)));
    va_end(values);
    return 0;
}

static void add_words(struct text *words, json_t *value)
{
    size_t index;
    const char *key;
    json_t *item;
    size_t start = words->length;
    if (json_is_string(value)) {
        text_add(words, json_string_value(value));
    } else if (json_is_number(value)) {
        text_addf(words, "%.15g", json_number_value(value));
    } else if (json_is_boolean(value)) {
        text_add(words, json_is_true(value) ? "yes" : "no");
    } else if (json_array_size(value)) {
        json_array_foreach (value, index, item) {
            text_add(words, index ? ", " : "");
            add_words(words, item);
        }
    } else if (json_object_size(value)) {
        json_object_foreach (value, key, item) {
            text_addf(words, "%s%s ", words->length > start ? ", " : "", key);
            add_words(words, item);
        }
    } else {
        text_add(words, "-");
    }
}

const char *member_words(struct arena *arena, const json_t *object, const char *key, enum cell_style style)
{
    json_t *value = json_object_get(object, key);
    if (style == AS_MONEY && json_is_integer(value))
        return money_words(arena, json_integer_value(value));
    if (style == AS_PERCENT && json_is_number(value))
        return arena_printf(arena, "%.1f%%", 100 * json_number_value(value));
    if (style == AS_TIME && json_is_string(value))
        return arena_printf(arena, "%.10s %.8s", json_string_value(value),
                            json_string_value(value) + sizeof "YYYY-MM-DD");
    struct text words = {.arena = arena};
    add_words(&words, value);
    return text_plain(arena, text_string(&words));
}

int64_t member_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static enum tone tone_of(const char *cell, enum cell_style style)
{
    static const struct {
        const char *word;
        enum tone tone;
    } states[] = {
        {"ok", TONE_GOOD},         {"done", TONE_GOOD},      {"collected", TONE_GOOD},
        {"pending", TONE_NOTABLE}, {"open", TONE_NOTABLE},   {"advice", TONE_NOTABLE},
        {"accepted", TONE_GOOD},   {"queued", TONE_NOTABLE}, {"reconnecting", TONE_NOTABLE},
        {"failed", TONE_BAD},      {"missing", TONE_BAD},    {"conflict", TONE_BAD},
    };
    size_t length = strcspn(cell, " :");
    for (size_t i = 0; style == AS_STATE && i < COUNT_OF(states); i++)
        if (length == strlen(states[i].word) && strncmp(cell, states[i].word, length) == 0)
            return states[i].tone;
    return TONE_PLAIN;
}

void print_row(const json_t *object, const struct heading *headings)
{
    AUTO_ARENA struct arena arena = {0};
    for (const struct heading *heading = headings; heading->title; heading++) {
        const char *cell = member_words(&arena, object, heading->key, heading->style);
        printf("%s%s", toned(&arena, tone_of(cell, heading->style), cell), heading[1].title ? "  " : "\n");
    }
}

static void print_table(struct arena *arena, const json_t *list, const struct heading *headings)
{
    size_t width = 0;
    string_list cells = {0};
    for (; headings[width].title; width++)
        LIST_ADD(arena, cells, headings[width].title);
    for (size_t row = 0; row < json_array_size(list); row++)
        for (const struct heading *heading = headings; heading->title; heading++)
            LIST_ADD(arena, cells,
                     member_words(arena, json_array_get(list, row), heading->key, heading->style));

    size_t *columns = arena_alloc(arena, width * sizeof *columns);
    for (size_t i = 0; i < cells.count; i++)
        columns[i % width] = MAX(columns[i % width], text_columns(cells.items[i]));
    for (size_t i = 0; i < cells.count; i++) {
        const char *cell = cells.items[i];
        fputs(toned(arena, i < width ? TONE_HEADING : tone_of(cell, headings[i % width].style), cell),
              stdout);
        if (i % width == width - 1)
            putchar('\n');
        else
            printf("%*s", (int)(columns[i % width] - text_columns(cell) + 2), "");
    }
}

int print_list(const struct invocation *call, const json_t *list, const struct heading *headings,
               const char *if_empty)
{
    if (call->json || !json_array_size(list))
        return print_result(call, list, "%s", if_empty);
    print_table(call->arena, list, headings);
    return 0;
}

int print_with_list(const struct invocation *call, json_t *object, const struct heading *headings,
                    const char *key, const struct heading *list_headings, const char *if_empty)
{
    if (call->json) {
        print_json(object);
        return 0;
    }
    AUTO_JSON json_t *alone = json_pack("[O]", object);
    print_table(call->arena, alone, headings);
    putchar('\n');
    return print_list(call, json_object_get(object, key), list_headings, if_empty);
}

void print_quoted(struct arena *arena, const char *text)
{
    for (char *rest = arena_strdup(arena, text); rest;) {
        const char *line = text_plain(arena, strsep(&rest, "\n"));
        printf("%s%s\n", *line ? "    " : "", line);
    }
}
