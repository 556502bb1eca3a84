#include "pipeline/lately.h"

#include "pipeline/handler.h"

int events_lately(struct batch *batch, const char *kind, int64_t since, int most, event_list *events)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT e.id, happened_at, payload FROM (SELECT id FROM hearsay_feed FORCE INDEX (by_kind)"
                 " WHERE kind = ? ORDER BY id DESC LIMIT ?) AS latest STRAIGHT_JOIN hearsay_events e"
                 " ON e.id = latest.id WHERE e.state = 'done' AND happened_at > ? ORDER BY e.id DESC",
                 kind, most, db_time(since)));
    *events = (event_list){0};
    FOR_EACH (row, rows) {
        struct event event;
        /* `.hs forget` may have blanked it. */
        if (event_parse(batch->arena, batch->settings->handlers, kind, row->cells[2], &event) < 0)
            continue;
        event.id = row_uint(row, 0);
        event.at = row_time(row, 1);
        LIST_ADD(batch->arena, *events, event);
    }
    return 0;
}
