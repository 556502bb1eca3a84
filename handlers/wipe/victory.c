#include "handlers/wipe/victory.h"

#include "core/db/bulk.h"

#define COLUMNS "event_id, happened_at, slain, boss, victor, party_id, " PLACE_COLUMNS

static bool avenges(const struct event *kill, const struct casualty *death, const struct settings *settings)
{
    return kill->at >= death->at && kill->at <= death->at + longest_lull(settings) &&
           places_within(&kill->place, &death->place, settings->wipe_yards) &&
           text_equal(death->killer, kill->creature->name);
}

bool victories_add(struct batch *batch, victory_list *victories, const struct event *kill,
                   casualty_list deaths)
{
    const struct creature *slain = kill->creature;
    bool counts = slain->boss;
    for (size_t i = 0; !counts && i < deaths.count; i++)
        counts = avenges(kill, deaths.items[i], batch->settings);
    if (counts)
        LIST_ADD(batch->arena, *victories,
                 (struct victory){kill->id, kill->at, kill->place, slain->name, slain->boss,
                                  persona_of(kill->actor), kill->party.id, true});
    return counts;
}

int victories_load(struct batch *batch, int64_t from, int64_t to, victory_list *victories)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT " COLUMNS " FROM hearsay_victories WHERE happened_at BETWEEN ? AND ?", db_time(from),
                 db_time(to)));
    FOR_EACH (row, rows)
        LIST_ADD(batch->arena, *victories,
                 (struct victory){row_uint(row, 0), row_time(row, 1), place_from_row(row, 6),
                                  row_text(row, 2), row_int(row, 3), row_uint(row, 4),
                                  (uint32_t)row_uint(row, 5), false});
    return 0;
}

int victories_store(struct batch *batch, victory_list victories)
{
    struct bulk rows =
        bulk_new(batch->db, batch->arena, "REPLACE INTO hearsay_victories (" COLUMNS ") VALUES ?");
    FOR_EACH (won, victories)
        if (won->is_new)
            bulk_add(&rows, won->event_id, db_time(won->at), won->slain, won->is_boss, won->victor,
                     won->party_id, PLACE_VALUES(won->place));
    return bulk_finish(&rows);
}
