#include "handlers/city/attachments.h"

/* linked_respawn ties creatures and game objects, whose guids overlap. */
enum { CREATURE_TO_CREATURE = 1 << 0, CREATURE_TO_OBJECT = 1 << 1, OBJECT_TO_CREATURE = 1 << 3 };
enum { SCRIPT_OF_CREATURE = 1 << 0 };
enum { SPAWN_OF_CREATURE = 1 << 0 };

const struct attachment attachments[] = {
    {ADDON_TABLE, {{.column = "guid"}}},
    {"creature_formations", {{.column = "memberGUID"}, {.column = "leaderGUID"}}},
    {"creature_movement_override", {{.column = "SpawnId"}}},
    {"creature_multispawn", {{.column = "spawnId"}}},
    {"creature_sparring", {{.column = "GUID"}}},
    {"game_event_creature", {{.column = "guid"}}},
    {"game_event_model_equip", {{.column = "guid"}}},
    {"game_event_npc_vendor", {{.column = "guid"}}},
    {"game_event_npcflag", {{.column = "guid"}}},
    {"linked_respawn",
     {{"guid", false, "linkType", CREATURE_TO_CREATURE | CREATURE_TO_OBJECT},
      {"linkedGuid", false, "linkType", CREATURE_TO_CREATURE | OBJECT_TO_CREATURE}}},
    {"pool_creature", {{.column = "guid"}}},
    {"smart_scripts", {{"entryorguid", true, "source_type", SCRIPT_OF_CREATURE}}},
    {"spawn_group", {{"spawnId", false, "spawnType", SPAWN_OF_CREATURE}}},
    {"vehicle_accessory", {{.column = "guid"}}},
    {0},
};

static size_t end_count(const struct attachment *attachment)
{
    return attachment->ends[1].column ? 2 : 1;
}

int attachment_check(const struct attachment *attachment, const struct table *table)
{
    for (const struct end *end = attachment->ends; end < attachment->ends + end_count(attachment); end++) {
        TRY(table_require_column(table, end->column));
        if (end->type_column)
            TRY(table_require_column(table, end->type_column));
    }
    return 0;
}

struct spawn_refs attachment_spawns(const struct attachment *attachment, const struct table *table,
                                    const struct row *row)
{
    struct spawn_refs refs = {0};
    for (const struct end *end = attachment->ends; end < attachment->ends + end_count(attachment); end++) {
        if (end->type_column) {
            uint64_t type = row_uint(row, (size_t)table_find_column(table, end->type_column));
            if (type >= 32 || !(end->types >> type & 1))
                continue;
        }
        uint64_t value = (uint64_t)row_int(row, (size_t)table_find_column(table, end->column));
        refs.guids[refs.count++] = end->negated ? -value : value;
    }
    return refs;
}

/* Those that are not 0. */
static id_list values_in(struct arena *arena, const struct table *table, const char *column_name)
{
    id_list values = {0};
    int column = table_find_column(table, column_name);
    FOR_EACH (row, table->rows)
        if (column >= 0 && row_uint(row, (size_t)column))
            LIST_ADD(arena, values, row_uint(row, (size_t)column));
    return values;
}

int attachment_read(struct db *world, struct arena *arena, const struct attachment *attachment, id_list guids,
                    const struct table *then, struct table *table)
{
    TRY(table_describe(world, arena, attachment->table, table));
    if (!table->columns.count)
        return 0;
    TRY(attachment_check(attachment, table));

    struct sql condition = sql_new(world, arena);
    for (const struct end *end = attachment->ends; end < attachment->ends + end_count(attachment); end++) {
        sql_add(&condition, end == attachment->ends ? "" : " OR ");
        sql_add(&condition, end->negated ? "-? IN (?)" : "? IN (?)", db_name(end->column), guids);
        if (end->type_column)
            sql_add(&condition, " AND ? >> ? & 1", end->types, db_name(end->type_column));
    }
    /* A row with two ends is keyed by its first, and may since have been pointed at another spawn. */
    if (end_count(attachment) > 1)
        sql_add(&condition, " OR ? IN (?)", db_name(attachment->ends[0].column),
                values_in(arena, then, attachment->ends[0].column));
    return table_read(world, arena, table, condition);
}

id_list paths_of(struct arena *arena, const struct table *addons)
{
    return values_in(arena, addons, ADDON_PATH);
}

int waypoints_read(struct db *world, struct arena *arena, const struct table *addons, struct table *table)
{
    TRY(table_describe(world, arena, WAYPOINT_TABLE, table));
    if (!table->columns.count)
        return 0;
    TRY(table_require_column(table, WAYPOINT_PATH));
    struct sql condition = sql_new(world, arena);
    sql_add(&condition, "? IN (?)", db_name(WAYPOINT_PATH), paths_of(arena, addons));
    return table_read(world, arena, table, condition);
}
