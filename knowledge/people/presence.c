#include "knowledge/people/presence.h"

#include "core/error.h"

int presence_rows_load(struct db *db, struct arena *arena, uint32_t guid, int64_t now, presence_rows *found)
{
    struct rows rows;
    /* A row from the future was written before the clock was set back, and would otherwise stay fresh. */
    TRY(db_query(db, arena, &rows,
                 "SELECT scene, weather, combat_at, quest_text_at FROM hearsay_presence"
                 " WHERE guid BETWEEN ? AND ? AND seen_at BETWEEN ? AND ? ORDER BY guid",
                 guid, guid ? guid : UINT32_MAX, db_time(now - PRESENCE_LIFETIME),
                 db_time(now + PRESENCE_LIFETIME)));
    *found = (presence_rows){0};
    FOR_EACH (row, rows) {
        struct presence_row fresh = {
            .weather = row_text(row, 1), .combat_at = row_time(row, 2), .quest_text_at = row_time(row, 3)};
        if (event_parse_presence(arena, row_text(row, 0), &fresh.scene) >= 0)
            LIST_ADD(arena, *found, fresh);
    }
    return 0;
}

int presence_of(struct db *db, struct arena *arena, uint32_t guid, int64_t now, struct event *scene)
{
    presence_rows found = {0};
    if (guid)
        TRY(presence_rows_load(db, arena, guid, now, &found));
    if (found.count)
        *scene = found.items[0].scene;
    return found.count > 0;
}
