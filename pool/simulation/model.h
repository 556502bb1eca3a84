/* What the parts of the simulation share. Bots' guids count from 1, and each five are a team with ground of
 * its own, which plays one match after another. */
#pragma once

#include "core/clock.h"
#include "core/random.h"
#include "pool/coordinator/coordinator.h"
#include "pool/simulation/observer.h"
#include "pool/simulation/rule.h"
#include "pool/worker/worker.h"

enum { TEAM_SIZE = 5, CAMP_SIZE = 3 };

#define TICK INT64_C(25)
#define LONGEST_DELAY (2 * SECOND)

struct beast {
    pb_point at;
    uint32_t health;
    bool is_fighting;
};

struct team {
    uint32_t first, size;
    pb_point start, rock;
    double rock_yards;
    struct beast camp[CAMP_SIZE];

    /* Its row of hearsay_pool_matches. */
    struct match_record match;
    pb_plan *plan;
};

struct figure {
    pb_point at, goal;
    Communication__Verb doing;
    uint64_t target;
    double range;
    int64_t busy_until;
    uint32_t leader, looted; /* a bit for each of the camp */
    struct fence_state fence;
    uint64_t shown; /* a hash of its last snapshot */

    /* Its rows of hearsay_pool_leases and hearsay_pool_snapshots. */
    struct lease_record lease;
    uint32_t watch;
    struct bot_report report;
};

struct logged_order {
    struct order_record order;
    const char *outcome; /* its ack, which is there from `acked_at` on */
    uint64_t version;
    int64_t acked_at;
};

struct packet {
    struct packet *next, *prev;
    int64_t due;
    uint64_t connection;
    bool is_end, is_final; /* the connection has ended; with a control message */
    size_t length;
    uint8_t bytes[];
};

/* A worker's process, and the link to it. */
struct station {
    struct simulation *simulation;
    char identity[16];
    struct worker worker;
    uint64_t connection;
    int64_t latency, connect_at, frozen_until, cut_until, alive_until;
    uint64_t alive_session;
    bool has_lapsed;
    struct packet *to_worker, *to_coordinator;
};

struct simulation {
    struct arena arena;
    struct settings settings;
    uint64_t chance;
    int64_t now;
    bool has_faults, has_redis;

    struct coordinator *coordinator; /* NULL while none runs */
    int64_t coordinator_back_at;
    uint64_t last_epoch, last_match, last_connection;
    LIST_OF(struct station) stations;

    struct lua_State *rule;
    uint64_t load; /* of the script */
    int64_t game_back_at, pulse_at, pulse_read_at;
    size_t orders_read;
    LIST_OF(struct team) teams;
    LIST_OF(struct figure) figures;
    LIST_OF(struct logged_order) orders;

    struct observer observer;
    uint64_t log_hash;
    json_t *outcomes, *endings, *remedies, *faults; /* counts by name */
};

static inline int64_t between(struct simulation *simulation, int64_t least, int64_t most)
{
    return least + random_below(&simulation->chance, (uint32_t)(most - least + 1));
}

static inline bool one_in(struct simulation *simulation, int64_t times)
{
    return between(simulation, 1, times) == 1;
}

static inline bool is_leased(const struct figure *figure)
{
    return figure->lease.bot && lifecycle_is_live(figure->lease.state);
}

static inline void tally(json_t *counts, const char *name)
{
    json_object_set_new(counts, name, json_integer(json_integer_value(json_object_get(counts, name)) + 1));
}

/* ground.c: bots, rocks and creatures. */
void ground_lay_out(struct simulation *simulation, struct team *team);
void ground_obey(struct simulation *simulation, struct figure *figure, const struct order_record *order);
void ground_move_on(struct simulation *simulation, int64_t milliseconds);
pb_snapshot *ground_snapshot(struct simulation *simulation, struct arena *arena, const struct figure *figure);

/* script.c: what the script does with the tables. */
void script_poll(struct simulation *simulation);
void script_reload(struct simulation *simulation);

/* network.c: workers, and what carries their messages. */
void network_add_station(struct simulation *simulation);
struct coordinator_ports network_ports(struct simulation *simulation);
void network_deliver_to_coordinator(struct simulation *simulation);
void network_lose_coordinator(struct simulation *simulation);
void station_run(struct station *station);
void station_kill(struct station *station, int64_t back_at);
void station_close(struct station *station);
