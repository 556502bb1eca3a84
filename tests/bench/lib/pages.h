/* Timing the site. */
#pragma once

#include "tests/support/support.h"

/* `hearsay run` with its site on a free port, once it has settled. */
struct process start_site(int *port);

/* Prints how long these routes take one after the other. They have spaces between. */
void measure_page(int port, const char *page, const char *routes);
