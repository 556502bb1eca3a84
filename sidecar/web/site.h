/* The files of site/, which are built into the program. */
#pragma once

#include "sidecar/web/exchange.h"

struct web_reply site_reply(const struct web_request *request);
