#include "pool/simulation/model.h"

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

void faults_strike(struct simulation *simulation)
{
    FOR_EACH (station, simulation->stations)
        if (one_in(simulation, BETWEEN_FAULTS / TICK))
            strike_worker(simulation, station);
    if (one_in(simulation, BETWEEN_FAULTS / TICK) && simulation->now >= simulation->coordinator_back_at)
        strike_coordinator(simulation);
    if (one_in(simulation, BETWEEN_FAULTS / TICK))
        strike_game(simulation);
}
