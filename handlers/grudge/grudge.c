/* Each kill of one character by another moves that pair up the ladder. */
#include "core/db/bulk.h"
#include "core/map.h"
#include "handlers/grudge/views.h"
#include "handlers/handler.h"
#include "knowledge/language/lines.h"
#include "knowledge/people/readers.h"

enum { FEUD = 3, TOP_RUNG = 5 };

static const struct fact_kind facts[] = {
    {"promotion", .importance = 7, .head_start = HOUR, .scales_to = 6, .approval = 6, .outrage = -12}, {0}};

struct grudge {
    uint64_t killer, victim; /* personas */
    int64_t kills;
    int rung;
    bool avenged;
    int64_t first_at, last_at;
    const char *last_place;
    bool changed;
};

struct grudges {
    LIST_OF(struct grudge *) all;
    struct map by_pair;
};

const char *rung_name(int rung)
{
    static const char *const names[TOP_RUNG] = {"Rival", "Menace", "Scourge", "Nemesis", "Archnemesis"};
    return names[MIN(MAX(rung, 1), TOP_RUNG) - 1];
}

static struct grudge *grudge_between(struct batch *batch, struct grudges *known, uint64_t killer,
                                     uint64_t victim)
{
    struct grudge *grudge =
        map_ensure(batch->arena, &known->by_pair, PAIR_KEY(killer, victim), sizeof *grudge);
    if (!grudge->killer) {
        *grudge =
            (struct grudge){.killer = killer, .victim = victim, .first_at = INT64_MAX, .last_at = NEVER};
        LIST_ADD(batch->arena, known->all, grudge);
    }
    return grudge;
}

static void tell(struct batch *batch, const struct event *event, const char *topic,
                 const struct grudge *grudge, const struct character *reader, const struct character *rival)
{
    if (reader->bot || !is_fresh(batch, event))
        return;
    WRITING_TO(batch, persona_of(reader), reader->name);
    struct choice choice = {.seed = grudge->killer ^ grudge->victim << 20, .turn = (uint64_t)grudge->kills};
    batch_notify(batch, event, reader->guid,
                 line_for(batch->arena, topic, choice,
                          SLOTS({"rival", rival->name},
                                {"rank", line_word_for(batch->arena, rung_name(grudge->rung), rival->name)},
                                {"kills", line_count(batch->arena, grudge->kills, "kill")},
                                {"place", event->place.name})));
}

static void fold(struct batch *batch, void *state, const struct event *event)
{
    if (!is_open_world_pvp(event))
        return;
    const struct character *killer = event->actor, *victim = event->target;
    struct grudges *known = state;

    struct grudge *reverse = map_get(&known->by_pair, PAIR_KEY(persona_of(victim), persona_of(killer)));
    if (reverse && !reverse->avenged) {
        reverse->avenged = reverse->changed = true;
        tell(batch, event, "grudge.revenge", reverse, killer, victim);
    }

    struct grudge *grudge = grudge_between(batch, known, persona_of(killer), persona_of(victim));
    grudge->changed = true;
    grudge->avenged = false;
    grudge->first_at = MIN(grudge->first_at, event->at);
    if (event->at >= grudge->last_at) {
        grudge->last_at = event->at;
        grudge->last_place = event->place.name;
    }
    int64_t earned = grudge->kills++ / batch->settings->grudge_kills_per_rank + 1;
    if (grudge->rung < MIN(earned, (int64_t)TOP_RUNG)) {
        grudge->rung++;
        tell(batch, event, arena_printf(batch->arena, "grudge.rung%d", grudge->rung), grudge, victim, killer);

        struct fact fact = fact_at(batch->arena, facts, event, killer, grudge->kills);
        fact.object = named(victim);
        fact.text = rung_name(grudge->rung);
        fact.is_commonplace = grudge->rung < FEUD;
        batch_add_fact(batch, fact);
    }
}

static bool is_defeat(const struct fact *fact)
{
    return fact_is(fact, "ambush_won");
}

