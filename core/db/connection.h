#pragma once

#include "core/arena.h"

/* Where a database is. All NULL if it is not configured. */
struct connection {
    const char *host, *socket; /* one of the two */
    unsigned port;
    const char *user, *password, *database;
    bool tls;
};

/* The game's form: "host;port;user;password;database" or ".;socket;user;password;database", and
 * optionally ";ssl". An error never repeats the text, which holds the password. */
MUST_CHECK int connection_parse(struct arena *arena, const char *text, struct connection *connection);

/* For logs and errors: everything but the password. */
const char *connection_describe(struct arena *arena, const struct connection *connection);

/* Both are false for connections to different servers. */
bool connection_has_same_account(const struct connection *a, const struct connection *b);
bool connection_has_same_database(const struct connection *a, const struct connection *b);
