#include "pool/simulation/simulation.h"

#include "core/embedded.h"
#include "core/error.h"
#include "core/json.h"
#include "pool/simulation/model.h"

#include <inttypes.h>

/* On average, for each worker and for each of the coordinator and the game. */
#define BETWEEN_FAULTS (25 * SECOND)

static void strike_worker(struct simulation *simulation, struct station *station)
{
    int64_t now = simulation->now, lease = simulation->settings.pool_lease;
    int64_t kind = between(simulation, 0, 2), length = between(simulation, SECOND / 2, 3 * lease);
    if (kind == 0) {
        station_kill(station, now + length / 5);
        tally(simulation->faults, "worker killed");
    } else if (kind == 1 && now >= station->frozen_until) {
        station->frozen_until = now + length;
        /* A heartbeat from before the freeze may still renew a lease, if it is less than a lease late. */
        station->has_lapsed = length > 2 * lease + LONGEST_DELAY && station->worker.session;
        tally(simulation->faults, "worker frozen");
    } else if (kind == 2) {
        station->cut_until = now + length;
        tally(simulation->faults, "partition");
    }
}

static void strike_coordinator(struct simulation *simulation)
{
    bool is_killed = one_in(simulation, 2);
    simulation->coordinator_back_at =
        simulation->now + between(simulation, TICK, (is_killed ? 1 : 2) * simulation->settings.pool_lease);
    tally(simulation->faults, is_killed ? "coordinator killed" : "coordinator frozen");
    if (is_killed) {
        coordinator_free(&simulation->coordinator);
        network_lose_coordinator(simulation);
    }
}

static void strike_game(struct simulation *simulation)
{
    bool is_reloaded = one_in(simulation, 2);
    tally(simulation->faults, is_reloaded ? "script reloaded" : "game frozen");
    if (is_reloaded)
        script_reload(simulation);
    else
        simulation->game_back_at =
            simulation->now + between(simulation, TICK, 2 * simulation->settings.pool_lease);
}

static void faults_strike(struct simulation *simulation)
{
    FOR_EACH (station, simulation->stations)
        if (one_in(simulation, BETWEEN_FAULTS / TICK))
            strike_worker(simulation, station);
    if (one_in(simulation, BETWEEN_FAULTS / TICK) && simulation->now >= simulation->coordinator_back_at)
        strike_coordinator(simulation);
    if (one_in(simulation, BETWEEN_FAULTS / TICK))
        strike_game(simulation);
}

enum { MOST_BOTS = 10000, MOST_BOT_SECONDS = 10000000, BOTS_A_WORKER = 20, FEWEST_WORKERS = 3 };

#define COORDINATOR_STEP (2 * TICK)

static void build(struct simulation *simulation, const struct simulation_request *request)
{
    struct arena *arena = &simulation->arena;
    struct settings *settings = &simulation->settings;
    settings_set_defaults(arena, settings);
    /* The limits grow with the realm; all else is the default. */
    settings->pool_commands_per_poll *=
        (request->bots + settings->pool_max_bots - 1) / settings->pool_max_bots;
    settings->pool_max_bots = MAX(settings->pool_max_bots, request->bots);
    simulation->has_redis = one_in(simulation, 2);
    for (uint32_t i = 0; i < request->bots; i++) {
        LIST_ADD(arena, simulation->figures, (struct figure){.at = COMMUNICATION__POINT__INIT});
        if (i % TEAM_SIZE == 0)
            LIST_ADD(arena, simulation->teams, (struct team){.first = i + 1, .match.state = MATCH_DONE});
        LIST_LAST(simulation->teams).size++;
    }
    for (int64_t i = 0; i < MAX((int64_t)FEWEST_WORKERS, request->bots / BOTS_A_WORKER); i++)
        network_add_station(simulation);
}

static bool has_live_lease(const struct simulation *simulation, const struct team *team)
{
    for (uint32_t i = 0; i < team->size; i++)
        if (is_leased(&simulation->figures.items[team->first - 1 + i]))
            return true;
    return false;
}

static void take_over(struct simulation *simulation)
{
    struct coordinator *coordinator = simulation->coordinator =
        coordinator_new(&simulation->settings, network_ports(simulation), simulation->last_epoch,
                        simulation->orders.count, simulation->now);
    FOR_EACH (team, simulation->teams)
        if (team->match.state < MATCH_DONE || has_live_lease(simulation, team))
            coordinator_add_match(coordinator, &team->match, team->plan);
    FOR_EACH (figure, simulation->figures)
        if (is_leased(figure))
            coordinator_adopt_lease(coordinator, &figure->lease);
}

static void read_news(struct simulation *simulation)
{
    AUTO_ARENA struct arena arena = {0};
    struct coordinator *coordinator = simulation->coordinator;
    FOR_EACH (team, simulation->teams) {
        if (team->match.state < MATCH_DONE || has_live_lease(simulation, team))
            continue;
        ground_lay_out(simulation, team);
        /* The id says whose match it is. */
        team->match =
            (struct match_record){.id = ++simulation->last_match * MOST_BOTS + (team->first - 1) / TEAM_SIZE,
                                  .seed = simulation->chance};
        coordinator_add_match(coordinator, &team->match, team->plan);
    }
    if (simulation->pulse_at > simulation->pulse_read_at)
        coordinator_take_pulse(coordinator, TICK, simulation->now);
    simulation->pulse_read_at = simulation->pulse_at;
    id_list unanswered = coordinator_unanswered_orders(coordinator, &arena);
    FOR_EACH (id, unanswered) {
        if (*id > simulation->orders.count)
            break;
        const struct logged_order *logged = &simulation->orders.items[*id - 1];
        if (logged->outcome && logged->acked_at <= simulation->now)
            coordinator_take_ack(coordinator, *id, logged->outcome, logged->version);
    }
    FOR_EACH (figure, simulation->figures) {
        const struct bot_report *report = &figure->report;
        if (report->snapshot &&
            coordinator_wants_bot_report(coordinator, figure->lease.bot, report->server, report->serial))
            coordinator_take_bot_report(coordinator, figure->lease.bot, report);
    }
}

