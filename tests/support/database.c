#include "sidecar/install/grants.h"
#include "tests/support/support.h"

const char *connection_to(const char *database)
{
    const char *folder = getenv("SCRATCH_DB");
    if (!folder)
        give_up("SCRATCH_DB is not set; run this under `tools/scratch-db.sh with`");
    return format(".;%s/socket;root;;%s", folder, database);
}

const char *sidecar_connection_to(const char *database)
{
    return format(".;%s/socket;hearsay;" SIDECAR_PASSWORD ";%s", getenv("SCRATCH_DB"), database);
}

void grant_least_privilege(const char *characters, const char *world)
{
    struct outcome printed =
        shell(format("HEARSAY_REALM_CHARACTERS_DATABASE='%s' HEARSAY_REALM_WORLD_DATABASE='%s'"
                     " hearsay --config /dev/null init --worldserver-conf /dev/null --print-grants",
                     connection_to(characters), world ? connection_to(world) : ""));
    if (printed.status != 0)
        give_up("cannot print the grants: %s", printed.err);
    AUTO_DB struct db *server = open_database("mysql");
    char *rest = arena_strdup(&test_arena, printed.out);
    for (const char *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *blank = strstr(line, GRANTS_PASSWORD_PLACEHOLDER);
        if (blank)
            line = format("%.*s" SIDECAR_PASSWORD "%s", (int)(blank - line), line,
                          blank + strlen(GRANTS_PASSWORD_PLACEHOLDER));
        must(db_exec_verbatim(server, line));
    }
}

static struct db *open_connection(const char *text)
{
    struct connection connection;
    struct db *db;
    must(connection_parse(&test_arena, text, &connection));
    must(db_open(&connection, 0, &db));
    return db;
}

struct db *open_database(const char *database)
{
    return open_connection(connection_to(database));
}

struct db *open_as_sidecar(const char *database)
{
    return open_connection(sidecar_connection_to(database));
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

int64_t sum_of_status(struct db *db, const char *scope, const char *names)
{
    struct rows status;
    must(db_query(db, &test_arena, &status, format("SHOW %s STATUS WHERE Variable_name RLIKE ?", scope),
                  names));
    int64_t sum = 0;
    FOR_EACH (row, status)
        sum += row_int(row, 1);
    return sum;
}

/* Asking reads rows too, so the cost of that is measured and taken off. */
int64_t rows_read_since(struct db *db, const char *scope, int64_t mark)
{
    int64_t now = sum_of_status(db, scope, ROWS_READ), again = sum_of_status(db, scope, ROWS_READ);
    return now - mark - (again - now);
}
