/* The sockets that a hub listens on, and the file of the Unix one. */
#pragma once

#include "core/address.h"
#include "pipeline/settings/settings.h"

struct server_socket {
    int socket; /* -1 while it cannot be had */
    struct socket_address address;
    uint32_t watched; /* for the hub: the events that it waits for; 0 for a new socket */
    bool has_warned;
};

struct sockets {
    LIST_OF(struct server_socket) all; /* the first is the Unix socket */
    const char *path, *private_folder, *listen;
    dev_t device; /* of the socket's file */
    ino_t inode;
};

MUST_CHECK int sockets_check_settings(const struct settings *settings);

/* Call sockets_close even if it fails. */
MUST_CHECK int sockets_open(struct arena *arena, const struct settings *settings, struct sockets *sockets);
void sockets_close(struct sockets *sockets);

/* Tries a port that was taken again, and brings back a socket's file that has been deleted. */
void sockets_mend(struct sockets *sockets);
