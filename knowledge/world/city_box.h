/* A city is a map and a box. Zone ids are no use here: nearly all spawns have 0. */
#pragma once

#include "core/list.h"

enum { AXES = 3 };

struct city {
    const char *name;
    const char *box; /* as written: "map 0, x 1000..1200, y 400..600", and perhaps ", z 0..90" */
    int64_t map;
    struct {
        bool limited;
        double least, most;
    } axes[AXES];
};

typedef LIST_OF(struct city) city_list;

/* Takes any name under which a baseline may have been stored. */
MUST_CHECK int city_parse(struct arena *arena, const char *name, const char *box, struct city *city);

/* For a city that the admin defines, whose name must also be one that can be seen and typed. */
MUST_CHECK int city_define(struct arena *arena, const char *name, const char *box, struct city *city);

/* Only the letters and digits of a name, folded. Unlike its key, this is not stored. */
const char *city_letters(struct arena *arena, const char *name);

/* Adds the city, in place of one with the same key. */
void city_put(struct arena *arena, city_list *cities, struct city city);
