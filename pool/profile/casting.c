#include "pool/profile/casting.h"

#include "knowledge/world/world.h"

enum { MOST_CANDIDATES = 12 };

struct hopeful {
    const struct saved_bot *bot;
    bool is_elsewhere; /* on another map, with no teleport to fetch it */
    int level_gap;
    double distance;
    size_t listings; /* how many slots have it for a candidate */
};

struct part {
    const struct role *role;
    const struct saved_bot *named;
    struct hopeful *first;
    bool is_tried;
};

struct casting {
    struct arena *arena;
    const struct profile *profile;
    struct demands demands;
    LIST_OF(struct part) parts;
    LIST_OF(struct hopeful) hopefuls; /* the likeliest first */
};

static const char *faction_name(enum faction faction)
{
    return faction == HORDE ? "Horde" : "Alliance";
}

static bool is_barred(const struct casting *casting, const struct saved_bot *bot)
{
    return casting->demands.barred_races & mask_of(bot->race);
}

/* In a party, the first who is named settles the faction. */
static int find_named(const struct casting *casting, bot_list bots, struct part *part, enum faction *faction)
{
    AUTO_ARENA struct arena scratch = {0};
    const char *path = part->role->path, *wanted = text_fold(&scratch, part->role->name);
    FOR_EACH (bot, bots)
        if (text_equal(text_fold(&scratch, bot->name), wanted))
            part->named = bot;
    const struct saved_bot *bot = part->named;
    if (!bot)
        return errorf(-ESRCH, "%s.name: no character is named '%s'", path, part->role->name);
    if (bot->objection)
        return errorf(-ESRCH, "%s.name: %s %s", path, bot->name, bot->objection);
    if (*faction && faction_of(bot->race) != *faction)
        return errorf(-ESRCH, "%s.name: %s is not of the %s, as the %s is", path, bot->name,
                      faction_name(*faction), casting->profile->faction ? "profile" : "party");
    if (is_barred(casting, bot))
        return errorf(-ESRCH, "%s.name: %s is on the quarry's side", path, bot->name);
    if (casting->profile->party)
        *faction = faction_of(bot->race);
    part->role->slot->label = arena_strdup(casting->arena, bot->name);
    return 0;
}

static int by_availability(const struct hopeful *a, const struct hopeful *b)
{
    int order = COMPARE(a->bot->is_leased, b->bot->is_leased);
    return order ? order : COMPARE(a->is_elsewhere, b->is_elsewhere);
}

static int by_likelihood(const void *one, const void *other)
{
    const struct hopeful *a = one, *b = other;
    const int orders[] = {by_availability(a, b), COMPARE(a->bot->is_grouped, b->bot->is_grouped),
                          COMPARE(a->distance, b->distance), COMPARE(a->level_gap, b->level_gap)};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return COMPARE(a->bot->guid, b->bot->guid);
}

/* The point that the bots must reach first, or NULL if it does not matter where the bots are. */
static const pb_point *first_goal(const struct profile *profile)
{
    for (size_t i = 0; !profile->teleport && i < profile->plan->n_stages; i++)
        if (profile->plan->stages[i]->task->at)
            return profile->plan->stages[i]->task->at;
    return NULL;
}

static void rank_hopefuls(struct casting *casting, struct arena *scratch, bot_list bots, enum faction faction)
{
    const struct profile *profile = casting->profile;
    const pb_point *goal = first_goal(profile);
    /* A new level is for good, so it goes to those whom it changes least. */
    int ideal = (int)(profile->level ? profile->level->level : casting->demands.ideal_level);
    casting->hopefuls.count = 0;
    FOR_EACH (bot, bots) {
        if (bot->objection || is_barred(casting, bot) || (faction && faction_of(bot->race) != faction))
            continue;
        LIST_ADD(scratch, casting->hopefuls,
                 (struct hopeful){.bot = bot,
                                  .is_elsewhere = !profile->teleport && bot->map != profile->plan->map,
                                  .level_gap = ideal ? abs((int)bot->level - ideal) : 0,
                                  /* All who are within one leg are near enough. */
                                  .distance = goal ? MAX(point_distance(goal, &bot->at), LONGEST_LEG) : 0});
    }
    LIST_SORT(casting->hopefuls, by_likelihood);
}

static bool fits(const struct part *part, const struct saved_bot *bot)
{
    const pb_slot *slot = part->role->slot;
    if (part->named)
        return part->named == bot;
    return (!slot->class_id || slot->class_id == bot->class_id) && bot->level >= slot->least_level &&
           (!slot->most_level || bot->level <= slot->most_level);
}

/* A bipartite matching's augmenting path: it may move others to make room, but unseats nobody. */
static bool seat(struct casting *casting, struct hopeful *hopeful)
{
    FOR_EACH (part, casting->parts) {
        if (!part->first && fits(part, hopeful->bot)) {
            part->first = hopeful;
            return true;
        }
    }
    FOR_EACH (part, casting->parts) {
        if (part->is_tried || !fits(part, hopeful->bot))
            continue;
        part->is_tried = true;
        if (seat(casting, part->first)) {
            part->first = hopeful;
            return true;
        }
    }
    return false;
}

