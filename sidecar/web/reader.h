/* The dashboard's way to the database, and its ration of time there. */
#pragma once

#include "core/settings.h"
#include "sidecar/feed/views.h"

/* Time is earned at web.busy_percent, and a little of it can be saved up. Zeroed, it is full. */
struct ration {
    int64_t spent_until; /* by the monotonic clock, in microseconds */
};

struct reader {
    const struct settings *settings;
    struct db *db;
    int64_t failed_at, used_at, complained_at;
    struct tally tally;
    int64_t events_tallied_at, grudges_tallied_at, untallied;
    json_t *probes;
    int64_t probed_at;
};

/* Has reader->db ready, for reading only and with a limit on each statement. */
MUST_CHECK int reader_connect(struct reader *reader);

void reader_close(struct reader *reader);

/* A connection to the world database, with the same limits. */
MUST_CHECK int reader_open_world(const struct reader *reader, struct db **world);

/* Logs the last error, though not more than once a minute. */
void reader_complain(struct reader *reader);

/* What the public sees of `hearsay status`. */
MUST_CHECK int reader_status(struct reader *reader, json_t **status);

/* Between requests: renews the tally if someone is looking, and lets an unused connection go. */
void reader_tend(struct reader *reader);

/* 0 if there is time left, or else the seconds until there is. */
int64_t ration_wait(const struct ration *ration, const struct settings *settings);
void ration_spend(struct ration *ration, const struct settings *settings, int64_t microseconds);
