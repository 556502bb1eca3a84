#include "handlers/city/baseline.h"

#include "handlers/city/attachments.h"

#include <inttypes.h>

static const char *const axis_columns[AXES] = {"position_x", "position_y", "position_z"};

const struct table *baseline_side_table(const struct baseline *baseline, const char *name)
{
    static const struct table none;
    FOR_EACH (table, baseline->side_tables)
        if (text_equal(table->name, name))
            return table;
    return &none;
}

bool baseline_covers(const struct baseline *baseline, const char *name)
{
    FOR_EACH (covered, baseline->covered)
        if (text_equal(*covered, name))
            return true;
    return baseline_side_table(baseline, name)->name;
}

int holders_of(struct arena *arena, const struct table *spawns, holder_list *holders)
{
    int guid = table_require_column(spawns, "guid");
    TRY(guid);
    int entry = table_find_column(spawns, "id1");
    if (entry < 0)
        entry = table_find_column(spawns, "id");
    if (entry < 0)
        return errorf(-EPROTO, "the table %s has neither the column id1 nor id", spawns->name);
    *holders = (holder_list){0};
    FOR_EACH (row, spawns->rows)
        LIST_ADD(arena, *holders, (struct holder){row_uint(row, (size_t)guid), row_int(row, (size_t)entry)});
    return 0;
}

struct map holders_by_guid(struct arena *arena, holder_list holders)
{
    struct map map = {0};
    FOR_EACH (holder, holders)
        map_put(arena, &map, KEY(holder->guid), holder);
    return map;
}

int64_t entry_at(const struct map *holders, uint64_t guid)
{
    const struct holder *holder = map_get(holders, KEY(guid));
    return holder ? holder->entry : VACANT;
}

static int read_spawns(struct db *world, struct arena *arena, const char *table, struct sql condition,
                       struct table *spawns)
{
    TRY(table_describe(world, arena, table, spawns));
    if (!spawns->columns.count)
        return errorf(-ENOENT, "the world database has no table %s", table);
    TRY(table_require_column(spawns, "guid"));
    TRY(table_require_column(spawns, "map"));
    for (size_t axis = 0; axis < AXES; axis++)
        TRY(table_require_column(spawns, axis_columns[axis]));
    sql_add(&condition, " ORDER BY guid");
    return table_read(world, arena, spawns, condition);
}

int spawns_in_city(struct db *world, struct arena *arena, const char *table, const struct city *city,
                   struct table *spawns)
{
    struct sql condition = sql_new(world, arena);
    sql_add(&condition, "map = ?", city->map);
    for (size_t axis = 0; axis < AXES; axis++)
        if (city->axes[axis].limited)
            sql_add(&condition, " AND ? BETWEEN ? AND ?", db_name(axis_columns[axis]), city->axes[axis].least,
                    city->axes[axis].most);
    return read_spawns(world, arena, table, condition, spawns);
}

int spawns_with_guids(struct db *world, struct arena *arena, const char *table, id_list guids,
                      struct table *spawns)
{
    struct sql condition = sql_new(world, arena);
    sql_add(&condition, "guid IN (?)", guids);
    return read_spawns(world, arena, table, condition, spawns);
}

int updates_fingerprint(struct db *world, struct arena *arena, const char **fingerprint)
{
    struct table all;
    TRY(table_describe(world, arena, "updates", &all));
    /* The other columns say when and how fast an update ran, and whether its file has been archived. */
    struct table updates = {.name = all.name};
    FOR_EACH (column, all.columns)
        if (text_equal(column->name, "name") || text_equal(column->name, "hash"))
            LIST_ADD(arena, updates.columns, *column);
    if (updates.columns.count) {
        struct sql every_row = sql_new(world, arena);
        sql_add(&every_row, "TRUE");
        TRY(table_read(world, arena, &updates, every_row));
    }
    uint64_t sum = 0;
    FOR_EACH (row, updates.rows)
        sum += row_fingerprint(&updates, row, false).first;
    *fingerprint = arena_printf(arena, "%zu:%016" PRIx64, updates.rows.count, sum);
    return 0;
}

static int capture_neighbours(struct db *world, struct arena *arena, id_list guids, struct baseline *baseline)
{
    struct table spawns;
    holder_list found;
    TRY(spawns_with_guids(world, arena, SPAWN_TABLE, guids, &spawns));
    TRY(holders_of(arena, &spawns, &found));
    struct map by_guid = holders_by_guid(arena, found);
    FOR_EACH (guid, guids)
        LIST_ADD(arena, baseline->neighbours, (struct holder){*guid, entry_at(&by_guid, *guid)});
    return 0;
}

static void keep_side_table(struct arena *arena, const struct table *side, struct baseline *baseline)
{
    if (side->columns.count)
        LIST_ADD(arena, baseline->covered, side->name);
    if (side->rows.count)
        LIST_ADD(arena, baseline->side_tables, *side);
}

static int capture(struct db *world, struct arena *arena, struct baseline *baseline)
{
    holder_list residents;
    TRY(updates_fingerprint(world, arena, &baseline->updates));
    TRY(spawns_in_city(world, arena, SPAWN_TABLE, &baseline->city, &baseline->spawns));
    TRY(holders_of(arena, &baseline->spawns, &residents));
    struct map known = holders_by_guid(arena, residents);
    id_list guids = {0}, neighbours = {0};
    FOR_EACH (resident, residents)
        LIST_ADD(arena, guids, resident->guid);

    struct table side;
    for (const struct attachment *attachment = attachments; attachment->table; attachment++) {
        TRY(attachment_read(world, arena, attachment, guids, &(struct table){0}, &side));
        keep_side_table(arena, &side, baseline);
        FOR_EACH (row, side.rows) {
            struct spawn_refs refs = attachment_spawns(attachment, &side, row);
            for (size_t i = 0; i < refs.count; i++) {
                if (!map_get(&known, KEY(refs.guids[i])))
                    LIST_ADD(arena, neighbours, refs.guids[i]);
                map_put(arena, &known, KEY(refs.guids[i]), baseline);
            }
        }
    }
    TRY(waypoints_read(world, arena, baseline_side_table(baseline, ADDON_TABLE), &side));
    keep_side_table(arena, &side, baseline);
    return capture_neighbours(world, arena, neighbours, baseline);
}

int baseline_capture(struct db *world, struct arena *arena, const struct city *city,
                     struct baseline *baseline)
{
    *baseline = (struct baseline){.city = *city};
    TRY(db_begin_consistent(world));
    return db_end(world, capture(world, arena, baseline));
}
