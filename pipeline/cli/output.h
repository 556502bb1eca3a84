/* A command makes one JSON value. These print it as it is for --json, or else for people. */
#pragma once

#include "core/db/catalog.h"
#include "core/terminal.h"
#include "pipeline/cli/invocation.h"

/* Characters that would steer a terminal come out as \u escapes. */
void print_json(const json_t *value);

/* The value, or one line. Returns 0, for a command to return. */
int print_result(const struct invocation *call, const json_t *value, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* An array of objects, or a table of them, or `if_empty`. Returns 0 likewise. */
int print_list(const struct invocation *call, const json_t *list, const struct column *columns,
               const char *if_empty);

/* The same output, with one page in memory at a time. */
MUST_CHECK int print_catalog(const struct invocation *call, const struct catalog *catalog,
                             const struct column *columns, const char *if_empty);

/* One object, or a table of it and a table of the array under its `key`. Returns 0 likewise. */
int print_with_list(const struct invocation *call, json_t *object, const struct column *columns,
                    const char *key, const struct column *list_columns, const char *if_empty);

/* One row on its own, for a list that has no end to line up with. */
void print_row(const json_t *object, const struct column *columns);

/* For printf: the words in their tone, if the output takes colour. */
const char *toned(struct arena *arena, enum tone tone, const char *words);

/* Several lines of someone's text, each indented and made safe for a terminal. */
void print_quoted(struct arena *arena, const char *text);
