#include "handlers/rumor/talk.h"

#include "handlers/handler.h"
#include "knowledge/world/peoples.h"

#include <math.h>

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

/* What the news does to the listener's liking for whoever is said to have done it. */
static int opinion_of(const struct belief *heard)
{
    const struct fact_kind *kind = heard->fact.kind;
    if (kind->outrage && same_faction(heard->holder, heard->fact.object.persona))
        return kind->outrage;
    return same_faction(heard->holder, heard->story.doer.persona) ? kind->approval : 0;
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
                      (int)lround(opinion_of(&heard) * heard.confidence));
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

int talk_store(struct talk *talk)
{
    TRY(beliefs_learn(talk->db, talk->arena, talk->learned));
    return is_handler_on(talk->settings, "relation") ? feelings_store(talk->db, talk->arena, &talk->feelings)
                                                     : 0;
}
