#include "sidecar/daemon/run.h"

#include "core/backoff.h"
#include "core/log.h"
#include "core/process/service.h"
#include "knowledge/language/script_words.h"
#include "pipeline/control.h"
#include "pipeline/faults.h"
#include "pipeline/leader.h"
#include "pipeline/schema.h"
#include "pipeline/state.h"
#include "pipeline/table_guard.h"
#include "pool/pool.h"
#include "sidecar/feed/catch_up.h"
#include "sidecar/feed/jobs.h"
#include "sidecar/feed/pace.h"
#include "sidecar/talk/dialogue.h"
#include "sidecar/web/web.h"

enum { PATIENCE_SECONDS = 20, ONCE_LOCK_SECONDS = 5, ONCE_RETRIES = 5, LOOKS_A_COMPLAINT = 60 };
enum { MOVED = 1 }; /* a reload has named another database */
#define JOB_CHECK_INTERVAL INT64_C(200)

/* Set while a leader works, so the next one knows whether it stopped cleanly. */
static const char at_work[] = "feed.at_work";

enum life { JUST_ONCE, STARTING, RUNNING };

/* Whether waiting cannot help: the tables are of another version, or were never made. In the middle of a
 * restore they have no version, and a daemon that has seen them waits for them to come back. */
static int give_up_on_tables(struct db *db, enum life life, const struct table_watch *watch)
{
    int version;
    if (schema_version(db, &version) < 0)
        return 0;
    if (version ? schema_require(db) == -EPROTO : watch->is_short && life != RUNNING)
        return schema_require(db);
    return watch->is_short && life == JUST_ONCE ? -ENOENT : 0;
}

/* -ECANCELED if asked to stop meanwhile. */
static int await_tables(struct db *db, enum life life)
{
    struct table_watch watch = {0};
    for (int looks = 0; service_wait(looks ? SECOND : 0); looks++) {
        int accepted = table_guard_accept(db, life != JUST_ONCE, &watch);
        if (accepted)
            return MIN(accepted, 0);
        AUTO_ARENA struct arena arena = {0};
        const char *reason = arena_strdup(&arena, error_message());
        int r = give_up_on_tables(db, life, &watch);
        if (r < 0)
            return r == -ENOENT ? errorf(r, "%s", reason) : r;
        if (looks % LOOKS_A_COMPLAINT == 1) {
            log_warning("nothing is written until the tables are whole and still: %s", reason);
            service_report("waiting for the tables");
        }
    }
    return errorf(-ECANCELED, "stopped while waiting for the tables");
}

static int connect_feed(struct feed *feed, enum life life)
{
    TRY(db_open(&feed->settings->realm_characters_database, PATIENCE_SECONDS, &feed->db));
    table_guard_attach(feed->db);
    return await_tables(feed->db, life);
}

/* Whether the error means that this sidecar no longer leads. */
static bool ends_the_term(int outcome)
{
    return outcome == -ENOTCONN || outcome == -ESTALE;
}

static int apply_settings(struct feed *feed)
{
    int64_t now;
    TRY(control_now(feed->db, &now));
    TRY(control_publish_settings(feed->db, feed->settings, now));
    TRY(script_words_publish(feed->db, now));
    TRY(faults_start_afresh(feed->db, feed->settings, now));
    if (!feed->settings->pool_enabled)
        pool_stay_off(feed->db);
    return 0;
}

static int take_office(struct feed *feed, enum life life)
{
    /* The lock may have come to us from `hearsay migrate`, or from a leader that saw a restore begin. */
    TRY(await_tables(feed->db, life));
    memset(&feed->hunt, 0, sizeof feed->hunt);
    int64_t interrupted = false;
    TRY(apply_settings(feed));
    TRY(state_get(feed->db, at_work, &interrupted));
    if (interrupted)
        feed_expect_crash(feed);
    return state_set(feed->db, at_work, true);
}

/* In the middle of a hunt for a crashing row, the next leader has to take that up. */
static int leave_office(struct feed *feed)
{
    int r = state_set(feed->db, at_work, feed->hunt.rehearse);
    return r == -ESTALE ? 0 : MIN(r, 0);
}

static int run_jobs(struct feed *feed, struct schedule *schedule)
{
    int64_t now;
    TRY(control_now(feed->db, &now));
    return jobs_run_due(feed, schedule, now);
}

/* No other thread may be running but the dashboard's. Returns true if the feed is now meant for another
 * database. */
static bool reload(struct feed *feed, struct reloader *reloader, struct web **web)
{
    web_stop(web);
    int has_moved = reloader_reload(reloader);
    if (has_moved < 0)
        log_error("the old settings stay in force: %s", error_message());
    else
        log_info("the settings are reloaded");
    feed->world_cache = reloader->world_cache;
    *web = web_start(feed, &reloader->gate);
    return has_moved > 0;
}

