/* An errand as a request to Ollama or to an OpenAI-compatible endpoint. */
#pragma once

#include "sidecar/talk/model/call.h"
#include "sidecar/talk/model/concessions.h"
#include "sidecar/talk/model/transport.h"

struct http_request wire_request(struct arena *arena, const struct settings *settings,
                                 const struct endpoint *endpoint, const struct model_call *model_call,
                                 concessions made);