static void commit(struct simulation *simulation, const struct changes *changes)
{
    simulation->last_epoch = changes->last_epoch;
    FOR_EACH (match, changes->matches) {
        struct team *team = &simulation->teams.items[(*match)->id % MOST_BOTS];
        if (team->match.state < MATCH_DONE && (*match)->state >= MATCH_DONE)
            tally(simulation->endings, match_state_name((*match)->state));
        team->match = **match;
    }
    FOR_EACH (each, changes->leases) {
        const struct lease_record *lease = *each;
        struct figure *figure = &simulation->figures.items[lease->bot - 1];
        figure->lease = *lease;
        figure->lease.revision++;
        figure->lease.watch = NULL;
        figure->watch = lease->watch ? lease->watch->number : 0;
        observe_grant(&simulation->observer, lease->bot, lease->epoch, lifecycle_is_held(lease->state),
                      strtoull(lease->server, NULL, 10), lease->session);
    }
    FOR_EACH (order, changes->orders) {
        LIST_ADD(&simulation->arena, simulation->orders, (struct logged_order){.order = *order});
        LIST_LAST(simulation->orders).order.worker = NULL;
        LIST_LAST(simulation->orders).order.turn = (pb_bytes){0};
    }
    FOR_EACH (stuck, changes->stuck)
        tally(simulation->remedies, remedy_name(stuck->remedy));
}

static void run_coordinator(struct simulation *simulation)
{
    if (!simulation->coordinator)
        take_over(simulation);
    network_deliver_to_coordinator(simulation);
    read_news(simulation);
    commit(simulation, coordinator_step(simulation->coordinator, simulation->now));
    coordinator_committed(simulation->coordinator);
}

static void tick(struct simulation *simulation)
{
    int64_t now = simulation->now += TICK, poll_interval = simulation->settings.pool_poll_interval;
    if (simulation->has_faults)
        faults_strike(simulation);
    FOR_EACH (station, simulation->stations)
        station_run(station);
    if (now % COORDINATOR_STEP == 0 && now >= simulation->coordinator_back_at)
        run_coordinator(simulation);
    if (now % poll_interval == 0 && now >= simulation->game_back_at) {
        ground_move_on(simulation, poll_interval);
        script_poll(simulation);
    }
}

static json_t *result_of(const struct simulation *simulation)
{
    json_int_t accepted = json_integer_value(json_object_get(simulation->outcomes, "accepted")), rejected = 0;
    json_object_del(simulation->outcomes, "accepted");
    const char *outcome;
    json_t *count;
    json_object_foreach (simulation->outcomes, outcome, count)
        rejected += json_integer_value(count);
    return json_pack("{s:I, s:I, s:I, s:I, s:o, s:O, s:O, s:O, s:O}", "accepted", accepted, "rejected",
                     rejected, "applied_twice", (json_int_t)simulation->observer.applied_twice,
                     "stale_accepted", (json_int_t)simulation->observer.stale_accepted, "log_hash",
                     json_sprintf("%016" PRIx64, simulation->log_hash), "rejections", simulation->outcomes,
                     "matches", simulation->endings, "stuck", simulation->remedies, "faults",
                     simulation->faults);
}

static void simulation_close(struct simulation *simulation)
{
    coordinator_free(&simulation->coordinator);
    FOR_EACH (station, simulation->stations)
        station_close(station);
    FOR_EACH (team, simulation->teams)
        PB_DROP(team->plan);
    FOR_EACH (figure, simulation->figures)
        PB_DROP(figure->report.snapshot);
    rule_close(&simulation->rule);
    observer_close(&simulation->observer);
    arena_reset(&simulation->arena);
}

int simulate(const struct simulation_request *request, json_t **result)
{
    if (request->bots > MOST_BOTS || request->seconds > MOST_BOT_SECONDS / MAX(request->bots, 10))
        return errorf(-EINVAL,
                      "a simulation has at most %d bots and %d seconds, and bots times seconds is at most %d",
                      MOST_BOTS, MOST_BOT_SECONDS / 10, MOST_BOT_SECONDS);
    AUTO_JSON json_t *outcomes = json_object(), *endings = json_object(), *remedies = json_object(),
                     *faults = json_object();
    __attribute__((cleanup(simulation_close))) struct simulation simulation = {.chance = request->seed,
                                                                               .has_faults =
                                                                                   request->has_faults,
                                                                               .load = 1,
                                                                               .outcomes = outcomes,
                                                                               .endings = endings,
                                                                               .remedies = remedies,
                                                                               .faults = faults};
    TRY(rule_open(request->rule ? request->rule : embedded_text("lua/pool/hearsay_fence.lua"),
                  &simulation.rule));
    build(&simulation, request);
    while (simulation.now < request->seconds * SECOND)
        tick(&simulation);
    *result = result_of(&simulation);
    return 0;
}
