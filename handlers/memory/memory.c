/* A fact becomes a memory for each bot that witnessed it with a human. The chat handler adds their words. */
#include "knowledge/people/memory.h"
#include "handlers/handler.h"
#include "knowledge/people/registry.h"

/* 0 for what makes no memory. A promotion stands for its death, and a bounty for its kill. */
static const int importance_of[FACT_KINDS] = {
    [FACT_KILL] = 4, [FACT_PVP] = 5, [FACT_BOUNTY] = 6, [FACT_PROMOTION] = 7, [FACT_WIPE] = 9};

static void add_if_human(struct arena *arena, id_list *humans, const struct character *who)
{
    if (who && !who->bot)
        ids_add_once(arena, humans, persona_of(who));
}

/* The state goes from an event's id to the humans who were there. */
static void fold(struct batch *batch, void *state, const struct event *event)
{
    id_list humans = {0};
    if (event->kind == EVENT_KILL) {
        add_if_human(batch->arena, &humans, &event->kill.killer);
        add_if_human(batch->arena, &humans, event->kill.credit);
    } else if (event->kind == EVENT_DEATH && !event->place.battleground) {
        add_if_human(batch->arena, &humans, &event->death.victim);
        add_if_human(batch->arena, &humans, event->death.by_character);
    } else {
        return;
    }
    FOR_EACH (bystander, event->near)
        add_if_human(batch->arena, &humans, bystander);
    if (humans.count)
        *(id_list *)map_ensure(batch->arena, state, KEY(event->id), sizeof humans) = humans;
}

static id_list humans_in(struct arena *arena, const struct map *by_event, const struct fact *fact)
{
    const id_list *present = map_get(by_event, KEY(fact->event_id));
    id_list humans = present ? *present : (id_list){0};
    /* Every bot that fell in a wipe is its witness. */
    FOR_EACH (persona, fact->fallen)
        if (!ids_have(fact->witnesses, *persona))
            ids_add_once(arena, &humans, *persona);
    return humans;
}

static int store(struct batch *batch, void *state)
{
    struct map weightiest = {0};
    FOR_EACH (fact, batch->facts) {
        const struct fact *rival = map_get(&weightiest, KEY(fact->event_id));
        if (importance_of[fact->kind] > (rival ? importance_of[rival->kind] : 0))
            map_put(batch->arena, &weightiest, KEY(fact->event_id), fact);
    }
    memory_list memories = {0};
    FOR_EACH (fact, batch->facts) {
        id_list humans = humans_in(batch->arena, state, fact);
        if (!humans.count || map_get(&weightiest, KEY(fact->event_id)) != fact)
            continue;
        struct memory memory = {.kind = MEMORY_DEED,
                                .at = fact->at,
                                .event_id = fact->event_id,
                                .importance = importance_of[fact->kind],
                                .text = fact_words(batch->arena, fact, &fact->story),
                                .doer = fact->story.doer.persona,
                                .object = fact->object.persona};
        FOR_EACH (human, humans) {
            FOR_EACH (witness, fact->witnesses) {
                memory.human = *human;
                memory.holder = *witness;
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

static int forget(struct batch *batch, id_list personas)
{
    TRY(db_exec(batch->db, "DELETE FROM hearsay_memories WHERE holder IN (?)", personas));
    TRY(db_exec(batch->db, "DELETE FROM hearsay_memories WHERE human IN (?)", personas));
    return disown_stories(batch, "hearsay_memories", personas);
}

static bool enabled(const struct settings *settings)
{
    return settings->memory_enabled;
}

const struct handler memory_handler = {
    .name = "memory",
    .enabled = enabled,
    .state_size = sizeof(struct map),
    .fold = fold,
    .store = store,
    .forget = forget,
    .persona_columns =
        PERSONA_COLUMNS({"hearsay_memories", "holder"}, {"hearsay_memories", "human"},
                        {"hearsay_memories", "doer_persona"}, {"hearsay_memories", "object_persona"}),
    .jobs =
        (const struct job[]){
            {.name = "prune memories", .every = HOUR, .run = prune, .waits_for_backlog = true}, {0}},
};
