/* Where we listen: `unix:PATH`, `HOST:PORT` or `[IPV6]:PORT`. */
#pragma once

#include "core/list.h"

#include <sys/socket.h>

enum { LONGEST_SOCKET_PATH = 107 };

struct address {
    const char *path; /* or else the other two */
    const char *host, *port;
};

struct socket_address {
    struct sockaddr_storage bytes;
    socklen_t length;
};

typedef LIST_OF(struct socket_address) socket_address_list;

MUST_CHECK int address_parse(struct arena *arena, const char *text, struct address *address);

/* Finds at least one socket address, each once. It may wait for a name server. */
MUST_CHECK int address_resolve(struct arena *arena, const struct address *address,
                               socket_address_list *found);

/* A listening socket that does not block. `name` is for the error. */
MUST_CHECK int address_listen(const struct socket_address *address, const char *name);

/* A connected socket that does not block. Each of the host's addresses gets `patience` milliseconds, or until
 * the descriptor `interruption` can be read. */
MUST_CHECK int address_connect(const struct address *address, int64_t patience, int interruption);
