/* Where the dashboard listens, and whom it lets in. */
#pragma once

#include "core/address.h"
#include "pipeline/settings/settings.h"
#include "sidecar/web/exchange.h"

struct gate {
    struct socket_address address;
    bool is_loopback;
    const char *token; /* or NULL */
    LIST_OF(const char *) hosts;
};

/* Fails on a web.listen that cannot be found, a bad token, and on listening beyond loopback without one. */
MUST_CHECK int gate_from_settings(struct arena *arena, const struct settings *settings, struct gate *gate);

/* The same checks without the gate, for refusing the settings before anything starts. */
MUST_CHECK int gate_check_settings(const struct settings *settings);

/* Returns false, with the reply, for a wrong host, token or method. */
bool gate_admits(const struct gate *gate, const struct web_request *request, struct web_reply *reply);
