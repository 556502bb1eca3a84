#include "pool/profile/casting.h"

#include "core/clock.h"
#include "core/db/db.h"
#include "core/map.h"
#include "knowledge/world/hostility.h"
#include "knowledge/world/world.h"
#include "pipeline/control.h"
#include "pipeline/lookup.h"
#include "pool/common/protocol.h"
#include "pool/profile/profile.h"

/* What it takes to find creatures in the world database, worked out once for all bounties. */
struct survey {
    struct db *world;
    struct arena *arena;
    const char *entry_column;
    struct sql always_there, on_the_ground, takes_turns; /* conditions on `creature` */
    struct map factions;
};

struct lair {
    uint32_t map;
    pb_point *at;
    float yards;           /* that cover its wandering */
    uint32_t allied_races; /* a mask */
    bool takes_turns;      /* with other spawns, so that it may stand empty */
};

typedef LIST_OF(struct lair) lair_list;

enum {
    AGGRO_YARDS = 20,
    FARTHEST_LANDING = 120,
    STEEPEST_LANDING = 20, /* yards up or down: more is likely a cliff, or the hill above a cave */
    FOLLOWS_A_PATH = 2,
    CRITTER = 8,
    INVISIBLE_TRIGGER = 128,
};

static int survey_begin(struct db *world, struct arena *arena, const char *data_dir, struct survey *survey)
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

/* The creature's spawns on any map, in the order of their guids. */
static int lairs_of(const struct survey *survey, uint32_t entry, lair_list *lairs)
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

/* Where to set bots down: where a creature of at most that level stands, just outside the lair, or else in
 * the lair. A near spot is best, but a yard of height counts for several, and a critter will not fight. */
static int landing_near(const struct survey *survey, const struct lair *lair, int level, pb_point **landing)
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

struct bounty {
    uint32_t entry;
    const char *creature, *grade;
    int level;
    int64_t id, copper;
};

typedef LIST_OF(struct bounty) open_bounties;

static bool is_chosen_by_hand(const struct hunt *hunt)
{
    return hunt->entry || hunt->name;
}

static int richest_first(const void *left, const void *right)
{
    const struct bounty *a = left, *b = right;
    return a->copper != b->copper ? COMPARE(b->copper, a->copper) : COMPARE(a->id, b->id);
}

static int load_bounties(struct db *db, struct arena *arena, const struct settings *settings,
                         const struct hunt *hunt, open_bounties *bounties)
{
    struct asking asking = {db, arena, settings, .view = WHOLE_VIEW};
    AUTO_JSON json_t *rows = NULL;
    TRY(control_now(db, &asking.now));
    TRY(lookup_by_name(asking, "bounty list", &rows));
    AUTO_JSON json_t *now = json_time(clock_to_datetime(asking.now).text);
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        struct bounty bounty = {(uint32_t)member_number(row, "entry"),
                                member_words(arena, row, "creature", AS_IS),
                                member_words(arena, row, "grade", AS_IS),
                                (int)member_number(row, "level"),
                                member_number(row, "id"),
                                member_number(row, "copper")};
        if (strcmp(member_text(row, "expires_at"), json_string_value(now)) > 0 &&
            (!hunt->entry || hunt->entry == bounty.entry) &&
            (!hunt->name || text_equal(text_key(arena, hunt->name), text_key(arena, bounty.creature))))
            LIST_ADD(arena, *bounties, bounty);
    }
    LIST_SORT(*bounties, richest_first);
    if (bounties->count)
        return 0;
    if (!is_chosen_by_hand(hunt))
        return errorf(-ESRCH, "%s: no bounty is open", hunt->path);
    return errorf(-ESRCH, "%s.bounty: no bounty is open on %s; `hearsay bounty list` shows those that are",
                  hunt->path, hunt->name ? hunt->name : arena_printf(arena, "entry %u", hunt->entry));
}

/* Where the bots are just before the hunt, if the profile says. */
static const pb_point *setting_out_from(const struct profile *profile)
{
    const pb_point *home = profile->teleport && !profile->hunt.sets_teleport ? profile->teleport->to : NULL;
    const pb_point *from = home;
    for (pb_stage **stage = profile->plan->stages; (*stage)->task != profile->hunt.task; stage++)
        if ((*stage)->task->kind != TASK(REST))
            from = (*stage)->goes_home ? home : (*stage)->task->at;
    return from;
}

