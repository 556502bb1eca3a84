#include "pipeline/cli/output.h"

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

void print_row(const json_t *object, const struct column *columns)
{
    AUTO_ARENA struct arena arena = {0};
    for (const struct column *column = columns; column->title; column++) {
        const char *cell = member_words(&arena, object, column->key, column->style);
        printf("%s%s", toned(&arena, tone_of(cell, column->style), cell), column[1].title ? "  " : "\n");
    }
}

/* Every row is measured before the first is printed. */
struct table {
    const struct column *columns;
    LIST_OF(size_t) widths;
    bool is_begun;
};

static struct table table_with(struct arena *arena, const struct column *columns)
{
    struct table table = {.columns = columns};
    for (const struct column *column = columns; column->title; column++)
        LIST_ADD(arena, table.widths, text_columns(column->title));
    return table;
}

static void measure_rows(struct table *table, const json_t *list)
{
    AUTO_ARENA struct arena arena = {0};
    for (size_t row = 0; row < json_array_size(list); row++) {
        for (size_t i = 0; i < table->widths.count; i++) {
            const struct column *column = &table->columns[i];
            size_t width =
                text_columns(member_words(&arena, json_array_get(list, row), column->key, column->style));
            table->widths.items[i] = MAX(table->widths.items[i], width);
        }
    }
}

/* The titles, if there is no object. A row may have grown since it was measured. */
static void print_cells(struct arena *arena, const struct table *table, const json_t *object)
{
    for (size_t i = 0; i < table->widths.count; i++) {
        const struct column *column = &table->columns[i];
        const char *cell = object ? member_words(arena, object, column->key, column->style) : column->title;
        fputs(toned(arena, object ? tone_of(cell, column->style) : TONE_HEADING, cell), stdout);
        int gap = (int)table->widths.items[i] - (int)text_columns(cell);
        if (column[1].title)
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

static void print_table(struct arena *arena, const json_t *list, const struct column *columns)
{
    struct table table = table_with(arena, columns);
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

int print_catalog(const struct invocation *call, const struct catalog *catalog, const struct column *columns,
                  const char *if_empty)
{
    struct table table = table_with(call->arena, columns);
    if (!call->json)
        TRY(each_page(catalog, &table, measure_rows));
    TRY(each_page(catalog, &table, call->json ? print_items : print_rows));
    if (!table.is_begun)
        puts(call->json ? "[]" : if_empty);
    else if (call->json)
        puts("\n]");
    return 0;
}

int print_list(const struct invocation *call, const json_t *list, const struct column *columns,
               const char *if_empty)
{
    if (call->json || !json_array_size(list))
        return print_result(call, list, "%s", if_empty);
    print_table(call->arena, list, columns);
    return 0;
}

int print_with_list(const struct invocation *call, json_t *object, const struct column *columns,
                    const char *key, const struct column *list_columns, const char *if_empty)
{
    if (call->json) {
        print_json(object);
        return 0;
    }
    AUTO_JSON json_t *alone = json_pack("[O]", object);
    print_table(call->arena, alone, columns);
    putchar('\n');
    return print_list(call, json_object_get(object, key), list_columns, if_empty);
}

void print_quoted(struct arena *arena, const char *text)
{
    for (char *rest = arena_strdup(arena, text); rest;) {
        const char *line = text_plain(arena, strsep(&rest, "\n"));
        printf("%s%s\n", *line ? "    " : "", line);
    }
}
