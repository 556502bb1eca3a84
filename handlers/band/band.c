/* Credits kills and wipes to the party that the last snapshot found their characters in. */
#include "core/db/bulk.h"
#include "core/map.h"
#include "handlers/band/lineups.h"
#include "handlers/band/snapshot.h"
#include "handlers/band/views.h"

/* Each deed takes the place of the one this many before it. */
enum { DEEDS_KEPT = 20 };

struct tally {
    uint64_t lineup_id;
    int64_t kills, wipes;
    bool changed;
};

struct ledger {
    struct map by_persona;
    LIST_OF(struct tally *) tallies;
    struct bulk deeds;
};

static bool is_kill(const struct fact *fact)
{
    return fact_is(fact, "kill") || fact_is(fact, "pvp");
}

static int load_tallies(struct batch *batch, id_list personas, struct ledger *ledger)
{
    struct rows rows;
    struct map by_id = {0};
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT persona, id, kills, wipes FROM hearsay_memberships JOIN hearsay_lineups ON id = lineup_id WHERE persona IN (?)",
        personas));
    FOR_EACH (row, rows) {
        struct tally *tally = map_ensure(batch->arena, &by_id, KEY(row_uint(row, 1)), sizeof *tally);
        if (!tally->lineup_id)
            LIST_ADD(batch->arena, ledger->tallies, tally);
        *tally =
            (struct tally){.lineup_id = row_uint(row, 1), .kills = row_int(row, 2), .wipes = row_int(row, 3)};
        map_put(batch->arena, &ledger->by_persona, KEY(row_uint(row, 0)), tally);
    }
    return 0;
}

static void credit(struct arena *arena, struct ledger *ledger, struct tally *tally, const struct fact *fact)
{
    int64_t number = (tally->kills + tally->wipes) % DEEDS_KEPT;
    bulk_add(&ledger->deeds, tally->lineup_id, number, db_time(fact->at), fact->kind->name,
             fact_words(arena, fact, &fact->story), db_id(fact->story.doer.persona),
             db_id(fact->object.persona));
    ++*(is_kill(fact) ? &tally->kills : &tally->wipes);
    tally->changed = true;
}

/* A wipe is a lineup's own once its second member is among the dead. */
static void credit_wipe(struct arena *arena, struct ledger *ledger, const struct fact *wipe)
{
    struct map dead_by_lineup = {0};
    FOR_EACH (persona, wipe->fallen) {
        struct tally *tally = map_get(&ledger->by_persona, KEY(*persona));
        if (tally && ++*(int *)map_ensure(arena, &dead_by_lineup, KEY(tally->lineup_id), sizeof(int)) == 2)
            credit(arena, ledger, tally, wipe);
    }
}

static int store_tallies(struct batch *batch, const struct ledger *ledger)
{
    id_list ids = {0};
    struct sql kills = sql_new(batch->db, batch->arena), wipes = sql_new(batch->db, batch->arena);
    FOR_EACH (tally, ledger->tallies) {
        if (!(*tally)->changed)
            continue;
        LIST_ADD(batch->arena, ids, (*tally)->lineup_id);
        sql_add(&kills, " WHEN ? THEN ?", (*tally)->lineup_id, (*tally)->kills);
        sql_add(&wipes, " WHEN ? THEN ?", (*tally)->lineup_id, (*tally)->wipes);
    }
    if (!ids.count)
        return 0;
    return db_exec(batch->db,
                   "UPDATE hearsay_lineups SET kills = CASE id ? END, wipes = CASE id ? END WHERE id IN (?)",
                   kills, wipes, ids);
}

static int store(struct batch *batch, void *state)
{
    struct ledger *ledger = state;
    id_list personas = {0};
    FOR_EACH (fact, batch->facts) {
        if (is_kill(fact))
            LIST_ADD(batch->arena, personas, fact->story.doer.persona);
        FOR_EACH (persona, fact->fallen)
            LIST_ADD(batch->arena, personas, *persona);
    }
    if (!personas.count)
        return 0;
    TRY(load_tallies(batch, personas, ledger));

    ledger->deeds = bulk_new(
        batch->db, batch->arena,
        "REPLACE INTO hearsay_deeds (lineup_id, number, happened_at, kind, text, doer_persona, object_persona) VALUES ?");
    FOR_EACH (fact, batch->facts) {
        struct tally *tally =
            is_kill(fact) ? map_get(&ledger->by_persona, KEY(fact->story.doer.persona)) : NULL;
        if (tally)
            credit(batch->arena, ledger, tally, fact);
        credit_wipe(batch->arena, ledger, fact);
    }
    TRY(bulk_finish(&ledger->deeds));
    return store_tallies(batch, ledger);
}

static const struct job jobs[] = {
    {.name = "snapshot parties and guilds",
     .every_setting = SETTING_NAMED(band, snapshot_every),
     .run = take_snapshot,
     .waits_for_backlog = true,
     .is_live_only = true},
    {.name = "prune lineups", .every = HOUR, .run = lineups_prune, .waits_for_backlog = true},
    {0},
};

HANDLER(
    band, .needs_bots = true,
    .tables =
        "hearsay_memberships hearsay_guilds hearsay_lineups hearsay_attendance hearsay_lineup_keys hearsay_deeds",
    .facts = band_facts, .on = HOOKS({"fact:kill"}, {"fact:pvp"}, {"fact:wipe"}),
    .state_size = sizeof(struct ledger), .store = store, .jobs = jobs, .lookups = band_lookups,
    .offer = band_offer, .recall = lineups_recall, .forget = lineups_forget, .move = lineups_move,
    .persona_columns = PERSONA_COLUMNS({"hearsay_memberships", "persona"},
                                       {"hearsay_attendance", "persona", LEAVE_TO_HANDLER},
                                       {"hearsay_deeds", "doer_persona", DISOWN_ROWS, true},
                                       {"hearsay_deeds", "object_persona", DISOWN_ROWS, true}));
