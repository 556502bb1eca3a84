#include "handlers/band/lineups.h"

#include "core/db/bulk.h"
#include "core/map.h"
#include "core/random.h"
#include "knowledge/language/lines.h"
#include "pipeline/state.h"

#include <inttypes.h>

enum { SMALLEST_LOOSE_LINEUP = 4 };

struct lineup {
    uint64_t id;
    const char *name;
    int64_t sittings, last_snapshot, first_seen;
    bool was_playing;
    bool sat_down;            /* this snapshot begins a sitting */
    struct seen_party *party; /* in this snapshot, or NULL */
};

typedef LIST_OF(struct lineup *) lineup_list;

/* Two lineups are alike exactly if they share one of these. The first is for all members. From four members
 * up there is one for all but each, so that one member may be swapped, added or away. The sum of a small
 * lineup starts elsewhere, or three would pass for four with one away. */
static id_list signatures_of(struct arena *arena, id_list members)
{
    bool is_loose = members.count >= SMALLEST_LOOSE_LINEUP;
    uint64_t sum = is_loose ? 0 : 1;
    FOR_EACH (member, members)
        sum += random_mix(0, *member);
    id_list signatures = {0};
    LIST_ADD(arena, signatures, sum);
    for (size_t i = 0; is_loose && i < members.count; i++)
        LIST_ADD(arena, signatures, sum - random_mix(0, members.items[i]));
    return signatures;
}

/* From signature to a lineup_list. */
static int load_alike(struct batch *batch, party_list parties, struct map *by_signature)
{
    id_list wanted = {0};
    FOR_EACH (party, parties) {
        id_list signatures = signatures_of(batch->arena, party->members);
        FOR_EACH (signature, signatures)
            LIST_ADD(batch->arena, wanted, *signature);
    }
    struct rows rows;
    struct map by_id = {0};
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT signature, id, name, sittings, last_snapshot, first_seen, was_playing"
                 " FROM hearsay_lineup_keys JOIN hearsay_lineups ON id = lineup_id WHERE signature IN (?)",
                 wanted));
    FOR_EACH (row, rows) {
        struct lineup *lineup = map_ensure(batch->arena, &by_id, KEY(row_uint(row, 1)), sizeof *lineup);
        *lineup = (struct lineup){.id = row_uint(row, 1),
                                  .name = row_text(row, 2),
                                  .sittings = row_int(row, 3),
                                  .last_snapshot = row_int(row, 4),
                                  .first_seen = row_time(row, 5),
                                  .was_playing = row_int(row, 6)};
        lineup_list *alike = map_ensure(batch->arena, by_signature, KEY(row_uint(row, 0)), sizeof *alike);
        LIST_ADD(batch->arena, *alike, lineup);
    }
    return 0;
}

/* The one with the longest history, so that a stand-in does not start a rival band. */
static struct lineup *best_match(struct arena *arena, const struct map *by_signature,
                                 const struct seen_party *party)
{
    struct lineup *best = NULL;
    id_list signatures = signatures_of(arena, party->members);
    FOR_EACH (signature, signatures) {
        const lineup_list *alike = map_get(by_signature, KEY(*signature));
        for (size_t i = 0; alike && i < alike->count; i++) {
            struct lineup *lineup = alike->items[i];
            if (lineup->party)
                continue;
            if (!best || lineup->sittings > best->sittings ||
                (lineup->sittings == best->sittings && lineup->id < best->id))
                best = lineup;
        }
    }
    return best;
}

/* When the plain names are all taken, a number tells two bands apart. */
static int christen(struct batch *batch, struct lineup *lineup, lineup_list others)
{
    enum { TRIES = 8 };
    for (uint64_t attempt = 0; attempt <= TRIES && !lineup->name; attempt++) {
        struct choice choice = {.seed = random_mix(lineup->party->members.items[0], lineup->id + attempt)};
        const char *first = line_for(batch->arena, "band.name.first", choice, NO_SLOTS);
        const char *second = line_for(batch->arena, "band.name.second", choice, NO_SLOTS);
        const char *name =
            line_for(batch->arena, "band.name", choice, SLOTS({"first", first}, {"second", second}));
        int64_t taken;
        TRY(db_query_int(batch->db, &taken, "SELECT COUNT(*) FROM hearsay_lineups WHERE name = ?", name));
        FOR_EACH (other, others)
            taken += text_equal((*other)->name, name);
        if (!taken)
            lineup->name = name;
        else if (attempt == TRIES)
            lineup->name = line_for(
                batch->arena, "band.name.numbered", choice,
                SLOTS({"name", name}, {"number", arena_printf(batch->arena, "%" PRIu64, lineup->id)}));
    }
    return 0;
}

