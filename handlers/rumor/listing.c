/* `.hs rumors`. */
#include "handlers/rumor/belief.h"
#include "handlers/rumor/views.h"

enum { RUMORS_LISTED_FROM = 25 };

/* One feud makes many facts, and would fill the list. */
static bool is_retread(belief_list told, const struct fact *fact)
{
    FOR_EACH (earlier, told)
        if (fact->object.name && text_equal(earlier->fact.object.name, fact->object.name) &&
            text_equal(earlier->fact.story.doer.name, fact->story.doer.name))
            return true;
    return false;
}

#define LATEST_OF_A_KIND \
    "(SELECT id, secret FROM hearsay_facts FORCE INDEX (by_kind) WHERE kind = ? ORDER BY happened_at DESC, id DESC LIMIT ?)"

/* The stories with the most buzz, each with whoever is furthest from its source. That of a story which was
 * never retold goes by its kind and its age, so the latest of each kind will do. */
static int find_stories(struct batch *batch, struct rows *stories)
{
    struct sql latest = sql_new(batch->db, batch->arena);
    fact_kind_list kinds = fact_kinds(batch->arena);
    FOR_EACH (kind, kinds)
        sql_add(&latest, kind != kinds.items ? " UNION ALL " LATEST_OF_A_KIND : LATEST_OF_A_KIND,
                (*kind)->name, (int)RUMORS_LISTED_FROM);
    return db_query(
        batch->db, batch->arena, stories,
        "SELECT fact_id, (SELECT holder FROM hearsay_beliefs b FORCE INDEX (by_fact) WHERE b.fact_id = loudest.fact_id AND confidence >= ?"
        " ORDER BY b.fact_id DESC, hops DESC, holder DESC LIMIT 1) FROM ("
        "(SELECT fact_id, buzz FROM hearsay_spread FORCE INDEX (by_buzz) WHERE NOT secret ORDER BY buzz DESC, fact_id DESC LIMIT ?)"
        " UNION ALL (SELECT latest.id, " BUZZ
        " FROM (?) AS latest LEFT JOIN hearsay_spread s ON s.fact_id = latest.id"
        " STRAIGHT_JOIN hearsay_beliefs b ON b.fact_id = latest.id WHERE s.fact_id IS NULL AND NOT latest.secret GROUP BY latest.id)"
        " ORDER BY buzz DESC, fact_id DESC LIMIT ?) AS loudest ORDER BY buzz DESC, fact_id DESC",
        (double)batch->settings->rumor_floor_percent / 100, (int)RUMORS_LISTED_FROM, latest,
        (int)RUMORS_LISTED_FROM);
}

int tell_rumors(struct notice *notice, const struct asking *asking)
{
    (void)asking;
    struct batch *batch = notice->batch;
    struct rows stories;
    TRY(find_stories(batch, &stories));
    id_list tellers = {0};
    FOR_EACH (story, stories)
        LIST_ADD(batch->arena, tellers, row_uint(story, 1));
    belief_list beliefs;
    TRY(beliefs_of(batch->db, batch->arena, tellers, &beliefs));

    belief_list told = {0};
    FOR_EACH (story, stories) {
        struct sayable sayable =
            may_say(batch->arena, batch->settings, beliefs, row_uint(story, 1), (struct company){0});
        FOR_EACH (belief, sayable.beliefs)
            if ((*belief)->fact.id == row_uint(story, 0) && told.count < NOTICE_ROWS &&
                !is_retread(told, &(*belief)->fact))
                LIST_ADD(batch->arena, told, **belief);
    }
    notice_add(notice, told.count ? "console.rumors" : "console.rumors.none", NO_SLOTS);
    FOR_EACH (belief, told)
        notice_add(notice, belief->hops ? "console.rumor.heard" : "console.rumor.seen",
                   SLOTS({"story", fact_words(batch->arena, &belief->fact, &belief->story)}));
    return 0;
}
