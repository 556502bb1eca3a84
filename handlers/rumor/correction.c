#include "handlers/rumor/correction.h"

#include "knowledge/helpers/remark.h"
#include "knowledge/people/crowd.h"
#include "knowledge/people/relations.h"

/* The facts that somebody wrongly lays on the human. */
static int laid_on(struct db *db, struct arena *arena, uint64_t human, id_list *facts)
{
    *facts = (id_list){0};
    return db_query_ids(
        db, arena, facts,
        "SELECT DISTINCT fact_id FROM hearsay_beliefs FORCE INDEX (by_doer) WHERE doer_persona = ?", human);
}

int find_blame(const struct inquiry *inquiry, const struct sayable *beliefs, const struct belief **found)
{
    uint64_t asker = persona_of(&inquiry->asker);
    id_list got_wrong;
    TRY(laid_on(inquiry->db, inquiry->arena, asker, &got_wrong));
    *found = NULL;
    FOR_EACH (item, beliefs->beliefs) {
        struct belief as_blame = **item;
        as_blame.story.doer.persona = asker;
        bool bears_on_it = (*item)->hops ? blames(*item, asker)
                                         : ids_have(got_wrong, (*item)->fact.id) && blames(&as_blame, asker);
        if (bears_on_it && (!*found || (*item)->fact.id == inquiry->last_fact))
            *found = *item;
    }
    return 0;
}

int clearing_by(const struct inquiry *inquiry, const struct belief *witness, const struct fact **cleared)
{
    int64_t earlier;
    TRY(db_query_int(inquiry->db, &earlier,
                     "SELECT COUNT(*) FROM hearsay_facts WHERE doer_persona = ? AND kind = ? AND number = ?",
                     persona_of(&inquiry->asker), rumor_facts[CLEARED].name, witness->fact.id));
    struct fact *fact = earlier ? NULL : ARENA_NEW(inquiry->arena, struct fact);
    if (fact) {
        *fact = (struct fact){.kind = &rumor_facts[CLEARED],
                              .at = inquiry->now,
                              .concern = OF_HUMANS,
                              .story = {named(&inquiry->asker), NULL, (int64_t)witness->fact.id},
                              .object = witness->fact.object};
        LIST_ADD(inquiry->arena, fact->witnesses, witness->holder);
    }
    *cleared = fact;
    return 0;
}

static int apologise(struct batch *batch, const struct fact *cleared, id_list corrected)
{
    struct character human = character_of_persona(cleared->story.doer.persona, cleared->story.doer.name);
    struct remark remark = {&(struct event){.at = batch->now, .kind = ""},
                            &human,
                            .channel = {COMMAND_WHISPER},
                            .delay = 8 * SECOND,
                            .topic = "rumor.sorry",
                            .slots = SLOTS({"victim", cleared->object.name}),
                            .is_verbatim = true};
    character_list online;
    TRY(crowd_online(batch->db, batch->arena, corrected, &online));
    online.count = MIN(online.count, (size_t)1);
    TRY(speakers_load(batch->db, batch->arena, online, &human, &remark.speakers));
    return online.count ? remark_make(batch, remark) : 0;
}

/* Of these beliefs in one fact, those that blame the human, up to so many tellers from the witness. */
static int put_right(struct batch *batch, belief_list beliefs, uint64_t human, int most_hops,
                     id_list *corrected)
{
    struct feelings feelings = {0};
    *corrected = (id_list){0};
    FOR_EACH (belief, beliefs) {
        if (!blames(belief, human) || belief->hops > most_hops)
            continue;
        feelings_move(batch->arena, &feelings, belief->holder, human, FOR_TALK, -opinion_of(belief));
        LIST_ADD(batch->arena, *corrected, belief->holder);
    }
    if (!corrected->count)
        return 0;
    TRY(beliefs_name_true_doer(batch->db, beliefs.items->fact.id, *corrected));
    return feelings_store(batch->db, batch->arena, batch->settings, &feelings);
}

int correct_next_hop(struct batch *batch, const struct fact *cleared)
{
    enum { HOPS_THAT_APOLOGISE = 2 };
    uint64_t human = cleared->story.doer.persona;
    belief_list beliefs, corrections = {0};
    TRY(beliefs_about(batch->db, batch->arena, (uint64_t)cleared->story.number, &beliefs));
    int nearest = INT32_MAX;
    FOR_EACH (belief, beliefs)
        nearest = blames(belief, human) ? MIN(nearest, belief->hops) : nearest;

    id_list corrected;
    TRY(put_right(batch, beliefs, human, nearest, &corrected));
    if (!corrected.count)
        return 0;
    FOR_EACH (belief, beliefs)
        if (ids_have(corrected, belief->holder))
            LIST_ADD(batch->arena, corrections,
                     (struct belief){belief->holder, *cleared, cleared->story, belief->confidence,
                                     belief->hops, .lineage = belief->lineage,
                                     .freshness = freshness_of(cleared, belief->hops)});
    TRY(beliefs_learn(batch->db, batch->arena, corrections));
    return nearest <= HOPS_THAT_APOLOGISE ? apologise(batch, cleared, corrected) : 0;
}

int retract_blame(struct batch *batch, uint64_t human)
{
    id_list facts, corrected;
    TRY(laid_on(batch->db, batch->arena, human, &facts));
    FOR_EACH (fact, facts) {
        belief_list beliefs;
        TRY(beliefs_about(batch->db, batch->arena, *fact, &beliefs));
        TRY(put_right(batch, beliefs, human, INT32_MAX, &corrected));
    }
    return 0;
}

int corrections_spread(struct batch *batch, int64_t feed_time)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT " FACT_COLUMNS " FROM hearsay_facts f WHERE kind = ? AND happened_at > ?",
                 rumor_facts[CLEARED].name, db_time(feed_time - batch->settings->rumor_memory)));
    FOR_EACH (row, rows) {
        struct fact cleared = fact_from_row(row, 0);
        TRY(correct_next_hop(batch, &cleared));
    }
    return 0;
}
