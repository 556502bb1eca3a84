/* The real `hearsay run`, with its dashboard on a free port. */
#pragma once

#include "tests/sidecar/fixture.h"
#include "tests/support/visitor.h"

extern int port;

/* `variables` go before the command. The first returns once the sidecar leads, and the second once the
 * dashboard listens too. */
struct process start_sidecar_on(const char *host, const char *variables);
struct process start_dashboard(const char *variables);

void wait_for_words(struct process process, const char *words);

/* The body of a GET, which must have this status. */
const char *fetch(const char *path, int status);
