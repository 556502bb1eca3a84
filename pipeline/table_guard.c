#include "pipeline/table_guard.h"

#include "pipeline/control.h"
#include "pipeline/schema.h"

#include <inttypes.h>
#include <stdatomic.h>

/* A restore that has stopped halfway is waited for this long. After that it is taken to be none. */
enum { STILL_SECONDS = 3, HALFWAY_SECONDS = 600 };

static _Atomic int64_t accepted_stamp;

struct tables {
    int64_t stamp; /* changes when any is replaced */
    const char *missing, *newest;

    int64_t age;     /* of the newest, in seconds */
    bool is_halfway; /* dumps go by name, and the first two are newer than the last */
};

static int look(struct db *db, struct arena *arena, struct tables *tables)
{
    struct rows rows;
    schema_table_list ours = schema_tables();
    struct sql names = sql_new(db, arena);
    FOR_EACH (table, ours)
        sql_add_item(&names, "?", table->name);
    TRY(db_query(
        db, arena, &rows,
        "SELECT TABLE_NAME, UNIX_TIMESTAMP(CREATE_TIME), TIMESTAMPDIFF(SECOND, CREATE_TIME, SYSDATE())"
        " FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME IN (?)"
        " AND CREATE_TIME IS NOT NULL ORDER BY CAST(TABLE_NAME AS BINARY)",
        names));
    *tables = (struct tables){.age = INT64_MAX};
    FOR_EACH (row, rows) {
        tables->stamp += row_int(row, 1);
        /* A clock that was set back must not make us wait for it. */
        if (llabs(row_int(row, 2)) <= tables->age) {
            tables->age = llabs(row_int(row, 2));
            tables->newest = row_text(row, 0);
        }
    }
    FOR_EACH (table, ours) {
        bool is_there = false;
        FOR_EACH (row, rows)
            is_there |= text_equal(row_text(row, 0), table->name);
        /* Without one of a handler's own, only that handler fails. */
        tables->missing = is_there || table->owner ? tables->missing : table->name;
    }
    tables->is_halfway = rows.count > 1 && MIN(row_int(rows.items, 1), row_int(rows.items + 1, 1)) >
                                               row_int(&LIST_LAST(rows), 1);
    return 0;
}

static int record(struct db *db, struct arena *arena, int64_t stamp)
{
    int64_t now;
    TRY(control_now(db, &now));
    return control_set(db, "tables", arena_printf(arena, "%" PRId64, stamp), now);
}

int table_guard_record(struct db *db)
{
    AUTO_ARENA struct arena arena = {0};
    struct tables tables;
    TRY(look(db, &arena, &tables));
    return record(db, &arena, tables.stamp);
}

/* Tables may be filled long after they are made. A running game adds a few rows a second, and a loader
 * thousands. */
static int is_still(struct db *db, const struct tables *tables, struct table_watch *watch)
{
    enum { GAME_ROWS_A_SECOND = 100 };
    struct table_watch before = *watch;
    *watch = (struct table_watch){.stamp = tables->stamp};
    schema_table_list ours = schema_tables();
    FOR_EACH (table, ours) {
        int64_t rows;
        int r = db_query_int(db, &rows, "SELECT COUNT(*) FROM ?", db_name(table->name));
        if (r == -ENOENT && table->owner)
            continue;
        TRY(r);
        watch->rows += rows;
    }
    bool is_calm = watch->stamp == before.stamp && llabs(watch->rows - before.rows) < GAME_ROWS_A_SECOND;
    watch->calm_looks = is_calm ? before.calm_looks + 1 : 0;
    return watch->calm_looks >= STILL_SECONDS && (!tables->is_halfway || tables->age >= HALFWAY_SECONDS);
}

static int try_accepting(struct db *db, bool is_lasting, struct table_watch *watch)
{
    AUTO_ARENA struct arena arena = {0};
    struct tables tables;
    int64_t recorded;
    int version;
    TRY(look(db, &arena, &tables));
    TRY(schema_version(db, &version));
    watch->is_short = (tables.missing || !version) && tables.age >= STILL_SECONDS;
    int r = schema_require(db);
    if (r < 0 && r != -EPROTO)
        return r;
    if (tables.missing || r < 0) {
        watch->calm_looks = 0;
        return tables.missing ? errorf(0, "the table %s is missing", tables.missing)
                              : errorf(0, "hearsay_control does not have this version of the schema");
    }
    TRY(db_query_int(db, &recorded, "SELECT value FROM hearsay_control WHERE name = 'tables'"));
    int is_ready = recorded == tables.stamp ? tables.age > 0 || !is_lasting : is_still(db, &tables, watch);
    TRY(is_ready);
    if (!is_ready)
        return errorf(0, "the table %s has just been made or restored", tables.newest);
    accepted_stamp = tables.stamp;
    if (recorded != tables.stamp)
        TRY(record(db, &arena, tables.stamp));
    return 1;
}

int table_guard_accept(struct db *db, bool is_lasting, struct table_watch *watch)
{
    /* A restore locks each table while it fills it, and may drop one between our statements. */
    int r = try_accepting(db, is_lasting, watch);
    return r == -EAGAIN || r == -ENOENT ? 0 : r;
}

static int check(struct db *db)
{
    AUTO_ARENA struct arena arena = {0};
    struct tables tables;
    TRY(look(db, &arena, &tables));
    return tables.stamp == accepted_stamp ? 0 : errorf(-ESTALE, "hearsay's tables are being replaced");
}

void table_guard_attach(struct db *db)
{
    db_check_writes(db, check);
}
