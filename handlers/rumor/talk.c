#include "handlers/rumor/talk.h"

#include "handlers/handler.h"

static double *confidence_of(struct talk *talk, uint64_t holder, uint64_t fact_id)
{
    return map_ensure(talk->arena, &talk->confidences, PAIR_KEY(holder, fact_id), sizeof(double));
}

static belief_list *beliefs_held_by(struct talk *talk, uint64_t holder)
{
    return map_ensure(talk->arena, &talk->by_holder, KEY(holder), sizeof(belief_list));
}

int talk_begin(struct db *db, struct arena *arena, const struct settings *settings, id_list tellers,
               id_list listeners, struct talk *talk)
{
    *talk = (struct talk){.db = db, .arena = arena, .settings = settings};
    TRY(beliefs_of(db, arena, tellers, &talk->beliefs));
    FOR_EACH (belief, talk->beliefs) {
        belief_list *held = beliefs_held_by(talk, belief->holder);
        if (!held->count++)
            held->items = belief;
    }
    return heads_of(db, arena, listeners, settings->rumor_most_beliefs, &talk->confidences, &talk->stalest);
}

void talk_skip_stale(struct talk *talk, int64_t now)
{
    talk->skips_stale = true;
    talk->too_old = now - talk->settings->rumor_memory;
}

/* It would be news again after each pruning, and move their liking each time. */
static bool would_be_pruned(const struct talk *talk, const struct belief *heard)
{
    const struct stalest *last = map_get(&talk->stalest, KEY(heard->holder));
    if (heard->freshness < talk->too_old)
        return true;
    return last && (heard->freshness != last->freshness ? heard->freshness < last->freshness
                                                        : heard->fact.id < last->fact_id);
}

/* False if the listener is none the wiser. */
static bool take_in(struct talk *talk, struct belief heard)
{
    double *known = confidence_of(talk, heard.holder, heard.fact.id);
    /* Someone it came through learns nothing from it, even if they have forgotten it since. */
    if (heard.confidence <= *known || ids_have(heard.lineage, heard.holder))
        return false;
    if (*known == 0 && talk->skips_stale && would_be_pruned(talk, &heard))
        return false;
    if (*known == 0 && heard.story.doer.persona)
        feelings_move(talk->arena, &talk->feelings, heard.holder, heard.story.doer.persona, FOR_TALK,
                      opinion_of(&heard));
    else if (heard.fact.kind->outrage)
        LIST_ADD(talk->arena, talk->replacing, heard);
    *known = heard.confidence;
    LIST_ADD(talk->arena, talk->learned, heard);
    return true;
}

size_t talk_tell(struct talk *talk, uint64_t teller, struct quirks quirks, uint64_t listener, size_t most)
{
    struct sayable sayable = may_say(talk->arena, talk->settings, *beliefs_held_by(talk, teller), teller,
                                     (struct company){.alone = listener});
    size_t told = 0;
    for (size_t i = 0; i < sayable.beliefs.count && told < most; i++)
        told += take_in(talk, retell(talk->arena, talk->settings, &sayable, i, quirks, listener));
    return told;
}

void talk_tell_aloud(struct talk *talk, uint64_t teller, uint64_t fact_id, uint64_t listener)
{
    struct sayable sayable =
        may_say(talk->arena, talk->settings, *beliefs_held_by(talk, teller), teller, (struct company){0});
    for (size_t i = 0; i < sayable.beliefs.count; i++)
        if (sayable.beliefs.items[i]->fact.id == fact_id)
            take_in(talk, retell(talk->arena, talk->settings, &sayable, i, (struct quirks){0}, listener));
}

void talk_tell_wrongly(struct talk *talk, const struct fact *fact)
{
    struct belief teller = {fact->witnesses.items[0], *fact, fact->story, .confidence = 1};
    teller.story.doer = fact->scapegoat;
    FOR_EACH (listener, fact->misled) {
        const struct belief *told = &teller;
        struct belief heard =
            retell(talk->arena, talk->settings, &(struct sayable){teller.holder, {&told, 1, 1}}, 0,
                   (struct quirks){0}, *listener);
        take_in(talk, heard);
        teller = listener == fact->misled.items ? heard : teller;
    }
}

/* Whoever hears a surer version with another doer holds nothing against the first any more. */
static int take_back_blame(struct talk *talk)
{
    FOR_EACH (heard, talk->replacing) {
        belief_list held;
        TRY(beliefs_about(talk->db, talk->arena, heard->fact.id, &held));
        FOR_EACH (old, held)
            if (old->holder == heard->holder && blames(old, old->story.doer.persona) &&
                !blames(heard, old->story.doer.persona))
                feelings_move(talk->arena, &talk->feelings, old->holder, old->story.doer.persona, FOR_TALK,
                              -opinion_of(old));
    }
    return 0;
}

int talk_store(struct talk *talk)
{
    TRY(take_back_blame(talk));
    TRY(beliefs_learn(talk->db, talk->arena, talk->learned));
    return feelings_store(talk->db, talk->arena, talk->settings, &talk->feelings);
}
