/* The result of a query. It lives in an arena, so there is nothing to close. */
#pragma once

#include "core/json.h"
#include "core/list.h"

enum cell_type { CELL_TEXT, CELL_INTEGER, CELL_REAL, CELL_BOOLEAN, CELL_TIME };

struct result_column {
    const char *name;
    enum cell_type type;
};

struct cell {
    const char *text; /* NULL for NULL */
    size_t length;
};

struct row {
    struct cell *cells;
};

/* A list, for FOR_EACH. */
struct rows {
    struct row *items;
    size_t count, capacity;
    LIST_OF(struct result_column) columns;
};

/* Columns count from 0. NULL reads as NULL, 0 or NEVER. */
const char *row_text(const struct row *row, size_t column);
int64_t row_int(const struct row *row, size_t column);
uint64_t row_uint(const struct row *row, size_t column);
double row_real(const struct row *row, size_t column);
int64_t row_time(const struct row *row, size_t column);

/* An array of objects, keyed by the columns' names. */
json_t *rows_json(const struct rows *rows);
