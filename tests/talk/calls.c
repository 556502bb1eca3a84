#include "tests/talk/calls.h"

#include <stdio.h>

struct sidecar {
    struct scheduler *scheduler;
    struct expiring *expiring;
};

static LIST_OF(struct sidecar) sidecars;

void close_scheduler(struct scheduler *scheduler)
{
    FOR_EACH (sidecar, sidecars) {
        if (sidecar->scheduler == scheduler) {
            scheduler_close(&sidecar->scheduler);
            expiring_close(&sidecar->expiring);
        }
    }
}

static void close_schedulers(void)
{
    FOR_EACH (sidecar, sidecars)
        close_scheduler(sidecar->scheduler);
}

struct scheduler *open_scheduler(void)
{
    struct sidecar sidecar;
    struct settings *frozen = ARENA_NEW(&test_arena, struct settings);
    *frozen = settings;
    must(expiring_open(settings.redis_url, &sidecar.expiring));
    must(scheduler_open(frozen, sidecar.expiring, &sidecar.scheduler));
    if (sidecars.count == 0)
        atexit(close_schedulers);
    LIST_ADD(&test_arena, sidecars, sidecar);
    return sidecar.scheduler;
}

static void note_end(struct model_call *model_call)
{
    if (model_call->owner)
        give_up("a model call ended twice");
    model_call->owner = model_call;
}

static struct model_call *new_call(enum model_call_kind kind, uint64_t player)
{
    struct model_call *model_call = ARENA_NEW(&test_arena, struct model_call);
    *model_call = (struct model_call){.kind = kind,
                                      .arena = &test_arena,
                                      .player = player,
                                      .deadline = clock_monotonic() + HOUR,
                                      .on_end = note_end};
    return model_call;
}

struct model_call *chat_call(uint64_t player, const char *user)
{
    struct model_call *model_call = new_call(CALL_CHAT, player);
    model_call->system = "You are a dwarf. Answer in one short sentence.";
    model_call->user = user;
    model_call->lines = 1;
    return model_call;
}

struct model_call *embed_call(uint64_t player, const char *first, const char *second)
{
    struct model_call *model_call = new_call(CALL_EMBED, player);
    LIST_ADD(&test_arena, model_call->inputs, first);
    if (second)
        LIST_ADD(&test_arena, model_call->inputs, second);
    return model_call;
}

struct model_call *warm_call(void)
{
    return new_call(CALL_WARM, 0);
}

struct model_call *submit(struct scheduler *scheduler, struct model_call *model_call)
{
    scheduler_submit(scheduler, model_call);
    return model_call;
}

bool has_ended(const struct model_call *model_call)
{
    return model_call->owner != NULL;
}

void run_schedulers(void)
{
    FOR_EACH (sidecar, sidecars)
        if (sidecar->scheduler)
            scheduler_run(sidecar->scheduler, 2);
}

struct model_call *run_call(struct scheduler *scheduler, struct model_call *model_call)
{
    submit(scheduler, model_call);
    while (!has_ended(model_call))
        scheduler_run(scheduler, HOUR);
    return model_call;
}

void expect_end_at(const struct model_call *model_call, enum model_call_end end, const char *file, int line)
{
    static const char *const names[] = {"done", "unusable", "failed", "stale", "refused", "cancelled"};
    RUN_UNTIL(has_ended(model_call));
    ck_assert_msg(model_call->end == end, "%s:%d: the model call is %s, not %s: %s", file, line,
                  names[model_call->end], names[end],
                  model_call->fault ? model_call->fault : model_call->text);
    ck_assert_msg((end == CALL_DONE) == (model_call->fault == NULL), "%s:%d: a fault goes with failure only",
                  file, line);
}

static char *log_bytes;
static size_t log_length;

/* The stream is swapped and the descriptor is not, so that the sanitizers' reports are still seen. */
void keep_log(void)
{
    stderr = open_memstream(&log_bytes, &log_length);
}

const char *kept_log(void)
{
    fflush(stderr);
    return arena_copy(&test_arena, log_bytes, log_length);
}

int times_in(const char *text, const char *part)
{
    int times = 0;
    for (; (text = strstr(text, part)); text++)
        times++;
    return times;
}
