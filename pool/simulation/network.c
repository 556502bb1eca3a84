#include "core/heap.h"
#include "core/text.h"
#include "pool/simulation/model.h"

#include <stdio.h>
#include <utlist.h>

#define RESTART_PAUSE SECOND

static struct packet *post(struct station *station, struct packet **queue, const void *message, int64_t delay)
{
    size_t length = message ? protobuf_c_message_get_packed_size(message) : 0;
    struct packet *packet = must_allocate(1, sizeof *packet + length);
    *packet = (struct packet){.due = station->simulation->now + station->latency + delay,
                              .connection = station->connection,
                              .is_end = !message,
                              .length = length};
    if (message)
        protobuf_c_message_pack(message, packet->bytes);
    DL_APPEND(*queue, packet);
    return packet;
}

/* Worse than a stream can be: a message may overtake another, or come twice. */
static void post_unreliably(struct station *station, struct packet **queue, const void *message)
{
    struct simulation *simulation = station->simulation;
    bool is_delayed = simulation->has_faults && one_in(simulation, 25);
    bool is_doubled = simulation->has_faults && one_in(simulation, 25);
    post(station, queue, message, is_delayed ? between(simulation, 0, LONGEST_DELAY) : 0);
    if (is_delayed)
        tally(simulation->faults, "delay");
    if (is_doubled) {
        post(station, queue, message, between(simulation, 0, LONGEST_DELAY));
        tally(simulation->faults, "duplicate");
    }
}

/* Takes the first that is due off the queue. */
static struct packet *arrival(const struct station *station, struct packet **queue)
{
    int64_t now = station->simulation->now;
    struct packet *packet = now < station->cut_until ? NULL : *queue;
    while (packet && packet->due > now)
        packet = packet->next;
    if (packet)
        DL_DELETE(*queue, packet);
    return packet;
}

static void discard(struct packet **queue)
{
    for (struct packet *packet = *queue, *next; packet; packet = next) {
        next = packet->next;
        free(packet);
    }
    *queue = NULL;
}

static void send_to_coordinator(void *context, const pb_from_worker *message)
{
    struct station *station = context;
    pb_command *command = message->message_case == FROM_WORKER(DECISION) ? message->decision->command : NULL;
    /* As from a worker that goes by what it saw before its last command. */
    if (command && command->expected_version && station->simulation->has_faults &&
        one_in(station->simulation, 50)) {
        command->expected_version--;
        tally(station->simulation->faults, "old snapshot");
    }
    if (message->message_case == FROM_WORKER(HELLO))
        post(station, &station->to_coordinator, message, 0);
    else
        post_unreliably(station, &station->to_coordinator, message);
}

void network_add_station(struct simulation *simulation)
{
    struct station station = {.simulation = simulation, .latency = between(simulation, 0, 60)};
    snprintf(station.identity, sizeof station.identity, "worker-%u",
             (unsigned)simulation->stations.count % 100000 + 1);
    LIST_ADD(&simulation->arena, simulation->stations, station);
}

static void disconnect(struct station *station)
{
    if (station->connection)
        post(station, &station->to_coordinator, NULL, 0);
    station->connection = 0;
    discard(&station->to_worker);
}

void station_kill(struct station *station, int64_t back_at)
{
    disconnect(station);
    worker_close(&station->worker);
    station->worker = (struct worker){0};
    station->connect_at = back_at;
    station->frozen_until = 0;
    station->has_lapsed = false;
}

void station_close(struct station *station)
{
    station_kill(station, 0);
    discard(&station->to_coordinator);
}

static void try_again(struct station *station)
{
    disconnect(station);
    int64_t pause = worker_disconnected(&station->worker);
    station->connect_at = station->simulation->now + pause;
    if (pause < 0)
        station_kill(station, station->simulation->now + RESTART_PAUSE);
}

