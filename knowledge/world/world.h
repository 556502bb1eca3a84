/* What the world database says, loaded once so that a question costs it nothing. A table that the world
 * lacks only means that there is less to know. */
#pragma once

#include "knowledge/world/geography.h"
#include "knowledge/world/names.h"
#include "pipeline/settings/settings.h"

/* Bits of npcflag. */
enum {
    SERVICE_GOSSIP = 0x1,
    SERVICE_QUESTS = 0x2,
    SERVICE_TRAINER = 0x10,
    SERVICE_VENDOR = 0xf80,
    SERVICE_REPAIR = 0x1000,
    SERVICE_FLIGHT = 0x2000,
    SERVICE_INN = 0x10000,
    SERVICE_BANK = 0x20000,
    SERVICE_AUCTION = 0x200000,
};

/* A creature, or an object that gives or takes a quest. */
struct npc {
    uint32_t entry;
    const char *name;
    bool is_object, is_elite;
    int level;
    uint32_t services;
    int trains_class;
    int trains_up_to;                     /* the level of their last lesson; 0 if not known */
    uint32_t hostile_races, allied_races; /* masks */
    uint32_t loot_id;
    LIST_OF(struct spot) spots; /* where it always stands: not in a holiday or another phase */
};

typedef LIST_OF(const struct npc *) npc_list;

struct item {
    uint32_t entry;
    const char *name;
};

/* A row of a vendor's list or a loot table. */
struct stock {
    int32_t content; /* an item; below 0, another list, as in npc_vendor */
    uint32_t list;
    float chance;
};

typedef LIST_OF(struct stock) stock_list;

/* The rows that have this `content`. */
stock_list stock_with(stock_list stock, int32_t content);

struct dungeon {
    uint32_t map;
    const char *name;
    int least_level, typical_level;
};

struct world {
    struct arena arena;
    struct geography geography;
    npc_list npcs, servants; /* all creatures; those that are spawned and offer a service */
    struct map droppers;     /* from a loot id to an npc_list of those that are spawned */
    struct map npcs_by_entry, objects_by_entry, items_by_entry, quests_by_id;
    struct map quest_groups; /* from an exclusive group to its id_list */
    LIST_OF(const struct quest *) quests;
    name_index npc_names, item_names, quest_names;
    stock_list wares, loot, shared_loot; /* sorted by content */
    LIST_OF(struct dungeon) dungeons;
};

MUST_CHECK int world_connect(const struct settings *settings, struct db **db);

#define AUTO_WORLD __attribute__((cleanup(world_free)))

/* Free the world even after an error. */
MUST_CHECK int world_load(const struct settings *settings, struct world *world);
void world_free(struct world *world);

/* Reads the DBC files as world_load does, and keeps nothing. Returns 1 if they name the zones, 0 if absent.
 */
MUST_CHECK int world_check_files(const char *data_dir);

static inline uint32_t mask_of(int race_or_class)
{
    return 1U << ((unsigned)race_or_class - 1) % 32;
}

/* For the loaders: a scan of a table that the world may lack. */
#define world_scan(db, take, world, ...) if_table_exists(db_scan(db, take, world, __VA_ARGS__))
int if_table_exists(int outcome);

/* The name of the entry's column in `creature`, which the game has called both id and id1. */
MUST_CHECK int spawn_entry_column(struct db *db, const char **column);

/* A condition on `creature` or `gameobject` that leaves out holidays and other phases. */
MUST_CHECK int spawns_always_there(struct db *db, struct arena *arena, const char *table,
                                   struct sql *condition);

MUST_CHECK int npcs_load(struct db *db, const char *data_dir, struct world *world);
MUST_CHECK int items_load(struct db *db, struct world *world);
MUST_CHECK int quests_load(struct db *db, struct world *world);
MUST_CHECK int dungeons_load(struct db *db, struct world *world);
