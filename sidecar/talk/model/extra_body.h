/* model.extra_body: the admin's own JSON, merged into every request to the chat model. */
#pragma once

#include "core/db/rows.h"

/* An empty setting is fine. */
MUST_CHECK int extra_body_check(const char *setting);

/* Objects are merged key by key, and a null takes its key out. */
void extra_body_merge(const char *setting, json_t *request);
