#include "handlers/witness/ranking.h"

#include "pipeline/values.h"

#include <inttypes.h>

struct tie {
    enum concern concern;
    uint64_t since; /* an event's id */
};

/* A human's circle is whom they have travelled with, and who has killed them. A job finds its facts sooner or
 * later as batches are cut, so the circle, which may have grown meanwhile, does not count for those. */
static int load_ties(struct batch *batch, struct map *ties)
{
    struct rows rows;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT persona, other FROM hearsay_characters LEFT JOIN hearsay_relations ON holder = persona"
        " AND ? AND (from_kills <> 0 OR from_party <> 0) WHERE bot = FALSE",
        !batch->job));
    FOR_EACH (row, rows) {
        struct tie *human = map_ensure(batch->arena, ties, KEY(row_uint(row, 0)), sizeof *human);
        human->concern = OF_HUMANS;
        if (!row_text(row, 1))
            continue;
        struct tie *other = map_ensure(batch->arena, ties, KEY(row_uint(row, 1)), sizeof *other);
        other->concern = other->concern == OF_HUMANS ? OF_HUMANS : OF_THEIR_CIRCLE;
    }
    /* The table has yet to hear of this batch's killers. */
    FOR_EACH (event, batch->events)
        if (is_open_world_pvp(event) && !event->target->bot &&
            !map_get(ties, KEY(persona_of(event->actor))) && batch->settings->relation_enabled)
            *(struct tie *)map_ensure(batch->arena, ties, KEY(persona_of(event->actor)), sizeof(struct tie)) =
                (struct tie){OF_THEIR_CIRCLE, event->id};
    return 0;
}

static enum concern concern_through(const struct map *ties, uint64_t persona, const struct fact *fact)
{
    const struct tie *tie = map_get(ties, KEY(persona));
    return tie && tie->since <= fact->event_id ? tie->concern : OF_STRANGERS;
}

/* More than this of one kind could never all be told. */
static bool is_one_too_many(struct batch *batch, const struct fact *fact)
{
    enum { MOST = 50, WITHIN = 10 * MINUTE };
    const char *window = arena_printf(batch->arena, "%" PRId64, fact->at / WITHIN);
    struct value so_far = value_get(batch, fact->kind->name, 0);
    int64_t count = text_equal(so_far.text, window) ? so_far.number : 0;
    if (count < MOST)
        value_set(batch, fact->kind->name, 0, (struct value){count + 1, window});
    return count >= MOST;
}

int rank_facts(struct batch *batch, void *state)
{
    (void)state;
    struct map ties = {0};
    if (batch->facts.count)
        TRY(load_ties(batch, &ties));
    FOR_EACH (fact, batch->facts) {
        enum concern by_ties = MAX(concern_through(&ties, fact->story.doer.persona, fact),
                                   concern_through(&ties, fact->object.persona, fact));
        fact->concern = MAX(fact->concern, by_ties);
        fact->is_commonplace =
            fact->concern == OF_STRANGERS && (fact->is_commonplace || is_one_too_many(batch, fact));
    }
    return 0;
}
