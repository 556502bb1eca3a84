#include "pool/worker/worker.h"

#include "core/clock.h"
#include "pool/worker/decide.h"

/* The pauses and the lease that hold until a coordinator's Welcome gives its own. */
static const int64_t USUAL_PAUSES[] = {100, 250, SECOND, 5 * SECOND};
#define USUAL_LEASE (5 * SECOND)
#define SHORTEST_HEARTBEAT INT64_C(10)

void worker_close(struct worker *worker)
{
    arena_reset(&worker->arena);
    worker->leases = NULL;
}

void worker_connected(struct worker *worker, int64_t now)
{
    pb_hello hello = COMMUNICATION__HELLO__INIT;
    hello.identity = (char *)worker->identity;
    hello.token = (char *)(worker->token ? worker->token : "");
    hello.session = worker->session;
    hello.capacity = worker->capacity;
    worker->heard_at = now;
    worker->send(worker->context, &FROM_WORKER_MESSAGE(HELLO, .hello = &hello));
}

static void beat(struct worker *worker, int64_t now)
{
    pb_heartbeat heartbeat = COMMUNICATION__HEARTBEAT__INIT;
    if (worker->leases) {
        heartbeat.n_leases = worker->leases->n_leases;
        heartbeat.leases = worker->leases->leases;
    }
    worker->beat_at = now;
    worker->send(worker->context, &FROM_WORKER_MESSAGE(HEARTBEAT, .heartbeat = &heartbeat));
}

static void take_welcome(struct worker *worker, const pb_welcome *welcome, int64_t now)
{
    worker->is_welcome = true;
    worker->retries = 0;
    worker->beat_at = now;
    worker->heartbeat = MAX((int64_t)welcome->heartbeat_ms, SHORTEST_HEARTBEAT);
    worker->lease = welcome->lease_ms;
    worker->pause_count = MIN(welcome->n_reconnect_ms, (size_t)MOST_RETRIES);
    for (size_t i = 0; i < worker->pause_count; i++)
        worker->pauses[i] = welcome->reconnect_ms[i];
}

void worker_hear(struct worker *worker, const pb_to_worker *message, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    worker->heard_at = now;
    if (message->message_case == TO_WORKER(WELCOME)) {
        take_welcome(worker, message->welcome, now);
    } else if (message->message_case == TO_WORKER(LEASES)) {
        worker_close(worker);
        worker->leases = pb_copy(&worker->arena, message->leases);
        beat(worker, now);
    } else if (message->message_case == TO_WORKER(PING)) {
        worker->send(worker->context, &FROM_WORKER_MESSAGE(PONG, .pong = message->ping));
    } else if (message->message_case == TO_WORKER(TURN)) {
        worker->send(worker->context,
                     &FROM_WORKER_MESSAGE(DECISION, .decision = decide(&arena, message->turn)));
    }
}

int64_t worker_tend(struct worker *worker, int64_t now)
{
    int64_t patience = worker->heard_at + (worker->lease ? worker->lease : USUAL_LEASE) - now;
    if (patience <= 0)
        return -1;
    if (!worker->is_welcome)
        return patience;
    if (now - worker->beat_at >= worker->heartbeat)
        beat(worker, now);
    return MIN(patience, worker->beat_at + worker->heartbeat - now);
}

int64_t worker_disconnected(struct worker *worker)
{
    worker_close(worker);
    worker->is_welcome = false;
    const int64_t *pauses = worker->pause_count ? worker->pauses : USUAL_PAUSES;
    size_t count = worker->pause_count ? worker->pause_count : COUNT_OF(USUAL_PAUSES);
    return worker->retries < count ? pauses[worker->retries++] : -1;
}