/* Returns 0 when asked to stop, MOVED, or the error that cost us the connection and so the lock. */
static int lead(struct feed *feed, struct reloader *reloader, struct web **web)
{
    AUTO_SCHEDULE struct schedule schedule = {0};
    struct trouble feed_trouble = {0}, job_trouble = {0};
    int64_t next_job_check = 0, requests = feed->counts.requests;
    AUTO_DIALOGUE struct dialogue *dialogue = NULL;
    AUTO_POOL struct pool *pool = NULL;
    AUTO_PACE struct pace *pace = pace_new(feed);
    for (int64_t pause = 0; service_wait(pause);) {
        if (service_take_reload()) {
            pool_stop(&pool);
            dialogue_stop(&dialogue);
            if (reload(feed, reloader, web))
                return leave_office(feed) < 0 ? -ENOTCONN : MOVED;
            TRY(apply_settings(feed));
        }
        /* A rehearsal forks, which is not safe beside another thread. */
        if (feed->hunt.rehearse)
            web_stop(web);
        else if (!*web)
            *web = web_start(feed, &reloader->gate);
        if (!dialogue && !feed->hunt.rehearse)
            TRY(dialogue_start(feed->settings, feed->world_cache, &dialogue));
        if (!pool && !feed->hunt.rehearse && feed->settings->pool_enabled)
            TRY(pool_start(feed->settings, feed->db, &pool));
        pace_begin(pace);
        int r = catch_up_step(feed, &pause);
        web_note_feed(*web, feed, true);
        if (dialogue && feed->counts.requests != requests)
            dialogue_wake(dialogue);
        requests = feed->counts.requests;
        if (ends_the_term(r))
            return r;
        if (r < 0) {
            pause = note_trouble(&feed_trouble);
        } else {
            pause = r > 0 ? pause : feed->settings->feed_poll_interval;
            feed_trouble.backoff = 0;
        }

        bool are_jobs_due = clock_monotonic() >= next_job_check;
        r = are_jobs_due ? run_jobs(feed, &schedule) : 0;
        if (ends_the_term(r))
            return r;
        if (r < 0)
            note_trouble(&job_trouble);
        if (are_jobs_due)
            next_job_check = r > 0 ? 0 : clock_monotonic() + JOB_CHECK_INTERVAL;
        int64_t rest = pace_end(pace, r > 0);
        pause = MAX(pause, rest);
    }
    return leave_office(feed);
}

static int serve(struct feed *feed, struct reloader *reloader, struct web **web)
{
    int leading = leader_lock(feed->db, 0);
    if (leading == 0) {
        log_info("another sidecar leads; standing by");
        service_report("standing by");
    }
    while (leading == 0 && service_wait(0)) {
        if (service_take_reload() && reload(feed, reloader, web))
            return MOVED;
        leading = leader_lock(feed->db, 1);
    }
    if (leading <= 0)
        return leading;

    TRY(take_office(feed, RUNNING));
    log_info("hearsay " HEARSAY_VERSION " leads the feed");
    service_report("leading");
    return lead(feed, reloader, web);
}

int run_forever(struct feed *feed, struct reloader *reloader)
{
    service_start();
    struct trouble trouble = {0};
    bool has_connected = false;
    AUTO_WEB struct web *web = NULL;
    for (int64_t pause = 0; service_wait(pause);) {
        if (service_take_reload())
            reload(feed, reloader, &web);
        if (!web)
            web = web_start(feed, &reloader->gate);
        web_note_feed(web, feed, false);
        int r = connect_feed(feed, has_connected ? RUNNING : STARTING);
        if (r >= 0) {
            has_connected = true;
            r = serve(feed, reloader, &web);
        }
        db_close(&feed->db);
        if (r == MOVED)
            continue;
        if (r >= 0 || r == -ECANCELED)
            break;
        if (r == -EPROTO || (r != -ENOTCONN && !has_connected))
            return r;
        service_report("waiting for the database");
        pause = note_trouble(&trouble);
    }
    return 0;
}

static int drain(struct feed *feed)
{
    AUTO_SCHEDULE struct schedule schedule = {0};
    int conflicts = 0;
    int64_t pause = 0;
    AUTO_PACE struct pace *pace = pace_new(feed);
    for (int more = 1; more && service_wait(pause);) {
        pace_begin(pace);
        int stepped = catch_up_step(feed, &pause);
        more = stepped ? stepped : run_jobs(feed, &schedule);
        int64_t rest = pace_end(pace, !stepped && more > 0);
        pause = MAX(pause, rest);
        conflicts = more == -EAGAIN ? conflicts + 1 : 0;
        if (more < 0 && (more != -EAGAIN || conflicts > ONCE_RETRIES))
            return more;
    }
    return 0;
}

static int serve_once(struct feed *feed)
{
    TRY(connect_feed(feed, JUST_ONCE));
    int leading = leader_lock(feed->db, ONCE_LOCK_SECONDS);
    if (leading <= 0)
        return leading ? leading : errorf(-EBUSY, "another sidecar holds the feed's lock");
    TRY(take_office(feed, JUST_ONCE));
    TRY(drain(feed));
    TRY(dialogue_finish_pending(feed->db, feed->settings, feed->world_cache));
    return leave_office(feed);
}

int run_once(struct feed *feed)
{
    service_start();
    int r = serve_once(feed);
    db_close(&feed->db);
    return MIN(r, 0);
}
