/* hearsay_trail: what surrounded each human. The script keeps only the latest, and a replay needs it all. */
#include "core/db/bulk.h"
#include "knowledge/people/presence.h"
#include "pipeline/handler.h"

/* Shorter than the events are kept, since an hour of it outweighs an hour of those. */
#define LONGEST_KEPT (3 * DAY)

/* One statement for all humans, and none while there are none. */
static int note(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    struct rows present;
    TRY(db_query(batch->db, batch->arena, &present,
                 "SELECT persona, weather, combat_at, quest_text_at, scene FROM hearsay_presence p"
                 " STRAIGHT_JOIN hearsay_characters c ON c.guid = p.guid WHERE p.seen_at BETWEEN ? AND ?",
                 db_time(batch->now - PRESENCE_LIFETIME), db_time(batch->now + PRESENCE_LIFETIME)));
    struct bulk trail = bulk_new(
        batch->db, batch->arena,
        "REPLACE INTO hearsay_trail (noted_at, persona, weather, combat_at, quest_text_at, scene) VALUES ?");
    FOR_EACH (row, present)
        bulk_add(&trail, db_time(batch->now), row_uint(row, 0), row_text(row, 1), db_time(row_time(row, 2)),
                 db_time(row_time(row, 3)), row_text(row, 4));
    TRY(bulk_finish(&trail));
    return 0;
}

static int prune(struct batch *batch, int64_t feed_time)
{
    enum { STEP = 1000 };
    int pruned = db_exec(batch->db, "DELETE FROM hearsay_trail WHERE noted_at < ? ORDER BY noted_at LIMIT ?",
                         db_time(feed_time - MIN(batch->settings->feed_keep, LONGEST_KEPT)), (int)STEP);
    return pruned < 0 ? pruned : pruned == STEP;
}

HANDLER(trail,
        .jobs = JOBS({"note where humans are", 5 * SECOND, note, .is_live_only = true},
                     {"prune the trail", 10 * MINUTE, prune, .is_live_only = true}),
        .persona_columns = PERSONA_COLUMNS({"hearsay_trail", "persona", .is_erasable = true}));
