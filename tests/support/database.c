#include "tests/support/support.h"

const char *connection_to(const char *database)
{
    const char *folder = getenv("SCRATCH_DB");
    if (!folder)
        give_up("SCRATCH_DB is not set; run this under `tools/scratch-db.sh with`");
    return format(".;%s/socket;root;;%s", folder, database);
}

struct db *open_database(const char *database)
{
    struct connection connection;
    struct db *db;
    must(connection_parse(&test_arena, connection_to(database), &connection));
    must(db_open(&connection, 0, &db));
    return db;
}

struct db *fresh_database(const char *database)
{
    AUTO_DB struct db *server = open_database("mysql");
    must(db_exec(server, "DROP DATABASE IF EXISTS ?", db_name(database)));
    must(db_exec(server, "CREATE DATABASE ? CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci",
                 db_name(database)));
    return open_database(database);
}

void run_sql_file(const char *database, const char *path)
{
    struct outcome load =
        shell(format("gzip -cdf <'%s' | tools/scratch-db.sh sql \"$SCRATCH_DB\" %s", path, database));
    if (load.status != 0 || *load.err)
        give_up("cannot load %s: %s", path, load.err);
}

const char *query_text_values(struct db *db, const char *sql, const struct db_value *values)
{
    struct rows rows;
    must(db_run(db, &test_arena, &rows, sql, values));
    struct text text = {.arena = &test_arena};
    FOR_EACH (row, rows) {
        for (size_t i = 0; i < rows.columns.count; i++) {
            text_add(&text, i ? "|" : row == rows.items ? "" : "\n");
            text_add(&text, row_text(row, i) ? row_text(row, i) : "NULL");
        }
    }
    return text_string(&text);
}
