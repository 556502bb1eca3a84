/* The forms of redis.url: redis://[[user]:password@]host[:port][/db] and unix:///path. */
#pragma once

#include "core/arena.h"

struct redis_url {
    const char *socket; /* or NULL, for a host and a port */
    const char *host;
    int port;
    const char *user, *password; /* each NULL if there is none */
    int database;
    const char *shown; /* for messages: where it is, and no more */
};

/* The error repeats no part of the text, since any part of a mistyped URL may be its password. */
MUST_CHECK int redis_url_parse(struct arena *arena, const char *text, struct redis_url *url);
