/* A multi-row write. Rows are sent in as few statements as the server's packet limit allows.
 *
 *     struct bulk pets = bulk_new(db, arena, "INSERT INTO pets (id, name) VALUES ?");
 *     bulk_add(&pets, id, name);
 *     TRY(bulk_finish(&pets));
 */
#pragma once

#include "core/db/db.h"

struct bulk {
    struct sql before, rows;
    const char *after;
    int outcome;
};

/* The statement's one ? stands for the rows. */
struct bulk bulk_new(struct db *db, struct arena *arena, const char *statement);

/* For `INSERT ... VALUES`, where a row that is there already takes only the new values of `columns`: "a, b".
 */
struct bulk bulk_upsert(struct db *db, struct arena *arena, const char *insert, const char *columns);

/* For a statement whose start was built in steps. */
struct bulk bulk_after(struct sql before);

/* A failure waits for bulk_finish, and nothing more is sent after it. */
#define bulk_add(bulk, ...) bulk_add_values(bulk, DB_VALUES(__VA_ARGS__))
void bulk_add_values(struct bulk *bulk, const struct db_value *values);

/* Sends what is left. With no rows there is no statement. */
MUST_CHECK int bulk_finish(struct bulk *bulk);
