#include "pool/worker/serve.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/log.h"
#include "pool/wire/envelope.h"
#include "pool/wire/stream.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define CONNECT_TIME (3 * SECOND)
#define REFUSED (-EACCES)

struct link {
    struct stream stream;
    bool is_jammed;
};

static void send_to_coordinator(void *context, const pb_from_worker *message)
{
    struct link *link = context;
    if (stream_queue(&link->stream, message) < 0)
        link->is_jammed = true;
}

static int hear(struct worker *worker, pb_bytes frame, const char *name)
{
    AUTO_ARENA struct arena arena = {0};
    struct envelope envelope;
    TRY(envelope_open(&arena, frame, &communication__to_worker__descriptor, &envelope));
    if (envelope.control)
        return errorf(REFUSED, "%s was sent away by %s, with error %d: %s", worker->identity, name,
                      envelope.control->error_code, envelope.control->error_description);
    bool was_welcome = worker->is_welcome;
    worker_hear(worker, envelope.message, clock_monotonic());
    if (worker->is_welcome && !was_welcome)
        log_info("%s is connected to %s", worker->identity, name);
    return 0;
}

static int hear_what_has_come(struct worker *worker, struct stream *stream, const char *name)
{
    uint8_t chunk[STREAM_CHUNK];
    pb_bytes input, frame;
    TRY(stream_receive(stream, chunk, &input));
    int r;
    while ((r = frame_read(&stream->reader, &input, LARGEST_FRAME, &frame)) > 0)
        TRY(hear(worker, frame, name));
    return r;
}

/* Succeeds only when told to stop. */
static int converse(struct worker *worker, struct link *link, const char *name, int stop)
{
    worker_connected(worker, clock_monotonic());
    for (;;) {
        /* Read first: one that wakes from a freeze may have been replaced, and must not come back. */
        TRY(hear_what_has_come(worker, &link->stream, name));
        int64_t pause = worker_tend(worker, clock_monotonic());
        if (pause < 0)
            return errorf(-ETIMEDOUT, "the coordinator is silent");
        if (link->is_jammed)
            return errorf(-ENOBUFS, "the coordinator does not read");
        struct pollfd watched[] = {
            {.fd = stop, .events = POLLIN},
            {.fd = link->stream.socket, .events = stream_flush(&link->stream) ? POLLIN : POLLIN | POLLOUT}};
        if (poll(watched, COUNT_OF(watched), (int)MIN(pause, HOUR)) > 0 && watched[0].revents)
            return 0;
    }
}

static int call_once(struct worker *worker, const struct address *address, const char *name, int stop)
{
    int socket = address_connect(address, CONNECT_TIME, stop);
    TRY(socket);
    struct link link = {.stream = stream_on(socket)};
    worker->context = &link;
    int r = converse(worker, &link, name, stop);
    worker->context = NULL;
    stream_close(&link.stream);
    return r;
}

static int keep_calling(struct worker *worker, const struct address *address, const char *name, int stop)
{
    for (;;) {
        int r = call_once(worker, address, name, stop);
        if (r == 0 || r == REFUSED)
            return r;
        if (worker->is_welcome)
            log_warning("%s has lost %s: %s", worker->identity, name, error_message());
        int64_t pause = worker_disconnected(worker);
        if (poll(&(struct pollfd){.fd = stop, .events = POLLIN}, 1, pause < 0 ? 0 : (int)MIN(pause, HOUR)) >
            0)
            return 0;
        if (pause < 0)
            return errorf(-EHOSTUNREACH, "%s cannot reach the coordinator at %s, and gives up: %s",
                          worker->identity, name, error_message());
    }
}

int worker_serve(struct worker *worker, const struct address *address, const char *name)
{
    /* So that `pgrep -x hearsay` finds only sidecars. */
    prctl(PR_SET_NAME, "hearsay-worker");
    while (!worker->session)
        if (getrandom(&worker->session, sizeof worker->session, 0) < 0 && errno != EINTR)
            return errorf(-EIO, "cannot choose a session: %s", strerror(errno));
    worker->send = send_to_coordinator;

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    /* The log may be a pipe whose reader went with the coordinator. */
    signal(SIGPIPE, SIG_IGN);
    int stop = signalfd(-1, &signals, SFD_CLOEXEC);
    if (stop < 0)
        return errorf(-EIO, "cannot wait for signals: %s", strerror(errno));
    int r = keep_calling(worker, address, name, stop);
    close(stop);
    return r;
}