/* It goes by the name of a human, if it has one. */
static int add_founding(struct batch *batch, id_list members, const char *name, int64_t at, fact_list *facts)
{
    struct rows leader;
    TRY(db_query(
        batch->db, batch->arena, &leader,
        "SELECT persona, name FROM hearsay_characters WHERE persona IN (?) ORDER BY bot, persona LIMIT 1",
        members));
    FOR_EACH (row, leader)
        LIST_ADD(batch->arena, *facts,
                 (struct fact){.kind = fact_kind_named("band"),
                               .at = at,
                               .story.doer = {row_uint(row, 0), row_text(row, 1)},
                               .object.name = name,
                               .party = members,
                               .is_commonplace = true});
    return 0;
}

int lineups_recall(struct batch *batch, int64_t before, int64_t most, fact_list *past)
{
    struct rows bands;
    TRY(db_query(batch->db, batch->arena, &bands,
                 "SELECT GROUP_CONCAT(a.persona), name, first_seen FROM hearsay_lineups l" JOIN_REGULARS
                 " WHERE " IS_BAND " AND first_seen < ? GROUP BY l.id ORDER BY l.id DESC LIMIT ?",
                 db_time(before), most));
    FOR_EACH (band, bands)
        TRY(add_founding(batch, ids_from_text(batch->arena, row_text(band, 0)), row_text(band, 1),
                         row_time(band, 2), past));
    return 0;
}

static struct bulk new_keys(struct batch *batch)
{
    return bulk_new(batch->db, batch->arena,
                    "INSERT IGNORE INTO hearsay_lineup_keys (signature, lineup_id) VALUES ?");
}

static void add_keys(struct arena *arena, struct bulk *keys, uint64_t lineup_id, id_list members)
{
    id_list signatures = signatures_of(arena, members);
    FOR_EACH (signature, signatures)
        bulk_add(keys, *signature, lineup_id);
}

static int number_newcomers(struct batch *batch, lineup_list newcomers)
{
    uint64_t id;
    if (!newcomers.count)
        return 0;
    int64_t in_use;
    TRY(db_query_int(batch->db, &in_use,
                     "SELECT MAX(id) FROM (SELECT MAX(id) AS id FROM hearsay_lineups"
                     " UNION SELECT MAX(lineup_id) FROM hearsay_lineup_keys"
                     " UNION SELECT MAX(lineup_id) FROM hearsay_attendance"
                     " UNION SELECT MAX(lineup_id) FROM hearsay_deeds) AS highest"));
    TRY(state_take_ids(batch->db, "band.last_id", in_use, newcomers.count, &id));
    struct bulk keys = new_keys(batch);
    FOR_EACH (lineup, newcomers) {
        (*lineup)->id = id++;
        add_keys(batch->arena, &keys, (*lineup)->id, (*lineup)->party->members);
    }
    return bulk_finish(&keys);
}

static int count_attendance(struct batch *batch, lineup_list seen)
{
    struct bulk rows = bulk_new(
        batch->db, batch->arena,
        "INSERT INTO hearsay_attendance (lineup_id, persona, attended, last_sitting) VALUES ? ON DUPLICATE KEY UPDATE"
        " attended = attended + (last_sitting <> VALUES(last_sitting)), last_sitting = VALUES(last_sitting)");
    FOR_EACH (lineup, seen)
        FOR_EACH (member, (*lineup)->party->members)
            bulk_add(&rows, (*lineup)->id, *member, 1, (*lineup)->sittings);
    return bulk_finish(&rows);
}

/* A band is also known by its regulars, who need not be those of its first sitting. The persona
 * `from` counts as `to` already. */
static int key_by_regulars(struct batch *batch, id_list bands, uint64_t from, uint64_t to)
{
    if (!bands.count)
        return 0;
    struct rows rows;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT l.id, GROUP_CONCAT(IF(a.persona = ?, ?, a.persona)) FROM hearsay_lineups l" JOIN_REGULARS
        " WHERE l.id IN (?) GROUP BY l.id",
        from, to, bands));
    struct bulk keys = new_keys(batch);
    FOR_EACH (row, rows)
        add_keys(batch->arena, &keys, row_uint(row, 0), ids_from_text(batch->arena, row_text(row, 1)));
    return bulk_finish(&keys);
}

