/* Stores the facts that earlier handlers found, with their witnesses' beliefs, and prunes both. */
#include "handlers/rumor/answer.h"
#include "handlers/rumor/gossip.h"
#include "knowledge/people/belief.h"
#include "knowledge/people/registry.h"

static int store(struct batch *batch, void *state)
{
    (void)state;
    return batch->facts.count ? beliefs_witness(batch->db, batch->arena, batch->facts) : 0;
}

static int prune_beliefs(struct batch *batch, int64_t feed_time)
{
    struct persona_range range;
    int more = registry_walk(batch->db, "rumor.prune", "hearsay_beliefs", &range);
    TRY(more);
    struct sql stale = sql_new(batch->db, batch->arena);
    sql_add(&stale,
            "(SELECT holder, fact_id, freshness,"
            " ROW_NUMBER() OVER (PARTITION BY holder ORDER BY freshness DESC, fact_id DESC) AS place"
            " FROM hearsay_beliefs WHERE holder BETWEEN ? AND ?) AS ranked"
            " STRAIGHT_JOIN hearsay_beliefs b ON b.holder = ranked.holder AND b.fact_id = ranked.fact_id"
            " WHERE ranked.place > ? OR ranked.freshness < ?",
            range.first, range.last, batch->settings->rumor_most_beliefs,
            db_time(feed_time - batch->settings->rumor_memory));
    TRY(beliefs_drop(batch->db, batch->arena, stale));
    return more;
}

/* A fact goes when no belief in it can be left. */
static int prune_facts(struct batch *batch, int64_t feed_time)
{
    enum { STEP = 1000 };
    int pruned =
        db_exec(batch->db, "DELETE FROM hearsay_facts WHERE happened_at < ? ORDER BY happened_at, id LIMIT ?",
                db_time(feed_time - batch->settings->rumor_memory - LARGEST_HEAD_START), (int)STEP);
    return pruned < 0 ? pruned : pruned == STEP;
}

/* What they whispered goes too, since it may be said back to whoever has their persona. */
static int forget(struct batch *batch, id_list personas)
{
    struct rows rows;
    id_list whispers = {0};
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT id FROM hearsay_facts WHERE kind = ? AND doer_persona IN (?)",
                 fact_kind_name(FACT_WHISPER), personas));
    FOR_EACH (row, rows)
        LIST_ADD(batch->arena, whispers, row_uint(row, 0));
    TRY(facts_drop(batch->db, whispers));
    TRY(disown_stories(batch, "hearsay_facts", personas));
    TRY(db_exec(batch->db, "UPDATE hearsay_beliefs SET " DISOWN("doer_persona") " WHERE doer_persona IN (?)",
                personas));
    return beliefs_drop_with(batch->db, batch->arena, "holder", personas);
}

static bool enabled(const struct settings *settings)
{
    return settings->rumor_enabled;
}

static const struct job jobs[] = {
    {.name = "prune beliefs", .every = 30 * MINUTE, .run = prune_beliefs, .waits_for_backlog = true},
    {.name = "prune facts", .every = 30 * MINUTE, .run = prune_facts, .waits_for_backlog = true},
    {.name = "gossip",
     .every_setting = SETTING_NAMED(rumor, gossip_every),
     .run = gossip,
     .waits_for_backlog = true},
    {0},
};

const struct handler rumor_handler = {
    .name = "rumor",
    .enabled = enabled,
    .store = store,
    .answer = rumor_answer,
    .forget = forget,
    .persona_columns = PERSONA_COLUMNS({"hearsay_facts", "doer_persona"}, {"hearsay_facts", "object_persona"},
                                       {"hearsay_beliefs", "holder"}, {"hearsay_beliefs", "doer_persona"}),
    .jobs = jobs};
