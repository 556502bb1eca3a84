#include "sidecar/cli/output.h"

#include "core/units.h"

#include <stdio.h>

enum { JSON_STYLE = JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_REAL_PRECISION(REAL_DIGITS) };

/* jansson escapes only the controls of ASCII, and the newlines that are left are its own. */
static void print_escaped(const char *dump)
{
    const char *unwritten = dump;
    for (const char *cursor = dump, *start = dump; *cursor; start = cursor) {
        int32_t character = *cursor >= ' ' && *cursor <= '~' ? *cursor++ : text_next_character(&cursor);
        if (character > '~' && text_is_control(character)) {
            printf("%.*s\\u%04X", (int)(start - unwritten), unwritten, (unsigned)character);
            unwritten = cursor;
        }
    }
    fputs(unwritten, stdout);
}

void print_json(const json_t *value)
{
    char *dump = json_dumps(value, JSON_STYLE);
    print_escaped(dump ? dump : "");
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

/* Every row is measured before the first is printed. */
struct table {
    const struct heading *headings;
    LIST_OF(size_t) widths;
    bool is_begun;
};

static struct table table_with(struct arena *arena, const struct heading *headings)
{
    struct table table = {.headings = headings};
    for (const struct heading *heading = headings; heading->title; heading++)
        LIST_ADD(arena, table.widths, text_columns(heading->title));
    return table;
}

static void measure_rows(struct table *table, const json_t *list)
{
    AUTO_ARENA struct arena arena = {0};
    for (size_t row = 0; row < json_array_size(list); row++) {
        for (size_t i = 0; i < table->widths.count; i++) {
            const struct heading *heading = &table->headings[i];
            size_t width =
                text_columns(member_words(&arena, json_array_get(list, row), heading->key, heading->style));
            table->widths.items[i] = MAX(table->widths.items[i], width);
        }
    }
}

/* The titles, if there is no object. A row may have grown since it was measured. */
static void print_cells(struct arena *arena, const struct table *table, const json_t *object)
{
    for (size_t i = 0; i < table->widths.count; i++) {
        const struct heading *heading = &table->headings[i];
        const char *cell =
            object ? member_words(arena, object, heading->key, heading->style) : heading->title;
        fputs(toned(arena, object ? tone_of(cell, heading->style) : TONE_HEADING, cell), stdout);
        int gap = (int)table->widths.items[i] - (int)text_columns(cell);
        if (heading[1].title)
            printf("%*s", MAX(gap, 0) + 2, "");
    }
    putchar('\n');
}

static void print_rows(struct table *table, const json_t *list)
{
    AUTO_ARENA struct arena arena = {0};
    if (!table->is_begun)
        print_cells(&arena, table, NULL);
    for (size_t row = 0; row < json_array_size(list); row++)
        print_cells(&arena, table, json_array_get(list, row));
    table->is_begun = true;
}

/* As a part of one array, which the caller closes. */
static void print_items(struct table *table, const json_t *list)
{
    char *dump = json_dumps(list, JSON_STYLE);
    if (!dump)
        abort();
    dump[0] = table->is_begun ? ',' : '[';
    dump[strlen(dump) - strlen("\n]")] = '\0';
    print_escaped(dump);
    free(dump);
    table->is_begun = true;
}

static void print_table(struct arena *arena, const json_t *list, const struct heading *headings)
{
    struct table table = table_with(arena, headings);
    measure_rows(&table, list);
    print_rows(&table, list);
}

static int each_page(const struct catalog *catalog, struct table *table,
                     void (*take)(struct table *table, const json_t *list))
{
    for (size_t page = 0; page < catalog_pages(catalog) && !ferror(stdout); page++) {
        AUTO_JSON json_t *list = NULL;
        TRY(catalog_page(catalog, page, &list));
        if (json_array_size(list))
            take(table, list);
    }
    return 0;
}

int print_catalog(const struct invocation *call, const struct catalog *catalog,
                  const struct heading *headings, const char *if_empty)
{
    struct table table = table_with(call->arena, headings);
    if (!call->json)
        TRY(each_page(catalog, &table, measure_rows));
    TRY(each_page(catalog, &table, call->json ? print_items : print_rows));
    if (!table.is_begun)
        puts(call->json ? "[]" : if_empty);
    else if (call->json)
        puts("\n]");
    return 0;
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
