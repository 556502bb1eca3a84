/* Boats, zeppelins and the like, each one way, from crossings.txt. */
#pragma once

#include "knowledge/world/world.h"

struct stop {
    const struct site *site;
    struct spot spot;
};

struct crossing {
    const char *means; /* a service of terms.txt, or "road" */
    enum faction side; /* NO_FACTION if it is safe for both */
    int least_level;
    struct stop from, to;
};
