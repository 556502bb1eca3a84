/* Rows of one of the game's tables, whatever its columns are, copied so that they go back bit for bit. */
#pragma once

#include "core/db/db.h"
#include "core/map.h"

struct table_column {
    const char *name;
    const char *type; /* as in SQL, without an integer's display width */
    bool primary;
};

struct table {
    const char *name;
    LIST_OF(struct table_column) columns; /* none if there is no such table */
    LIST_OF(struct row) rows;
    bool transactional;
};

/* Asks the server for the columns. A view counts as no table; generated columns are left out. */
MUST_CHECK int table_describe(struct db *db, struct arena *arena, const char *name, struct table *table);

/* Adds the rows that meet the condition. */
MUST_CHECK int table_read(struct db *db, struct arena *arena, struct table *table, struct sql condition);

MUST_CHECK int table_insert(struct db *db, struct arena *arena, const struct table *table);

/* Makes the row `now` into `then`, or deletes it if that is NULL. Fails if it is no longer as it was read. */
MUST_CHECK int table_overwrite(struct db *db, const struct table *table, const struct row *now,
                               const struct row *then);

/* In any letter case. -1 if there is none. */
int table_find_column(const struct table *table, const char *name);

/* The same, but a missing column is an error that names it. */
MUST_CHECK int table_require_column(const struct table *table, const char *name);

/* The same columns, and no rows. */
struct table table_like(const struct table *table);

/* A string or null. A FLOAT has no more digits than it needs. */
json_t *cell_json(struct arena *arena, const struct table_column *column, struct cell cell);

bool cells_equal(const struct table_column *column, struct cell a, struct cell b);

/* Equal for rows with equal cells: in all columns, or in those of the primary key if there is one.
 * Baselines store a sum of these for the `updates` table, so the way it is computed cannot change. */
struct map_key row_fingerprint(const struct table *table, const struct row *row, bool key_only);