/* The next kill wins the rank back. */
static void demote(struct batch *batch, void *state, const struct fact *defeat)
{
    struct grudges *known = state;
    struct named victor = defeat->story.doer, beaten = defeat->object;
    struct grudge *grudge = map_get(&known->by_pair, PAIR_KEY(beaten.persona, victor.persona));
    if (!grudge || grudge->rung < 2)
        return;
    grudge->rung--;
    grudge->changed = true;
    struct character reader = character_of_persona(victor.persona, victor.name),
                     rival = character_of_persona(beaten.persona, beaten.name);
    tell(batch, &(struct event){.id = defeat->event_id, .at = defeat->at}, "grudge.demoted", grudge, &reader,
         &rival);
}

static int load(struct batch *batch, void *state)
{
    struct sql pairs = sql_new(batch->db, batch->arena);
    FOR_EACH (event, batch->events) {
        if (!is_open_world_pvp(event))
            continue;
        uint64_t killer = persona_of(event->actor), victim = persona_of(event->target);
        sql_add_item(&pairs, "(?,?),(?,?)", killer, victim, victim, killer);
    }
    FOR_EACH (fact, batch->facts)
        if (is_defeat(fact))
            sql_add_item(&pairs, "(?,?)", fact->object.persona, fact->story.doer.persona);
    if (!pairs.text.length)
        return 0;

    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT killer, victim, kills, rung, avenged, first_at, last_at, last_place"
                 " FROM hearsay_grudges FORCE INDEX (PRIMARY) WHERE (killer, victim) IN (?)",
                 pairs));
    FOR_EACH (row, rows) {
        struct grudge *grudge = grudge_between(batch, state, row_uint(row, 0), row_uint(row, 1));
        grudge->kills = row_int(row, 2);
        grudge->rung = (int)row_int(row, 3);
        grudge->avenged = row_int(row, 4);
        grudge->first_at = row_time(row, 5);
        grudge->last_at = row_time(row, 6);
        grudge->last_place = row_text(row, 7);
    }
    return 0;
}

static int store(struct batch *batch, void *state)
{
    struct grudges *known = state;
    struct bulk rows = bulk_upsert(
        batch->db, batch->arena,
        "INSERT INTO hearsay_grudges (killer, victim, kills, rung, avenged, first_at, last_at, last_place) VALUES",
        "kills, rung, avenged, first_at, last_at, last_place");
    FOR_EACH (item, known->all) {
        const struct grudge *grudge = *item;
        if (grudge->changed)
            bulk_add(&rows, grudge->killer, grudge->victim, grudge->kills, grudge->rung, grudge->avenged,
                     db_time(grudge->first_at), db_time(grudge->last_at), grudge->last_place);
    }
    return bulk_finish(&rows);
}

/* Of each grudge with a human in it, only the last kill is known. */
static int recall(struct batch *batch, int64_t before, int64_t most, fact_list *past)
{
    struct rows rows;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT last_at, killer, k.name, last_place, kills, victim, v.name, rung FROM hearsay_grudges"
        " JOIN hearsay_characters k ON k.persona = killer JOIN hearsay_characters v ON v.persona = victim"
        " WHERE NOT (k.bot AND v.bot) AND last_at < ? ORDER BY last_at DESC LIMIT ?",
        db_time(before), most));
    FOR_EACH (row, rows) {
        bool made_the_rank = row_int(row, 4) == row_int(row, 7);
        LIST_ADD(batch->arena, *past,
                 (struct fact){.kind = made_the_rank ? facts : fact_kind_named("pvp"),
                               .at = row_time(row, 0),
                               .story = {{row_uint(row, 1), row_text(row, 2)},
                                         made_the_rank ? row_text(row, 3) : NULL,
                                         row_int(row, 4)},
                               .object = {row_uint(row, 5), row_text(row, 6)},
                               .text = made_the_rank ? rung_name((int)row_int(row, 7)) : NULL});
    }
    return 0;
}

HANDLER(grudge, .recall = recall, .tables = "hearsay_grudges", .stage = STAGE_EVENTS, .facts = facts,
        .on = HOOKS({"death", fold}, {"fact:ambush_won", .fold_fact = demote}),
        .state_size = sizeof(struct grudges), .load = load, .store = store, .lookups = grudge_lookups,
        .offer = grudge_offer, .past = PAST({"hearsay_grudges", "last_at < @start"}),
        .counts = COUNTS({"grudges", "Grudges.", "hearsay_grudges FORCE INDEX (PRIMARY) WHERE TRUE",
                          "killer"}),
        .persona_columns = PERSONA_COLUMNS({"hearsay_grudges", "killer"}, {"hearsay_grudges", "victim"}));
