#include "handlers/chat/misses.h"

#include "core/db/bulk.h"
#include "knowledge/answers/conversation.h"

enum { MOST_KEPT = 5000 };
#define KEPT_FOR (30 * DAY)

void misses_note(struct arena *arena, miss_list *misses, const struct event *line,
                 const struct question *question)
{
    if (is_missed(question) && line->audience == AUDIENCE_PUBLIC)
        LIST_ADD(arena, *misses, (struct miss){line, reading_text(arena, question->tokens)});
}

int misses_store(struct db *db, struct arena *arena, miss_list misses)
{
    struct bulk rows = bulk_new(
        db, arena, "REPLACE INTO hearsay_misses (event_id, human, asked_at, text, reading) VALUES ?");
    FOR_EACH (miss, misses)
        bulk_add(&rows, miss->line->id, persona_of(miss->line->actor), db_time(miss->line->at),
                 spoken_words(arena, miss->line->text), miss->reading);
    return bulk_finish(&rows);
}

int misses_list(const struct asking *asking, json_t **rows)
{
    return db_query_json(
        asking->db, rows,
        "SELECT COUNT(*) AS times, MAX(asked_at) AS at, MIN(text) AS text, reading FROM hearsay_misses"
        " GROUP BY reading ORDER BY times DESC, at DESC, reading LIMIT ?",
        asking->view.limit);
}

int misses_prune(struct batch *batch, int64_t feed_time)
{
    int64_t too_old;
    TRY(db_query_int(batch->db, &too_old,
                     "SELECT event_id FROM hearsay_misses ORDER BY event_id DESC LIMIT 1 OFFSET ?",
                     (int)MOST_KEPT));
    TRY(db_exec(batch->db, "DELETE FROM hearsay_misses WHERE asked_at < ? OR event_id <= ?",
                db_time(feed_time - KEPT_FOR), too_old));
    return 0;
}
