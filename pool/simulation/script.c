#include "core/text.h"
#include "pool/simulation/model.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

static void follow_lease(struct simulation *simulation, struct figure *figure, const char *server)
{
    uint64_t epoch = figure->fence.epoch;
    figure->fence = rule_follow(simulation->rule, &figure->lease, server);
    if (figure->fence.epoch != epoch)
        figure->doing = VERB(NOTHING);
    if (!lifecycle_is_held(figure->lease.state))
        figure->leader = 0;
}

static void judge(struct simulation *simulation, struct logged_order *logged)
{
    const struct order_record *order = &logged->order;
    struct figure *figure = &simulation->figures.items[order->bot - 1];
    const char *outcome = simulation->now >= order->expires_at ? "expired"
                          : !lifecycle_is_live(figure->lease.state)
                              ? "no_lease"
                              : rule_admit(simulation->rule, order, &figure->fence);
    if (text_equal(outcome, "accepted")) {
        observe_deed(&simulation->observer,
                     (struct observed_command){order->bot, order->epoch, order->version, order->sequence},
                     simulation->load);
        ground_obey(simulation, figure, order);
    }
    tally(simulation->outcomes, outcome);

    char line[256];
    int length = snprintf(line, sizeof line,
                          "%" PRId64 " %" PRIu32 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %s %.2f %.2f %" PRIu64
                          " %.0f %s",
                          simulation->now, order->bot, order->epoch, order->version, order->sequence,
                          order->verb, order->x, order->y, order->target, order->amount, outcome);
    simulation->log_hash =
        XXH3_64bits_withSeed(line, MIN((size_t)length, sizeof line - 1), simulation->log_hash);

    bool is_late = simulation->has_faults && one_in(simulation, 20);
    logged->outcome = arena_strdup(&simulation->arena, outcome);
    logged->version = figure->fence.version;
    logged->acked_at = simulation->now + (is_late ? between(simulation, 0, LONGEST_DELAY) : 0);
}

static void show(struct simulation *simulation, struct figure *figure, const char *server)
{
    AUTO_ARENA struct arena arena = {0};
    pb_snapshot *snapshot = ground_snapshot(simulation, &arena, figure);
    pb_bytes bytes = pb_pack(&arena, snapshot);
    const struct fence_state *fence = &figure->fence;
    uint64_t hash = XXH3_64bits_withSeed(
        bytes.data, bytes.len, random_mix(simulation->load, random_mix(fence->epoch, fence->version)));
    if (hash == figure->shown)
        return;
    figure->shown = hash;
    PB_DROP(figure->report.snapshot);
    figure->report =
        (struct bot_report){.standing = fence->is_open                           ? STANDING_HELD
                                        : lifecycle_is_held(figure->lease.state) ? STANDING_TAKING
                                                                                 : STANDING_FREE,
                            .serial = (uint64_t)simulation->now,
                            .epoch = fence->epoch,
                            .version = fence->version,
                            .sequence = fence->sequence,
                            .snapshot = pb_keep(snapshot)};
    snprintf(figure->report.server, sizeof figure->report.server, "%s", server);
    observe_snapshot(&simulation->observer, figure->lease.bot, fence->epoch, fence->version);
}

void script_poll(struct simulation *simulation)
{
    char server[LONGEST_SERVER + 1];
    snprintf(server, sizeof server, "%" PRIu64, simulation->load);
    FOR_EACH (figure, simulation->figures)
        if (is_leased(figure))
            follow_lease(simulation, figure, server);
    for (int64_t left = simulation->settings.pool_commands_per_poll;
         left && simulation->orders_read < simulation->orders.count; left--)
        judge(simulation, &simulation->orders.items[simulation->orders_read++]);
    FOR_EACH (figure, simulation->figures)
        if (is_leased(figure))
            show(simulation, figure, server);
    simulation->pulse_at = simulation->now - simulation->now % SECOND;
}

/* As in a crash, acks that were still queued are lost, so the new load reads their orders again. */
void script_reload(struct simulation *simulation)
{
    simulation->load++;
    rule_forget_all(simulation->rule);
    FOR_EACH (figure, simulation->figures)
        figure->fence = (struct fence_state){0};
    for (size_t i = simulation->orders_read; i-- > 0;) {
        struct logged_order *logged = &simulation->orders.items[i];
        if (logged->order.expires_at < simulation->now)
            break;
        if (logged->acked_at > simulation->now) {
            logged->outcome = NULL;
            simulation->orders_read = i;
        }
    }
}
