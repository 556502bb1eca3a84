/* Reads the body of an answer that is no complaint, in either API's shape. */
#pragma once

#include "core/text.h"
#include "sidecar/talk/model/call.h"
#include "sidecar/talk/model/endpoint.h"

/* Fills in the model call's text or vectors. The error says why the reply cannot be used, and what to do.
 * It is -ENODATA if a chat reply ended of itself before any speech. */
MUST_CHECK int model_reply_read(const struct endpoint *endpoint, const struct text *body,
                                struct model_call *model_call);
