/* A real Redis on a private socket in the scratch folder. It saves nothing, and ends when its starter does.
 */
#pragma once

#include "tests/support/support.h"

struct redis_server {
    struct process process;
    const char *socket;
    const char *url; /* for redis.url */
};

/* `options` are more of redis-server's, or "". After redis_server_stop, the same struct starts an empty
 * Redis on the same socket; otherwise it must be zeroed. */
void redis_server_start(struct redis_server *server, const char *options);
void redis_server_stop(struct redis_server *server);

/* What redis-cli prints for the command, trimmed. */
const char *redis_server_ask(const struct redis_server *server, const char *command);
