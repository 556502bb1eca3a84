#include "pool/profile/hunt.h"

#include "core/clock.h"
#include "knowledge/world/world.h"
#include "pipeline/control.h"
#include "pipeline/lookup.h"
#include "pool/profile/lair.h"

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