static bool is_named(const struct casting *casting, const struct saved_bot *bot)
{
    FOR_EACH (part, casting->parts)
        if (part->named == bot)
            return true;
    return false;
}

/* Returns the first part that stays empty, or NULL. */
static const struct part *choose_firsts(struct casting *casting)
{
    FOR_EACH (part, casting->parts) {
        part->first = NULL;
        part->is_tried = false;
        FOR_EACH (hopeful, casting->hopefuls)
            if (hopeful->bot == part->named)
                part->first = hopeful;
    }
    FOR_EACH (hopeful, casting->hopefuls) {
        /* What was tried in vain stays so until somebody moves. */
        if (is_named(casting, hopeful->bot) || !seat(casting, hopeful))
            continue;
        FOR_EACH (part, casting->parts)
            part->is_tried = false;
    }
    FOR_EACH (part, casting->parts)
        if (!part->first)
            return part;
    return NULL;
}

static const char *shortage(const struct casting *casting, const struct part *part, enum faction faction)
{
    size_t fitting = 0;
    FOR_EACH (hopeful, casting->hopefuls)
        fitting += fits(part, hopeful->bot);
    return arena_printf(
        casting->arena, "%s: no %s%sbot that is online%s and free of humans is %s%s", part->role->path,
        faction ? faction_name(faction) : "", faction ? " " : "",
        casting->demands.barred_races ? ", not on the quarry's side" : "", part->role->slot->label,
        fitting ? arena_printf(casting->arena, ", beyond the %zu that the roster takes already", fitting)
                : "");
}

static bool has_candidate(const pb_slot *slot, uint32_t guid)
{
    for (size_t i = 0; i < slot->n_candidates; i++)
        if (slot->candidates[i] == guid)
            return true;
    return false;
}

/* Of those who are equally available, the one that the fewest other slots count on. */
static struct hopeful *next_understudy(const struct casting *casting, const struct part *part)
{
    struct hopeful *best = NULL;
    FOR_EACH (hopeful, casting->hopefuls) {
        if (best && (!best->listings || by_availability(best, hopeful)))
            break;
        if ((!best || hopeful->listings < best->listings) && fits(part, hopeful->bot) &&
            !has_candidate(part->role->slot, hopeful->bot->guid) && !is_named(casting, hopeful->bot))
            best = hopeful;
    }
    return best;
}

static void list_candidates(struct casting *casting)
{
    FOR_EACH (part, casting->parts) {
        pb_slot *slot = part->role->slot;
        slot->candidates = arena_alloc(casting->arena, MOST_CANDIDATES * sizeof *slot->candidates);
        slot->candidates[0] = part->first->bot->guid;
        slot->n_candidates = 1;
        /* To take one slot's first choice for another is the last resort. */
        part->first->listings = casting->parts.count;
    }
    for (size_t round = 1; round < MOST_CANDIDATES; round++) {
        FOR_EACH (part, casting->parts) {
            struct hopeful *next = next_understudy(casting, part);
            if (!next)
                continue;
            part->role->slot->candidates[part->role->slot->n_candidates++] = next->bot->guid;
            next->listings++;
        }
    }
}

static int cast_faction(struct casting *casting, struct arena *scratch, bot_list bots, enum faction faction)
{
    rank_hopefuls(casting, scratch, bots, faction);
    const struct part *empty = choose_firsts(casting);
    if (empty)
        return errorf(-ESRCH, "%s", shortage(casting, empty, faction));
    list_candidates(casting);
    size_t levels = 0;
    FOR_EACH (part, casting->parts)
        levels += part->first->bot->level;
    return (int)(levels / MAX(casting->parts.count, (size_t)1));
}

int cast_profile(struct arena *arena, bot_list bots, struct demands demands, struct profile *profile)
{
    AUTO_ARENA struct arena scratch = {0};
    struct casting casting = {.arena = arena, .profile = profile, .demands = demands};
    enum faction faction = profile->faction;
    FOR_EACH (role, profile->roles) {
        struct part part = {.role = role};
        if (role->name)
            TRY(find_named(&casting, bots, &part, &faction));
        LIST_ADD(&scratch, casting.parts, part);
    }
    if (faction || !profile->party)
        return cast_faction(&casting, &scratch, bots, faction);

    int level = cast_faction(&casting, &scratch, bots, ALLIANCE);
    if (level >= 0)
        return level;
    const char *of_the_alliance = arena_strdup(&scratch, error_message());
    level = cast_faction(&casting, &scratch, bots, HORDE);
    return level >= 0 ? level : errorf(level, "%s; %s", of_the_alliance, error_message());
}
