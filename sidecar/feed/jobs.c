#include "sidecar/feed/jobs.h"

#include "core/log.h"
#include "knowledge/people/readers.h"
#include "pipeline/faults.h"
#include "pipeline/missed.h"
#include "pipeline/values.h"
#include "sidecar/feed/claim.h"
#include "sidecar/feed/upkeep.h"

#include <xxhash.h>

struct round {
    struct feed *feed;
    struct schedule *schedule;
    int64_t now, feed_time;
    bool backlog, unfinished, follows_batch;
    struct batch outside; /* of any transaction; it has the failures as the round found it */
};

void schedule_free(struct schedule *schedule)
{
    arena_reset(&schedule->arena);
}

static int run_step(const struct round *round, struct batch *batch)
{
    int more = values_outcome(batch, error_deferred(batch->job->run(batch, round->feed_time)));
    TRY(more);
    int requests = batch_work(batch);
    TRY(requests);
    round->feed->counts.requests += requests;
    return more;
}

/* No event can be set aside here, so a handler that chokes on the data has failed like any other. */
static int as_fault(int outcome)
{
    return outcome == -EBADMSG ? -EIO : outcome;
}

static int run_job(struct round *round, const struct handler *handler, const struct job *job)
{
    AUTO_ARENA struct arena arena = {0};
    struct batch batch = round->outside;
    batch.arena = &arena;
    batch.handler = handler;
    batch.job = job;
    batch.failures->culprit = NULL;
    if (!handler)
        return run_step(round, &batch);

    if (!job->holds_no_locks)
        TRY(db_begin(batch.db));
    int more = job->holds_no_locks ? run_step(round, &batch) : db_end(batch.db, run_step(round, &batch));
    /* Another handler may fail on the facts that the job has found. */
    if (more < 0 && batch.failures->culprit) {
        mark_behind(batch.failures, batch.failures->culprit);
        return feed_blame(round->feed, batch.failures, as_fault(more));
    }
    int has_worked = fault_contain(&batch, handler, job->name, as_fault(more));
    return has_worked > 0 ? more : has_worked;
}

/* One event a transaction, so that only one that can no longer be read is given up. */
static int make_up_once(struct round *round, const struct handler *handler, bool gives_up)
{
    AUTO_ARENA struct arena arena = {0};
    struct batch batch = round->outside;
    batch.arena = &arena;
    TRY(failures_load(&batch));
    TRY(db_begin(batch.db));
    int more = db_end(batch.db, missed_make_up(&batch, handler, gives_up));
    if (more == -EBADMSG && !batch.failures->culprit && !gives_up) {
        log_warning("the handler %s passes over something that waited for it: %s", handler->name,
                    error_message());
        return make_up_once(round, handler, true);
    }
    if (more == 0)
        TRY(fault_clear(batch.db, handler->name, EVENTS_PART));
    round->unfinished |= more >= 0;
    if (more >= 0)
        return more;
    TRY(feed_blame(round->feed, batch.failures, as_fault(more)));
    return batch.failures->culprit != handler;
}

static int look_at_feed(struct round *round)
{
    if (round->feed_time != NEVER)
        return 0;
    int pending = claim_feed_time(round->feed->db, round->feed->settings, round->now, &round->feed_time);
    round->backlog = pending > 0;
    TRY(pending);
    readers_prepare(round->outside.db, round->outside.settings);
    id_list rewritten;
    TRY(failures_load(&round->outside));
    TRY(rewrites_under_way(round->outside.db, round->outside.arena, &rewritten));
    round->outside.failures->is_rewriting = rewritten.count > 0;
    return 0;
}

static int64_t *last_run_of(struct round *round, const struct handler *handler, const char *job)
{
    const char *owner = handler ? handler->name : "";
    struct map_key key = PAIR_KEY(XXH64(owner, strlen(owner), 0), XXH64(job, strlen(job), 0));
    int64_t *last_run =
        map_ensure(&round->schedule->arena, &round->schedule->last_run, key, sizeof *last_run);
    *last_run = *last_run ? *last_run : round->schedule->origin;
    return last_run;
}

/* A job that has more to do stays due. */
static int note_outcome(struct round *round, const char *job, int64_t *last_run, int more)
{
    if (more > 0)
        round->unfinished = true;
    else
        *last_run = round->now;
    return more < 0 ? errorf(more, "%s: %s", job, error_message()) : 0;
}

static int run_if_due(struct round *round, const struct handler *handler, const struct job *job)
{
    if (round->schedule->is_replay && (!handler || job->holds_no_locks || job->is_live_only))
        return 0;
    int64_t *last_run = last_run_of(round, handler, job->name);
    int64_t every =
        job->every_setting ? settings_value(round->feed->settings, job->every_setting).amount : job->every;
    /* The stories that a replay can tell move by the minute, and looking at each at every step is slow. */
    if (round->schedule->is_replay && handler && handler->plot)
        every = MAX(every, MINUTE);
    if (llabs(round->now - *last_run) < every && !(job->follows_batches && round->follows_batch))
        return 0;
    TRY(look_at_feed(round));
    const bool *is_rewriting = &round->outside.failures->is_rewriting, was_rewriting = *is_rewriting;
    if ((job->waits_for_backlog && round->backlog) ||
        (handler && (was_rewriting || is_behind(&round->outside, handler)) && !job->holds_no_locks))
        return 0;
    int more = run_job(round, handler, job);
    /* The feed takes the steps of a rewrite that the job has begun. */
    round->unfinished |= *is_rewriting && !was_rewriting;
    return note_outcome(round, job->name, last_run, more);
}

static int make_up_if_due(struct round *round, const struct handler *handler)
{
    enum { STEP = 50 };
    static const char job[] = "make up for what waits";
    int64_t *last_run = last_run_of(round, handler, job);
    if (llabs(round->now - *last_run) < 5 * SECOND)
        return 0;
    TRY(look_at_feed(round));
    if (round->outside.failures->is_rewriting)
        return 0;
    int more = is_behind(&round->outside, handler) && handler_is_on(handler, round->feed->settings);
    for (int i = 0; i < STEP && more > 0; i++)
        more = make_up_once(round, handler, false);
    return note_outcome(round, job, last_run, more);
}

int jobs_run_due(struct feed *feed, struct schedule *schedule, int64_t now)
{

    AUTO_ARENA struct arena arena = {0};
    struct round round = {
        .feed = feed,
        .schedule = schedule,
        .now = now,
        .feed_time = NEVER,
        .outside = {feed->db, &arena, feed->settings, .world_cache = feed->world_cache, .now = now}};
    round.follows_batch = schedule->events_done != feed->counts.done;
    schedule->events_done = feed->counts.done;
    FOR_EACH_UNTIL (job, upkeep_jobs, name)
        TRY(run_if_due(&round, NULL, job));
    FOR_EACH_HANDLER (handler, feed->settings->handlers) {
        TRY(make_up_if_due(&round, *handler));
        FOR_EACH_UNTIL (job, handler_is_on(*handler, feed->settings) ? (*handler)->jobs : NULL, name)
            TRY(run_if_due(&round, *handler, job));
    }
    return round.unfinished;
}
