#include "pipeline/state.h"

int state_get(struct db *db, const char *name, int64_t *value)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_query(db, &arena, &rows, "SELECT value FROM hearsay_state WHERE name = ?", name));
    if (rows.count)
        *value = row_int(rows.items, 0);
    return 0;
}

int state_set(struct db *db, const char *name, int64_t value)
{
    return db_exec(db,
                   "INSERT INTO hearsay_state (name, value) VALUES (?, ?)"
                   " ON DUPLICATE KEY UPDATE value = VALUES(value)",
                   name, value);
}

int state_take_ids(struct db *db, const char *name, int64_t in_use, size_t count, uint64_t *first)
{
    int64_t last = 0;
    TRY(db_exec(db,
                "INSERT INTO hearsay_state (name, value) VALUES (?, ? + ?)"
                " ON DUPLICATE KEY UPDATE value = GREATEST(value, ?) + ?",
                name, in_use, count, in_use, count));
    TRY(state_get(db, name, &last));
    *first = (uint64_t)last - count + 1;
    return 0;
}
