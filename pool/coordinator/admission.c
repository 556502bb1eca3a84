#include "pool/coordinator/state.h"

#include <inttypes.h>

/* The script reads its settings every 5 s, and may have only just learned that the pool is on. */
#define LOOKING_LIMIT (20 * SECOND)

static bool teleports(const pb_plan *plan)
{
    for (size_t i = 0; i < plan->n_setup; i++)
        if (plan->setup[i]->kind == SETUP_STEP(TELEPORT))
            return true;
    return false;
}

static bool is_verdict(const struct bot *bot)
{
    enum standing standing = bot->seen.standing;
    return bot_is_seen(bot) && standing != STANDING_HELD && standing != STANDING_TAKING &&
           standing != STANDING_ABANDONED;
}

/* The plan went by the game's tables, which lag. NULL if the bot will do. */
static const char *misfit(struct arena *arena, const struct bot *bot)
{
    const pb_plan *plan = bot->match->plan;
    const pb_slot *slot = plan->slots[bot->lease.slot];
    const pb_snapshot *seen = bot->seen.snapshot;
    if (bot->seen.standing != STANDING_FREE)
        return standing_words(bot->seen.standing);
    if (slot->class_id && seen->class_id != slot->class_id)
        return "is of another class";
    if (seen->level < slot->least_level || (slot->most_level && seen->level > slot->most_level))
        return arena_printf(arena, "is level %" PRIu32, seen->level);
    if (seen->map != plan->map && !teleports(plan))
        return arena_printf(arena, "is on map %" PRIu32 ", and the profile has no teleport", seen->map);
    return NULL;
}

static void try_next_candidate(struct coordinator *coordinator, struct match *match, uint32_t index,
                               const char *last_refusal)
{
    const pb_slot *slot = match->plan->slots[index];
    struct place_in_roster *place = &match->roster[index];
    while (place->candidate < slot->n_candidates) {
        uint32_t guid = slot->candidates[place->candidate++];
        if (!bot_find(coordinator, guid)) {
            lease_provision(coordinator, match, index, guid);
            return;
        }
    }
    const char *refusal = last_refusal ? last_refusal : "is leased already";
    match_end(coordinator, match, MATCH_FAILED,
              slot->n_candidates == 1
                  ? arena_printf(&coordinator->arena, "%s %s", slot->label, refusal)
                  : arena_printf(&coordinator->arena, "no bot will do as %s; the last one tried %s",
                                 slot->label, refusal));
}

/* Why the roster cannot be filled until another match gives a bot back, or NULL. */
static const char *gathering_obstacle(struct coordinator *coordinator, const struct match *match)
{
    id_list chosen = {0};
    bool is_any_leased = false;
    for (size_t i = 0; i < match->plan->n_slots; i++) {
        const pb_slot *slot = match->plan->slots[i];
        for (size_t k = 0; k < slot->n_candidates && chosen.count == i; k++) {
            if (bot_find(coordinator, slot->candidates[k]))
                is_any_leased = true;
            else
                ids_add_once(&coordinator->arena, &chosen, slot->candidates[k]);
        }
        if (chosen.count == i)
            return is_any_leased
                       ? arena_printf(&coordinator->arena, "%s is leased to another match", slot->label)
                       : NULL;
    }
    return NULL;
}

/* Nobody is taken from their AI until every place has a bot that will do. */
void gathering_tend(struct coordinator *coordinator, struct match *match)
{
    size_t ready = 0;
    for (uint32_t i = 0; i < match->plan->n_slots && !match_is_over(match); i++) {
        struct bot *bot = match->roster[i].bot;
        const char *refusal = bot && is_verdict(bot) ? misfit(&coordinator->arena, bot) : NULL;
        if (refusal)
            lease_dismiss(coordinator, bot);
        if (refusal || !bot)
            try_next_candidate(coordinator, match, i, refusal);
        else if (is_verdict(bot))
            ready++;
        else if (coordinator->now - bot->state_since > LOOKING_LIMIT)
            match_end(
                coordinator, match, MATCH_FAILED,
                "the game does not answer; `hearsay doctor` checks that it is up, with this version's script");
    }
    if (ready < match->plan->n_slots || match_is_over(match))
        return;
    if (pace_refusal(coordinator)) {
        match_wait_for(match, pace_refusal(coordinator));
        return;
    }
    FOR_EACH_MEMBER (bot, match)
        lease_take(coordinator, bot);
    match_enter(coordinator, match, MATCH_SETTING_UP);
}

static bool holds_bots(const struct match *match)
{
    return match->record.state == MATCH_SETTING_UP || match->record.state == MATCH_RUNNING;
}

static void shed_if_still_slow(struct coordinator *coordinator)
{
    struct pace *pace = &coordinator->pace;
    if (pace->slow_since == NEVER ||
        pace->pulse_at - pace->slow_since < coordinator->settings->pool_shed_after)
        return;
    struct match *newest = NULL;
    for (struct match *match = coordinator->matches; match; match = match->hh.next)
        newest = holds_bots(match) ? match : newest;
    if (newest)
        match_end(coordinator, newest, MATCH_STOPPED, "the world's tick stayed slower than pool.slow_tick");
    pace->slow_since = pace->pulse_at;
}

static int64_t bots_admitted(const struct coordinator *coordinator)
{
    int64_t count = 0;
    for (const struct match *match = coordinator->matches; match; match = match->hh.next)
        for (size_t i = 0; i < match->plan->n_slots; i++)
            count += match->roster[i].bot || match->record.state == MATCH_GATHERING;
    return count;
}

/* First come, first served, so that small matches cannot starve a large one. One that only waits for
 * particular bots holds nobody up. */
void admission_tend(struct coordinator *coordinator)
{
    const struct settings *settings = coordinator->settings;
    shed_if_still_slow(coordinator);
    int64_t admitted = -1;
    const char *obstacle = NULL;
    for (struct match *match = coordinator->matches; match; match = match->hh.next) {
        if (match->record.state != MATCH_QUEUED)
            continue;
        int64_t wanted = (int64_t)match->plan->n_slots;
        if (wanted > MIN(settings->pool_match_bots, settings->pool_max_bots)) {
            match_end(coordinator, match, MATCH_FAILED,
                      "it has more bots than pool.match_bots or pool.max_bots");
            continue;
        }
        const char *own_obstacle = obstacle ? NULL : gathering_obstacle(coordinator, match);
        if (own_obstacle) {
            match_wait_for(match, own_obstacle);
            continue;
        }
        admitted = (admitted < 0 ? bots_admitted(coordinator) : admitted) + wanted;
        if (!obstacle && admitted > settings->pool_max_bots)
            obstacle = "other matches have the bots that pool.max_bots allows";
        else if (!obstacle && admitted > workers_capacity(coordinator))
            obstacle = "no worker has room";
        else if (!obstacle && pace_is_slow(coordinator))
            obstacle = pace_refusal(coordinator);
        if (obstacle) {
            match_wait_for(match, obstacle);
            continue;
        }
        /* At once, so that the next in the queue finds its bots leased. */
        match_enter(coordinator, match, MATCH_GATHERING);
        gathering_tend(coordinator, match);
    }
}