static void connect_station(struct station *station)
{
    struct simulation *simulation = station->simulation;
    if (!station->worker.session)
        station->worker = (struct worker){.identity = station->identity,
                                          .session = ++simulation->last_connection,
                                          .send = send_to_coordinator,
                                          .context = station};
    if (!simulation->coordinator || simulation->now < station->cut_until) {
        try_again(station);
        return;
    }
    station->connection = ++simulation->last_connection;
    worker_connected(&station->worker, simulation->now);
}

void station_run(struct station *station)
{
    struct simulation *simulation = station->simulation;
    if (simulation->now < station->frozen_until)
        return;
    for (size_t i = 0; station->has_lapsed && i < simulation->figures.count; i++)
        observe_lapse(&simulation->observer, (uint32_t)i + 1, station->worker.session);
    station->has_lapsed = false;
    if (!station->connection && simulation->now >= station->connect_at)
        connect_station(station);
    for (struct packet *packet; (packet = arrival(station, &station->to_worker)); free(packet)) {
        AUTO_ARENA struct arena arena = {0};
        if (packet->is_final)
            station_kill(station, simulation->now + RESTART_PAUSE);
        else if (packet->is_end)
            try_again(station);
        else
            worker_hear(
                &station->worker,
                PB_UNPACK(&arena, communication__to_worker, ((pb_bytes){packet->length, packet->bytes})),
                simulation->now);
    }
    if (station->connection && worker_tend(&station->worker, simulation->now) < 0)
        try_again(station);
}

void network_deliver_to_coordinator(struct simulation *simulation)
{
    FOR_EACH (station, simulation->stations) {
        for (struct packet *packet; (packet = arrival(station, &station->to_coordinator)); free(packet)) {
            AUTO_ARENA struct arena arena = {0};
            if (packet->is_end)
                coordinator_lose_connection(simulation->coordinator, packet->connection, simulation->now);
            else
                coordinator_hear(simulation->coordinator, packet->connection,
                                 PB_UNPACK(&arena, communication__from_worker,
                                           ((pb_bytes){packet->length, packet->bytes})),
                                 simulation->now);
        }
    }
}

void network_lose_coordinator(struct simulation *simulation)
{
    FOR_EACH (station, simulation->stations) {
        discard(&station->to_coordinator);
        if (station->connection)
            post(station, &station->to_worker, NULL, 0);
    }
}

static struct station *connected_as(struct simulation *simulation, uint64_t connection)
{
    FOR_EACH (station, simulation->stations)
        if (station->connection == connection)
            return station;
    return NULL;
}

static void send_to_worker(void *simulation, uint64_t connection, const pb_to_worker *message)
{
    struct station *station = connected_as(simulation, connection);
    if (station)
        post_unreliably(station, &station->to_worker, message);
}

static void hang_up(void *simulation, uint64_t connection, Communication__ErrorCode code,
                    const char *description)
{
    (void)description;
    struct station *station = connected_as(simulation, connection);
    if (station)
        post(station, &station->to_worker, NULL, 0)->is_final = code != WIRE_ERROR(NO_ERROR);
}

static struct station *named(struct simulation *simulation, const char *identity)
{
    FOR_EACH (station, simulation->stations)
        if (text_equal(station->identity, identity))
            return station;
    abort();
}

static void note_alive(void *context, const char *identity, uint64_t session)
{
    struct simulation *simulation = context;
    struct station *station = named(simulation, identity);
    station->alive_session = session;
    station->alive_until = simulation->now + simulation->settings.pool_lease;
}

static bool is_alive(void *context, const char *identity, uint64_t session)
{
    struct simulation *simulation = context;
    const struct station *station = named(simulation, identity);
    return simulation->has_redis && station->alive_session == session &&
           simulation->now < station->alive_until;
}

struct coordinator_ports network_ports(struct simulation *simulation)
{
    return (struct coordinator_ports){send_to_worker, hang_up, note_alive, is_alive, simulation};
}
