#include "core/text.h"
#include "pool/coordinator/state.h"

#include <stdio.h>
#include <utlist.h>

enum { MOST_CAPACITY = 10000 };

/* A worker that has lost its bots keeps its connection for a while: it may only be slow. */
enum { LEASES_OF_PATIENCE = 3 };

/* Latencies well below this are all as good as each other. */
#define LATENCY_FLOOR 20.0

struct remote_worker *workers_find(const struct coordinator *coordinator, uint64_t connection)
{
    struct remote_worker *worker;
    LL_SEARCH_SCALAR(coordinator->workers, worker, connection, connection);
    return worker;
}

static struct remote_worker *named(const struct coordinator *coordinator, const char *identity)
{
    struct remote_worker *worker = coordinator->workers;
    while (worker && !text_equal(worker->identity, identity))
        worker = worker->next;
    return worker;
}

static struct remote_worker *add_worker(struct coordinator *coordinator, const char *identity,
                                        uint64_t session)
{
    struct remote_worker *worker = must_allocate(1, sizeof *worker);
    snprintf(worker->identity, sizeof worker->identity, "%s", identity);
    worker->session = session;
    worker->heard_at = coordinator->now;
    worker->pinged_at = worker->noted_alive_at = NEVER;
    LL_APPEND(coordinator->workers, worker);
    return worker;
}

static bool is_alive(const struct coordinator *coordinator, const char *identity, uint64_t session)
{
    return coordinator->ports.is_alive(coordinator->ports.context, identity, session);
}

struct remote_worker *workers_expect(struct coordinator *coordinator, const char *identity, uint64_t session)
{
    struct remote_worker *worker = named(coordinator, identity);
    if (worker)
        return worker->session == session ? worker : NULL;
    return is_alive(coordinator, identity, session) ? add_worker(coordinator, identity, session) : NULL;
}

void workers_drop(struct coordinator *coordinator, struct remote_worker *worker)
{
    while (worker->bots)
        lease_lose_worker(coordinator, worker->bots);
    LL_DELETE(coordinator->workers, worker);
    free(worker);
}

void workers_dismiss(struct coordinator *coordinator, struct remote_worker *worker,
                     Communication__ErrorCode code, const char *description)
{
    if (worker->connection)
        coordinator->ports.hang_up(coordinator->ports.context, worker->connection, code, description);
    workers_drop(coordinator, worker);
}

static void welcome(struct coordinator *coordinator, const struct remote_worker *worker)
{
    uint32_t pauses[MOST_RETRIES];
    for (size_t i = 0; i < coordinator->retry_count; i++)
        pauses[i] = (uint32_t)coordinator->retry_pauses[i];
    pb_welcome terms = COMMUNICATION__WELCOME__INIT;
    terms.heartbeat_ms = (uint32_t)coordinator->settings->pool_heartbeat;
    terms.lease_ms = (uint32_t)coordinator->settings->pool_lease;
    terms.n_reconnect_ms = coordinator->retry_count;
    terms.reconnect_ms = pauses;
    coordinator->ports.send(coordinator->ports.context, worker->connection,
                            &TO_WORKER_MESSAGE(WELCOME, .welcome = &terms));
}

void workers_greet(struct coordinator *coordinator, uint64_t connection, const pb_hello *hello)
{
    struct remote_worker *worker = named(coordinator, hello->identity);
    bool is_expected = worker && !worker->connection && worker->session == hello->session &&
                       is_alive(coordinator, worker->identity, worker->session);
    if (worker && !is_expected)
        workers_dismiss(coordinator, worker,
                        worker->session == hello->session ? WIRE_ERROR(NO_ERROR) : WIRE_ERROR(REPLACED),
                        "another worker has connected with this identity");
    if (!is_expected)
        worker = add_worker(coordinator, hello->identity, hello->session);
    worker->connection = connection;
    worker->capacity = hello->capacity ? MIN(hello->capacity, (uint32_t)MOST_CAPACITY)
                                       : (uint32_t)coordinator->settings->pool_worker_bots;
    worker->heard_at = coordinator->now;
    worker->has_new_leases = worker->load > 0;
    coordinator->has_new_worker = true;
    welcome(coordinator, worker);
}

