/* One connection to a hub, from its Hello to its last frame. */
#pragma once

#include "pool/wire/hub.h"
#include "pool/wire/stream.h"

#include <netinet/in.h>

enum { LARGEST_HELLO = 4096 };

enum peer_state {
    PEER_STRANGER, /* has yet to send a Hello */
    PEER_WORKER,
    PEER_PARTING, /* closing a socket with unread data resets it, and could lose our last frame */
    PEER_GONE,
};

/* What the peers of a hub have in common. */
struct peer_group {
    const char *token;
    size_t workers, most_workers;
    int64_t quiet_until; /* of the log */
    size_t unlogged;
};

struct peer {
    uint64_t id;
    struct peer_group *group;
    struct stream stream;
    enum peer_state state;
    int64_t deadline;            /* of a stranger, and of parting */
    char host[INET6_ADDRSTRLEN]; /* empty on the Unix socket */
    char identity[LONGEST_IDENTITY + 1];
    bool is_known;    /* to the listener, who is to be told when it leaves */
    bool is_shut;     /* all has been sent, and the end of the stream too */
    size_t spent;     /* on it in this hub_wait, counted in bytes */
    uint32_t watched; /* for the hub: the events that it waits for */
};

/* Reads once, and hands on the messages that this completes. */
void peer_read(struct peer *peer, const struct hub_listener *listener);

void peer_send(struct peer *peer, const pb_to_worker *message);

/* True if nothing is left to send. */
bool peer_flush(struct peer *peer);

/* Ends the connection in good order, with a control message unless `code` is WIRE_ERROR(NO_ERROR). */
void peer_part(struct peer *peer, Communication__ErrorCode code, const char *description);

/* The same, and it is logged. */
void peer_refuse(struct peer *peer, Communication__ErrorCode code, const char *description);

/* Ends the connection now, with whatever can still be sent. */
void peer_drop(struct peer *peer);

/* A warning that strangers can cause, and so must not be able to fill the log with. */
void peers_warn(struct peer_group *group, const char *format, ...) PRINTF_LIKE(2, 3);
