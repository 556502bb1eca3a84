/* Where the model is, and which API it speaks: model.url and model.key_file, read as people write them. */
#pragma once

#include "pipeline/settings/settings.h"

#define WRONG_URL_HINT "check that model.url is Ollama's address, or ends in /v1 for an OpenAI-compatible API"

struct endpoint {
    bool is_openai;
    bool is_loopback;
    bool is_private;                  /* on this machine or its own network */
    const char *chat_url, *embed_url; /* may hold secrets */
    const char *shown;                /* for messages: no user, password or query */
    const char *key;                  /* NULL if there is none */
    const char *secrets[4];           /* what no message may repeat; each may be NULL */
};

/* The URL alone. The error repeats no part of it. */
MUST_CHECK int endpoint_parse(struct arena *arena, const char *url, struct endpoint *endpoint);

/* The URL and the key. It fails on a bad model.extra_body too. */
MUST_CHECK int endpoint_load(struct arena *arena, const struct settings *settings, struct endpoint *endpoint);

/* The server's words made fit for a message: short, on one line, and without our secrets. */
const char *endpoint_quote(struct arena *arena, const struct endpoint *endpoint, const char *words);
