#include "pool/coordinator/state.h"

#define STEP_LIMIT (45 * SECOND)
#define STEP_REPEAT (2 * SECOND)
#define ARRIVED_YARDS 15.0

/* Returns false if the game already shows the step as done. So a step may be gone through again. */
static bool order_for(const pb_step *step, const struct bot *bot, struct order_record *order)
{
    const pb_plan *plan = bot->match->plan;
    const pb_snapshot *seen = bot->seen.snapshot;
    const struct bot *leader = bot->match->roster[0].bot;
    if (step->kind == SETUP_STEP(PARTY)) {
        *order = (struct order_record){.verb = "party", .target = leader ? leader->lease.bot : 0};
        return seen->leader != order->target;
    }
    if (step->kind == SETUP_STEP(LEVEL)) {
        *order = (struct order_record){.verb = "level", .amount = step->level};
        return seen->level != step->level;
    }
    *order = (struct order_record){
        .verb = "teleport", .x = step->to->x, .y = step->to->y, .z = step->to->z, .amount = plan->map};
    return seen->map != plan->map || point_distance(seen->at, step->to) > ARRIVED_YARDS;
}

/* Returns true once the step is done for this bot. */
static bool see_to(struct coordinator *coordinator, struct bot *bot, const pb_step *step)
{
    if (!bot_is_held(bot) || !orders_are_settled(coordinator, bot))
        return false;
    struct order_record order;
    if (!step || !order_for(step, bot, &order))
        return true;
    if (coordinator->now - bot->turn_at < STEP_REPEAT || pace_pause(coordinator) ||
        !orders_have_room(coordinator, bot, bot->lease.epoch))
        return false;
    order.match = bot->lease.match;
    order.bot = bot->lease.bot;
    order.epoch = bot->lease.epoch;
    order.version = bot_version(bot);
    order.sequence = ++bot->sequence;
    order.worker = "";
    bot->turn_at = coordinator->now;
    orders_give(coordinator, bot, order, 0);
    return false;
}

void setup_tend(struct coordinator *coordinator, struct match *match)
{
    static const char *const failures[] = {
        [SETUP_STEP(NO_STEP)] = "was not handed over by the game",
        [SETUP_STEP(PARTY)] = "did not join the party",
        [SETUP_STEP(LEVEL)] = "did not get its level",
        [SETUP_STEP(TELEPORT)] = "did not arrive by the teleport",
    };
    const pb_step *step = match->step < match->plan->n_setup ? match->plan->setup[match->step] : NULL;
    struct bot *laggard = NULL;
    FOR_EACH_MEMBER (bot, match)
        if (!see_to(coordinator, bot, step))
            laggard = bot;
    if (laggard) {
        if (coordinator->pace.clock - match->step_began > STEP_LIMIT)
            match_lose(coordinator, laggard,
                       failures[step && bot_is_held(laggard) ? step->kind : SETUP_STEP(NO_STEP)]);
        return;
    }
    match->step++;
    match->step_began = coordinator->pace.clock;
    FOR_EACH_MEMBER (bot, match) {
        bot->turn_at = NEVER;
        if (!step)
            lease_advance(coordinator, bot, ON_SET_UP);
    }
    if (!step)
        match_enter(coordinator, match, MATCH_RUNNING);
}
