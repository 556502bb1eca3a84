#include "sidecar/talk/dialogue.h"

#include "core/backoff.h"
#include "core/heap.h"
#include "core/log.h"
#include "core/process/service.h"
#include "pipeline/control.h"
#include "pipeline/table_guard.h"
#include "sidecar/talk/director/director.h"
#include "sidecar/talk/request_queue.h"

#include <pthread.h>
#include <stdatomic.h>

enum { PATIENCE_SECONDS = 20, FROZEN_SECONDS = 30 };

#define ROUND_INTERVAL SECOND
#define CUE_INTERVAL INT64_C(200)
#define PRUNING_INTERVAL (10 * MINUTE)

struct dialogue {
    pthread_t thread;
    atomic_bool is_stopping, has_news;

    /* The rest is used by that thread alone. */
    const struct settings *settings;
    struct request_queue queue;
    struct db *db;
    int64_t next_round, next_pruning;
    char *published_outage;
};

int dialogue_check_settings(const struct settings *settings)
{
    AUTO_WRITER struct writer writer;
    return writer_open(settings, NULL, &writer);
}

/* A frozen sidecar must not keep a request locked from its successor for ever. */
static int connect_dialogue(struct dialogue *dialogue)
{
    TRY(db_open(&dialogue->settings->realm_characters_database, PATIENCE_SECONDS, &dialogue->db));
    table_guard_attach(dialogue->db);
    return db_exec(dialogue->db, "SET wait_timeout = ?", (int)FROZEN_SECONDS);
}

static int direct(struct dialogue *dialogue, const struct cooldowns *cooldowns)
{
    const struct settings *settings = dialogue->settings;
    AUTO_ARENA struct arena arena = {0};
    presence_list presences;
    TRY(presences_load(dialogue->db, &arena, cooldowns->settings, cooldowns->now, &presences));
    if (presences.count && settings->chat_enabled)
        writer_prepare(&dialogue->queue.writer);
    return settings->director_enabled
               ? director_round(cooldowns, presences, request_queue_has_scene(&dialogue->queue))
               : 0;
}

/* Stores the model's name and any outage, for `hearsay status`. */
static int publish_model(struct dialogue *dialogue, int64_t now)
{
    const char *outage = dialogue->queue.writer.outage;
    if (text_equal(outage, dialogue->published_outage))
        return 0;
    AUTO_ARENA struct arena arena = {0};
    const struct settings *settings = dialogue->settings;
    TRY(control_set(dialogue->db, "model",
                    *settings->model_url ? event_error_text(&arena, settings->model_name) : "", now));
    TRY(control_set(dialogue->db, "model_outage", outage, now));
    free(dialogue->published_outage);
    dialogue->published_outage = strdup(outage);
    return 0;
}

static int attend(struct dialogue *dialogue)
{
    bool is_round = clock_monotonic() >= dialogue->next_round;
    bool has_news = atomic_exchange(&dialogue->has_news, false);
    if (!is_round && !has_news && !dialogue->queue.cues)
        return 0;
    struct cooldowns cooldowns = {dialogue->db, dialogue->queue.writer.expiring, dialogue->settings, 0};
    TRY(control_now(dialogue->db, &cooldowns.now));
    TRY(request_queue_send_cues(&dialogue->queue, dialogue->db, cooldowns.now));
    if (is_round || has_news)
        TRY(request_queue_collect(&dialogue->queue, dialogue->db, cooldowns.now));
    if (!is_round)
        return 0;

    dialogue->next_round = clock_monotonic() + ROUND_INTERVAL;
    TRY(publish_model(dialogue, cooldowns.now));
    if (clock_monotonic() >= dialogue->next_pruning) {
        dialogue->next_pruning = clock_monotonic() + PRUNING_INTERVAL;
        TRY(cooldowns_prune(&cooldowns));
    }
    int started = direct(dialogue, &cooldowns);
    return started > 0 ? request_queue_collect(&dialogue->queue, dialogue->db, cooldowns.now) : started;
}

static int step(struct dialogue *dialogue)
{
    if (!dialogue->db)
        TRY(connect_dialogue(dialogue));
    TRY(attend(dialogue));
    int64_t wait = MAX(dialogue->next_round - clock_monotonic(), 0);
    if (dialogue->has_news || dialogue->is_stopping)
        wait = 0;
    return request_queue_deliver(&dialogue->queue, dialogue->db,
                                 dialogue->queue.cues ? MIN(wait, CUE_INTERVAL) : wait);
}

static void *work(void *context)
{
    struct dialogue *dialogue = context;
    struct trouble trouble = {0};
    while (!dialogue->is_stopping) {
        int r = step(dialogue);
        if (r >= 0) {
            trouble.backoff = 0;
            continue;
        }
        error_set("dialogue: %s", error_message());
        if (r == -ENOTCONN)
            db_close(&dialogue->db);
        int64_t resume_at = clock_monotonic() + note_trouble(&trouble);
        while (!dialogue->is_stopping && clock_monotonic() < resume_at)
            scheduler_run(dialogue->queue.writer.scheduler, MAX(resume_at - clock_monotonic(), 0));
    }
    if (dialogue->queue.cues && dialogue->db && request_queue_hurry(&dialogue->queue, dialogue->db) < 0)
        log_warning("the rest of a scene is lost: %s", error_message());
    db_close(&dialogue->db);
    free(dialogue->published_outage);
    return NULL;
}

int dialogue_start(const struct settings *settings, struct world_cache *world_cache,
                   struct dialogue **started)
{
    struct dialogue *dialogue = must_allocate(1, sizeof *dialogue);
    dialogue->settings = settings;
    int r = writer_open(settings, world_cache, &dialogue->queue.writer);
    int failure = r < 0 ? 0 : pthread_create(&dialogue->thread, NULL, work, dialogue);
    if (r >= 0 && !failure) {
        *started = dialogue;
        return 0;
    }
    request_queue_close(&dialogue->queue);
    free(dialogue);
    return r < 0 ? r : errorf(-EIO, "cannot start a thread: %s", strerror(failure));
}

void dialogue_stop(struct dialogue **dialogue)
{
    if (!*dialogue)
        return;
    (*dialogue)->is_stopping = true;
    dialogue_wake(*dialogue);
    pthread_join((*dialogue)->thread, NULL);
    request_queue_close(&(*dialogue)->queue);
    free(*dialogue);
    *dialogue = NULL;
}

void dialogue_wake(struct dialogue *dialogue)
{
    dialogue->has_news = true;
    scheduler_wake(dialogue->queue.writer.scheduler);
}

int dialogue_finish_pending(struct db *db, const struct settings *settings, struct world_cache *world_cache)
{
    AUTO_REQUEST_QUEUE struct request_queue queue = {.is_last_round = true};
    TRY(writer_open(settings, world_cache, &queue.writer));
    do {
        int64_t now;
        TRY(control_now(db, &now));
        TRY(request_queue_collect(&queue, db, now));
        if (!queue.writer.drafts)
            return 0;
        TRY(request_queue_deliver(&queue, db, SECOND));
    } while (service_wait(0));
    return 0;
}
