#include "sidecar/feed/jobs.h"

#include "sidecar/feed/claim.h"
#include "sidecar/feed/upkeep.h"

#include <assert.h>

struct round {
    const struct feed *feed;
    struct schedule *schedule;
    size_t next_job;
    int64_t now, feed_time;
    bool backlog, unfinished, follows_batch;
};

static int run_step(const struct round *round, struct batch *batch, const struct job *job)
{
    int more = job->run(batch, round->feed_time);
    TRY(more);
    if (batch->facts.count)
        TRY(batch_handle(batch, round->feed->handlers));
    TRY(batch_send(batch));
    return more;
}

static int run_job(const struct round *round, const struct job *job, bool in_transaction)
{
    const struct feed *feed = round->feed;
    AUTO_ARENA struct arena arena = {0};
    struct batch batch = {.db = feed->db,
                          .arena = &arena,
                          .settings = feed->settings,
                          .world_cache = feed->world_cache,
                          .now = round->now};
    if (!in_transaction)
        return run_step(round, &batch, job);
    TRY(db_begin(feed->db));
    return db_end(feed->db, run_step(round, &batch, job));
}

static int look_at_feed(struct round *round)
{
    if (round->feed_time != NEVER)
        return 0;
    int pending = claim_feed_time(round->feed->db, round->feed->settings, round->now, &round->feed_time);
    round->backlog = pending > 0;
    return pending;
}

static int run_those_due(struct round *round, const struct job *jobs, bool in_transaction)
{
    for (const struct job *job = jobs; job && job->name; job++) {
        assert(round->next_job < COUNT_OF(round->schedule->last_run));
        int64_t *last_run = &round->schedule->last_run[round->next_job++];
        int64_t every =
            job->every_setting ? settings_amount(round->feed->settings, job->every_setting) : job->every;
        if (llabs(round->now - *last_run) < every && !(job->follows_batches && round->follows_batch))
            continue;
        TRY(look_at_feed(round));
        if (job->waits_for_backlog && round->backlog)
            continue;

        int more = run_job(round, job, in_transaction && !job->holds_no_locks);
        if (more > 0)
            round->unfinished = true;
        else
            *last_run = round->now;
        if (more < 0)
            return errorf(more, "%s: %s", job->name, error_message());
    }
    return 0;
}

int jobs_run_due(const struct feed *feed, struct schedule *schedule, int64_t now)
{
    struct round round = {.feed = feed, .schedule = schedule, .now = now, .feed_time = NEVER};
    round.follows_batch = schedule->events_done != feed->counts.done;
    schedule->events_done = feed->counts.done;
    TRY(run_those_due(&round, upkeep_jobs, false));
    for (const struct handler *const *handler = feed->handlers; *handler; handler++)
        if (handler_is_on(*handler, feed->settings))
            TRY(run_those_due(&round, (*handler)->jobs, true));
    return round.unfinished;
}
