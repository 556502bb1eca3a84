/* A model call as a request to Ollama or to an OpenAI-compatible endpoint. */
#pragma once

#include "core/db/rows.h"
#include "sidecar/talk/model/call.h"
#include "sidecar/talk/model/concessions.h"
#include "sidecar/talk/model/transport.h"

struct http_request wire_request(struct arena *arena, const struct settings *settings,
                                 const struct endpoint *endpoint, const struct model_call *model_call,
                                 concessions made);

/* model.extra_body is the admin's own JSON, merged into every request to the chat model. It may be empty. */
MUST_CHECK int extra_body_check(const char *setting);

/* Objects are merged key by key, and a null takes its key out. */
void extra_body_merge(const char *setting, json_t *request);
