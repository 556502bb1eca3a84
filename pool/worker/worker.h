/* A worker's side of the protocol, with no socket and no clock, so that `pool simulate` runs it too. */
#pragma once

#include "pool/common/protocol.h"

struct worker {
    /* Set by the caller; the rest starts zeroed. */
    const char *identity, *token;
    uint64_t session;
    uint32_t capacity;
    void (*send)(void *context, const pb_from_worker *message);
    void *context;

    struct arena arena; /* of the leases */
    const pb_leases *leases;
    int64_t heartbeat, lease, pauses[MOST_RETRIES];
    size_t pause_count, retries;
    bool is_welcome;
    int64_t heard_at, beat_at;
};

#define AUTO_WORKER __attribute__((cleanup(worker_close)))
void worker_close(struct worker *worker);

void worker_connected(struct worker *worker, int64_t now);
void worker_hear(struct worker *worker, const pb_to_worker *message, int64_t now);

/* Sends a heartbeat if one is due. Returns how long it can be left alone, or -1 if the coordinator has been
 * silent for so long that the connection should be given up. */
int64_t worker_tend(struct worker *worker, int64_t now);

/* After a connection has ended or could not be made: the pause before the next try, or -1 if none is left. */
int64_t worker_disconnected(struct worker *worker);
