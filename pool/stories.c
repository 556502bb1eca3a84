#include "pool/stories.h"

#include "core/string_list.h"
#include "pool/actions.h"
#include "pool/profile/plans.h"

enum { ID, KIND, PROFILE, TROUPE, MATCH, MATCH_STATE, MATCH_REASON };

static int tell(struct batch *batch, const struct row *story, const char *troupe, const char *note,
                int64_t match)
{
    enum { LONGEST_NOTE = 255 };
    return db_exec(batch->db,
                   "UPDATE hearsay_stories SET troupe = ?, troupe_note = ?, match_id = ? WHERE id = ?",
                   troupe, note ? text_cut(text_plain(batch->arena, note), LONGEST_NOTE) : NULL,
                   db_id((uint64_t)match), row_uint(story, ID));
}

static int start_match(struct batch *batch, const struct row *story)
{
    pb_plan *plan;
    int64_t match;
    const char *name = arena_printf(batch->arena, "%s %s", row_text(story, KIND), row_text(story, ID));
    int r = plan_from_text(batch->db, batch->arena, batch->settings, row_text(story, PROFILE), &plan);
    r = r < 0 ? r : pool_queue_match(batch->db, name, plan, row_uint(story, ID), &match);
    if (r == -ESRCH || r == -EBADMSG || r == -EBUSY)
        return tell(batch, story, "gone", error_message(), 0);
    TRY(r);
    return tell(batch, story, "coming", NULL, match);
}

static int serve(struct batch *batch, const struct row *story)
{
    const char *state = row_text(story, MATCH_STATE);
    int64_t match = row_int(story, MATCH);
    AUTO_JSON json_t *stopped = NULL;
    if (!row_text(story, PROFILE)) {
        if (match)
            TRY(pool_ask_stop(batch->db, match, &stopped));
        return tell(batch, story, "gone", NULL, match);
    }
    if (!match)
        return start_match(batch, story);
    if (!state || IS_ONE_OF(state, "done", "failed", "stopped"))
        return tell(batch, story, "gone", row_text(story, MATCH_REASON), match);
    bool has_begun = text_equal(state, "running") && !text_equal(row_text(story, TROUPE), "ready");
    return has_begun ? tell(batch, story, "ready", NULL, match) : 0;
}

int pool_serve_stories(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    struct rows stories;
    TRY(db_query(batch->db, batch->arena, &stories,
                 "SELECT s.id, kind, s.profile, troupe, match_id, m.state, NULLIF(m.reason, '')"
                 " FROM hearsay_stories s FORCE INDEX (by_troupe)"
                 " LEFT JOIN hearsay_pool_matches m ON m.id = match_id"
                 " WHERE troupe IN ('wanted', 'coming', 'ready') ORDER BY s.id"));
    FOR_EACH (story, stories)
        TRY(serve(batch, story));
    return 0;
}
