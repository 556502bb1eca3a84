/* Where the model is, and which API it speaks: model.url and model.key_file, read as people write them. */
#pragma once

#include "pipeline/settings/settings.h"
#include "sidecar/talk/model/call.h"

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

/* Reads the URL alone. The error repeats no part of it. */
MUST_CHECK int endpoint_parse(struct arena *arena, const char *url, struct endpoint *endpoint);

/* Reads the URL and the key, and checks model.extra_body. */
MUST_CHECK int endpoint_load(struct arena *arena, const struct settings *settings, struct endpoint *endpoint);

/* The server's words made fit for a message: short, on one line, and without our secrets. */
const char *endpoint_quote(struct arena *arena, const struct endpoint *endpoint, const char *words);

#define HOSTING_WARNING "what players say to bots leaves this machine, and model.daily_cap limits the calls"

/* Why the model is taken to run on somebody else's machines, where calls cost money and players' words leave
 * ours; or NULL. `origin` is what its replies have shown so far. */
const char *hosting_evidence(const struct endpoint *endpoint, const char *model_name,
                             enum reply_origin origin);
