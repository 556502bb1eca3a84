#include "core/db/privileges.h"

int privileges_try(struct db *db, const char *table, const char *privileges)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    struct db_value name = db_name(table);
    int r = db_query(db, &arena, &rows, "SELECT * FROM ? LIMIT 0", name);
    if (r < 0)
        return r == -ENOENT ? 0 : r;
    struct db_value column = db_name(rows.columns.items[0].name);
    if (strstr(privileges, "INSERT"))
        TRY(db_exec(db, "EXPLAIN INSERT IGNORE INTO ? (?) SELECT NULL FROM DUAL WHERE FALSE", name, column));
    if (strstr(privileges, "UPDATE"))
        TRY(db_exec(db, "EXPLAIN UPDATE ? SET ? = ? WHERE FALSE", name, column, column));
    if (strstr(privileges, "DELETE"))
        TRY(db_exec(db, "EXPLAIN DELETE FROM ? WHERE FALSE", name));
    return 0;
}

int privileges_grant(struct db *db, struct arena *arena, const char *table, const char *privileges,
                     const char **statement)
{
    struct rows rows;
    TRY(db_query(db, arena, &rows, "SELECT CURRENT_USER(), DATABASE()"));
    const char *account = row_text(rows.items, 0), *host = strrchr(account, '@');
    struct sql object = sql_new(db, arena);
    sql_add(&object, "?.", db_name(row_text(rows.items, 1)));
    if (table)
        sql_add(&object, "?", db_name(table));
    else
        sql_add(&object, "*");
    *statement = arena_printf(arena, "GRANT %s ON %s TO '%.*s'@'%s';", privileges, text_string(&object.text),
                              (int)(host - account), account, host + 1);
    return 0;
}
