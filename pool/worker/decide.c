#include "pool/worker/decide.h"

#include "core/clock.h"
#include "core/random.h"

#define NEAR_ENOUGH 3.0       /* the least that counts as arriving */
#define LEAST_PROGRESS 2.0    /* moving this far is progress */
#define TRAIL_STEP 8.0        /* the last good point is between one and two of these behind */
#define PAST_THE_OBSTACLE 5.0 /* this much nearer than where it was stuck, the remedies start afresh */
#define FARTHEST_WALK 500.0
#define BREATHER (2 * SECOND)

static const struct {
    Communication__Remedy remedy;
    double sideways;
} ladder[] = {
    {REMEDY(RETRY), 0},   {REMEDY(SIDE_STEP), 8}, {REMEDY(SIDE_STEP), -20},
    {REMEDY(GO_BACK), 0}, {REMEDY(GIVE_UP), 0},
};

struct thought {
    struct arena *arena;
    const pb_turn *turn;
    const pb_task *task;
    const pb_snapshot *bot;
    pb_notes *notes;
    pb_decision *decision;
};

static pb_command *command(struct thought *thought, Communication__Verb verb)
{
    pb_command *made = PB_NEW(thought->arena, communication__command);
    made->lease = thought->turn->lease;
    made->expected_version = thought->turn->version;
    made->sequence = thought->turn->sequence;
    made->verb = verb;
    return thought->decision->command = made;
}

static void give_up(struct thought *thought, const char *reason)
{
    thought->decision->progress = PROGRESS(FAILED);
    thought->decision->reason = (char *)reason;
}

static void note_progress(struct thought *thought)
{
    thought->notes->anchor = thought->bot->at;
    thought->notes->progress_at = thought->turn->now;
}

static void take_detour(struct thought *thought, pb_point *to)
{
    command(thought, VERB(MOVE))->to = to;
    thought->notes->is_on_detour = true;
}

/* A little back from the obstacle too, so as not to scrape along it. Which side comes first is chance. */
static pb_point *beside(const struct thought *thought, const pb_point *goal, double yards)
{
    const pb_point *at = thought->bot->at;
    double length = MAX(point_distance(at, goal), 0.001);
    double x = (goal->x - at->x) / length, y = (goal->y - at->y) / length;
    uint64_t chance =
        random_mix(thought->turn->seed, random_mix(thought->turn->lease->bot, thought->task->number));
    double side = chance & 1 ? yards : -yards;
    return point_new(thought->arena, at->x - y * side - x, at->y + x * side - y, at->z);
}

/* Returns true if the remedy is just to give the command again. */
static bool try_remedy(struct thought *thought, const pb_point *goal)
{
    pb_notes *notes = thought->notes;
    const pb_point *at = thought->bot->at;
    if (!notes->rung)
        notes->stuck_yards = (float)point_distance(at, goal);
    size_t rung = MIN(notes->rung, COUNT_OF(ladder) - 1);
    notes->rung++;
    thought->decision->remedy = ladder[rung].remedy;
    note_progress(thought);
    if (ladder[rung].remedy == REMEDY(SIDE_STEP))
        take_detour(thought, beside(thought, goal, ladder[rung].sideways));
    else if (ladder[rung].remedy == REMEDY(GO_BACK))
        take_detour(thought, notes->good);
    else if (ladder[rung].remedy == REMEDY(GIVE_UP))
        give_up(thought, arena_printf(thought->arena, "stuck at %.0f, %.0f, %.0f", at->x, at->y, at->z));
    return ladder[rung].remedy == REMEDY(RETRY);
}

/* Progress is any movement, since a path may lead away from its goal for a while. */
static void watch_progress(struct thought *thought, const pb_point *goal, const pb_creature *quarry)
{
    pb_notes *notes = thought->notes;
    pb_point *at = thought->bot->at;
    bool is_hurting_it = quarry && quarry->health < notes->quarry_health;
    bool is_held_up = !quarry && thought->bot->in_combat;
    notes->quarry_health = quarry ? quarry->health : 0;
    if (is_hurting_it || is_held_up || point_distance(at, notes->anchor) >= LEAST_PROGRESS)
        note_progress(thought);
    if (is_hurting_it || point_distance(at, goal) < notes->stuck_yards - PAST_THE_OBSTACLE)
        notes->rung = 0;
    if (!notes->rung && point_distance(at, notes->recent) >= TRAIL_STEP) {
        notes->good = notes->recent;
        notes->recent = at;
    }
}

/* Looks after a bot on its way to a point or a creature. Returns true if `verb` has to be ordered now. */
static bool needs_order(struct thought *thought, Communication__Verb verb, pb_point *goal,
                        const pb_creature *quarry)
{
    pb_notes *notes = thought->notes;
    bool is_same = notes->goal && notes->anchor && notes->recent && notes->good &&
                   notes->quarry == (quarry ? quarry->id : 0) &&
                   (quarry || point_distance(goal, notes->goal) < LEAST_PROGRESS);
    if (!is_same) {
        notes->goal = goal;
        notes->quarry = quarry ? quarry->id : 0;
        notes->quarry_health = quarry ? quarry->health : 0;
        notes->recent = notes->good = thought->bot->at;
        notes->rung = 0;
        notes->is_on_detour = false;
        note_progress(thought);
        return true;
    }
    watch_progress(thought, goal, quarry);
    /* Blows are further apart than steps. */
    uint64_t patience = (uint64_t)thought->turn->stuck_after_ms * (quarry && thought->bot->in_combat ? 4 : 1);
    bool is_stuck = thought->turn->now >= notes->progress_at + patience;
    if (notes->is_on_detour) {
        if (thought->bot->doing == VERB(MOVE) && !is_stuck)
            return false;
        notes->is_on_detour = false;
        note_progress(thought);
        return true;
    }
    return is_stuck ? try_remedy(thought, goal) : thought->bot->doing != verb;
}

