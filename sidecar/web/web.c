#include "sidecar/web/web.h"

#include "core/heap.h"
#include "core/log.h"
#include "sidecar/web/api.h"
#include "sidecar/web/http.h"
#include "sidecar/web/metrics.h"
#include "sidecar/web/rate_limit.h"
#include "sidecar/web/site.h"

#include <inttypes.h>
#include <microhttpd.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MORE_NICENESS = 5, LISTENING_RETRY_MS = 2000 };

struct web {
    pthread_t thread;
    bool has_thread;
    int stop_signal;
    atomic_bool is_stopping, is_leading;
    atomic_int_fast64_t done, failed;

    /* The thread's own. */
    const struct settings *settings;
    const struct gate *gate;
    struct reader reader;
    struct own_counts counts;
    struct rate_limit for_pages, for_monitoring; /* apart, so that a crowd of visitors sets off no alarm */
};

static struct web_reply read_database(struct web *web, const struct web_request *request)
{
    if (text_equal(request->path, "/healthz"))
        return health_reply(&web->reader, request->arena);
    if (!text_equal(request->path, "/metrics"))
        return api_reply(&web->reader, request);
    web->counts.is_leading = web->is_leading;
    web->counts.done = web->done;
    web->counts.failed = web->failed;
    return metrics_reply(&web->reader, request->arena, &web->counts);
}

static struct web_reply route(struct web *web, const struct web_request *request)
{
    struct web_reply reply;
    if (!gate_admits(web->gate, request, &reply))
        return reply;
    bool is_monitoring = text_equal(request->path, "/metrics") || text_equal(request->path, "/healthz");
    if (!is_monitoring && !after_prefix(request->path, API_PREFIX))
        return site_reply(web->settings, request);

    /* The feed is waiting for this thread to end. */
    if (web->is_stopping)
        return with_header(
            refusal(request->arena, MHD_HTTP_SERVICE_UNAVAILABLE, "the sidecar is reloading or stopping"),
            "Retry-After", "1");
    struct rate_limit *rate_limit = is_monitoring ? &web->for_monitoring : &web->for_pages;
    int64_t wait = rate_limit_wait(rate_limit, web->settings), began = clock_microseconds();
    if (wait)
        return with_header(
            refusal(request->arena, MHD_HTTP_TOO_MANY_REQUESTS, "too many requests; the game comes first"),
            "Retry-After", arena_printf(request->arena, "%" PRId64, wait));
    reply = read_database(web, request);
    /* Waiting for a database that is away puts no load on it. */
    if (web->reader.db)
        rate_limit_spend(rate_limit, web->settings, clock_microseconds() - began);
    return reply;
}

static struct web_reply answer(void *context, const struct web_request *request)
{
    struct web *web = context;
    struct web_reply reply = route(web, request);
    if (reply.status >= MHD_HTTP_INTERNAL_SERVER_ERROR)
        web->counts.broken++;
    else if (reply.status >= MHD_HTTP_BAD_REQUEST)
        web->counts.refused++;
    else
        web->counts.served++;
    return reply;
}

static struct http *wait_for_port(struct web *web)
{
    const char *listen = web->settings->web_listen;
    struct http *http = NULL;
    for (bool has_warned = false; !web->is_stopping; has_warned = true) {
        int socket = address_listen(&web->gate->address, listen);
        if (socket >= 0 && http_open(socket, answer, web, &http) >= 0) {
            log_info("the dashboard is at http://%s/", listen);
            break;
        }
        if (!has_warned)
            log_warning("no dashboard for now: %s; web.listen picks another port", error_message());
        poll(&(struct pollfd){web->stop_signal, POLLIN, 0}, 1, LISTENING_RETRY_MS);
    }
    return http;
}

static void *work(void *context)
{
    struct web *web = context;
    /* On Linux this is the thread's alone. */
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, (id_t)gettid()) + MORE_NICENESS);
    struct http *http = wait_for_port(web);
    /* So that the first visitor does not wait for the tally. */
    while (http && !web->is_stopping && reader_tend(&web->reader))
        continue;
    while (http && !web->is_stopping)
        http_serve(http, web->stop_signal, reader_tend(&web->reader) ? 0 : SECOND);
    http_close(&http);
    reader_close(&web->reader);
    return NULL;
}

struct web *web_start(const struct feed *feed, const struct gate *gate)
{
    const struct settings *settings = feed->settings;
    struct web *web = must_allocate(1, sizeof *web);
    web->settings = web->reader.settings = settings;
    web->gate = gate;
    web_note_feed(web, feed, false);
    web->stop_signal = -1;
    if (!*settings->web_listen)
        return web;
    web->stop_signal = eventfd(0, EFD_CLOEXEC);
    int failure = web->stop_signal < 0 ? errno : pthread_create(&web->thread, NULL, work, web);
    web->has_thread = !failure;
    if (failure)
        log_error("no dashboard: cannot start a thread: %s", strerror(failure));
    return web;
}

void web_stop(struct web **stopped)
{
    struct web *web = *stopped;
    if (!web)
        return;
    web->is_stopping = true;
    if (web->has_thread) {
        eventfd_write(web->stop_signal, 1);
        pthread_join(web->thread, NULL);
    }
    if (web->stop_signal >= 0)
        close(web->stop_signal);
    free(web);
    *stopped = NULL;
}

void web_note_feed(struct web *web, const struct feed *feed, bool is_leading)
{
    if (!web)
        return;
    web->is_leading = is_leading;
    web->done = feed->counts.done;
    web->failed = feed->counts.failed;
}
