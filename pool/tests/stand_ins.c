#include "pool/tests/stand_ins.h"

#include <stdio.h>

struct coordinator *coordinator;
int64_t now, tick_ms;
bool has_redis, game_is_down;
const char *server;
struct match_record matches[MATCHES];
order_log orders;
struct played_bot bots[BOTS];
struct played_worker workers[WORKERS];

static struct changes counters;
static pb_plan *plans[MATCHES];

void hear(uint64_t connection, int kind, void *message)
{
    pb_from_worker sent = COMMUNICATION__FROM_WORKER__INIT;
    sent.message_case = kind;
    sent.hello = message;
    coordinator_hear(coordinator, connection, &sent, now);
}

static void sent_to(void *context, uint64_t connection, const pb_to_worker *message)
{
    (void)context;
    const pb_to_worker *copy = pb_copy(&test_arena, message);
    if (copy->message_case == TO_WORKER(LEASES))
        workers[connection].leases = copy->leases;
    if (copy->message_case == TO_WORKER(ACK))
        workers[connection].last_word = copy->ack->outcome;
    if (copy->message_case == TO_WORKER(TURN)) {
        bots[copy->turn->lease->bot].turn = copy->turn;
        bots[copy->turn->lease->bot].turns++;
    }
}

static void hung_up(void *context, uint64_t connection, Communication__ErrorCode code,
                    const char *description)
{
    (void)context;
    workers[connection].is_up = false;
    workers[connection].last_word = format("%d: %s", code, description);
}

static void noted(void *context, const char *identity, uint64_t session)
{
    (void)context, (void)identity, (void)session;
}

static bool is_alive(void *context, const char *identity, uint64_t session)
{
    (void)context, (void)identity, (void)session;
    return has_redis;
}

void take_over(void)
{
    coordinator_free(&coordinator);
    coordinator =
        coordinator_new(&settings, (struct coordinator_ports){sent_to, hung_up, noted, is_alive, NULL},
                        counters.last_epoch, counters.last_order, now);
    for (int id = 1; id < MATCHES; id++)
        if (plans[id])
            coordinator_add_match(coordinator, &matches[id], plans[id]);
    for (int guid = 1; guid < BOTS; guid++)
        if (bots[guid].lease.bot && lifecycle_is_live(bots[guid].lease.state))
            coordinator_adopt_lease(coordinator, &bots[guid].lease);
}

void connect_as(uint64_t connection, const char *identity, uint64_t session, uint32_t capacity)
{
    pb_hello hello = COMMUNICATION__HELLO__INIT;
    hello.identity = (char *)identity;
    hello.session = session;
    hello.capacity = capacity;
    workers[connection].is_up = true;
    workers[connection].leases = NULL;
    hear(connection, FROM_WORKER(HELLO), &hello);
}

void connect_worker(uint64_t connection, uint32_t capacity)
{
    connect_as(connection, format("w%d", (int)connection), connection, capacity);
}

void begin(void)
{
    now = HOUR;
    tick_ms = 50;
    server = "first";
    for (int guid = 1; guid < BOTS; guid++) {
        bots[guid].snapshot = PB_NEW(&test_arena, communication__snapshot);
        bots[guid].snapshot->at = point_new(&test_arena, guid, 0, 0);
        bots[guid].snapshot->health = 100;
        bots[guid].snapshot->level = 10;
    }
    take_over();
}

void queue(uint64_t id, pb_plan *plan)
{
    matches[id] = (struct match_record){.id = id};
    coordinator_add_match(coordinator, &matches[id], plans[id] = plan);
}

static void play_game(void)
{
    if (now % SECOND == 0)
        coordinator_take_pulse(coordinator, tick_ms, now);
    for (uint32_t guid = 1; guid < BOTS; guid++) {
        const struct lease_record *lease = &bots[guid].lease;
        enum standing standing = !lifecycle_is_held(lease->state)    ? STANDING_FREE
                                 : text_equal(lease->server, server) ? STANDING_HELD
                                                                     : STANDING_TAKING;
        struct bot_report report = {.standing = bots[guid].refusal ? bots[guid].refusal : standing,
                                    .epoch = lease->epoch,
                                    .version = bots[guid].version,
                                    .snapshot = bots[guid].snapshot};
        snprintf(report.server, sizeof report.server, "%s", server);
        if (lease->bot)
            coordinator_take_bot_report(coordinator, guid, &report);
    }
}

static void play_worker(uint64_t connection)
{
    pb_heartbeat heartbeat = COMMUNICATION__HEARTBEAT__INIT;
    if (workers[connection].leases) {
        heartbeat.n_leases = workers[connection].leases->n_leases;
        heartbeat.leases = workers[connection].leases->leases;
    }
    hear(connection, FROM_WORKER(HEARTBEAT), &heartbeat);
    pb_ping pong = COMMUNICATION__PING__INIT;
    pong.stamp = (uint64_t)now - workers[connection].lag;
    hear(connection, FROM_WORKER(PONG), &pong);
}

void run(int64_t milliseconds)
{
    for (int64_t end = now + milliseconds; now < end;) {
        now += STEP;
        for (uint64_t connection = 1; connection < WORKERS; connection++)
            if (workers[connection].is_up && !workers[connection].is_frozen)
                play_worker(connection);
        if (!game_is_down)
            play_game();
        const struct changes *changes = coordinator_step(coordinator, now);
        FOR_EACH (match, changes->matches)
            matches[(*match)->id] = **match;
        FOR_EACH (lease, changes->leases) {
            ck_assert_uint_ge((*lease)->epoch, bots[(*lease)->bot].lease.epoch);
            bots[(*lease)->bot].lease = **lease;
        }
        FOR_EACH (order, changes->orders)
            LIST_ADD(&test_arena, orders, *order);
        counters = *changes;
        coordinator_committed(coordinator);
    }
}

pb_plan *under_way(size_t bot_count, size_t walks)
{
    begin();
    connect_worker(1, 0);
    queue(1, walking_plan(1, bot_count, walks));
    run(2 * SECOND);
    ck_assert_int_eq(bots[1].lease.state, ACTING);
    return plans[1];
}

pb_decision *answer_to(const pb_turn *turn, Communication__Verb verb)
{
    pb_decision *decision = PB_NEW(&test_arena, communication__decision);
    decision->lease = pb_copy(&test_arena, turn->lease);
    decision->sequence = turn->sequence;
    if (verb) {
        decision->command = PB_NEW(&test_arena, communication__command);
        *decision->command = (pb_command){decision->command->base,
                                          decision->lease,
                                          turn->version,
                                          turn->sequence,
                                          verb,
                                          .to = point_new(&test_arena, 1, 2, 3)};
    }
    return decision;
}

void decide_as(uint64_t connection, pb_decision *decision)
{
    hear(connection, FROM_WORKER(DECISION), decision);
    run(4 * STEP);
}

void report(uint32_t guid, Communication__Progress progress, const char *reason)
{
    pb_decision *decision = answer_to(bots[guid].turn, VERB(NOTHING));
    decision->progress = progress;
    decision->reason = (char *)reason;
    decide_as(bots[guid].lease.session, decision);
}

const char *match_says(int id)
{
    return format("%s: %s", match_state_name(matches[id].state), matches[id].reason);
}
