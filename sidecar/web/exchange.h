/* One request and its reply, apart from HTTP's library. */
#pragma once

#include "core/list.h"

#include <jansson.h>

struct parameter {
    const char *name, *value;
};

struct web_request {
    struct arena *arena;
    const char *method, *path;
    const char *host, *token; /* NULL if it has none */
    LIST_OF(struct parameter) parameters;
};

struct web_reply {
    unsigned status;
    const char *type, *body;
    const char *header, *value; /* one more header, or NULL */
};

/* NULL if it was not given. */
const char *parameter(const struct web_request *request, const char *name);

struct web_reply json_reply(struct arena *arena, unsigned status, const json_t *value);

/* {error}, as the command line has it. */
struct web_reply refusal(struct arena *arena, unsigned status, const char *words);
struct web_reply with_header(struct web_reply reply, const char *header, const char *value);
