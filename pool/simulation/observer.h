/* Counts what must never happen. It is told only what was committed, shown and done, and keeps its own books:
 * it shares no code with the fencing rule or the coordinator. A zeroed struct is ready. */
#pragma once

#include "core/map.h"

struct observer {
    int64_t applied_twice, stale_accepted;

    struct arena arena;
    struct map bots, epochs;
};

struct observed_command {
    uint32_t bot;
    uint64_t epoch, version, sequence;
};

void observer_close(struct observer *observer);

/* `load` counts the loads of the script. `worker` is 0 for none. */
void observe_grant(struct observer *observer, uint32_t guid, uint64_t epoch, bool is_held, uint64_t load,
                   uint64_t worker);

/* A worker has woken from a freeze that no lease can have outlasted. */
void observe_lapse(struct observer *observer, uint32_t guid, uint64_t worker);

/* The game has shown the bot as it is now, and called that `version`. */
void observe_snapshot(struct observer *observer, uint32_t bot, uint64_t epoch, uint64_t version);

/* The game has carried the command out. */
void observe_deed(struct observer *observer, struct observed_command command, uint64_t load);
