#include "tests/sidecar/errands.h"

#include <stdio.h>

struct sidecar {
    struct scheduler *scheduler;
    struct hot *hot;
};

static LIST_OF(struct sidecar) sidecars;

void close_scheduler(struct scheduler *scheduler)
{
    FOR_EACH (sidecar, sidecars) {
        if (sidecar->scheduler == scheduler) {
            scheduler_close(&sidecar->scheduler);
            hot_close(&sidecar->hot);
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
    must(hot_open(settings.redis_url, &sidecar.hot));
    must(scheduler_open(frozen, sidecar.hot, &sidecar.scheduler));
    if (sidecars.count == 0)
        atexit(close_schedulers);
    LIST_ADD(&test_arena, sidecars, sidecar);
    return sidecar.scheduler;
}

static void note_end(struct errand *errand)
{
    if (errand->owner)
        give_up("an errand ended twice");
    errand->owner = errand;
}

static struct errand *new_errand(enum errand_kind kind, uint64_t player)
{
    struct errand *errand = ARENA_NEW(&test_arena, struct errand);
    *errand = (struct errand){.kind = kind,
                              .arena = &test_arena,
                              .player = player,
                              .deadline = clock_monotonic() + HOUR,
                              .on_end = note_end};
    return errand;
}

struct errand *chat_errand(uint64_t player, const char *user)
{
    struct errand *errand = new_errand(ERRAND_CHAT, player);
    errand->system = "You are a dwarf. Answer in one short sentence.";
    errand->user = user;
    errand->lines = 1;
    return errand;
}

struct errand *embed_errand(uint64_t player, const char *first, const char *second)
{
    struct errand *errand = new_errand(ERRAND_EMBED, player);
    LIST_ADD(&test_arena, errand->inputs, first);
    if (second)
        LIST_ADD(&test_arena, errand->inputs, second);
    return errand;
}

struct errand *warm_errand(void)
{
    return new_errand(ERRAND_WARM, 0);
}

struct errand *submit(struct scheduler *scheduler, struct errand *errand)
{
    scheduler_submit(scheduler, errand);
    return errand;
}

bool has_ended(const struct errand *errand)
{
    return errand->owner != NULL;
}

void run_schedulers(void)
{
    FOR_EACH (sidecar, sidecars)
        if (sidecar->scheduler)
            scheduler_run(sidecar->scheduler, 2);
}

struct errand *run_errand(struct scheduler *scheduler, struct errand *errand)
{
    submit(scheduler, errand);
    while (!has_ended(errand))
        scheduler_run(scheduler, HOUR);
    return errand;
}

void expect_end_at(const struct errand *errand, enum errand_end end, const char *file, int line)
{
    static const char *const names[] = {"done", "unusable", "failed", "stale", "refused", "cancelled"};
    RUN_UNTIL(has_ended(errand));
    ck_assert_msg(errand->end == end, "%s:%d: the errand is %s, not %s: %s", file, line, names[errand->end],
                  names[end], errand->fault ? errand->fault : errand->text);
    ck_assert_msg((end == ERRAND_DONE) == (errand->fault == NULL), "%s:%d: a fault goes with failure only",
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
