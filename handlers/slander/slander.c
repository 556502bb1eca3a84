/* A name to clear: a real death is retold with a human as its cause. The rumor mill carries it from there,
 * and says when a witness has cleared them. */
#include "handlers/handler.h"
#include "knowledge/people/crowd.h"
#include "knowledge/stories/narration.h"
#include "knowledge/stories/plot.h"
#include "knowledge/world/peoples.h"
#include "pipeline/lately.h"

#define STILL_NEWS (6 * HOUR)
#define BLOWS_OVER (3 * DAY)

enum { DEATHS_CONSIDERED = 100, FEWEST_MISLED = 2, MOST_MISLED = 5 };

enum { BLAME, RETRACTION };
static const struct fact_kind facts[] = {
    [BLAME] = {"blame", .importance = 1, .head_start = 4 * HOUR,
               .outrage = -50},    /* its doer is the real killer */
    [RETRACTION] = {"retraction"}, /* no news: it has the rumor mill stop blaming its scapegoat */
    {0},
};

/* Those of the human's side who saw it and can be asked, the victim last. None if the human was there. */
static int find_witnesses(struct batch *batch, const struct event *death, const struct character *human,
                          id_list *witnesses)
{
    *witnesses = (id_list){0};
    id_list seen = {0};
    character_pointers cast = event_cast(batch->arena, death);
    FOR_EACH (one, cast) {
        if ((*one)->guid == human->guid)
            return 0;
        if ((*one)->bot && same_faction(persona_of(*one), persona_of(human)))
            ids_add_once(batch->arena, &seen, persona_of(*one));
    }
    character_list online;
    TRY(crowd_online(batch->db, batch->arena, seen, &online));
    FOR_EACH (one, seen)
        FOR_EACH (bot, online)
            if (persona_of(bot) == *one)
                LIST_ADD(batch->arena, *witnesses, *one);
    return 0;
}

static int choose_death(struct batch *batch, struct episode *episode, id_list *witnesses)
{
    event_list deaths;
    TRY(events_lately(batch, "death", batch->now - STILL_NEWS, DEATHS_CONSIDERED, &deaths));
    FOR_EACH (death, deaths) {
        const struct character *victim = death->target;
        if (!victim->bot || !same_faction(persona_of(victim), persona_of(&episode->human)) ||
            death->place.battleground || !(death->creature || (death->actor && death->actor->bot)))
            continue;
        TRY(find_witnesses(batch, death, &episode->human, witnesses));
        if (!witnesses->count)
            continue;
        note_set_bot(batch->arena, episode, "victim", victim);
        note_set(batch->arena, episode, "about", victim->name);
        note_set(batch->arena, episode, "place", death->place.name);
        note_set(batch->arena, episode, "killer", death->actor ? death->actor->name : death->creature->name);
        note_set_number(batch->arena, episode, "killer_persona",
                        death->actor ? (int64_t)persona_of(death->actor) : 0);
        note_set(batch->arena, episode, "witnesses", ids_to_text(batch->arena, *witnesses));
        return 0;
    }
    return errorf(-ESRCH, "no bot of %s's side has lately died before a witness who is online",
                  episode->human.name);
}

static bool is_near(const struct event *scene, const struct character *bot)
{
    FOR_EACH (other, scene->near)
        if (other->guid == bot->guid)
            return true;
    return false;
}

/* The first is the go-between. The last accuses, and is one who stands near if there is such. */
static int cast(struct batch *batch, const struct event *scene, struct episode *episode)
{
    id_list witnesses, misled = {0};
    character_list locals;
    if (!is_handler_on(batch->settings, "rumor") || !batch->settings->chat_enabled)
        return errorf(-ESRCH, "a name is cleared by talk, which needs rumor.enabled and chat.enabled");
    TRY(choose_death(batch, episode, &witnesses));
    TRY(crowd_locals(batch->db, batch->arena, scene->actor, scene->place.zone, &locals));
    character_list gullible = {0};
    FOR_EACH (bot, locals)
        if (!ids_have(witnesses, persona_of(bot)) && bot->guid != note_bot(episode, "victim").guid)
            LIST_ADD(batch->arena, gullible, *bot);
    if (gullible.count < FEWEST_MISLED)
        return errorf(-ESRCH, "too few bots are in %s's zone for a rumor to go round", scene->actor->name);
    const struct character *accuser = gullible.items;
    FOR_EACH (bot, gullible)
        accuser = is_near(scene, bot) ? bot : accuser;
    FOR_EACH (bot, gullible)
        if (bot != accuser && misled.count < MOST_MISLED - 1)
            LIST_ADD(batch->arena, misled, persona_of(bot));
    LIST_ADD(batch->arena, misled, persona_of(accuser));
    note_set_bot(batch->arena, episode, "accuser", accuser);
    note_set(batch->arena, episode, "misled", ids_to_text(batch->arena, misled));
    return 0;
}

static int accuse(struct batch *batch, struct episode *episode, const struct event *scene)
{
    struct character victim = note_bot(episode, "victim"), accuser = note_bot(episode, "accuser");
    struct named killer = {(uint64_t)note_number(episode, "killer_persona"), note_text(episode, "killer")};
    struct fact fact = fact_of_story(batch, episode, &facts[BLAME], killer, named(&victim));
    fact.humans.count = 0;
    fact.witnesses = ids_from_text(batch->arena, note_text(episode, "witnesses"));
    fact.misled = ids_from_text(batch->arena, note_text(episode, "misled"));
    fact.scapegoat = named(&episode->human);
    batch_add_fact(batch, fact);

    const struct slot *slots = SLOTS({"victim", victim.name}, {"accuser", accuser.name});
    episode_step(episode, "blamed", batch->now);
    TRY(narrate_as(batch, episode, accuser,
                   (struct command){is_near(scene, &accuser) ? COMMAND_SAY : COMMAND_WHISPER},
                   "slander.accusation", slots));
    narrate(batch, episode, &episode->human, "slander.hint", slots, NULL);
    return 0;
}

static void retract(struct batch *batch, const struct episode *episode)
{
    batch_add_fact(batch, (struct fact){.kind = &facts[RETRACTION],
                                        .at = batch->now,
                                        .is_commonplace = true,
                                        .scapegoat = named(&episode->human)});
}

static int tend(struct batch *batch, struct episode *episode, presence_rows present)
{
    const struct presence_row *presence = presence_among(present, &episode->human);
    if (episode_is(episode, FIRST_STEP) && presence)
        return accuse(batch, episode, &presence->scene);
    if (batch->now - episode->started_at >= BLOWS_OVER) {
        episode_end(episode, "blown over", NULL, batch->now);
        retract(batch, episode);
    }
    return 0;
}

static int hear_fact(struct batch *batch, struct episode *episode, const struct fact *fact)
{
    if (!fact_is(fact, "cleared") || fact->story.doer.persona != persona_of(&episode->human) ||
        fact->object.persona != (uint64_t)note_number(episode, "victim"))
        return 0;
    narrate(batch, episode, &episode->human, "slander.cleared", SLOTS({"victim", fact->object.name}), NULL);
    episode_end(episode, "cleared", NULL, batch->now);
    return 0;
}

static const struct plot plot = {"slander", .gap = 7 * DAY,         cast,
                                 tend,      .hear_fact = hear_fact, .undo = retract};

HANDLER(slander, .plot = &plot, .facts = facts, .on = HOOKS({"fact:cleared"}), .store = plot_hear,
        .jobs = PLOT_JOBS());
