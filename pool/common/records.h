/* What passes between the coordinator and its store: the rows of sql/008_pool.sql. */
#pragma once

#include "core/list.h"
#include "pool/common/lifecycle.h"
#include "pool/common/protocol.h"

enum { LONGEST_SERVER = 48, LONGEST_REASON = 255 };

enum match_state {
    MATCH_QUEUED,
    MATCH_GATHERING,
    MATCH_SETTING_UP,
    MATCH_RUNNING,
    MATCH_DONE,
    MATCH_FAILED,
    MATCH_STOPPED,
    MATCH_STATE_COUNT
};

struct match_record {
    uint64_t id, seed;
    enum match_state state;
    char reason[LONGEST_REASON + 1];
    uint32_t lost, tasks_done; /* by its slowest bot */
};

struct lease_record {
    uint32_t bot, slot;
    uint64_t match;
    enum lifecycle state;
    uint64_t revision; /* as stored; 0 for a lease that is not stored yet */
    uint64_t epoch, version, session;
    char server[LONGEST_SERVER + 1], worker[LONGEST_IDENTITY + 1];
    uint32_t tasks_done;
    int64_t task_ms;
    bool has_home;
    pb_point home;
    const pb_task *watch; /* the task whose creatures the script should list, or NULL */
    size_t notes_length;
    uint8_t notes[LONGEST_NOTES];
};

struct order_record {
    uint64_t id, match, epoch, version, sequence, target;
    uint32_t bot;
    const char *verb, *worker;
    double x, y, z, amount;
    pb_bytes turn;
    int64_t expires_at; /* by the coordinator's clock, so that its own freeze gives an order no more time */
};

struct stuck_record {
    uint64_t match;
    uint32_t bot, map;
    pb_point at;
    Communication__Remedy remedy;
};

/* One transaction. Nothing that the coordinator has sent to a worker may leave before it is committed. */
struct changes {
    LIST_OF(const struct match_record *) matches;
    LIST_OF(const struct lease_record *) leases;
    LIST_OF(struct order_record) orders;
    LIST_OF(struct stuck_record) stuck;
    uint64_t last_epoch, last_order;
};

/* The script's word on a bot. docs/reference/pool.md explains each. */
enum standing {
    STANDING_UNKNOWN,
    STANDING_FREE,
    STANDING_TAKING,
    STANDING_HELD,
    STANDING_ABANDONED,
    STANDING_OFFLINE,
    STANDING_HUMAN,
    STANDING_HUMANS_ACCOUNT,
    STANDING_HUMAN_PARTY,
    STANDING_BUSY,
    STANDING_DEAD,
    STANDING_FULL,
    STANDING_UNABLE,
    STANDING_COUNT
};

/* The script's latest row on a bot, in hearsay_pool_snapshots. */
struct bot_report {
    char server[LONGEST_SERVER + 1];
    enum standing standing;
    uint64_t serial, epoch, version, sequence;
    pb_snapshot *snapshot; /* with its `at` */
};

const char *match_state_name(enum match_state state);
enum match_state match_state_named(const char *name);

/* STANDING_UNKNOWN for a word that a newer script has added. */
enum standing standing_named(const char *name);

/* To follow a bot's name: "is offline". */
const char *standing_words(enum standing standing);

const char *remedy_name(Communication__Remedy remedy);

/* The command as the log keeps it; the caller adds the id, the worker and the turn. */
struct order_record order_of(const pb_command *command);

bool changes_are_empty(const struct changes *changes);
