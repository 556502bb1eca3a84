#include "sidecar/replay/replay.h"

#include "sidecar/feed/jobs.h"
#include "sidecar/talk/director/director.h"
#include "sidecar/talk/request_queue.h"

struct replay {
    struct feed feed;
    struct schedule *schedule;
    struct request_queue *queue;
    struct recording *recording;
    int64_t last_event_at, stride;
};

/* Also of any rewrite that an event or a job has begun. */
static int drain(struct feed *feed)
{
    int more;
    do
        more = feed_step(feed);
    while (more > 0);
    return more;
}

static int direct(struct replay *replay, int64_t now)
{
    const struct feed *feed = &replay->feed;
    if (!replay->recording->has_presence || !feed->settings->director_enabled)
        return 0;
    AUTO_ARENA struct arena arena = {0};
    presence_list presences;
    TRY(presences_load(feed->db, &arena, feed->settings, now, &presences));
    return director_round(&(struct cooldowns){feed->db, replay->queue->writer.expiring, feed->settings, now},
                          presences, false);
}

/* The clock stands still while a model writes. */
static int word_requests(struct replay *replay, int64_t now)
{
    int collected;
    while ((collected = request_queue_collect(replay->queue, replay->feed.db, now)) > 0)
        while (replay->queue->writer.drafts)
            TRY(request_queue_deliver(replay->queue, replay->feed.db, SECOND));
    return collected;
}

/* The later speeches of scenes, each at its own time. */
static int send_cues(struct replay *replay, int64_t now)
{
    for (;;) {
        int64_t due = INT64_MAX;
        for (const struct cue *cue = replay->queue->cues; cue; cue = cue->next)
            due = MIN(due, cue->at);
        if (due > now)
            return 0;
        TRY(request_queue_send_cues(replay->queue, replay->feed.db, due));
    }
}

static int step(struct replay *replay, int64_t now)
{
    struct feed *feed = &replay->feed;
    int64_t requests_before = feed->counts.requests;
    TRY(send_cues(replay, now));
    /* The half keeps the server from rounding down to the millisecond before. */
    TRY(db_exec(feed->db, "SET timestamp = ?", ((double)now + 0.5) / (double)SECOND));
    int events = recording_play(replay->recording, feed->db, now);
    TRY(events);
    if (events) {
        replay->last_event_at = now;
        TRY(drain(feed));
    }
    for (int more = 1; more;) {
        more = jobs_run_due(feed, replay->schedule, now);
        TRY(more);
        if (more)
            TRY(drain(feed));
    }
    int has_started = direct(replay, now);
    TRY(has_started);
    return has_started || feed->counts.requests > requests_before ? word_requests(replay, now) : 0;
}

/* A step for each event would make an evening take minutes, and results do not depend on where batches are
 * cut. Only an answer depends on its very moment. An empty realm is crossed in longer strides. */
static int64_t next_step(const struct replay *replay, int64_t now)
{
    bool is_astir = replay->recording->has_presence || now - replay->last_event_at < REPLAY_AFTERMATH;
    int64_t next = now + replay->stride;
    if (!is_astir)
        next = MAX(next, MIN(recording_next(replay->recording), now + 10 * MINUTE));
    return recording_next_question(replay->recording, next);
}

int replay_run(const struct settings *settings, struct db *shadow, struct recording *recording,
               int64_t stride)
{
    AUTO_WORLD_CACHE struct world_cache *world_cache = world_cache_new(settings);
    AUTO_SCHEDULE struct schedule schedule = {.origin = recording->start, .is_replay = true};
    AUTO_REQUEST_QUEUE struct request_queue queue = {0};
    TRY(writer_open(settings, world_cache, &queue.writer));
    /* Or a line would depend on whether the loading had finished. */
    if (settings->chat_enabled)
        world_cache_await(world_cache);

    struct replay replay = {{shadow, settings, world_cache}, &schedule, &queue, recording, NEVER, stride};
    for (int64_t now = recording->start; now <= recording->end + REPLAY_AFTERMATH;
         now = next_step(&replay, now))
        TRY(step(&replay, now));
    return 0;
}
