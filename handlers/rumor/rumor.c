/* Has the witnesses of each fact believe it, and prunes their beliefs. A whisper to a bot is a fact too, and
 * so is a rumor that a human starts. */
#include "handlers/rumor/belief.h"
#include "handlers/rumor/correction.h"
#include "handlers/rumor/gossip.h"
#include "handlers/rumor/starting.h"
#include "handlers/rumor/talk.h"
#include "handlers/rumor/views.h"
#include "knowledge/answers/conversation.h"
#include "knowledge/people/registry.h"

#include <ctype.h>

static bool is_confided(const struct batch *batch, const struct event *line)
{
    return line->audience == AUDIENCE_PRIVATE && is_conversation(batch->settings, line);
}

static bool starts_a_rumor(const struct batch *batch, const struct event *line)
{
    return rumor_in(batch->arena, batch->settings, line);
}

/* Such a fact is made after those of the earlier stages, so its id would depend on where the batch was cut.
 */
static bool makes_a_fact(const struct batch *batch, const struct event *line)
{
    return is_confided(batch, line) || starts_a_rumor(batch, line);
}

static void hear_line(struct batch *batch, void *state, const struct event *line)
{
    (void)state;
    if (!makes_a_fact(batch, line))
        return;
    const char *rumor = rumor_in(batch->arena, batch->settings, line);
    struct fact fact = fact_at(batch->arena, &rumor_facts[rumor ? TOLD : WHISPERED], line, line->actor, 0);
    fact.text = rumor ? rumor : line->text;
    batch_add_fact(batch, fact);
}

static int mislead(struct batch *batch, const struct fact *fact)
{
    struct talk talk;
    TRY(talk_begin(batch->db, batch->arena, batch->settings, (id_list){0}, fact->misled, &talk));
    talk_tell_wrongly(&talk, fact);
    return talk_store(&talk);
}

static int store(struct batch *batch, void *state)
{
    (void)state;
    fact_list stored = {0};
    FOR_EACH (fact, batch->facts)
        if (fact->id && !fact->is_commonplace)
            LIST_ADD(batch->arena, stored, *fact);
    TRY(beliefs_witness(batch->db, batch->arena, stored));
    FOR_EACH (fact, stored) {
        if (fact->misled.count && fact->witnesses.count)
            TRY(mislead(batch, fact));
        if (fact->kind == &rumor_facts[CLEARED])
            TRY(correct_next_hop(batch, fact));
    }
    FOR_EACH (fact, batch->facts)
        if (fact_is(fact, "retraction"))
            TRY(retract_blame(batch, fact->scapegoat.persona));
    FOR_EACH (event, batch->events)
        if (event_is(event, "townsfolk"))
            TRY(townsfolk_tell(batch, event));
    return 0;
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

/* For as long as a belief in them can be left. */
static int64_t needs_facts(const struct settings *settings)
{
    return settings->rumor_memory + LARGEST_HEAD_START;
}

/* What they whispered goes too, since it may be said back to whoever has their persona. */
static int forget(struct batch *batch, id_list personas)
{
    id_list whispers = {0};
    TRY(db_query_ids(batch->db, batch->arena, &whispers,
                     "SELECT id FROM hearsay_facts WHERE kind = ? AND doer_persona IN (?)",
                     rumor_facts[WHISPERED].name, personas));
    TRY(facts_drop(batch->db, whispers));
    return beliefs_drop_with(batch->db, batch->arena, "holder", personas);
}

static bool is_in_word(char byte)
{
    return isalnum((unsigned char)byte) || (unsigned char)byte >= 0x80;
}

static bool holds_name(const char *text, const char *name)
{
    for (const char *at = text; *name && (at = strstr(at, name)); at++)
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(name)]))
            return true;
    return false;
}

/* An admin's words are only a sentence, so the name is all there is to go by. */
static int drop_planted(struct batch *batch, const char *name)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT id, text FROM hearsay_facts WHERE kind = 'planted' AND LOCATE(?, text)", name));
    id_list naming = {0};
    FOR_EACH (row, rows)
        if (holds_name(row_text(row, 1), name))
            LIST_ADD(batch->arena, naming, row_uint(row, 0));
    return facts_drop(batch->db, naming);
}

static void add_name(struct arena *arena, string_list *names, const char *name)
{
    FOR_EACH (known, *names)
        if (text_equal(*known, name))
            return;
    if (name)
        LIST_ADD(arena, *names, name);
}

/* The facts also tell what they were called before a rename. One that everyone is telling takes many steps.
 */
static int erase(struct batch *batch, uint64_t persona, const char *latest_name)
{
    struct rows facts;
    TRY(db_query(batch->db, batch->arena, &facts,
                 "(SELECT id, doer FROM hearsay_facts WHERE doer_persona = ? LIMIT ?)"
                 " UNION ALL (SELECT id, object FROM hearsay_facts WHERE object_persona = ? LIMIT ?)",
                 persona, batch->room, persona, batch->room));
    id_list ids = {0};
    string_list names = {0};
    add_name(batch->arena, &names, latest_name);
    FOR_EACH (fact, facts) {
        LIST_ADD(batch->arena, ids, row_uint(fact, 0));
        add_name(batch->arena, &names, row_text(fact, 1));
    }
    FOR_EACH (name, names)
        TRY(drop_planted(batch, *name));
    TRY(beliefs_drop_with(batch->db, batch->arena, "doer_persona", (id_list){&persona, 1, 1}));
    if (ids.count)
        TRY(use_room(batch, db_exec(batch->db, "DELETE FROM hearsay_beliefs WHERE fact_id IN (?) LIMIT ?",
                                    ids, batch->room)));
    if (batch->room <= 0)
        return 0;
    batch->room -= (int64_t)ids.count;
    return facts_drop(batch->db, ids);
}

static const struct job jobs[] = {
    {.name = "prune beliefs",
     .every = 30 * MINUTE,
     .run = prune_beliefs,
     .waits_for_backlog = true,
     .is_live_only = true},

    {.name = "gossip",
     .every_setting = SETTING_NAMED(rumor, gossip_every),
     .run = gossip,
     .waits_for_backlog = true},
    {.name = "spread corrections",
     .every_setting = SETTING_NAMED(rumor, gossip_every),
     .run = corrections_spread,
     .waits_for_backlog = true},
    {0},
};

HANDLER(rumor, .tables = "hearsay_beliefs hearsay_spread", .facts = rumor_facts, .needs_facts = needs_facts,
        .on = HOOKS({"chat", hear_line, .is_alone = makes_a_fact}, {"townsfolk"}, {"fact:*"}), .store = store,
        .jobs = jobs, .lookups = rumor_lookups, .commands = rumor_commands, .offer = rumor_offer,
        .takes_line = starts_a_rumor, .forget = forget, .erase = erase,
        .past = PAST(
            {"hearsay_beliefs",
             "freshness < @start AND fact_id IN (SELECT id FROM hearsay_facts WHERE happened_at < @start)"},
            {"hearsay_spread", "fact_id IN (SELECT id FROM hearsay_facts WHERE happened_at < @start)"}),
        .persona_columns = PERSONA_COLUMNS({"hearsay_beliefs", "holder", LEAVE_TO_HANDLER},
                                           {"hearsay_beliefs", "doer_persona", DISOWN_ROWS}));
