#include "sidecar/feed/feed.h"

#include "core/log.h"
#include "knowledge/answers/conversation.h"
#include "knowledge/people/readers.h"
#include "pipeline/control.h"
#include "pipeline/faults.h"
#include "pipeline/missed.h"
#include "sidecar/feed/claim.h"
#include "sidecar/feed/overtaking.h"
#include "sidecar/feed/rehearsal.h"

#include <inttypes.h>

struct attempt {
    const struct feed *feed;
    struct arena *arena;
    claim rows, handled; /* all of them, unless some were put off */
    const struct world *world;
    size_t requests;
    const struct failures *failures;
};

/* Inside a transaction. */
static int apply(struct attempt *attempt, struct db *db)
{
    struct batch batch = {.db = db,
                          .arena = attempt->arena,
                          .settings = attempt->feed->settings,
                          .world = attempt->world,
                          .world_cache = attempt->feed->world_cache};
    TRY(control_now(db, &batch.now));
    TRY(failures_load(&batch));
    attempt->failures = batch.failures;
    batch.failures->may_be_halved = attempt->rows.count > 1;
    claim_parse(attempt->rows, &batch);
    FOR_EACH (event, batch.events)
        readers_see(batch.arena, event);
    int requests = batch_work(&batch);
    TRY(requests);
    attempt->requests = (size_t)requests;
    attempt->handled = attempt->rows;
    for (size_t i = 0; i < attempt->rows.count; i++)
        if (attempt->rows.items[i].id == batch.failures->first_put_off)
            attempt->handled.count = i;
    return claim_mark(attempt->handled, &batch);
}

static int commit(struct attempt *attempt, struct feed *feed)
{
    TRY(db_begin(feed->db));
    TRY(db_end(feed->db, apply(attempt, feed->db)));
    feed->counts.requests += (int64_t)attempt->requests;
    FOR_EACH (row, attempt->handled) {
        if (row->fault)
            log_warning("event %" PRIu64 " (%s) is set aside: %s", row->id, row->kind, row->fault);
        ++*(row->fault ? &feed->counts.failed : &feed->counts.done);
    }
    return 0;
}

/* In the child process, on a connection of its own. */
static void apply_and_roll_back(void *context)
{
    struct attempt *attempt = context;
    AUTO_DB struct db *db = NULL;
    if (db_open(&attempt->feed->settings->realm_characters_database, 0, &db) >= 0 && db_begin(db) >= 0) {
        (void)apply(attempt, db);
        db_rollback(db);
    }
}

/* It has to crash twice, since even SIGSEGV can be sent from outside. */
static int check_for_crash(struct attempt *attempt)
{
    for (int round = 0; round < 2; round++) {
        int crashed = rehearse(apply_and_roll_back, attempt);
        if (crashed <= 0)
            return crashed;
    }
    return errorf(-EBADMSG, "it crashes the sidecar (%s)", error_message());
}

void feed_expect_crash(struct feed *feed)
{
    feed->hunt.rehearse = true;
}

/* Halves the batch until the row that spoils it is alone, then sets that row aside. */
static int narrow(struct feed *feed, struct attempt *attempt)
{
    if (attempt->rows.count > 1) {
        feed->hunt.batch_size = (int64_t)(attempt->rows.count + 1) / 2;
        feed->counts.splits++;
        return 0;
    }
    attempt->rows.items[0].fault = arena_strdup(attempt->arena, error_message());
    feed->hunt.batch_size = 0;
    return commit(attempt, feed);
}

static bool may_ask_about_the_world(const struct feed *feed, const struct claimed_row *row)
{
    AUTO_ARENA struct arena arena = {0};
    struct event event;
    return row->payload && !row->applied &&
           event_parse(&arena, feed->settings->handlers, row->kind, (struct cell){row->payload, row->length},
                       &event) >= 0 &&
           (event_is(&event, "command") ? text_words(event.text) > 1
                                        : is_conversation(feed->settings, &event));
}

/* A human's arrival starts the loading. Only talk that beats it waits, and before the transaction.
 * So does a rehearsal, which must not fork beside the loader's thread. */
