#include "pool/coordinator/state.h"

#include <assert.h>

/* How many unanswered orders one bot may have. Strays, which bear an older epoch, count apart, so that a
 * worker that has lost the bot cannot block the next. */
enum { MOST_ORDERS = 4, MOST_STRAYS = 2 };

bool orders_have_room(const struct coordinator *coordinator, const struct bot *bot, uint64_t epoch)
{
    /* What the script gets through in half a lease. Behind a longer queue, every order would expire. */
    const struct settings *settings = coordinator->settings;
    int64_t longest_queue =
        settings->pool_commands_per_poll * (settings->pool_lease / 2 / settings->pool_poll_interval);
    return HASH_COUNT(coordinator->open_orders) < longest_queue &&
           (epoch == bot->lease.epoch ? bot->orders < MOST_ORDERS : bot->strays < MOST_STRAYS);
}

void orders_give(struct coordinator *coordinator, struct bot *bot, struct order_record order,
                 uint64_t connection)
{
    order.id = ++coordinator->changes.last_order;
    order.expires_at = coordinator->now + coordinator->settings->pool_lease;
    LIST_ADD(&coordinator->arena, coordinator->changes.orders, order);
    struct open_order *open = must_allocate(1, sizeof *open);
    *open = (struct open_order){.id = order.id,
                                .match = order.match,
                                .epoch = order.epoch,
                                .sequence = order.sequence,
                                .connection = connection,
                                .bot = order.bot,
                                .is_stray = order.epoch != bot->lease.epoch,
                                .given_at = coordinator->now};
    HASH_ADD(hh, coordinator->open_orders, id, sizeof open->id, open);
    if (open->is_stray) {
        bot->strays++;
        return;
    }
    bot->orders++;
    bot->version = MAX(bot->version, order.version + 1);
    bot->has_news = false;
}

/* Whether the snapshot shows all that the bot's orders have done. */
bool orders_are_settled(const struct coordinator *coordinator, const struct bot *bot)
{
    return !coordinator->settings->pool_require_ack || (!bot->orders && bot->seen.version >= bot->version);
}

void orders_answer(struct coordinator *coordinator, uint64_t connection, pb_lease lease, uint64_t sequence,
                   const char *outcome, uint64_t version)
{
    pb_ack ack = COMMUNICATION__ACK__INIT;
    ack.lease = &lease;
    ack.sequence = sequence;
    ack.outcome = (char *)outcome;
    ack.version = version;
    coordinator->ports.send(coordinator->ports.context, connection, &TO_WORKER_MESSAGE(ACK, .ack = &ack));
}

static void close_order(struct coordinator *coordinator, struct open_order *order, uint64_t version)
{
    struct bot *bot = bot_find(coordinator, order->bot);
    if (bot && order->is_stray && bot->strays)
        bot->strays--;
    else if (bot && order->epoch == bot->lease.epoch && --bot->orders == 0)
        bot->version = version;
    HASH_DEL(coordinator->open_orders, order);
    assert(coordinator->open_orders != order); /* which the analyzer cannot work out */
    free(order);
}

id_list coordinator_unanswered_orders(const struct coordinator *coordinator, struct arena *arena)
{
    id_list ids = {0};
    for (const struct open_order *order = coordinator->open_orders; order; order = order->hh.next)
        LIST_ADD(arena, ids, order->id);
    return ids;
}

void coordinator_take_ack(struct coordinator *coordinator, uint64_t id, const char *outcome, uint64_t version)
{
    struct open_order *order;
    HASH_FIND(hh, coordinator->open_orders, &id, sizeof id, order);
    if (!order)
        return;
    pb_lease lease = COMMUNICATION__LEASE__INIT;
    lease.bot = order->bot;
    lease.match = order->match;
    lease.epoch = order->epoch;
    if (order->connection && workers_find(coordinator, order->connection))
        orders_answer(coordinator, order->connection, lease, order->sequence, outcome, version);
    close_order(coordinator, order, version);
}

/* An order that is unanswered for a whole lease has expired, or its ack was lost. Either way the snapshot
 * tells the truth. */
void orders_drop_overdue(struct coordinator *coordinator, bool all)
{
    int64_t cutoff = all ? INT64_MAX : coordinator->now - coordinator->settings->pool_lease - SECOND;
    while (coordinator->open_orders && coordinator->open_orders->given_at < cutoff)
        close_order(coordinator, coordinator->open_orders, 0);
}
