/* The game's great cities. */
#pragma once

#include "knowledge/world/peoples.h"

struct capital {
    const char *name;
    const char *box; /* for city_parse */
    uint32_t zone;
    enum faction faction;
};

enum { CAPITAL_COUNT = 10 };

/* Ends with a NULL name. */
extern const struct capital capitals[CAPITAL_COUNT + 1];

/* The index in `capitals` of the race's own city. A race that a realm has added gets its side's first, or a
 * neutral one. */
size_t capital_of(int race);
