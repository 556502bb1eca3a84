#include "core/text.h"
#include "pool/coordinator/state.h"

#include <stdio.h>
#include <utlist.h>

enum { MOST_CAPACITY = 10000 };

/* A worker that has lost its bots keeps its connection for a while: it may only be slow. */
enum { LEASES_OF_PATIENCE = 3 };

/* Latencies well below this are all as good as each other. */
#define LATENCY_FLOOR 20.0

struct hand *crew_find(const struct coordinator *coordinator, uint64_t connection)
{
    struct hand *hand;
    LL_SEARCH_SCALAR(coordinator->hands, hand, connection, connection);
    return hand;
}

static struct hand *named(const struct coordinator *coordinator, const char *identity)
{
    struct hand *hand = coordinator->hands;
    while (hand && !text_equal(hand->identity, identity))
        hand = hand->next;
    return hand;
}

static struct hand *hire(struct coordinator *coordinator, const char *identity, uint64_t session)
{
    struct hand *hand = must_allocate(1, sizeof *hand);
    snprintf(hand->identity, sizeof hand->identity, "%s", identity);
    hand->session = session;
    hand->heard_at = coordinator->now;
    hand->pinged_at = hand->noted_alive_at = NEVER;
    LL_APPEND(coordinator->hands, hand);
    return hand;
}

static bool is_alive(const struct coordinator *coordinator, const char *identity, uint64_t session)
{
    return coordinator->ports.is_alive(coordinator->ports.context, identity, session);
}

struct hand *crew_expect(struct coordinator *coordinator, const char *identity, uint64_t session)
{
    struct hand *hand = named(coordinator, identity);
    if (hand)
        return hand->session == session ? hand : NULL;
    return is_alive(coordinator, identity, session) ? hire(coordinator, identity, session) : NULL;
}

void crew_drop(struct coordinator *coordinator, struct hand *hand)
{
    while (hand->bots)
        lease_lose_worker(coordinator, hand->bots);
    LL_DELETE(coordinator->hands, hand);
    free(hand);
}

void crew_dismiss(struct coordinator *coordinator, struct hand *hand, Communication__ErrorCode code,
                  const char *description)
{
    if (hand->connection)
        coordinator->ports.hang_up(coordinator->ports.context, hand->connection, code, description);
    crew_drop(coordinator, hand);
}

static void welcome(struct coordinator *coordinator, const struct hand *hand)
{
    uint32_t pauses[MOST_RETRIES];
    for (size_t i = 0; i < coordinator->retry_count; i++)
        pauses[i] = (uint32_t)coordinator->retry_pauses[i];
    pb_welcome terms = COMMUNICATION__WELCOME__INIT;
    terms.heartbeat_ms = (uint32_t)coordinator->settings->pool_heartbeat;
    terms.lease_ms = (uint32_t)coordinator->settings->pool_lease;
    terms.n_reconnect_ms = coordinator->retry_count;
    terms.reconnect_ms = pauses;
    coordinator->ports.send(coordinator->ports.context, hand->connection,
                            &TO_WORKER_MESSAGE(WELCOME, .welcome = &terms));
}

void crew_greet(struct coordinator *coordinator, uint64_t connection, const pb_hello *hello)
{
    struct hand *hand = named(coordinator, hello->identity);
    bool is_expected = hand && !hand->connection && hand->session == hello->session &&
                       is_alive(coordinator, hand->identity, hand->session);
    if (hand && !is_expected)
        crew_dismiss(coordinator, hand,
                     hand->session == hello->session ? WIRE_ERROR(NO_ERROR) : WIRE_ERROR(REPLACED),
                     "another worker has connected with this identity");
    if (!is_expected)
        hand = hire(coordinator, hello->identity, hello->session);
    hand->connection = connection;
    hand->capacity = hello->capacity ? MIN(hello->capacity, (uint32_t)MOST_CAPACITY)
                                     : (uint32_t)coordinator->settings->pool_worker_bots;
    hand->heard_at = coordinator->now;
    hand->has_new_leases = hand->load > 0;
    coordinator->has_new_hand = true;
    welcome(coordinator, hand);
}

