#include "core/backoff.h"
#include "pool/coordinator/state.h"

/* The script's pulse comes every second, or later when the game is slow. */
#define PULSE_PATIENCE (5 * SECOND)

/* While the tick is slow, the pauses double. Between them is a moment to tell the bots something. */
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
        pace->pause = backoff_longer(pace->pause, SHORTEST_PAUSE, LONGEST_PAUSE);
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

bool pace_is_slow(const struct coordinator *coordinator)
{
    return pace_refusal(coordinator) == slow_game;
}

void pace_advance(struct coordinator *coordinator)
{
    if (!pace_pause(coordinator))
        coordinator->pace.clock += MIN(coordinator->now - coordinator->stepped_at, LONGEST_STEP);
    coordinator->stepped_at = coordinator->now;
}
