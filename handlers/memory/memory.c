/* A fact becomes a memory for each bot that witnessed it with a human. The chat handler adds their words. */
#include "knowledge/people/memory.h"
#include "handlers/handler.h"
#include "handlers/memory/answer.h"
#include "knowledge/people/registry.h"

/* A promotion stands for its death, and a bounty for its kill. */
static int store(struct batch *batch, void *state)
{
    (void)state;
    struct map weightiest = {0};
    FOR_EACH (fact, batch->facts) {
        const struct fact *rival = map_get(&weightiest, KEY(fact->event_id));
        if (!fact->kind->is_quote && fact->kind->importance > (rival ? rival->kind->importance : 0))
            map_put(batch->arena, &weightiest, KEY(fact->event_id), fact);
    }
    memory_list memories = {0};
    FOR_EACH (fact, batch->facts) {
        id_list humans = fact->humans;
        if (!humans.count || fact->is_commonplace || map_get(&weightiest, KEY(fact->event_id)) != fact)
            continue;
        struct memory memory = {.kind = MEMORY_DEED,
                                .at = fact->at,
                                .event_id = fact->event_id,
                                .importance = fact->kind->importance,

                                .doer = fact->story.doer.persona,
                                .object = fact->object.persona};
        FOR_EACH (human, humans) {
            FOR_EACH (witness, fact->witnesses) {
                memory.human = *human;
                memory.holder = *witness;
                memory.text = fact_told(batch->arena, fact, &fact->story,
                                        (struct telling){*witness, *human, took_part_in(fact, *witness)});
                LIST_ADD(batch->arena, memories, memory);
            }
        }
    }
    return memories_store(batch->db, batch->arena, memories);
}

/* Each point of importance keeps a memory as well as being a week newer would. */
static int prune(struct batch *batch, int64_t feed_time)
{
    struct persona_range range;
    int more = registry_walk(batch->db, "memory.prune", "hearsay_memories", &range);
    TRY(more);
    TRY(db_exec(
        batch->db,
        "DELETE m FROM (SELECT id, happened_at, ROW_NUMBER() OVER (PARTITION BY holder, human"
        " ORDER BY happened_at + INTERVAL importance WEEK DESC, id DESC) AS place"
        " FROM hearsay_memories WHERE holder BETWEEN ? AND ?) AS ranked"
        " STRAIGHT_JOIN hearsay_memories m ON m.id = ranked.id WHERE place > ? OR ranked.happened_at < ?",
        range.first, range.last, batch->settings->memory_most,
        db_time(feed_time - batch->settings->memory_keep)));
    return more;
}

HANDLER(memory, .on = HOOKS({"fact:*"}), .store = store,
        .lookups = LOOKUPS({"deeds", .reach = ASKED_OF_ONE_BOT, .question = "deeds", .answer = answer_deeds,
                            .heeds = THING_CREATURE | THING_PLACE | THING_DUNGEON},
                           {"met", .reach = ASKED_OF_ONE_BOT, .question = "met", .answer = answer_met}),
        .jobs = JOBS({"prune memories", HOUR, prune, .waits_for_backlog = true, .is_live_only = true}),
        .persona_columns = PERSONA_COLUMNS({"hearsay_memories", "holder"},
                                           {"hearsay_memories", "human", .is_erasable = true},
                                           {"hearsay_memories", "doer_persona", DISOWN_ROWS, true},
                                           {"hearsay_memories", "object_persona", DISOWN_ROWS, true}));
