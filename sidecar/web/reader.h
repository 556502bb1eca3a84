/* The dashboard's way to the database. */
#pragma once

#include "pipeline/settings/settings.h"
#include "sidecar/feed/views.h"

struct reader {
    const struct settings *settings;
    struct db *db;
    int64_t failed_at, used_at, complained_at;
    struct tally tally, recount;
    int64_t tend_at, recount_at;
    json_t *probes;
    int64_t probed_at;
};

/* Has reader->db ready, for reading only and with a limit on each statement. */
MUST_CHECK int reader_connect(struct reader *reader);

void reader_close(struct reader *reader);

/* Logs the last error, though not more than once a minute. */
void reader_complain(struct reader *reader);

/* What the public sees of `hearsay status`. */
MUST_CHECK int reader_status(struct reader *reader, json_t **status);

/* Between requests: takes a step in keeping the tally, whether or not anyone is looking, and lets an unused
 * connection go. Returns whether it has more to do at once. */
bool reader_tend(struct reader *reader);
