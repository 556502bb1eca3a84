/* Reads the body of an answer, in either API's shape. */
#pragma once

#include "core/text.h"
#include "sidecar/dialogue/model/endpoint.h"
#include "sidecar/dialogue/model/errand.h"

/* Fills in the errand's text or vectors. The error says why the reply cannot be used, and what to do. */
MUST_CHECK int model_reply_read(const struct endpoint *endpoint, const struct text *body,
                                struct errand *errand);

/* What the server says is wrong, fit to be repeated. */
const char *model_reply_complaint(struct arena *arena, const struct endpoint *endpoint,
                                  const struct text *body);
