/* Makes facts of the events that are news as they stand. */
#include "handlers/handler.h"
#include "handlers/witness/ranking.h"
#include "knowledge/people/heard.h"

enum { KILL, PVP, SLAIN, LEVEL, FIND, DUEL };
static const struct fact_kind facts[] = {
    [KILL] = {"kill", .importance = 4, .approval = 4},
    [PVP] = {"pvp", .importance = 5, .approval = 6, .outrage = -12},
    [SLAIN] = {"slain", .importance = 3},
    [LEVEL] = {"level", .importance = 2},
    [FIND] = {"loot", .importance = 2},
    [DUEL] = {"duel", .importance = 2},
    {0},
};

/* What a human's party kills is the human's story, whoever struck last. */
static void see_kill(struct batch *batch, void *state, const struct event *event)
{
    (void)state;
    if (!is_notable_kill(event))
        return;
    const struct character *doer = event->credit ? event->credit : event->actor;
    struct fact fact = fact_at(batch->arena, &facts[KILL], event, doer, event->creature->level);
    fact.object.name = event->creature->name;
    fact.is_commonplace = is_plain_elite(event->creature);
    if (event->credit)
        LIST_ADD(batch->arena, fact.party, persona_of(event->actor));
    FOR_EACH (companion, event->companions)
        LIST_ADD(batch->arena, fact.party, persona_of(companion));
    fact.text = fact.party.count ? WITH_PARTY : NULL;
    batch_add_fact(batch, fact);
}

static void see_death(struct batch *batch, void *state, const struct event *event)
{
    (void)state;
    if (!event->actor && (!event->creature || event->target->bot))
        return;
    struct fact fact = fact_at(batch->arena, &facts[event->actor ? PVP : SLAIN], event,
                               event->actor ? event->actor : event->target, 1);
    if (!event->actor)
        fact.story.doer = (struct named){.name = event->creature->name};
    fact.object = named(event->target);
    fact.is_commonplace = true;
    /* Deaths in a battleground are too many to remember anyone by. */
    fact.humans.count = event->place.battleground ? 0 : fact.humans.count;
    batch_add_fact(batch, fact);
}

/* These are for gossip alone: nobody remembers a human by them. */
static void add_lesser(struct batch *batch, const struct event *event, size_t kind,
                       const struct character *doer, struct named object)
{
    struct fact fact = fact_at(batch->arena, &facts[kind], event, doer, kind == LEVEL ? doer->level : 1);
    fact.object = object;
    fact.humans.count = 0;
    batch_add_fact(batch, fact);
}

static void see_play(struct batch *batch, void *state, const struct event *event)
{
    (void)state;
    enum { LEVELS_APART = 5, RARE = 3 };
    const struct character *human = event->actor, *other = event->target;
    if (event_is(event, "level") && human->level / LEVELS_APART > event_number(event, "from") / LEVELS_APART)
        add_lesser(batch, event, LEVEL, human, (struct named){0});
    if (event_is(event, "loot") && event->item->quality >= RARE && !other)
        add_lesser(batch, event, FIND, human, (struct named){.name = event->item->name});
    /* Of two humans, each has an event. */
    if (other && event_is(event, "duel_over") && (event_number(event, "won") || other->bot))
        add_lesser(batch, event, DUEL, event_number(event, "won") ? human : other,
                   named(event_number(event, "won") ? other : human));
}

static int prune_heard(struct batch *batch, int64_t feed_time)
{
    return heard_prune(batch->db, feed_time);
}

/* By its name it is the last of its stage, and so sees the facts of the others. */
HANDLER(witness, .stage = STAGE_EVENTS, .is_always_on = true, .facts = facts,
        .on = HOOKS({"kill", see_kill}, {"death", see_death}, {"level", see_play}, {"loot", see_play},
                    {"duel_over", see_play}, {"fact:*"}),
        .store = rank_facts, .jobs = JOBS({"prune what was heard", HOUR, prune_heard}));
