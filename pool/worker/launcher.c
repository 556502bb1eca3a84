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
struct post {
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
    struct post *posts;
    size_t post_count;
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
    made->post_count = (size_t)settings->pool_workers;
    made->posts = arena_alloc(&arena, made->post_count * sizeof *made->posts);
    for (size_t i = 0; i < made->post_count; i++)
        made->posts[i].identity = arena_printf(&arena, "local-%zu", i + 1);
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
    struct post *posts = (*launcher)->posts, *end = posts + (*launcher)->post_count;
    for (struct post *post = posts; post < end; post++) {
        child_signal(&post->child, SIGTERM);
        child_signal(&post->child, SIGCONT);
    }
    int64_t deadline = clock_monotonic() + TIME_TO_STOP;
    for (struct post *post = posts; post < end; post++) {
        while (post->child.pid && !child_reap(&post->child, &arena, false) && clock_monotonic() < deadline)
            poll(NULL, 0, LOOK_EVERY);
        child_signal(&post->child, SIGKILL);
        if (post->child.pid)
            child_reap(&post->child, &arena, true);
    }
    *launcher = NULL;
}

static void back_off(struct post *post, int64_t now, const char *what_happened)
{
    post->pause = backoff_longer(post->pause, FIRST_PAUSE, LONGEST_PAUSE);
    post->start_at = now + post->pause;
    log_warning("pool: worker %s %s; the next may start in %.1f s", post->identity, what_happened,
                (double)post->pause / SECOND);
}

static void start(struct launcher *launcher, struct post *post, enum worker_health health, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    struct command_line line;
    if (template_fill(&arena, launcher->template, launcher->address, post->identity, &line) < 0 ||
        child_start(&post->child, &line, launcher->limits, (size_t)(post - launcher->posts)) < 0) {
        back_off(post, now, arena_printf(&arena, "could not be started: %s", error_message()));
        return;
    }
    post->well_at = post->unwell_at = now;
    post->is_relief = health == WORKER_HUNG;
    post->is_killed = false;
    log_info("pool: started worker %s as process %d", post->identity, (int)post->child.pid);
}

static void look_after(const struct launcher *launcher, struct post *post, enum worker_health health,
                       int64_t now)
{
    post->is_relief &= health == WORKER_HUNG;
    if (health == WORKER_WELL) {
        post->well_at = now;
        if (now - post->unwell_at >= PROVEN_AFTER)
            post->pause = 0;
        return;
    }
    post->unwell_at = now;
    bool hangs = health == WORKER_HUNG && !post->is_relief;
    if (post->is_killed || (!hangs && now - post->well_at < launcher->patience))
        return;
    log_warning("pool: worker %s %s; killing it", post->identity, hangs ? "hangs" : "does not connect");
    child_signal(&post->child, SIGKILL);
    post->is_killed = true;
}

void launcher_tend(struct launcher *launcher, worker_health_of *health, void *context)
{
    AUTO_ARENA struct arena arena = {0};
    int64_t now = clock_monotonic();
    int starts = 0;
    for (struct post *post = launcher->posts; post < launcher->posts + launcher->post_count; post++) {
        const char *end = post->child.pid ? child_reap(&post->child, &arena, false) : NULL;
        if (end)
            back_off(post, now, end);
        enum worker_health found = health(context, post->identity);
        if (post->child.pid)
            look_after(launcher, post, found, now);
        else if (found != WORKER_WELL && now >= post->start_at && starts++ < STARTS_AT_ONCE)
            start(launcher, post, found, now);
    }
}
