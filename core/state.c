#include "core/state.h"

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
