/* The events that are facts as they stand: notable kills, and PvP deaths. */
#include "handlers/handler.h"

enum { KILL, PVP };
static const struct fact_kind facts[] = {
    [KILL] = {"kill", .importance = 4, .approval = 4},
    [PVP] = {"pvp", .importance = 5, .approval = 6, .outrage = -12},
    {0},
};

static void see_kill(struct batch *batch, void *state, const struct event *event)
{
    (void)state;
    if (!is_notable_kill(event))
        return;
    struct fact fact = fact_at(batch->arena, &facts[KILL], event, event->actor, event->creature->level);
    fact.object.name = event->creature->name;
    batch_add_fact(batch, fact);
}

static void see_death(struct batch *batch, void *state, const struct event *event)
{
    (void)state;
    if (!event->actor)
        return;
    struct fact fact = fact_at(batch->arena, &facts[PVP], event, event->actor, 1);
    fact.object = named(event->target);
    /* Deaths in a battleground are too many to remember anyone by. */
    fact.humans.count = event->place.battleground ? 0 : fact.humans.count;
    batch_add_fact(batch, fact);
}

HANDLER(witness, .is_always_on = true, .facts = facts, .on = HOOKS({"kill", see_kill}, {"death", see_death}));
