#include "handlers/wipe/record.h"

int record_load(struct batch *batch, uint64_t persona, casualty_list deaths, struct record *record)
{
    id_list events = {0};
    FOR_EACH (death, deaths)
        LIST_ADD(batch->arena, events, (*death)->event_id);
    struct rows latest, mailed;
    TRY(db_query(
        batch->db, batch->arena, &latest,
        "SELECT number, seconds, (SELECT COUNT(*) FROM hearsay_wipe_reports WHERE persona = ? AND killer = ?),"
        " EXISTS (SELECT 1 FROM hearsay_wipe_reports WHERE persona = ? AND event_id IN (?))"
        " FROM (SELECT number, seconds FROM hearsay_wipe_reports WHERE persona = ? ORDER BY number DESC LIMIT 1) AS latest",
        persona, summarize_wipe(deaths).killer, persona, events, persona));
    TRY(db_query(batch->db, batch->arena, &mailed,
                 "SELECT number, mailed, closed_at FROM hearsay_wipe_reports FORCE INDEX (by_number)"
                 " WHERE persona = ? AND body IS NOT NULL ORDER BY number DESC LIMIT 1",
                 persona));
    *record = (struct record){.mailed_at = NEVER};
    FOR_EACH (row, latest) {
        record->skipped = record->wipes = row_int(row, 0);
        record->last_seconds = row_int(row, 1);
        record->rematches = row_int(row, 2);
        record->has_this_one = row_int(row, 3);
    }
    FOR_EACH (row, mailed) {
        record->skipped -= row_int(row, 0);
        record->reports = row_int(row, 1);
        record->mailed_at = row_time(row, 2);
    }
    return 0;
}
