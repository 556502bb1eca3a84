/* /api/NOUN/VERB: what `hearsay NOUN VERB --json` prints, in pages, for the public. */
#pragma once

#include "sidecar/web/exchange.h"
#include "sidecar/web/reader.h"

#define API_PREFIX "/api/"

struct web_reply api_reply(struct reader *reader, const struct web_request *request);