static const struct world *world_for(const struct feed *feed, claim rows)
{
    const struct world *world = NULL;
    if (!feed->world_cache || !feed->settings->chat_enabled)
        return NULL;
    FOR_EACH (row, rows) {
        bool has_words = IS_ONE_OF(row->kind, "chat", "command");
        if (!world && IS_ONE_OF(row->kind, "chat", "login"))
            world = feed->hunt.rehearse ? world_cache_await(feed->world_cache)
                                        : world_cache_peek(feed->world_cache);
        if (!world &&
            (IS_ONE_OF(row->kind, "loot", "quest") || (has_words && may_ask_about_the_world(feed, row))))
            return world_cache_await(feed->world_cache);
    }
    return world;
}

int64_t feed_batch_size(const struct settings *settings)
{
    enum { PACED_BATCHES_A_SECOND = 10 };
    int64_t paced = howmany(settings->feed_catch_up_rate, PACED_BATCHES_A_SECOND);
    return paced ? MIN(paced, settings->feed_batch_size) : settings->feed_batch_size;
}

int feed_blame(const struct feed *feed, const struct failures *failures, int outcome)
{
    if (!failures || !is_own_fault(failures->culprit, outcome))
        return outcome;
    AUTO_ARENA struct arena arena = {0};
    const char *error = after_prefix(error_message(), arena_printf(&arena, "%s: ", failures->culprit->name));
    error = arena_strdup(&arena, error ? error : error_message());
    int64_t now;
    TRY(control_now(feed->db, &now));
    TRY(fault_record(feed->db, failures->culprit->name, EVENTS_PART, error, now));
    return 1;
}

/* If any history is being rewritten: takes a step, and gives the guids whose events have to wait. */
static int go_on_rewriting(struct feed *feed, struct batch *batch, id_list *guids)
{
    TRY(rewrites_under_way(feed->db, batch->arena, guids));
    feed->rewrite_steps = guids->count ? feed->rewrite_steps + 1 : 0;
    if (!guids->count)
        return 0;
    TRY(control_now(feed->db, &batch->now));
    TRY(db_begin(feed->db));
    return db_end(feed->db, rewrite_step(batch));
}

int feed_step(struct feed *feed)
{
    AUTO_ARENA struct arena arena = {0};
    struct attempt attempt = {.feed = feed, .arena = &arena};
    struct batch rewriting = {feed->db, &arena, feed->settings};
    id_list held;
    TRY(go_on_rewriting(feed, &rewriting, &held));
    if (held.count && feed->rewrite_steps <= STEPS_IN_ORDER)
        return 1;
    int64_t limit = feed->hunt.batch_size ? feed->hunt.batch_size : feed_batch_size(feed->settings);
    TRY(claim_pending(feed->db, &arena, feed->settings, limit, &attempt.rows));

    bool past_suspects = !attempt.rows.count ||
                         (feed->hunt.last_suspect && attempt.rows.items[0].id > feed->hunt.last_suspect);
    if (past_suspects)
        memset(&feed->hunt, 0, sizeof feed->hunt);
    if (held.count)
        TRY(overtaking_sift(&rewriting, held, &attempt.rows));
    if (!attempt.rows.count)
        return held.count > 0;

    readers_prepare(feed->db, feed->settings);
    attempt.world = world_for(feed, attempt.rows);
    int r = feed->hunt.rehearse ? check_for_crash(&attempt) : 0;
    if (r >= 0)
        r = commit(&attempt, feed);
    if (r == -E2BIG)
        log_warning("%s", error_message());
    bool must_narrow = r == -EBADMSG || r == -E2BIG;
    if ((must_narrow || feed->hunt.rehearse) && !feed->hunt.last_suspect)
        feed->hunt.last_suspect = LIST_LAST(attempt.rows).id;
    if (must_narrow)
        r = narrow(feed, &attempt);
    else
        r = feed_blame(feed, attempt.failures, r);
    return r < 0 && r != -ERESTART ? r : 1;
}
