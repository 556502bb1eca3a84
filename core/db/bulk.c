#include "core/db/bulk.h"

#include <assert.h>

/* Well under the smallest max_allowed_packet that a supported server ships with. */
enum { FULL_STATEMENT = 512 * 1024 };

struct bulk bulk_after(struct sql before)
{
    return (struct bulk){.before = before, .rows = sql_new(before.db, before.text.arena), .after = ""};
}

struct bulk bulk_new(struct db *db, struct arena *arena, const char *statement)
{
    const char *mark = strchr(statement, '?');
    assert(mark);
    struct bulk bulk = bulk_after(sql_new(db, arena));
    text_add_bytes(&bulk.before.text, statement, (size_t)(mark - statement));
    bulk.after = mark + 1;
    return bulk;
}

struct bulk bulk_upsert(struct db *db, struct arena *arena, const char *insert, const char *columns)
{
    struct sql updates = sql_new(db, arena);
    char *rest = arena_strdup(arena, columns);
    for (char *column; (column = strtok_r(rest, ", ", &rest));)
        sql_add_item(&updates, "? = VALUES(?)", db_name(column), db_name(column));
    return bulk_new(
        db, arena,
        arena_printf(arena, "%s ? ON DUPLICATE KEY UPDATE %s", insert, text_string(&updates.text)));
}

static void send_rows(struct bulk *bulk)
{
    if (bulk->rows.text.length && bulk->outcome >= 0) {
        sql_add(&bulk->rows, bulk->after);
        bulk->outcome = db_exec(bulk->rows.db, "??", bulk->before, bulk->rows);
    }
    bulk->rows.text.length = 0;
}

void bulk_add_values(struct bulk *bulk, const struct db_value *values)
{
    sql_add_item(&bulk->rows, "(");
    for (const struct db_value *value = values; value->type != DB_END; value++)
        sql_add(&bulk->rows, value == values ? "?" : ",?", *value);
    sql_add(&bulk->rows, ")");
    if (bulk->rows.text.length >= FULL_STATEMENT)
        send_rows(bulk);
}

int bulk_finish(struct bulk *bulk)
{
    send_rows(bulk);
    return MIN(bulk->outcome, 0);
}
