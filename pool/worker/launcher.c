#include "pool/worker/launcher.h"

#include "core/backoff.h"
#include "core/clock.h"
#include "core/error.h"
#include "core/log.h"
#include "pool/worker/child.h"

#include <poll.h>
#include <signal.h>

#define FIRST_PAUSE INT64_C(100)
#define LONGEST_PAUSE (30 * SECOND)
#define PROVEN_AFTER (30 * SECOND)
#define TIME_TO_START (10 * SECOND)
#define TIME_TO_STOP (2 * SECOND)
enum { LEASES_TO_CONNECT = 4, STARTS_AT_ONCE = 4 };

/* An identity, and the child that has it now. */
struct worker_slot {
    const char *identity;
    struct child child;
    int64_t pause, start_at;
    int64_t well_at, unwell_at; /* when the child was last seen so, or else its start */
    bool is_relief;             /* the connection that hangs is its predecessor's */
    bool is_killed;
};

struct launcher {
    struct arena arena;
    const char *template, *address;
    struct child_limits limits;
    int64_t patience; /* with a child that is not connected */
    struct worker_slot *slots;
    size_t slot_count;
};

int launcher_check_settings(const struct settings *settings)
{
    AUTO_ARENA struct arena arena = {0};
    struct command_line line;
    if (settings->pool_workers &&
        template_fill(&arena, settings->pool_worker_command, "{address}", "{identity}", &line) < 0)
        return errorf(-EBADMSG, "pool.worker_command: %s", error_message());
    return 0;
}

int launcher_open(const struct settings *settings, const char *address, struct launcher **launcher)
{
    *launcher = NULL;
    TRY(launcher_check_settings(settings));
    struct arena arena = {0};
    struct launcher *made = ARENA_NEW(&arena, struct launcher);
    made->template = arena_strdup(&arena, settings->pool_worker_command);
    made->address = arena_strdup(&arena, address);
    made->limits = (struct child_limits){settings->pool_worker_memory_mib, settings->pool_worker_cpus};
    made->patience = TIME_TO_START + LEASES_TO_CONNECT * settings->pool_lease;
    made->slot_count = (size_t)settings->pool_workers;
    made->slots = arena_alloc(&arena, made->slot_count * sizeof *made->slots);
    for (size_t i = 0; i < made->slot_count; i++)
        made->slots[i].identity = arena_printf(&arena, "local-%zu", i + 1);
    made->arena = arena;
    *launcher = made;
    return 0;
}

void launcher_close(struct launcher **launcher)
{
    enum { LOOK_EVERY = 5 };
    if (!*launcher)
        return;
    AUTO_ARENA struct arena arena = (*launcher)->arena;
    struct worker_slot *slots = (*launcher)->slots, *end = slots + (*launcher)->slot_count;
    for (struct worker_slot *slot = slots; slot < end; slot++) {
        child_signal(&slot->child, SIGTERM);
        child_signal(&slot->child, SIGCONT);
    }
    int64_t deadline = clock_monotonic() + TIME_TO_STOP;
    for (struct worker_slot *slot = slots; slot < end; slot++) {
        while (slot->child.pid && !child_reap(&slot->child, &arena, false) && clock_monotonic() < deadline)
            poll(NULL, 0, LOOK_EVERY);
        child_signal(&slot->child, SIGKILL);
        if (slot->child.pid)
            child_reap(&slot->child, &arena, true);
    }
    *launcher = NULL;
}

static void back_off(struct worker_slot *slot, int64_t now, const char *what_happened)
{
    slot->pause = backoff_longer(slot->pause, FIRST_PAUSE, LONGEST_PAUSE);
    slot->start_at = now + slot->pause;
    log_warning("pool: worker %s %s; the next may start in %.1f s", slot->identity, what_happened,
                (double)slot->pause / SECOND);
}

static void start(struct launcher *launcher, struct worker_slot *slot, enum worker_health health, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    struct command_line line;
    if (template_fill(&arena, launcher->template, launcher->address, slot->identity, &line) < 0 ||
        child_start(&slot->child, &line, launcher->limits, (size_t)(slot - launcher->slots)) < 0) {
        back_off(slot, now, arena_printf(&arena, "could not be started: %s", error_message()));
        return;
    }
    slot->well_at = slot->unwell_at = now;
    slot->is_relief = health == WORKER_HUNG;
    slot->is_killed = false;
    log_info("pool: started worker %s as process %d", slot->identity, (int)slot->child.pid);
}

static void look_after(const struct launcher *launcher, struct worker_slot *slot, enum worker_health health,
                       int64_t now)
{
    slot->is_relief &= health == WORKER_HUNG;
    if (health == WORKER_WELL) {
        slot->well_at = now;
        if (now - slot->unwell_at >= PROVEN_AFTER)
            slot->pause = 0;
        return;
    }
    slot->unwell_at = now;
    bool hangs = health == WORKER_HUNG && !slot->is_relief;
    if (slot->is_killed || (!hangs && now - slot->well_at < launcher->patience))
        return;
    log_warning("pool: worker %s %s; killing it", slot->identity, hangs ? "hangs" : "does not connect");
    child_signal(&slot->child, SIGKILL);
    slot->is_killed = true;
}

void launcher_tend(struct launcher *launcher, worker_health_of *health, void *context)
{
    AUTO_ARENA struct arena arena = {0};
    int64_t now = clock_monotonic();
    int starts = 0;
    for (struct worker_slot *slot = launcher->slots; slot < launcher->slots + launcher->slot_count; slot++) {
        const char *end = slot->child.pid ? child_reap(&slot->child, &arena, false) : NULL;
        if (end)
            back_off(slot, now, end);
        enum worker_health found = health(context, slot->identity);
        if (slot->child.pid)
            look_after(launcher, slot, found, now);
        else if (found != WORKER_WELL && now >= slot->start_at && starts++ < STARTS_AT_ONCE)
            start(launcher, slot, found, now);
    }
}
