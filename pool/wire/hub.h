/* The coordinator's end of the workers' connections: listening, frames and the token. Nothing here blocks but
 * hub_wait, and nothing that one connection does or fails to do affects another. One thread uses a hub. */
#pragma once

#include "pipeline/settings/settings.h"
#include "pool/common/protocol.h"

struct hub;

/* A connection is a number above 0 that a hub uses once. */
struct hub_listener {
    /* The first message is a Hello with a valid identity, session and token, and no later one is a Hello.
     * The message is gone after the call, which may use hub_send and hub_hang_up. */
    void (*heard)(void *context, uint64_t connection, const pb_from_worker *message);

    /* For a connection that has been heard, unless hub_hang_up ended it. Only hub_wait calls it. */
    void (*left)(void *context, uint64_t connection);
    void *context;
};

/* What can be checked without listening: pool.socket, pool.listen and pool.token_file. */
MUST_CHECK int hub_check_settings(const struct settings *settings);

/* Takes the Unix socket over from whoever had it, which may be a frozen coordinator. A TCP port that is taken
 * is a warning, and is tried again. */
MUST_CHECK int hub_open(const struct settings *settings, struct hub **hub);
void hub_close(struct hub **hub);

/* "unix:PATH", for workers that are launched here. */
const char *hub_address(const struct hub *hub);

/* Writes what is waiting, and hands on what arrives until `milliseconds` have passed. */
void hub_wait(struct hub *hub, int64_t milliseconds, const struct hub_listener *listener);

/* Queues the message for the next hub_wait. A connection that has ended is passed over. */
void hub_send(struct hub *hub, uint64_t connection, const pb_to_worker *message);

/* Ends the connection, with a control message first unless `code` is WIRE_ERROR(NO_ERROR): then the worker
 * may come back. */
void hub_hang_up(struct hub *hub, uint64_t connection, Communication__ErrorCode code,
                 const char *description);
