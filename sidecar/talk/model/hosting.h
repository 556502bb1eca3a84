/* Whether a model runs on somebody else's machines, where calls cost money and players' words leave ours. */
#pragma once

#include "sidecar/talk/model/call.h"
#include "sidecar/talk/model/endpoint.h"

#define HOSTING_WARNING "what players say to bots leaves this machine, and model.daily_cap limits the calls"

/* Why the model is taken as hosted, or NULL. `origin` is what its replies have shown so far. */
const char *hosting_evidence(const struct endpoint *endpoint, const char *model_name,
                             enum reply_origin origin);
