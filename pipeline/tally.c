#include "pipeline/tally.h"

enum {
    STEP = 2000,
    UNSETTLED = 200, /* ids commit out of order, so the newest are left out of a tally */
    FEW = 1000,      /* as quickly counted each time, and so always right */
};

count_list all_counts(struct arena *arena)
{
    static const struct count own[FIRST_HANDLER_COUNT] = {
        [DONE_EVENTS] = {.rows = "hearsay_events FORCE INDEX (by_state) WHERE state = 'done'", .key = "id"},
        [DONE_COMMANDS] = {.rows = "hearsay_commands FORCE INDEX (by_state) WHERE state = 'done'",
                           .key = "id"},
        [DROPPED_COMMANDS] = {.rows = "hearsay_commands FORCE INDEX (by_state) WHERE state = 'dropped'",
                              .key = "id"},
    };
    count_list counts = {0};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        LIST_ADD(arena, counts, &own[i]);
    FOR_EACH_HANDLER (handler, built_in_handlers())
        FOR_EACH_UNTIL (count, (*handler)->counts, name)
            LIST_ADD(arena, counts, count);
    return counts;
}

static struct sql rows_after(struct db *db, struct arena *arena, const struct count *count, int64_t key)
{
    struct sql rows = sql_new(db, arena);
    sql_add(&rows, count->rows);
    if (count->key)
        sql_add(&rows, " AND ? > ?", db_name(count->key), key);
    return rows;
}

static int count_more(struct db *db, const struct count *count, int64_t *counted, int64_t *last_key)
{
    AUTO_ARENA struct arena arena = {0};
    struct sql rest = rows_after(db, &arena, count, *last_key);
    struct db_value key = db_name(count->key);
    int64_t settled, stride, rows;
    TRY(db_query_int(db, &settled, "SELECT ? FROM ? ORDER BY 1 DESC LIMIT 1 OFFSET ?", key, rest,
                     (int)UNSETTLED));
    if (!settled)
        return 0;
    TRY(db_query_int(db, &stride, "SELECT ? FROM ? ORDER BY 1 LIMIT 1 OFFSET ?", key, rest, (int)STEP));
    int64_t up_to = stride ? MIN(stride, settled) : settled;
    TRY(db_query_int(db, &rows, "SELECT COUNT(*) FROM ? AND ? <= ?", rest, key, up_to));
    *counted += rows;
    *last_key = up_to;
    return up_to < settled;
}

int tally_step(struct db *db, struct tally *tally)
{
    AUTO_ARENA struct arena arena = {0};
    count_list counts = all_counts(&arena);
    for (size_t i = 0; i < MIN(counts.count, COUNT_OF(tally->of)); i++) {
        int more = counts.items[i]->key
                       ? count_more(db, counts.items[i], &tally->of[i].rows, &tally->of[i].up_to)
                       : 0;
        if (more > 0 || more == -ENOTCONN)
            return more;
    }
    return 0;
}

int tally_count(struct db *db, const struct tally *tally, size_t which, int64_t *count)
{
    AUTO_ARENA struct arena arena = {0};
    bool is_used = which < COUNT_OF(tally->of) && tally->of[which].rows > FEW;
    TRY(db_query_int(
        db, count, "SELECT COUNT(*) FROM ?",
        rows_after(db, &arena, all_counts(&arena).items[which], is_used ? tally->of[which].up_to : 0)));
    *count += is_used ? tally->of[which].rows : 0;
    return 0;
}
