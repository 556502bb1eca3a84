/* An errand as a request to Ollama or to an OpenAI-compatible endpoint. */
#pragma once

#include "sidecar/dialogue/model/concessions.h"
#include "sidecar/dialogue/model/errand.h"
#include "sidecar/dialogue/model/transport.h"

struct http_request wire_request(struct arena *arena, const struct settings *settings,
                                 const struct endpoint *endpoint, const struct errand *errand,
                                 concessions made);
