#include "sidecar/feed/jobs.h"

#include "sidecar/feed/claim.h"
#include "sidecar/feed/upkeep.h"

#include <assert.h>

struct round {
    const struct feed *feed;
    struct schedule *schedule;
    size_t next_job;
    int64_t now, feed_time;
    bool unfinished;
};

static int run_step(struct batch *batch, const struct job *job, int64_t feed_time)
{
    int more = job->run(batch, feed_time);
    TRY(more);
    TRY(commands_store(batch->db, batch->arena, batch->commands, batch->now));
    return more;
}

static int run_job(struct round *round, const struct job *job, bool in_transaction)
{
    const struct feed *feed = round->feed;
    if (round->feed_time == NEVER)
        TRY(claim_feed_time(feed->db, feed->settings, round->now, &round->feed_time));

    AUTO_ARENA struct arena arena = {0};
    struct batch batch = {.db = feed->db, .arena = &arena, .settings = feed->settings, .now = round->now};
    if (!in_transaction)
        return run_step(&batch, job, round->feed_time);
    TRY(db_begin(feed->db));
    return db_end(feed->db, run_step(&batch, job, round->feed_time));
}

static int run_those_due(struct round *round, const struct job *jobs, bool in_transaction)
{
    for (const struct job *job = jobs; job && job->name; job++) {
        assert(round->next_job < COUNT_OF(round->schedule->last_run));
        int64_t *last_run = &round->schedule->last_run[round->next_job++];
        if (llabs(round->now - *last_run) < job->every)
            continue;
        int more = run_job(round, job, in_transaction);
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
    TRY(run_those_due(&round, upkeep_jobs, false));
    for (const struct handler *const *handler = feed->handlers; *handler; handler++)
        if (handler_is_on(*handler, feed->settings))
            TRY(run_those_due(&round, (*handler)->jobs, true));
    return round.unfinished;
}
