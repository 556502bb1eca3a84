#include "handlers/city/conform.h"

static struct table multispawn_rows(struct arena *arena, const struct table *spawns, int guid, int second,
                                    int third)
{
    struct table table = {.name = "creature_multispawn"};
    LIST_ADD(arena, table.columns, (struct table_column){"spawnId", "int unsigned", true});
    LIST_ADD(arena, table.columns, (struct table_column){"entry", "int unsigned", true});
    FOR_EACH (spawn, spawns->rows) {
        const int columns[] = {second, third};
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            int64_t entry = row_int(spawn, (size_t)columns[i]);
            if (entry == 0 || (i > 0 && entry == row_int(spawn, (size_t)second)))
                continue;
            struct cell *cells = arena_alloc(arena, 2 * sizeof *cells);
            cells[0] = spawn->cells[guid];
            cells[1] = spawn->cells[columns[i]];
            LIST_ADD(arena, table.rows, (struct row){cells});
        }
    }
    return table;
}

void conform_entries(struct arena *arena, struct baseline *baseline, const struct table *now)
{
    struct table *spawns = &baseline->spawns;
    int first = table_find_column(spawns, "id1"), second = table_find_column(spawns, "id2"),
        third = table_find_column(spawns, "id3");
    if (first < 0 || second < 0 || third < 0 || table_find_column(now, "id1") >= 0 ||
        table_find_column(now, "id") < 0)
        return;
    LIST_ADD(arena, baseline->side_tables,
             multispawn_rows(arena, spawns, table_find_column(spawns, "guid"), second, third));

    struct table converted = {.name = spawns->name};
    spawns->columns.items[first].name = "id";
    for (int i = 0; i < (int)spawns->columns.count; i++)
        if (i != second && i != third)
            LIST_ADD(arena, converted.columns, spawns->columns.items[i]);
    /* Each row keeps its cells and gives up two, in place. */
    FOR_EACH (row, spawns->rows)
        for (int from = 0, to = 0; from < (int)spawns->columns.count; from++)
            if (from != second && from != third)
                row->cells[to++] = row->cells[from];
    spawns->columns = converted.columns;
}

static int check_columns(struct arena *arena, const struct table *then, const struct table *now)
{
    if (!now->columns.count)
        return errorf(-EPROTO, "the baseline has rows of %s, and the world has no such table", then->name);
    struct text faults = {.arena = arena};
    FOR_EACH (column, then->columns) {
        int at = table_find_column(now, column->name);
        if (at < 0)
            text_addf(&faults, "; %s.%s is only in the baseline", now->name, column->name);
        else if (!text_equal(column->type, now->columns.items[at].type))
            text_addf(&faults, "; %s.%s was %s and is now %s", now->name, column->name, column->type,
                      now->columns.items[at].type);
    }
    FOR_EACH (column, now->columns)
        if (table_find_column(then, column->name) < 0)
            text_addf(&faults, "; %s.%s is only in the world", now->name, column->name);
    return faults.length
               ? errorf(-EPROTO, "the baseline does not fit the world's columns:%s", faults.bytes + 1)
               : 0;
}

/* The rows of `table`, which has all of the columns of `model`, in those. */
static struct table projected(struct arena *arena, const struct table *table, const struct table *model)
{
    struct table result = table_like(model);
    size_t width = model->columns.count;
    int *sources = arena_alloc(arena, width * sizeof *sources);
    for (size_t i = 0; i < width; i++)
        sources[i] = table_find_column(table, model->columns.items[i].name);
    FOR_EACH (row, table->rows) {
        struct cell *cells = arena_alloc(arena, width * sizeof *cells);
        for (size_t i = 0; i < width; i++)
            cells[i] = row->cells[sources[i]];
        LIST_ADD(arena, result.rows, (struct row){cells});
    }
    return result;
}

int conform_table(struct arena *arena, const struct table *then, const struct table *now,
                  struct table *fitted)
{
    if (then->rows.count)
        TRY(check_columns(arena, then, now));
    *fitted = projected(arena, then, now);
    return 0;
}

void conform_loosely(struct arena *arena, const struct table *then, struct table *now, struct table *fitted)
{
    struct table shared = {.name = now->name};
    FOR_EACH (column, now->columns)
        if (!then->rows.count || table_find_column(then, column->name) >= 0)
            LIST_ADD(arena, shared.columns, *column);
    *fitted = shared.columns.count ? projected(arena, then, &shared) : shared;
    *now = projected(arena, now, &shared);
}