void crew_take_heartbeat(struct coordinator *coordinator, struct hand *hand, const pb_heartbeat *heartbeat)
{
    size_t renewed = 0;
    hand->heard_at = coordinator->now;
    for (size_t i = 0; i < heartbeat->n_leases; i++) {
        struct bot *bot = bot_find(coordinator, heartbeat->leases[i]->bot);
        if (bot)
            lease_check_expiry(coordinator, bot);
        if (bot && bot->hand == hand && bot->lease.epoch == heartbeat->leases[i]->epoch) {
            lease_renew(coordinator, bot);
            renewed++;
        }
    }
    hand->is_out_of_step = renewed != hand->load || renewed != heartbeat->n_leases;
    if (renewed && coordinator->now - hand->noted_alive_at >= coordinator->settings->pool_heartbeat / 2) {
        hand->noted_alive_at = coordinator->now;
        coordinator->ports.note_alive(coordinator->ports.context, hand->identity, hand->session);
    }
}

void crew_take_pong(struct coordinator *coordinator, struct hand *hand, const pb_ping *pong)
{
    if (pong->stamp > (uint64_t)coordinator->now)
        return;
    int64_t round_trip = MIN(coordinator->now - (int64_t)pong->stamp, coordinator->settings->pool_lease);
    hand->latency += ((double)round_trip - hand->latency) / 4;
}

static bool is_prompt(const struct coordinator *coordinator, const struct hand *hand)
{
    return hand->connection && coordinator->now - hand->heard_at <= 2 * coordinator->settings->pool_heartbeat;
}

struct hand *crew_choose(const struct coordinator *coordinator, const struct hand *avoided)
{
    struct hand *best = NULL;
    double best_score = -1;
    for (struct hand *hand = coordinator->hands; hand; hand = hand->next) {
        if (hand->load >= hand->capacity || !is_prompt(coordinator, hand))
            continue;
        double score = hand == avoided ? 0 : (hand->capacity - hand->load) / (LATENCY_FLOOR + hand->latency);
        if (score > best_score) {
            best = hand;
            best_score = score;
        }
    }
    return best;
}

int64_t crew_capacity(const struct coordinator *coordinator)
{
    int64_t capacity = 0;
    for (const struct hand *hand = coordinator->hands; hand; hand = hand->next)
        capacity += is_prompt(coordinator, hand) ? hand->capacity : hand->load;
    return capacity;
}

void crew_drop_the_silent(struct coordinator *coordinator)
{
    struct hand *hand, *next;
    LL_FOREACH_SAFE (coordinator->hands, hand, next) {
        bool is_gone =
            hand->connection
                ? coordinator->now - hand->heard_at > LEASES_OF_PATIENCE * coordinator->settings->pool_lease
                : !hand->load || !is_alive(coordinator, hand->identity, hand->session);
        if (is_gone)
            crew_dismiss(coordinator, hand, WIRE_ERROR(NO_ERROR), "");
    }
}

static void send_leases(struct coordinator *coordinator, struct hand *hand)
{
    pb_lease *each = arena_alloc(&coordinator->arena, (hand->load + 1) * sizeof *each);
    pb_leases leases = COMMUNICATION__LEASES__INIT;
    leases.leases = arena_alloc(&coordinator->arena, (hand->load + 1) * sizeof(pb_lease *));
    for (const struct bot *bot = hand->bots; bot; bot = bot->next_of_hand) {
        *each = lease_message(bot);
        leases.leases[leases.n_leases++] = each++;
    }
    hand->has_new_leases = hand->is_out_of_step = false;
    hand->told_at = coordinator->now;
    coordinator->ports.send(coordinator->ports.context, hand->connection,
                            &TO_WORKER_MESSAGE(LEASES, .leases = &leases));
}

void crew_tell(struct coordinator *coordinator)
{
    int64_t now = coordinator->now, heartbeat = coordinator->settings->pool_heartbeat;
    for (struct hand *hand = coordinator->hands; hand; hand = hand->next) {
        if (!hand->connection)
            continue;
        if (hand->has_new_leases || (hand->is_out_of_step && now - hand->told_at >= heartbeat))
            send_leases(coordinator, hand);
        if (now - hand->pinged_at < heartbeat)
            continue;
        pb_ping ping = COMMUNICATION__PING__INIT;
        ping.stamp = (uint64_t)now;
        hand->pinged_at = now;
        coordinator->ports.send(coordinator->ports.context, hand->connection,
                                &TO_WORKER_MESSAGE(PING, .ping = &ping));
    }
}

int64_t coordinator_silence_of(const struct coordinator *coordinator, const char *identity)
{
    const struct hand *hand = named(coordinator, identity);
    return hand ? coordinator->now - hand->heard_at : -1;
}