/* Returns true on arrival. */
static bool go_to(struct thought *thought, pb_point *goal, double yards)
{
    double distance = point_distance(thought->bot->at, goal);
    if (distance <= MAX(yards, NEAR_ENOUGH))
        return true;
    if (distance > FARTHEST_WALK)
        give_up(thought, arena_printf(thought->arena, "%.0f yards is too far for one walk", distance));
    else if (needs_order(thought, VERB(MOVE), goal, NULL))
        command(thought, VERB(MOVE))->to = goal;
    return false;
}

static void stand(struct thought *thought, uint64_t duration)
{
    thought->notes->goal = NULL;
    if (thought->bot->doing != VERB(WAIT))
        command(thought, VERB(WAIT))->duration_ms = (uint32_t)MIN(duration, (uint64_t)HOUR);
}

static void fight(struct thought *thought, const pb_creature *foe)
{
    if (thought->bot->target != foe->id) {
        command(thought, VERB(TARGET))->target = foe->id;
    } else if (needs_order(thought, VERB(ATTACK), foe->at, foe)) {
        pb_command *attack = command(thought, VERB(ATTACK));
        attack->target = foe->id;
        attack->range = thought->turn->behaviour->range;
    }
}

struct surroundings {
    const pb_creature *foe, *loot;
    bool sees_corpse;
};

/* Finishing a fight comes before starting one, and keeping to a target before changing it. */
static int urgency(const pb_snapshot *bot, const pb_creature *creature)
{
    return 2 * creature->in_combat + (creature->id == bot->target);
}

static struct surroundings survey(const pb_snapshot *bot)
{
    struct surroundings found = {0};
    for (size_t i = 0; i < bot->n_creatures; i++) {
        const pb_creature *creature = bot->creatures[i];
        if (!creature->at)
            continue;
        if (creature->health && (!found.foe || urgency(bot, creature) > urgency(bot, found.foe)))
            found.foe = creature;
        if (!creature->health && creature->has_loot && !found.loot)
            found.loot = creature;
        found.sees_corpse |= !creature->health;
    }
    return found;
}

static void work_the_ground(struct thought *thought)
{
    const pb_snapshot *bot = thought->bot;
    const pb_behaviour *behaviour = thought->turn->behaviour;
    if (bot->watching != thought->task->number) {
        go_to(thought, thought->task->at, thought->task->yards);
        return;
    }
    struct surroundings found = survey(bot);
    bool has_won = thought->task->kind == TASK(CLEAR) ? !found.foe : found.sees_corpse;
    bool is_fight_on = found.foe && found.foe->in_combat;
    bool may_pull = found.foe && behaviour->pulls && bot->health >= behaviour->rest_below;
    if (!is_fight_on && found.loot && behaviour->loots && !bot->in_combat) {
        thought->notes->goal = NULL;
        if (bot->doing != VERB(COLLECT))
            command(thought, VERB(COLLECT))->target = found.loot->id;
    } else if (!is_fight_on && has_won) {
        thought->decision->progress = PROGRESS(DONE);
    } else if (is_fight_on || may_pull) {
        fight(thought, found.foe);
    } else if ((found.foe && behaviour->pulls) || go_to(thought, thought->task->at, thought->task->yards)) {
        stand(thought, BREATHER);
    }
}

static void think(struct thought *thought)
{
    const pb_task *task = thought->task;
    if (task->kind == TASK(REST) && thought->turn->now < task->duration_ms)
        stand(thought, task->duration_ms - thought->turn->now);
    else if (task->kind == TASK(REST))
        thought->decision->progress = PROGRESS(DONE);
    else if (task->kind == TASK(WALK) && task->at)
        thought->decision->progress =
            go_to(thought, task->at, task->yards) ? PROGRESS(DONE) : thought->decision->progress;
    else if ((task->kind == TASK(CLEAR) || task->kind == TASK(HUNT)) && task->at)
        work_the_ground(thought);
    else
        give_up(thought, "this worker does not know such a task");
}

pb_decision *decide(struct arena *arena, const pb_turn *turn)
{
    struct thought thought = {arena,
                              turn,
                              turn->task,
                              turn->snapshot,
                              PB_UNPACK(arena, plan__notes, turn->notes),
                              PB_NEW(arena, communication__decision)};
    /* Another kind of worker may have left them. */
    if (!thought.notes)
        thought.notes = PB_NEW(arena, plan__notes);
    thought.decision->lease = turn->lease;
    thought.decision->sequence = turn->sequence;
    if (turn->lease && turn->task && turn->behaviour && turn->snapshot && turn->snapshot->at)
        think(&thought);
    else
        give_up(&thought, "the turn is incomplete");
    thought.decision->notes = pb_pack(arena, thought.notes);
    return thought.decision;
}