static int store(struct batch *batch, lineup_list seen, int64_t snapshot, int64_t at)
{
    const struct settings *settings = batch->settings;
    struct bulk rows =
        bulk_upsert(batch->db, batch->arena,
                    "INSERT INTO hearsay_lineups (id, name, sittings, last_snapshot, was_playing, first_seen,"
                    " last_seen, forget_at) VALUES",
                    "name, sittings, last_snapshot, was_playing, last_seen, forget_at");
    FOR_EACH (item, seen) {
        struct lineup *lineup = *item;
        if (!lineup->name && lineup->sittings >= settings->band_sittings) {
            TRY(christen(batch, lineup, seen));
            TRY(add_founding(batch, lineup->party->members, lineup->name, at, &batch->facts));
        }
        int64_t memory = lineup->party->has_human ? settings->band_human_memory : settings->band_memory;
        bulk_add(&rows, lineup->id, lineup->name, lineup->sittings, snapshot, lineup->party->online.count > 0,
                 db_time(lineup->first_seen), db_time(at), db_time(lineup->name ? NEVER : at + memory));
        lineup->party->lineup_id = lineup->id;
    }
    return bulk_finish(&rows);
}

int lineups_record(struct batch *batch, party_list parties, int64_t snapshot, int64_t at)
{
    struct map by_signature = {0};
    if (!parties.count)
        return 0;
    TRY(load_alike(batch, parties, &by_signature));

    lineup_list seen = {0}, newcomers = {0};
    FOR_EACH (party, parties) {
        struct lineup *lineup = best_match(batch->arena, &by_signature, party);
        /* The game keeps a party while its members are offline, but their sitting is over. */
        if (lineup && lineup->was_playing && !party->online.count)
            continue;
        if (!lineup) {
            lineup = ARENA_NEW(batch->arena, struct lineup);
            *lineup = (struct lineup){.first_seen = at, .last_snapshot = -1};
            LIST_ADD(batch->arena, newcomers, lineup);
        }
        lineup->sat_down = lineup->last_snapshot != snapshot - 1;
        lineup->sittings += lineup->sat_down;
        lineup->party = party;
        LIST_ADD(batch->arena, seen, lineup);
    }
    TRY(number_newcomers(batch, newcomers));
    TRY(store(batch, seen, snapshot, at));
    TRY(count_attendance(batch, seen));
    id_list bands = {0};
    FOR_EACH (lineup, seen)
        if ((*lineup)->name && (*lineup)->sat_down)
            LIST_ADD(batch->arena, bands, (*lineup)->id);
    return key_by_regulars(batch, bands, 0, 0);
}

int lineups_move(struct batch *batch, uint64_t from, uint64_t to)
{
    enum { ROWS_EACH = 8 };
    id_list lineups = {0};
    TRY(db_query_ids(batch->db, batch->arena, &lineups,
                     "SELECT lineup_id FROM hearsay_attendance WHERE persona = ? LIMIT ?", from,
                     howmany(batch->room, ROWS_EACH)));
    if (!lineups.count)
        return 0;
    batch->room -= (int64_t)lineups.count * ROWS_EACH;
    TRY(key_by_regulars(batch, lineups, from, to));
    return db_exec(batch->db,
                   "UPDATE hearsay_attendance SET persona = ? WHERE persona = ? AND lineup_id IN (?)", to,
                   from, lineups);
}

static int drop_lineups(struct batch *batch, id_list ids)
{
    static const char *const tables[] = {"hearsay_lineup_keys", "hearsay_attendance", "hearsay_deeds"};
    if (!ids.count)
        return 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        TRY(db_exec(batch->db, "DELETE FROM ? WHERE lineup_id IN (?)", db_name(tables[i]), ids));
    return db_exec(batch->db, "DELETE FROM hearsay_lineups WHERE id IN (?)", ids);
}

int lineups_prune(struct batch *batch, int64_t feed_time)
{
    enum { STEP = 500 };
    id_list due = {0};
    TRY(db_query_ids(batch->db, batch->arena, &due,
                     "SELECT id FROM hearsay_lineups WHERE forget_at < ? LIMIT ?", db_time(feed_time),
                     (int)STEP));
    TRY(drop_lineups(batch, due));
    return due.count == STEP;
}

int lineups_forget(struct batch *batch, id_list personas)
{
    id_list deserted = {0};
    TRY(db_query_ids(
        batch->db, batch->arena, &deserted,
        "SELECT l.id FROM hearsay_lineups l LEFT" JOIN_REGULARS " AND a.persona NOT IN (?)"
        " WHERE l.id IN (SELECT lineup_id FROM hearsay_attendance WHERE persona IN (?)) AND a.persona IS NULL",
        personas, personas));
    TRY(drop_lineups(batch, deserted));
    return db_exec(batch->db, "DELETE FROM hearsay_attendance WHERE persona IN (?)", personas);
}
