/* The files of site/, and each handler's page.js as pages/NAME.js. They are built into the program. */
#pragma once

#include "pipeline/handler.h"
#include "sidecar/web/exchange.h"

struct web_reply site_reply(const struct settings *settings, const struct web_request *request);
