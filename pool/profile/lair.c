#include "pool/profile/lair.h"

#include "knowledge/world/hostility.h"
#include "knowledge/world/world.h"
#include "pool/profile/profile.h"

enum {
    AGGRO_YARDS = 20,
    FARTHEST_LANDING = 120,
    STEEPEST_LANDING = 20, /* yards up or down: more is likely a cliff, or the hill above a cave */
    FOLLOWS_A_PATH = 2,
    CRITTER = 8,
    INVISIBLE_TRIGGER = 128,
};

int survey_begin(struct db *world, struct arena *arena, const char *data_dir, struct survey *survey)
{
    *survey = (struct survey){.world = world,
                              .arena = arena,
                              .on_the_ground = sql_new(world, arena),
                              .takes_turns = sql_new(world, arena)};
    TRY(spawn_entry_column(world, &survey->entry_column));
    TRY(spawns_always_there(world, arena, "creature", &survey->always_there));
    int knows_movement = db_has_column(world, "creature_template_movement", "Flight");
    TRY(knows_movement);
    if (knows_movement)
        sql_add(
            &survey->on_the_ground,
            " AND entry NOT IN (SELECT CreatureId FROM creature_template_movement WHERE Flight > 0 OR Ground = 0)");
    int has_pools = db_has_column(world, "pool_creature", "guid");
    TRY(has_pools);
    if (has_pools)
        sql_add(&survey->takes_turns, " OR guid IN (SELECT guid FROM pool_creature)");
    return hostility_load(world, arena, data_dir, &survey->factions);
}

static pb_point *point_of(struct arena *arena, const struct row *row)
{
    return point_new(arena, row_real(row, 0), row_real(row, 1), row_real(row, 2));
}

int lairs_of(const struct survey *survey, uint32_t entry, lair_list *lairs)
{
    struct rows rows;
    TRY(db_query(
        survey->world, survey->arena, &rows,
        "SELECT position_x, position_y, position_z, map, wander_distance, creature.MovementType, faction,"
        " FALSE ? FROM creature JOIN creature_template ON entry = creature.? WHERE entry = ? AND ? ORDER BY guid",
        survey->takes_turns, db_name(survey->entry_column), entry, survey->always_there));
    *lairs = (lair_list){0};
    FOR_EACH (row, rows) {
        double roams = row_int(row, 5) == FOLLOWS_A_PATH ? WIDEST_GROUND : MAX(row_real(row, 4), 0);
        struct lair lair = {(uint32_t)row_uint(row, 3), point_of(survey->arena, row),
                            (float)MIN(roams + AGGRO_YARDS, WIDEST_GROUND),
                            races_allied_with(&survey->factions, (uint32_t)row_uint(row, 6)),
                            row_int(row, 7)};
        if (point_is_in_world(lair.at))
            LIST_ADD(survey->arena, *lairs, lair);
    }
    return 0;
}

/* A near one is best, but a yard of height counts for several, and a critter will not fight. */
int landing_near(const struct survey *survey, const struct lair *lair, int level, pb_point **landing)
{
    struct rows rows;
    TRY(db_query(
        survey->world, survey->arena, &rows,
        "SELECT position_x, position_y, position_z FROM (SELECT guid, position_x, position_y, position_z, type,"
        " SQRT(POW(position_x - (?), 2) + POW(position_y - (?), 2)) AS away, ABS(position_z - (?)) AS climb"
        " FROM creature JOIN creature_template ON entry = creature.? WHERE map = ? AND `rank` = 0"
        " AND maxlevel <= ? AND flags_extra & ? = 0 AND ? ?) neighbours"
        " WHERE away BETWEEN ? AND ? AND climb <= ? ORDER BY away + 5 * climb + IF(type = ?, 0, 30), guid LIMIT 1",
        (double)lair->at->x, (double)lair->at->y, (double)lair->at->z, db_name(survey->entry_column),
        lair->map, level, (int)INVISIBLE_TRIGGER, survey->always_there, survey->on_the_ground,
        (double)lair->yards, (int)FARTHEST_LANDING, (int)STEEPEST_LANDING, (int)CRITTER));
    *landing = rows.count ? point_of(survey->arena, rows.items) : lair->at;
    return 0;
}
