#include "sidecar/replay/shadow.h"

#include "core/db/bulk.h"
#include "core/db/privileges.h"
#include "pipeline/handler.h"
#include "pipeline/schema.h"
#include "sidecar/replay/twins.h"

/* A player's row has only their latest login and logout. The log has those before. */
#define LAST_BEFORE(kind)                                                                             \
    "IF(" kind "_at < @start, " kind "_at, (SELECT MAX(`when`) FROM hearsay_feed WHERE kind = '" kind \
    "' AND who = (SELECT name FROM hearsay_characters c WHERE c.persona = hearsay_players.persona)))"

/* What the shared tables start with. Liking has no date, so it counts only where a memory shows that the two
 * had met. */
static const struct past shared_past[] = {
    {"hearsay_characters", "TRUE", "seen_at = LEAST(seen_at, @start)"},
    {"hearsay_trait_overrides", "TRUE"},
    {"hearsay_feed", "kind IN ('login', 'logout') AND `when` < @start"},
    {"hearsay_players", "TRUE",
     "login_at = " LAST_BEFORE("login") ", logout_at = " LAST_BEFORE(
         "logout") ","
                   " notices = 0, window_at = NULL, window_lines = 0"},
    {"hearsay_facts", "happened_at < @start"},
    {"hearsay_memories", "happened_at < @start"},
    {"hearsay_heard", "heard_at < @start"},
    {"hearsay_relations",
     "(holder, other) IN (SELECT holder, human FROM hearsay_memories WHERE happened_at < @start)"
     " OR (holder, other) IN (SELECT human, holder FROM hearsay_memories WHERE happened_at < @start)"},
    {0},
};

/* The live table's options are left behind: its next id would make one replay differ from the last. */
static int create(struct db *shadow, const char *name, const char *definition)
{
    AUTO_ARENA struct arena arena = {0};
    const char *first = strchr(definition, '('), *last = strstr(definition, "\n)");
    if (!first || !last)
        return errorf(-EIO, "cannot read the definition of %s", name);
    struct sql statement = sql_new(shadow, &arena);
    sql_add(&statement, "CREATE TEMPORARY TABLE ? ", db_name(name));
    text_add_bytes(&statement.text, first, (size_t)(last - first));
    sql_add(&statement, ") ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin");
    return db_exec_verbatim(shadow, text_string(&statement.text));
}

static int ask_for_grant(struct db *live, struct arena *arena)
{
    const char *grant;
    TRY(privileges_grant(live, arena, NULL, "CREATE TEMPORARY TABLES", &grant));
    return errorf(-EACCES, "a replay works in temporary tables. As the database's root, run: %s", grant);
}

static int hide_tables(struct db *live, struct db *shadow)
{
    AUTO_ARENA struct arena arena = {0};
    schema_table_list tables = schema_tables();
    FOR_EACH (table, tables) {
        struct rows shown;
        TRY(db_query(live, &arena, &shown, "SHOW CREATE TABLE ?", db_name(table->name)));
        int r = create(shadow, table->name, row_text(shown.items, 1));
        if (r < 0)
            return r == -EACCES ? ask_for_grant(live, &arena) : r;
    }

    /* MariaDB can be told to refuse a write to any other table, so a handler that tried one would fail its
     * tests. MySQL would then refuse to make the twins that it needs. */
    int64_t is_mariadb;
    TRY(db_query_int(shadow, &is_mariadb, "SELECT VERSION() LIKE '%MariaDB%'"));
    db_on_reopening(shadow, twins_stand_in);
    return is_mariadb ? db_exec(shadow, "SET SESSION TRANSACTION READ ONLY") : 0;
}

struct copying {
    struct bulk rows;
    struct db_value *values;
    const struct rows *shape;
};

/* As bytes, which a column of any type takes. */
static void copy_row(void *context, const struct row *row)
{
    struct copying *copying = context;
    for (size_t i = 0; i < copying->shape->columns.count; i++)
        copying->values[i] = copying->shape->columns.items[i].type == CELL_TEXT
                                 ? db_bytes(row->cells[i].text, row->cells[i].length)
                                 : db_cell(row->cells[i]);
    bulk_add_values(&copying->rows, copying->values);
}

/* Through this process, since the connection that has the copy can no longer name the original. */
static int copy(struct db *live, struct db *shadow, const struct past *past)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows shape;
    TRY(db_query(live, &arena, &shape, "SELECT * FROM ? LIMIT 0", db_name(past->table)));
    struct sql insert = sql_new(shadow, &arena), condition = sql_new(live, &arena);
    sql_add(&insert, "INSERT INTO ? VALUES ", db_name(past->table));
    sql_add(&condition, past->rows);
    struct copying copying = {
        bulk_after(insert), arena_alloc(&arena, (shape.columns.count + 1) * sizeof *copying.values), &shape};
    copying.values[shape.columns.count].type = DB_END;
    TRY(db_scan(live, copy_row, &copying, "SELECT * FROM ? WHERE ?", db_name(past->table), condition));
    return bulk_finish(&copying.rows);
}

static int carry_over(struct db *live, struct db *shadow, const struct past *tables)
{
    AUTO_ARENA struct arena arena = {0};
    FOR_EACH_UNTIL (past, tables, table)
        TRY(copy(live, shadow, past));
    FOR_EACH_UNTIL (past, tables, table) {
        if (!past->rewinding)
            continue;
        struct sql changes = sql_new(shadow, &arena);
        sql_add(&changes, past->rewinding);
        TRY(db_exec(shadow, "UPDATE ? SET ?", db_name(past->table), changes));
    }
    return 0;
}

int shadow_open(const struct settings *settings, struct db *live, int64_t start, struct db **shadow)
{
    TRY(db_open(&settings->realm_characters_database, 0, shadow));
    TRY(hide_tables(live, *shadow));
    TRY(db_exec(*shadow, "SET @start = ?", db_time(start)));
    TRY(db_exec(live, "SET @start = ?", db_time(start)));
    TRY(carry_over(live, *shadow, shared_past));
    FOR_EACH_HANDLER (handler, settings->handlers)
        TRY(carry_over(live, *shadow, (*handler)->past));
    return 0;
}
