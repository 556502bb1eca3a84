#include "core/map.h"

#define uthash_malloc(size) arena_alloc(arena, size)
#define uthash_free(memory, size) ((void)0)
#include <uthash.h>

struct map_entry {
    struct map_key key;
    void *value;
    UT_hash_handle hh;
};

static unsigned hash_of(struct map_key key)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t mixed = (key.first * golden_ratio + key.second) * golden_ratio;
    return (unsigned)(((mixed ^ mixed >> 32) * golden_ratio) >> 32);
}

static struct map_entry *find(const struct map *map, struct map_key key)
{
    struct map_entry *entry;
    unsigned hash = hash_of(key);
    HASH_FIND_BYHASHVALUE(hh, map->entries, &key, sizeof key, hash, entry);
    return entry;
}

void *map_get(const struct map *map, struct map_key key)
{
    struct map_entry *entry = find(map, key);
    return entry ? entry->value : NULL;
}

void map_put(struct arena *arena, struct map *map, struct map_key key, void *value)
{
    struct map_entry *entry = find(map, key);
    if (!entry) {
        entry = ARENA_NEW(arena, struct map_entry);
        entry->key = key;
        unsigned hash = hash_of(key);
        HASH_ADD_BYHASHVALUE(hh, map->entries, key, sizeof key, hash, entry);
    }
    entry->value = value;
}

void *map_ensure(struct arena *arena, struct map *map, struct map_key key, size_t size)
{
    void *value = map_get(map, key);
    if (!value) {
        value = arena_alloc(arena, size);
        map_put(arena, map, key, value);
    }
    return value;
}
