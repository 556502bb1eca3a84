#include "sidecar/replay/recording.h"

#include "core/db/bulk.h"
#include "core/string_list.h"
#include "knowledge/people/presence.h"

enum { MOST_ROWS = 200000 };

static int64_t time_of(struct rows rows, size_t index)
{
    return index < rows.count ? row_time(&rows.items[index], 0) : INT64_MAX;
}

/* Sorted here, since the server would carry every payload through its sort. */
static int by_time(const void *a, const void *b)
{
    int order = strcmp(row_text(a, 0), row_text(b, 0));
    return order ? order : COMPARE(row_uint(a, 1), row_uint(b, 1));
}

int recording_load(struct db *live, struct arena *arena, const struct settings *settings, int64_t since,
                   int64_t until, struct recording *recording)
{
    *recording = (struct recording){.end = NEVER};
    /* A byte too many is enough for the feed to set a payload aside again. */
    TRY(db_query(live, arena, &recording->events,
                 "SELECT happened_at, id, kind, LEFT(payload, ?) FROM hearsay_events"
                 " WHERE happened_at BETWEEN ? AND ? LIMIT ?",
                 settings->feed_max_payload_bytes + 1, db_time(since), db_time(until), MOST_ROWS + 1));
    TRY(db_query(live, arena, &recording->trail,
                 "SELECT noted_at, persona, weather, combat_at, quest_text_at, scene FROM hearsay_trail"
                 " WHERE noted_at BETWEEN ? AND ? ORDER BY noted_at, persona LIMIT ?",
                 db_time(since), db_time(until), MOST_ROWS + 1));
    if (recording->events.count > MOST_ROWS || recording->trail.count > MOST_ROWS)
        return errorf(-EINVAL,
                      "a replay takes at most %d events and as many rows of presence; narrow it with --since"
                      " and --until",
                      MOST_ROWS);
    LIST_SORT(recording->events, by_time);
    recording->start = recording_next(recording);
    if (recording->events.count)
        recording->end = row_time(&LIST_LAST(recording->events), 0);
    if (recording->trail.count)
        recording->end = MAX(recording->end, row_time(&LIST_LAST(recording->trail), 0));
    return 0;
}

int64_t recording_next(const struct recording *recording)
{
    return MIN(time_of(recording->events, recording->events_played),
               time_of(recording->trail, recording->trail_played));
}

int64_t recording_next_question(const struct recording *recording, int64_t limit)
{
    for (size_t i = recording->events_played; time_of(recording->events, i) < limit; i++)
        if (IS_ONE_OF(row_text(&recording->events.items[i], 2), "chat", "command", "login"))
            return time_of(recording->events, i);
    return limit;
}

/* The latest note stands until the next, so a fight that was on then is still on. */
static int play_presence(struct recording *recording, struct db *shadow, struct arena *arena, int64_t now)
{
    struct rows trail = recording->trail;
    while (time_of(trail, recording->trail_played) <= now)
        recording->trail_played++;
    if (recording->has_presence)
        TRY(db_exec(shadow, "DELETE FROM hearsay_presence"));
    int64_t noted_at = recording->trail_played ? time_of(trail, recording->trail_played - 1) : NEVER;
    recording->has_presence = now - noted_at <= PRESENCE_LIFETIME;
    if (!recording->has_presence)
        return 0;

    struct bulk rows = bulk_new(
        shadow, arena,
        "REPLACE INTO hearsay_presence (guid, seen_at, weather, combat_at, quest_text_at, scene) VALUES ?");
    for (size_t i = recording->trail_played; i > 0 && time_of(trail, i - 1) == noted_at; i--) {
        const struct row *row = &trail.items[i - 1];
        int64_t combat_at = row_time(row, 3);
        bulk_add(&rows, guid_of_persona(row_uint(row, 1)), db_time(now), row_text(row, 2),
                 db_time(combat_at > noted_at - 3 * SECOND ? now : combat_at), db_time(row_time(row, 4)),
                 row_text(row, 5));
    }
    return bulk_finish(&rows);
}

int recording_play(struct recording *recording, struct db *shadow, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    TRY(play_presence(recording, shadow, &arena, now));
    /* Each keeps its id, from which wordings are drawn. */
    struct bulk rows =
        bulk_new(shadow, &arena, "INSERT INTO hearsay_events (happened_at, id, kind, payload) VALUES ?");
    int count = 0;
    for (; time_of(recording->events, recording->events_played) <= now; count++) {
        const struct row *event = &recording->events.items[recording->events_played++];
        bulk_add(&rows, row_text(event, 0), row_uint(event, 1), row_text(event, 2), db_cell(event->cells[3]));
    }
    TRY(bulk_finish(&rows));
    return count;
}
