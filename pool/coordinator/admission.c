#include "pool/coordinator/state.h"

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
        else if (!obstacle && admitted > crew_capacity(coordinator))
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