static int choose_lair(const struct survey *survey, const struct profile *profile, uint32_t entry,
                       const struct lair **chosen)
{
    lair_list lairs;
    TRY(lairs_of(survey, entry, &lairs));
    const pb_point *from = setting_out_from(profile);
    *chosen = NULL;
    FOR_EACH (lair, lairs) {
        if (profile->has_map ? lair->map != profile->plan->map
                             : !is_open_world((struct spot){.map = (uint16_t)lair->map}))
            continue;
        if (!*chosen || (from && point_distance(from, lair->at) < point_distance(from, (*chosen)->at)))
            *chosen = lair;
    }
    if (*chosen)
        return 0;
    return errorf(-ESRCH, "the world database has no lasting spawn of it on %s",
                  profile->has_map ? arena_printf(survey->arena, "map %u", profile->plan->map)
                                   : "a continent");
}

static uint32_t level_above(const struct bounty *bounty, int levels)
{
    return (uint32_t)MAX(1, MIN(bounty->level + levels, HIGHEST_LEVEL));
}

static void aim_at(struct arena *arena, const struct bounty *bounty, const struct lair *lair,
                   struct profile *profile)
{
    pb_task *task = profile->hunt.task;
    profile->plan->map = lair->map;
    task->at = lair->at;
    task->yards = lair->yards;
    task->entries = ARENA_NEW(arena, uint32_t);
    task->entries[0] = bounty->entry;
    task->n_entries = 1;
    if (profile->hunt.sets_level)
        profile->level->level = level_above(bounty, profile->hunt.levels_above);
    FOR_EACH (role, profile->roles) {
        if (!role->goes_by_bounty)
            continue;
        role->slot->least_level = level_above(bounty, role->least_above);
        role->slot->most_level = level_above(bounty, role->most_above);
        role_set_label(arena, role);
    }
}

/* A rule of thumb: an elite is meant for five of its level, and each bot less takes one level more. */
static int level_to_beat(const struct bounty *bounty, size_t bots)
{
    return bounty->level + (text_equal(bounty->grade, "rare") ? 0 : MAX(FULL_PARTY - (int)bots, 0));
}

/* -ESRCH if this bounty will not do. */
static int try_bounty(const struct survey *survey, const struct bounty *bounty, bot_list bots,
                      struct profile *profile)
{
    enum { COMFORTABLE_LEAD = 3 };
    bool must_be_fair = !is_chosen_by_hand(&profile->hunt);
    if (must_be_fair && text_equal(bounty->grade, "boss"))
        return errorf(-ESRCH, "a boss is hunted only if the profile names it");
    const struct lair *lair;
    TRY(choose_lair(survey, profile, bounty->entry, &lair));
    if (must_be_fair && lair->takes_turns)
        return errorf(-ESRCH,
                      "it appears at one of several places, so it is hunted only if the profile names it");
    aim_at(survey->arena, bounty, lair, profile);

    int needed = level_to_beat(bounty, profile->roles.count);
    struct demands demands = {lair->allied_races, (uint32_t)(needed + COMFORTABLE_LEAD)};
    int level = cast_profile(survey->arena, bots, demands, profile);
    TRY(level);
    level = profile->level ? (int)profile->level->level : level;
    if (must_be_fair && level < needed)
        return errorf(-ESRCH, "this roster would need level %d for it, and has %d", needed, level);
    if (profile->hunt.sets_teleport)
        TRY(landing_near(survey, lair, bounty->level, &profile->teleport->to));
    return profile_check_legs(profile) < 0 ? -ESRCH : 0;
}

int cast_hunt(struct db *db, struct arena *arena, const struct settings *settings, bot_list bots,
              struct profile *profile)
{
    const char *path = profile->hunt.path, *first_refusal = NULL;
    open_bounties bounties = {0};
    TRY(load_bounties(db, arena, settings, &profile->hunt, &bounties));
    AUTO_DB struct db *world = NULL;
    struct survey survey;
    int r = world_connect(settings, &world);
    if (r >= 0)
        r = survey_begin(world, arena, settings->realm_data_dir, &survey);
    if (r < 0)
        return errorf(r, "%s: a hunt needs the world database: %s", path, error_message());

    FOR_EACH (bounty, bounties) {
        r = try_bounty(&survey, bounty, bots, profile);
        if (r != -ESRCH)
            return r;
        if (!first_refusal)
            first_refusal = arena_printf(arena, "%s: %s", bounty->creature, error_message());
    }
    if (bounties.count == 1)
        return errorf(-ESRCH, "%s: cannot hunt %s", path, first_refusal);
    return errorf(-ESRCH, "%s: none of %zu open bounties will do; the richest is on %s", path, bounties.count,
                  first_refusal);
}
