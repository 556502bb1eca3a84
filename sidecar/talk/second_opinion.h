/* The model's second opinion on a line that we did not understand. It may only pick one of the request's
 * alternatives, whose answers are ours. */
#pragma once

#include "pipeline/request.h"
#include "sidecar/talk/model/call.h"

struct model_call second_opinion_call(struct arena *arena, const struct request *request);

/* The alternative that the reply picks, with just its arguments; or NULL. */
const struct alternative *second_opinion_of(const struct request *request, const char *reply);
