#include "sidecar/feed/tally.h"

enum {
    STEP = 2000,
    UNSETTLED = 200, /* ids commit out of order, so the newest are left out of a tally */
    FEW = 1000,      /* as quickly counted each time, and so always right */
};

static const struct {
    const char *rows, *key;
} sources[TALLIED_COUNT] = {
    [DONE_EVENTS] = {"hearsay_events FORCE INDEX (by_state) WHERE state = 'done'", "id"},
    [DONE_COMMANDS] = {"hearsay_commands FORCE INDEX (by_state) WHERE state = 'done'", "id"},
    [DROPPED_COMMANDS] = {"hearsay_commands FORCE INDEX (by_state) WHERE state = 'dropped'", "id"},
    [GRUDGES] = {"hearsay_grudges FORCE INDEX (PRIMARY) WHERE TRUE", "killer"},
    [INCIDENTS] = {"hearsay_incidents FORCE INDEX (PRIMARY) WHERE state <> 'averted'", "id"},
};

static struct sql rows_after(struct db *db, struct arena *arena, enum tallied what, int64_t key)
{
    struct sql rows = sql_new(db, arena);
    sql_add(&rows, sources[what].rows);
    sql_add(&rows, " AND ? > ?", db_name(sources[what].key), key);
    return rows;
}

int tally_step(struct db *db, struct tally *tally)
{
    AUTO_ARENA struct arena arena = {0};
    for (enum tallied what = 0; what < TALLIED_COUNT; what++) {
        struct sql rest = rows_after(db, &arena, what, tally->of[what].up_to);
        struct db_value key = db_name(sources[what].key);
        int64_t settled, stride, rows;
        TRY(db_query_int(db, &settled, "SELECT ? FROM ? ORDER BY 1 DESC LIMIT 1 OFFSET ?", key, rest,
                         (int)UNSETTLED));
        if (!settled)
            continue;
        TRY(db_query_int(db, &stride, "SELECT ? FROM ? ORDER BY 1 LIMIT 1 OFFSET ?", key, rest, (int)STEP));
        int64_t up_to = stride ? MIN(stride, settled) : settled;
        TRY(db_query_int(db, &rows, "SELECT COUNT(*) FROM ? AND ? <= ?", rest, key, up_to));
        tally->of[what].rows += rows;
        tally->of[what].up_to = up_to;
        if (up_to < settled)
            return 1;
    }
    return 0;
}

int tally_count(struct db *db, const struct tally *tally, enum tallied what, int64_t *count)
{
    AUTO_ARENA struct arena arena = {0};
    bool is_used = tally->of[what].rows > FEW;
    TRY(db_query_int(db, count, "SELECT COUNT(*) FROM ?",
                     rows_after(db, &arena, what, is_used ? tally->of[what].up_to : 0)));
    *count += is_used ? tally->of[what].rows : 0;
    return 0;
}
