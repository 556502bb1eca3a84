#include "pool/coordinator/state.h"

#include <inttypes.h>

#define LARGEST_IN_LUA (UINT64_C(1) << 53)

void task_forget(struct bot *bot)
{
    bot->task.number = 0;
    bot->lease.watch = NULL;
    bot->lease.notes_length = 0;
    bot->lease.task_ms = 0;
    PB_DROP(bot->turn);
}

/* Starts the next task, or resumes one that an earlier coordinator gave, whose time so far is in the lease.
 */
static void take_up_task(struct coordinator *coordinator, struct bot *bot)
{
    const pb_plan *plan = bot->match->plan;
    const pb_stage *stage = plan->stages[bot->lease.tasks_done % plan->n_stages];
    if (!bot->lease.has_home)
        bot->lease.home = *bot->seen.snapshot->at;
    bot->lease.has_home = true;
    bot->task = *stage->task;
    bot->task.number = bot->lease.tasks_done + 1;
    if (stage->goes_home)
        bot->task.at = &bot->lease.home;
    bool has_creatures = bot->task.kind == TASK(CLEAR) || bot->task.kind == TASK(HUNT);
    bot->lease.watch = has_creatures ? &bot->task : NULL;
    bot->task_began = coordinator->pace.clock - bot->lease.task_ms;
    bot->has_news = bot->is_changed = true;
}

static void finish_task(struct coordinator *coordinator, struct bot *bot)
{
    if (bot->lease.state == ACTING)
        lease_advance(coordinator, bot, ON_TASK_ENDED);
    task_forget(bot);
    bot->lease.tasks_done++;
    bot->is_changed = true;
}

static void fail_task(struct coordinator *coordinator, struct bot *bot, const char *reason)
{
    match_lose(coordinator, bot,
               arena_printf(&coordinator->arena, "failed task %" PRIu32 ": %s", bot->task.number, reason));
}

/* Where nobody who is on the task would start a fight, all do. */
static pb_behaviour behaviour_of(const struct bot *bot)
{
    const struct match *match = bot->match;
    pb_behaviour behaviour = *plan_behaviour(match->plan, bot->seen.snapshot->class_id);
    bool has_puller = false;
    FOR_EACH_MEMBER (member, match)
        has_puller |= member->seen.snapshot && member->lease.tasks_done == bot->lease.tasks_done &&
                      plan_behaviour(match->plan, member->seen.snapshot->class_id)->pulls;
    behaviour.pulls |= !has_puller;
    return behaviour;
}

static void prepare_turn(const struct coordinator *coordinator, struct bot *bot)
{
    pb_lease lease = lease_message(bot);
    pb_behaviour behaviour = behaviour_of(bot);
    pb_turn turn = COMMUNICATION__TURN__INIT;
    turn.lease = &lease;
    turn.version = bot_version(bot);
    turn.sequence = ++bot->sequence;
    turn.seed = bot->match->record.seed;
    turn.now = (uint64_t)(coordinator->pace.clock - bot->task_began);
    turn.task = &bot->task;
    turn.behaviour = &behaviour;
    turn.snapshot = bot->seen.snapshot;
    turn.notes = (pb_bytes){bot->lease.notes_length, bot->lease.notes};
    turn.stuck_after_ms = (uint32_t)coordinator->settings->pool_stuck_after;
    bot->turn = pb_keep(&turn);
    bot->has_news = false;
}

/* A turn that is not answered is sent again unchanged, so the log knows what any answer was decided on. */
static void offer_turn(struct coordinator *coordinator, struct bot *bot)
{
    bool is_due = coordinator->now - bot->turn_at >= coordinator->settings->pool_heartbeat;
    if (!is_due && (bot->turn || !bot->has_news))
        return;
    if (!bot->worker->connection || bot->confirmed_epoch != bot->lease.epoch ||
        !orders_are_settled(coordinator, bot))
        return;
    if (!bot->turn)
        prepare_turn(coordinator, bot);
    bot->turn_at = coordinator->now;
    coordinator->ports.send(coordinator->ports.context, bot->worker->connection,
                            &TO_WORKER_MESSAGE(TURN, .turn = bot->turn));
}

void tasks_tend(struct coordinator *coordinator, struct match *match)
{
    uint32_t total = plan_task_count(match->plan), fewest_done = total;
    FOR_EACH_MEMBER (bot, match)
        fewest_done = MIN(fewest_done, bot->lease.tasks_done);
    match->is_changed |= match->record.tasks_done != fewest_done;
    match->record.tasks_done = fewest_done;
    if (fewest_done == total) {
        match_end(coordinator, match, MATCH_DONE, match->record.reason);
        return;
    }
    if (pace_pause(coordinator))
        return;
    FOR_EACH_MEMBER (bot, match) {
        if (!bot_is_held(bot))
            continue;
        uint32_t done = bot->lease.tasks_done;
        if (bot->lease.state == RUNNING && done < total && (done == fewest_done || !match->plan->together))
            lease_advance(coordinator, bot, ON_TASK_GIVEN);
        if (bot->lease.state != ACTING)
            continue;
        if (!bot->task.number)
            take_up_task(coordinator, bot);
        if (coordinator->pace.clock - bot->task_began > bot->task.limit_ms)
            fail_task(coordinator, bot, "it took longer than its limit");
        else
            offer_turn(coordinator, bot);
    }
}

