/* A hash map in an arena, from one or two numbers to a pointer. A zeroed map is empty. */
#pragma once

#include "core/arena.h"

struct map {
    struct map_entry *entries;
};

struct map_key {
    uint64_t first, second;
};

#define KEY(id) ((struct map_key){.first = (id)})
#define PAIR_KEY(a, b) ((struct map_key){.first = (a), .second = (b)})

/* NULL if absent. */
void *map_get(const struct map *map, struct map_key key);
void map_put(struct arena *arena, struct map *map, struct map_key key, void *value);

/* The value under the key; if there is none, `size` zeroed bytes are put there first. */
void *map_ensure(struct arena *arena, struct map *map, struct map_key key, size_t size);
