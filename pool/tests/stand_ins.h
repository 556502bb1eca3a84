/* A coordinator, and stand-ins for its store, its workers and a game that does as it is asked. */
#pragma once

#include "pool/coordinator/coordinator.h"
#include "tests/fixtures/fixture.h"
#include "tests/support/plans.h"

enum { BOTS = 16, WORKERS = 4, MATCHES = 8, STEP = 50 };

struct played_bot {
    struct lease_record lease;
    enum standing refusal;
    pb_snapshot *snapshot;
    const pb_turn *turn; /* the last that was sent */
    uint64_t version;
    int turns;
};

struct played_worker {
    bool is_up, is_frozen;
    uint64_t lag;
    const pb_leases *leases;
    const char *last_word; /* an ack's outcome, or why it was hung up on */
};

typedef LIST_OF(struct order_record) order_log;

extern struct coordinator *coordinator;
extern int64_t now, tick_ms;
extern bool has_redis, game_is_down;
extern const char *server;
extern struct match_record matches[MATCHES];
extern order_log orders;
extern struct played_bot bots[BOTS];
extern struct played_worker workers[WORKERS]; /* by connection */

void begin(void);
/* One worker, and match 1 with its bots on their first task. */
pb_plan *under_way(size_t bot_count, size_t walks);
void take_over(void);
void queue(uint64_t id, pb_plan *plan);
void run(int64_t milliseconds);
const char *match_says(int id);

void connect_as(uint64_t connection, const char *identity, uint64_t session, uint32_t capacity);
void connect_worker(uint64_t connection, uint32_t capacity);
void hear(uint64_t connection, int kind, void *message);
pb_decision *answer_to(const pb_turn *turn, Communication__Verb verb);
void decide_as(uint64_t connection, pb_decision *decision);
void report(uint32_t guid, Communication__Progress progress, const char *reason);
