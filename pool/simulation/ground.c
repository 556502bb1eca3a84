#include "core/text.h"
#include "pool/simulation/model.h"

#define YARDS_A_SECOND 7.0
#define MELEE_YARDS 3.0
#define CAMP_YARDS 10.0F
enum { BLOW_PERCENT = 5, BEAST_ENTRY = 1, LEVEL = 10 };

static struct team *team_of(const struct simulation *simulation, const struct figure *figure)
{
    return &simulation->teams.items[(figure - simulation->figures.items) / TEAM_SIZE];
}

static pb_point offset_by(pb_point point, int64_t x, int64_t y)
{
    point.x += (float)x;
    point.y += (float)y;
    return point;
}

static pb_stage *stage(struct arena *arena, Communication__TaskKind kind, pb_point at)
{
    pb_stage *made = PB_NEW(arena, plan__stage);
    made->task = PB_NEW(arena, communication__task);
    made->task->kind = kind;
    made->task->at = pb_copy(arena, &at);
    made->task->yards = kind == TASK(CLEAR) ? CAMP_YARDS : 0;
    made->task->duration_ms = SECOND;
    made->task->limit_ms = 2 * MINUTE;
    return made;
}

/* Form a party, walk past a rock, clear a camp, rest, and come back. */
static pb_plan *plan_for(struct team *team, pb_point camp)
{
    AUTO_ARENA struct arena arena = {0};
    pb_slot *slots[TEAM_SIZE];
    uint32_t guids[TEAM_SIZE];
    for (uint32_t i = 0; i < team->size; i++) {
        guids[i] = team->first + i;
        slots[i] = PB_NEW(&arena, plan__slot);
        slots[i]->label = "a bot";
        slots[i]->n_candidates = 1;
        slots[i]->candidates = &guids[i];
    }
    pb_step *setup[] = {PB_NEW(&arena, plan__step), PB_NEW(&arena, plan__step)};
    setup[0]->kind = SETUP_STEP(PARTY);
    setup[1]->kind = SETUP_STEP(TELEPORT);
    setup[1]->to = &team->start;
    pb_stage *stages[] = {stage(&arena, TASK(WALK), offset_by(team->start, 35, 0)),
                          stage(&arena, TASK(CLEAR), camp), stage(&arena, TASK(REST), camp),
                          stage(&arena, TASK(WALK), camp)};
    stages[COUNT_OF(stages) - 1]->goes_home = true;
    pb_style *style = PB_NEW(&arena, plan__style);
    style->behaviour = PB_NEW(&arena, communication__behaviour);
    style->behaviour->loots = true;

    pb_plan plan = PLAN__PLAN__INIT;
    plan.n_slots = team->size;
    plan.slots = slots;
    plan.n_setup = COUNT_OF(setup);
    plan.setup = setup;
    plan.n_stages = COUNT_OF(stages);
    plan.stages = stages;
    plan.n_styles = plan.laps = 1;
    plan.styles = &style;
    plan.together = true;
    return pb_keep(&plan);
}

/* Most rocks are off the path, some take a side-step, and a few cannot be got round. */
void ground_lay_out(struct simulation *simulation, struct team *team)
{
    team->start = offset_by((pb_point)COMMUNICATION__POINT__INIT, between(simulation, -9000, 9000),
                            between(simulation, -9000, 9000));
    bool is_cliff = one_in(simulation, 10);
    team->rock_yards = is_cliff ? 60 : 2;
    team->rock = offset_by(team->start, is_cliff ? 80 : 20, between(simulation, -6, 6));
    pb_point camp = offset_by(team->start, 50, 0);
    for (size_t i = 0; i < CAMP_SIZE; i++) {
        int64_t x = between(simulation, -6, 6), y = between(simulation, -6, 6);
        team->camp[i] = (struct beast){.at = offset_by(camp, x, y), .health = 100};
    }
    for (uint32_t i = 0; i < team->size; i++)
        simulation->figures.items[team->first - 1 + i].looted = 0;
    PB_DROP(team->plan);
    team->plan = plan_for(team, camp);
}

