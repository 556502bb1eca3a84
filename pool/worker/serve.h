/* `hearsay worker`: the process round worker.h, with a real socket and a real clock. */
#pragma once

#include "core/address.h"
#include "pool/worker/worker.h"

/* The caller sets the worker's identity, token and capacity; `name` is the address as it was typed. Succeeds
 * on SIGTERM or SIGINT, and fails if the coordinator refuses the worker or cannot be reached any more. */
MUST_CHECK int worker_serve(struct worker *worker, const struct address *address, const char *name);
