/* What the parts of the coordinator share. */
#pragma once

#include "core/clock.h"
#include "core/heap.h"
#include "pool/common/protocol.h"
#include "pool/coordinator/coordinator.h"

#include <uthash.h>

/* A worker process, from its Hello until its connection ends. */
struct remote_worker {
    char identity[LONGEST_IDENTITY + 1];
    uint64_t session;
    uint64_t connection; /* 0 for one that served an earlier coordinator, and is expected back */
    uint32_t capacity, load;
    struct bot *bots;
    int64_t heard_at, pinged_at, told_at, noted_alive_at;
    double latency;
    bool has_new_leases, is_out_of_step;
    struct remote_worker *next;
};

struct bot {
    struct lease_record lease;
    bool is_changed;
    struct match *match;
    int64_t state_since;

    struct bot_report seen;
    int64_t held_at; /* by the pool's clock: when the game last said that it holds the bot */

    struct remote_worker *worker;
    struct bot *next_of_worker, *prev_of_worker;
    uint64_t confirmed_epoch; /* the last that its worker named */
    int64_t renewed_at, try_at;
    size_t tries;

    pb_task task;       /* number 0 while it has none */
    int64_t task_began; /* by the pool's clock */
    pb_turn *turn;      /* that has not been answered */
    int64_t turn_at;
    bool has_news;
    uint64_t sequence, version; /* the last that was given out; the one that its last order leads to */
    uint32_t orders, strays;    /* unanswered: under its epoch, and under older ones */

    UT_hash_handle hh;
};

struct place_in_roster {
    struct bot *bot;  /* NULL while it has none, and once that one is gone */
    size_t candidate; /* the next to try */
};

struct match {
    struct match_record record;
    bool is_changed;
    pb_plan *plan;
    struct place_in_roster *roster; /* one for each of the plan's slots */
    size_t step;                    /* of the set-up */
    int64_t step_began;             /* by the pool's clock */
    UT_hash_handle hh;
};

/* An order that the game has not answered. */
struct open_order {
    uint64_t id, match, epoch, sequence, connection;
    uint32_t bot;
    bool is_stray;
    int64_t given_at;
    UT_hash_handle hh;
};

/* How the game is doing, and so how hard the pool may work. */
struct pace {
    int64_t pulse_at, tick_ms;
    int64_t slow_since, pause, paused_until;
    int64_t clock; /* the pool's: it stands while the pool is paused, and while the coordinator is frozen */
};

struct coordinator {
    const struct settings *settings;
    struct coordinator_ports ports;
    int64_t retry_pauses[MOST_RETRIES];
    size_t retry_count;

    int64_t now, stepped_at;
    struct pace pace;
    struct match *matches; /* oldest first */
    struct bot *bots;
    struct open_order *open_orders; /* oldest first */
    struct remote_worker *workers;
    bool has_new_worker;

    struct arena arena; /* until the next commit */
    struct changes changes;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `member` is being declared
/* The match's bots that still have a part in it. */
#define FOR_EACH_MEMBER(member, match)                                                           \
    for (size_t place_ = 0; place_ < (match)->plan->n_slots; place_++)                           \
        for (struct bot *member = (match)->roster[place_].bot; member && bot_takes_part(member); \
             member = NULL)
// NOLINTEND(bugprone-macro-parentheses)

/* workers.c: the workers that are connected, or expected back. */
struct remote_worker *workers_find(const struct coordinator *coordinator, uint64_t connection);
void workers_greet(struct coordinator *coordinator, uint64_t connection, const pb_hello *hello);
void workers_take_heartbeat(struct coordinator *coordinator, struct remote_worker *worker,
                            const pb_heartbeat *heartbeat);
void workers_take_pong(struct coordinator *coordinator, struct remote_worker *worker, const pb_ping *pong);
void workers_drop(struct coordinator *coordinator, struct remote_worker *worker);
void workers_dismiss(struct coordinator *coordinator, struct remote_worker *worker,
                     Communication__ErrorCode code, const char *description);
struct remote_worker *workers_expect(struct coordinator *coordinator, const char *identity, uint64_t session);
struct remote_worker *workers_choose(const struct coordinator *coordinator,
                                     const struct remote_worker *avoided);
int64_t workers_capacity(const struct coordinator *coordinator);
void workers_drop_the_silent(struct coordinator *coordinator);
void workers_tell(struct coordinator *coordinator);

/* leases.c: one bot's lease. */
struct bot *bot_find(const struct coordinator *coordinator, uint32_t guid);
bool bot_takes_part(const struct bot *bot);
bool bot_is_seen(const struct bot *bot);
bool bot_is_held(const struct bot *bot);
uint64_t bot_version(const struct bot *bot); /* that its next command has to expect */
void bot_free(struct coordinator *coordinator, struct bot *bot);
void lease_provision(struct coordinator *coordinator, struct match *match, uint32_t slot, uint32_t guid);
void lease_take(struct coordinator *coordinator, struct bot *bot);
void lease_advance(struct coordinator *coordinator, struct bot *bot, enum life_event event);
void lease_renew(struct coordinator *coordinator, struct bot *bot);
void lease_check_expiry(struct coordinator *coordinator, struct bot *bot);
void lease_lose_worker(struct coordinator *coordinator, struct bot *bot);
void lease_dismiss(struct coordinator *coordinator, struct bot *bot);
void lease_tend(struct coordinator *coordinator, struct bot *bot);
pb_lease lease_message(const struct bot *bot);

/* matches.c: from the queue to the end. */
struct match *match_find(const struct coordinator *coordinator, uint64_t id);
bool match_is_over(const struct match *match);
void match_enter(struct coordinator *coordinator, struct match *match, enum match_state state);
void match_wait_for(struct match *match, const char *reason);
void match_end(struct coordinator *coordinator, struct match *match, enum match_state state,
               const char *reason);
void match_lose(struct coordinator *coordinator, struct bot *bot, const char *what_happened);
void match_tend(struct coordinator *coordinator, struct match *match);
void match_free(struct coordinator *coordinator, struct match *match);

/* setup.c: the steps before the first task. */
void setup_tend(struct coordinator *coordinator, struct match *match);

/* tasks.c: the next task, turns and decisions. */
void tasks_tend(struct coordinator *coordinator, struct match *match);
void tasks_take_decision(struct coordinator *coordinator, struct remote_worker *worker,
                         const pb_decision *decision);
void task_forget(struct bot *bot);

/* orders.c: the command log, and the game's answers. */
bool orders_have_room(const struct coordinator *coordinator, const struct bot *bot, uint64_t epoch);
void orders_give(struct coordinator *coordinator, struct bot *bot, struct order_record order,
                 uint64_t connection);
bool orders_are_settled(const struct coordinator *coordinator, const struct bot *bot);
void orders_answer(struct coordinator *coordinator, uint64_t connection, pb_lease lease, uint64_t sequence,
                   const char *outcome, uint64_t version);
void orders_drop_overdue(struct coordinator *coordinator, bool all);

/* pace.c: backing off from a game that is slow or silent. */
void pace_advance(struct coordinator *coordinator);
const char *pace_pause(const struct coordinator *coordinator);   /* why bots get no turns now, or NULL */
const char *pace_refusal(const struct coordinator *coordinator); /* why no bot may be taken now, or NULL */
bool pace_is_slow(const struct coordinator *coordinator);        /* and not silent */

/* admission.c: which matches may start, with which bots, and which must go. */
void gathering_tend(struct coordinator *coordinator, struct match *match);
void admission_tend(struct coordinator *coordinator);