void ground_obey(struct simulation *simulation, struct figure *figure, const struct order_record *order)
{
    Communication__Verb verb = verb_named(order->verb);
    bool is_on_beast = verb == VERB(TARGET) || verb == VERB(ATTACK) || verb == VERB(COLLECT);
    if (is_on_beast && (order->target < 1 || order->target > CAMP_SIZE))
        return;
    figure->goal = is_on_beast
                       ? team_of(simulation, figure)->camp[order->target - 1].at
                       : (pb_point){figure->at.base, (float)order->x, (float)order->y, (float)order->z};
    figure->doing = verb == VERB(TARGET) ? VERB(NOTHING) : verb;
    figure->range = verb == VERB(MOVE) ? 1 : MAX(order->amount, MELEE_YARDS);
    figure->busy_until = simulation->now + (verb == VERB(WAIT) ? (int64_t)order->amount : 0);
    if (is_on_beast)
        figure->target = order->target;
    else if (text_equal(order->verb, "party"))
        figure->leader = (uint32_t)order->target;
    else if (text_equal(order->verb, "teleport"))
        figure->at = figure->goal;
}

/* Returns true once it is within its range of the goal. */
static bool approach(const struct team *team, struct figure *figure, double stride)
{
    double distance = point_distance(&figure->at, &figure->goal);
    if (distance <= figure->range)
        return true;
    double share = MIN(stride / distance, 1);
    pb_point next = figure->at;
    next.x += (float)((figure->goal.x - next.x) * share);
    next.y += (float)((figure->goal.y - next.y) * share);
    if (point_distance(&next, &team->rock) > team->rock_yards)
        figure->at = next;
    return false;
}

/* Returns true when it has finished. */
static bool carry_on(struct simulation *simulation, struct figure *figure, double stride)
{
    struct team *team = team_of(simulation, figure);
    if (figure->doing == VERB(WAIT))
        return simulation->now >= figure->busy_until;
    if (!approach(team, figure, stride))
        return false;
    if (figure->doing == VERB(COLLECT))
        figure->looted |= 1U << (figure->target - 1);
    if (figure->doing != VERB(ATTACK))
        return true;
    struct beast *beast = &team->camp[figure->target - 1];
    beast->health -= MIN(beast->health, (uint32_t)BLOW_PERCENT);
    beast->is_fighting = beast->health > 0;
    return !beast->health;
}

void ground_move_on(struct simulation *simulation, int64_t milliseconds)
{
    FOR_EACH (figure, simulation->figures)
        if (figure->doing != VERB(NOTHING) &&
            carry_on(simulation, figure, YARDS_A_SECOND * (double)milliseconds / SECOND))
            figure->doing = VERB(NOTHING);
}

pb_snapshot *ground_snapshot(struct simulation *simulation, struct arena *arena, const struct figure *figure)
{
    const struct team *team = team_of(simulation, figure);
    pb_snapshot *snapshot = PB_NEW(arena, communication__snapshot);
    snapshot->at = point_new(arena, figure->at.x, figure->at.y, figure->at.z);
    snapshot->level = LEVEL;
    snapshot->health = 100;
    snapshot->doing = figure->doing;
    snapshot->target = figure->target;
    snapshot->leader = figure->leader;
    snapshot->watching = figure->watch;
    snapshot->creatures = arena_alloc(arena, CAMP_SIZE * sizeof(pb_creature *));
    for (size_t i = 0; figure->watch && i < CAMP_SIZE; i++) {
        const struct beast *beast = &team->camp[i];
        pb_creature *creature = snapshot->creatures[snapshot->n_creatures++] =
            PB_NEW(arena, communication__creature);
        creature->id = i + 1;
        creature->entry = BEAST_ENTRY;
        creature->at = point_new(arena, beast->at.x, beast->at.y, beast->at.z);
        creature->health = beast->health;
        creature->in_combat = beast->is_fighting;
        creature->has_loot = !beast->health && !(figure->looted >> i & 1);
        snapshot->in_combat |= beast->is_fighting;
    }
    return snapshot;
}