void workers_take_heartbeat(struct coordinator *coordinator, struct remote_worker *worker,
                            const pb_heartbeat *heartbeat)
{
    size_t renewed = 0;
    worker->heard_at = coordinator->now;
    for (size_t i = 0; i < heartbeat->n_leases; i++) {
        struct bot *bot = bot_find(coordinator, heartbeat->leases[i]->bot);
        if (bot)
            lease_check_expiry(coordinator, bot);
        if (bot && bot->worker == worker && bot->lease.epoch == heartbeat->leases[i]->epoch) {
            lease_renew(coordinator, bot);
            renewed++;
        }
    }
    worker->is_out_of_step = renewed != worker->load || renewed != heartbeat->n_leases;
    if (renewed && coordinator->now - worker->noted_alive_at >= coordinator->settings->pool_heartbeat / 2) {
        worker->noted_alive_at = coordinator->now;
        coordinator->ports.note_alive(coordinator->ports.context, worker->identity, worker->session);
    }
}

void workers_take_pong(struct coordinator *coordinator, struct remote_worker *worker, const pb_ping *pong)
{
    if (pong->stamp > (uint64_t)coordinator->now)
        return;
    int64_t round_trip = MIN(coordinator->now - (int64_t)pong->stamp, coordinator->settings->pool_lease);
    worker->latency += ((double)round_trip - worker->latency) / 4;
}

static bool is_prompt(const struct coordinator *coordinator, const struct remote_worker *worker)
{
    return worker->connection &&
           coordinator->now - worker->heard_at <= 2 * coordinator->settings->pool_heartbeat;
}

struct remote_worker *workers_choose(const struct coordinator *coordinator,
                                     const struct remote_worker *avoided)
{
    struct remote_worker *best = NULL;
    double best_score = -1;
    for (struct remote_worker *worker = coordinator->workers; worker; worker = worker->next) {
        if (worker->load >= worker->capacity || !is_prompt(coordinator, worker))
            continue;
        double score =
            worker == avoided ? 0 : (worker->capacity - worker->load) / (LATENCY_FLOOR + worker->latency);
        if (score > best_score) {
            best = worker;
            best_score = score;
        }
    }
    return best;
}

int64_t workers_capacity(const struct coordinator *coordinator)
{
    int64_t capacity = 0;
    for (const struct remote_worker *worker = coordinator->workers; worker; worker = worker->next)
        capacity += is_prompt(coordinator, worker) ? worker->capacity : worker->load;
    return capacity;
}

void workers_drop_the_silent(struct coordinator *coordinator)
{
    struct remote_worker *worker, *next;
    LL_FOREACH_SAFE (coordinator->workers, worker, next) {
        bool is_gone =
            worker->connection
                ? coordinator->now - worker->heard_at > LEASES_OF_PATIENCE * coordinator->settings->pool_lease
                : !worker->load || !is_alive(coordinator, worker->identity, worker->session);
        if (is_gone)
            workers_dismiss(coordinator, worker, WIRE_ERROR(NO_ERROR), "");
    }
}

static void send_leases(struct coordinator *coordinator, struct remote_worker *worker)
{
    pb_lease *each = arena_alloc(&coordinator->arena, (worker->load + 1) * sizeof *each);
    pb_leases leases = COMMUNICATION__LEASES__INIT;
    leases.leases = arena_alloc(&coordinator->arena, (worker->load + 1) * sizeof(pb_lease *));
    for (const struct bot *bot = worker->bots; bot; bot = bot->next_of_worker) {
        *each = lease_message(bot);
        leases.leases[leases.n_leases++] = each++;
    }
    worker->has_new_leases = worker->is_out_of_step = false;
    worker->told_at = coordinator->now;
    coordinator->ports.send(coordinator->ports.context, worker->connection,
                            &TO_WORKER_MESSAGE(LEASES, .leases = &leases));
}

void workers_tell(struct coordinator *coordinator)
{
    int64_t now = coordinator->now, heartbeat = coordinator->settings->pool_heartbeat;
    for (struct remote_worker *worker = coordinator->workers; worker; worker = worker->next) {
        if (!worker->connection)
            continue;
        if (worker->has_new_leases || (worker->is_out_of_step && now - worker->told_at >= heartbeat))
            send_leases(coordinator, worker);
        if (now - worker->pinged_at < heartbeat)
            continue;
        pb_ping ping = COMMUNICATION__PING__INIT;
        ping.stamp = (uint64_t)now;
        worker->pinged_at = now;
        coordinator->ports.send(coordinator->ports.context, worker->connection,
                                &TO_WORKER_MESSAGE(PING, .ping = &ping));
    }
}

int64_t coordinator_silence_of(const struct coordinator *coordinator, const char *identity)
{
    const struct remote_worker *worker = named(coordinator, identity);
    return worker ? coordinator->now - worker->heard_at : -1;
}