void coordinator_wind_up(struct coordinator *coordinator)
{
    for (struct bot *bot = coordinator->bots; bot; bot = bot->hh.next) {
        if (!bot->task.number)
            continue;
        bot->lease.task_ms = coordinator->pace.clock - bot->task_began;
        bot->is_changed = true;
    }
}

/* What is wrong with the decision, or NULL. */
static const char *flaw_in(const pb_decision *decision)
{
    const pb_command *command = decision->command;
    if (!decision->lease || (command && (!command->lease || command->lease->bot != decision->lease->bot)))
        return "a Decision and its Command must name the Turn's lease";
    if (decision->notes.len > LONGEST_NOTES)
        return "a Decision's notes may be 1024 bytes at most";
    if (!command)
        return NULL;
    if (!verb_name(command->verb))
        return "a Command needs a verb";
    if (command->verb == VERB(MOVE) && !point_is_in_world(command->to))
        return "a MOVE needs a point in the world";
    if (!(command->range >= 0 && command->range <= FARTHEST_ATTACK) || command->duration_ms > HOUR ||
        command->target >= LARGEST_IN_LUA || command->expected_version >= LARGEST_IN_LUA)
        return "a Command's range, duration, target or version is out of range";
    return NULL;
}

/* Whether a command is stale is for the script to say. This only keeps a worker from making up a right that
 * it was never given, and from flooding the log. Returns false if it refuses. */
static bool pass_on(struct coordinator *coordinator, struct remote_worker *worker, struct bot *bot,
                    const pb_command *command, const pb_turn *answered)
{
    const pb_lease *lease = command->lease;
    bool was_offered =
        bot && lease->match == bot->lease.match && command->sequence <= bot->sequence &&
        (lease->epoch < bot->lease.epoch || (lease->epoch == bot->lease.epoch && bot->worker == worker &&
                                             command->expected_version <= bot_version(bot)));
    if (!was_offered || !orders_have_room(coordinator, bot, lease->epoch)) {
        orders_answer(coordinator, worker->connection, *lease, command->sequence,
                      was_offered ? "busy" : "no_lease", 0);
        return false;
    }
    struct order_record order = order_of(command);
    order.worker = arena_strdup(&coordinator->arena, worker->identity);
    if (answered)
        order.turn = pb_pack(&coordinator->arena, answered);
    orders_give(coordinator, bot, order, worker->connection);
    return true;
}

static void conclude(struct coordinator *coordinator, struct bot *bot, const pb_decision *decision)
{
    if (decision->notes.len)
        memcpy(bot->lease.notes, decision->notes.data, decision->notes.len);
    bot->lease.notes_length = decision->notes.len;
    bot->lease.task_ms = coordinator->pace.clock - bot->task_began;
    bot->is_changed |= decision->command != NULL;
    if (remedy_name(decision->remedy))
        LIST_ADD(&coordinator->arena, coordinator->changes.stuck,
                 (struct stuck_record){bot->lease.match, bot->lease.bot, bot->match->plan->map,
                                       *bot->turn->snapshot->at, decision->remedy});
    if (decision->progress == PROGRESS(FAILED)) {
        fail_task(coordinator, bot, *decision->reason ? decision->reason : "the worker gave no reason");
    } else if (decision->progress == PROGRESS(DONE) && bot->task.kind == TASK(HUNT)) {
        /* The quarry dies once, and its corpse may be gone before the last of them gets there. */
        uint32_t done = bot->lease.tasks_done;
        FOR_EACH_MEMBER (member, bot->match)
            if (member->lease.tasks_done == done)
                finish_task(coordinator, member);
    } else if (decision->progress == PROGRESS(DONE)) {
        finish_task(coordinator, bot);
    }
}

void tasks_take_decision(struct coordinator *coordinator, struct remote_worker *worker,
                         const pb_decision *decision)
{
    const char *flaw = flaw_in(decision);
    if (flaw) {
        workers_dismiss(coordinator, worker, WIRE_ERROR(BAD_FRAME), flaw);
        return;
    }
    struct bot *bot = bot_find(coordinator, decision->lease->bot);
    if (bot)
        lease_check_expiry(coordinator, bot);
    bool answers_turn = bot && bot->worker == worker && bot->turn &&
                        decision->lease->epoch == bot->lease.epoch &&
                        decision->sequence == bot->turn->sequence;
    bool stands = !decision->command ||
                  pass_on(coordinator, worker, bot, decision->command, answers_turn ? bot->turn : NULL);
    if (answers_turn && stands)
        conclude(coordinator, bot, decision);
    if (answers_turn)
        PB_DROP(bot->turn);
}
