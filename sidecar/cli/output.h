/* A command makes one JSON value. These print it as it is for --json, or else for people. */
#pragma once

#include "core/db/catalog.h"
#include "core/terminal.h"
#include "sidecar/cli/cli.h"

enum cell_style {
    AS_IS,
    AS_MONEY,
    AS_PERCENT,
    AS_TIME,
    AS_STATE, /* coloured by its first word, such as done, pending or failed */
};

/* Lists of these end with a NULL title. */
struct heading {
    const char *title, *key;
    enum cell_style style;
};

/* Characters that would steer a terminal come out as \u escapes. */
void print_json(const json_t *value);

/* The value, or one line. Returns 0, for a command to return. */
int print_result(const struct invocation *call, const json_t *value, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* An array of objects, or a table of them, or `if_empty`. Returns 0 likewise. */
int print_list(const struct invocation *call, const json_t *list, const struct heading *headings,
               const char *if_empty);

/* The same output, with one page in memory at a time. */
MUST_CHECK int print_catalog(const struct invocation *call, const struct catalog *catalog,
                             const struct heading *headings, const char *if_empty);

/* One object, or a table of it and a table of the array under its `key`. Returns 0 likewise. */
int print_with_list(const struct invocation *call, json_t *object, const struct heading *headings,
                    const char *key, const struct heading *list_headings, const char *if_empty);

/* One row on its own, for a list that has no end to line up with. */
void print_row(const json_t *object, const struct heading *headings);

/* A member of an object in words, safe for a terminal: "-" for null, arrays and objects with commas. */
const char *member_words(struct arena *arena, const json_t *object, const char *key, enum cell_style style);
int64_t member_number(const json_t *object, const char *key);

/* For printf: the words in their tone, if the output takes colour. */
const char *toned(struct arena *arena, enum tone tone, const char *words);

/* Several lines of someone's text, each indented and made safe for a terminal. */
void print_quoted(struct arena *arena, const char *text);
