#include "sidecar/pool/coordinator/state.h"

/* The script's pulse comes every second, or later when the game is slow. */
#define PULSE_PATIENCE (5 * SECOND)

/* While the tick is slow, pauses that double, with a moment between them for the bots to be told something.
 */
#define SHORTEST_PAUSE SECOND
#define LONGEST_PAUSE (16 * SECOND)
#define BETWEEN_PAUSES SECOND

/* A longer gap between steps is our own freeze, which is no bot's fault. */
#define LONGEST_STEP SECOND

static const char silent_game[] = "the game is silent", slow_game[] = "the world's tick is slow";

void coordinator_take_pulse(struct coordinator *coordinator, int64_t tick_ms, int64_t now)
{
    struct pace *pace = &coordinator->pace;
    bool is_after_a_gap = now - pace->pulse_at > LONGEST_PAUSE;
    pace->pulse_at = now;
    pace->tick_ms = tick_ms;
    if (tick_ms <= coordinator->settings->pool_slow_tick) {
        pace->slow_since = pace->paused_until = NEVER;
        pace->pause = 0;
        return;
    }
    if (pace->slow_since == NEVER || is_after_a_gap)
        pace->slow_since = now;
    if (now >= pace->paused_until + BETWEEN_PAUSES) {
        pace->pause = MIN(MAX(2 * pace->pause, SHORTEST_PAUSE), LONGEST_PAUSE);
        pace->paused_until = now + pace->pause;
    }
}

static bool is_silent(const struct coordinator *coordinator)
{
    return coordinator->now - coordinator->pace.pulse_at > PULSE_PATIENCE;
}

const char *pace_pause(const struct coordinator *coordinator)
{
    return is_silent(coordinator)                              ? silent_game
           : coordinator->now < coordinator->pace.paused_until ? slow_game
                                                               : NULL;
}

const char *pace_refusal(const struct coordinator *coordinator)
{
    return is_silent(coordinator) ? silent_game : coordinator->pace.slow_since != NEVER ? slow_game : NULL;
}

void pace_advance(struct coordinator *coordinator)
{
    if (!pace_pause(coordinator))
        coordinator->pace.clock += MIN(coordinator->now - coordinator->stepped_at, LONGEST_STEP);
    coordinator->stepped_at = coordinator->now;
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
        else if (!obstacle && admitted > crew_capacity(coordinator))
            obstacle = "no worker has room";
        else if (!obstacle && pace_refusal(coordinator) == slow_game)
            obstacle = slow_game;
        if (obstacle) {
            match_wait_for(match, obstacle);
            continue;
        }
        /* At once, so that the next in the queue finds its bots leased. */
        match_enter(coordinator, match, MATCH_GATHERING);
        gathering_tend(coordinator, match);
    }
}
