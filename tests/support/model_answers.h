/* The bodies that the scripted model server makes up. */
#pragma once

#include "tests/support/model_server.h"

/* The caller frees it. */
char *scripted_body(const struct seen_request *request, const struct scripted_reply *reply);
