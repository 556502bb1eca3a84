/* What the world database says, loaded once so that a question costs it nothing. A table or column that the
 * world lacks only means that there is less to know. */
#pragma once

#include "knowledge/language/names.h"
#include "knowledge/world/sites.h"
#include "pipeline/event.h"
#include "pipeline/settings/settings.h"

/* Bits of npcflag. */
enum {
    SERVICE_GOSSIP = 0x1,
    SERVICE_QUESTS = 0x2,
    SERVICE_TRAINER = 0x10,
    SERVICE_VENDOR = 0xf80,
    SERVICE_FLIGHT = 0x2000,
};

struct lesson {
    int32_t spell;
    uint32_t cost;
    int level, skill, rank;
};

typedef LIST_OF(struct lesson) lesson_list;

/* A creature, or an object such as a mailbox, a vein or a wanted poster. */
struct npc {
    uint32_t entry;
    const char *name, *title; /* the title may be NULL */
    const char *family;       /* of a beast, its key in terms.txt; or NULL */
    bool is_object, is_leader, has_quests;
    enum creature_rank rank;
    int least_level, level;
    uint32_t services;
    int trains_class, trains_race;
    lesson_list lessons;
    uint32_t hostile_races, allied_races; /* masks */
    uint32_t loot_id;
    const struct dungeon *boss_of;
    const struct quest *sought_for; /* one that has it killed or looted, and so marks where it appears */
    LIST_OF(struct spot) spots;     /* where it always stands: not in a holiday or another phase */
};

typedef LIST_OF(const struct npc *) npc_list;

struct item {
    uint32_t entry;
    const char *name;
    uint8_t quality, class_id, subclass, slot;
    uint8_t least_level;
    bool is_drink;
    uint16_t level, lot; /* a vendor's price is for a lot of so many */
    uint32_t price, worth, classes, starts_quest;
    uint8_t sources; /* a bit for each `enum source` that lists it */
};

/* A row of a vendor's list or a loot table. */
struct stock {
    int32_t content; /* an item; below 0, another list, as in npc_vendor */
    uint32_t list;
    float chance;
    bool costs_tokens; /* and not only money */
};

typedef LIST_OF(struct stock) stock_list;

/* A chance of 0 is "as its group shares out". */
static inline double share_of(const struct stock *row)
{
    return row->chance > 0 ? row->chance / 100.0 : 0.04;
}

struct stock_table {
    stock_list by_content, by_list;
    struct map holders; /* from a list to the npc_list of those who have it */
};

/* WARES refer to other wares, and the rest to SHARED_LOOT. */
enum source { WARES, LOOT, SKINS, NODES, SHARED_LOOT, SOURCES };

stock_list stock_with(const struct stock_table *table, int32_t content);
stock_list stock_of(const struct stock_table *table, uint32_t list);

struct boss {
    const char *name;      /* of the fight */
    const struct npc *npc; /* NULL if no one creature stands for it */
    bool is_last;          /* of the dungeon, or of a wing */
};

struct dungeon {
    uint32_t map;
    const char *name;
    bool is_raid, needs_gear;
    int least_level, heroic_level;            /* to enter; 0 if it has no heroic mode */
    int low_level, typical_level, high_level; /* of its elites */
    LIST_OF(struct spot) entrances;
    LIST_OF(struct boss) bosses;
};

struct local_names {
    struct arena arena;
    struct names *names;
    bool has_glossary;
};

struct world {
    struct arena arena;
    struct geography geography;
    struct names names;
    struct local_names *local_names; /* for each language: see locale.h */
    npc_list npcs;                   /* all creatures */
    struct map servants;             /* see world_servants */
    struct map npcs_by_entry, objects_by_entry, items_by_entry, quests_by_id, dungeons_by_map;
    struct map spell_names;  /* by id, of what class trainers teach */
    struct map quest_groups; /* from an exclusive group to its id_list */
    LIST_OF(const struct quest *) quests;
    LIST_OF(const struct item *) items;
    LIST_OF(const struct dungeon *) dungeons;
    struct stock_table stock[SOURCES];
    LIST_OF(struct crossing) crossings;
};

MUST_CHECK int world_connect(const struct settings *settings, struct db **db);

#define AUTO_WORLD __attribute__((cleanup(world_free)))

/* Free the world even after an error. */
MUST_CHECK int world_load(const struct settings *settings, struct world *world);
void world_free(struct world *world);

/* Reads the DBC files as world_load does, and keeps nothing. Returns 1 if they name the zones, 0 if absent.
 */
MUST_CHECK int world_check_files(const char *data_dir);

/* Those who are spawned and offer a service or teach a profession, by its key in terms.txt. */
npc_list world_servants(const struct world *world, const char *key);

/* Ground on which to set someone down, this far from a spot and level with it: where a creature stands, the
 * weaker the better. NULL if there is none. */
const struct spot *world_footing(const struct world *world, struct spot near, double least_yards,
                                 double most_yards);

struct thing site_thing(const struct site *site);
struct thing dungeon_thing(const struct dungeon *dungeon);
struct thing npc_thing(const struct npc *npc);
struct thing item_thing(const struct item *item);
struct thing quest_thing(const struct quest *quest);

/* Of one of WORLD_THINGS. Its kind is 0 if the world has none with that id. */
struct thing world_thing(const struct world *world, enum thing_kind kind, uint32_t id);

static inline uint32_t mask_of(int race_or_class)
{
    return 1U << ((unsigned)race_or_class - 1) % 32;
}

/* For the loaders: a scan of a table that the world may lack. */
#define world_scan(db, take, world, ...) if_table_exists(db_scan(db, take, world, __VA_ARGS__))
int if_table_exists(int outcome);

/* The same, of columns that it may lack, which then read as NULL. Their names have spaces between them. */
MUST_CHECK int world_select(struct db *db, db_row_taker *take, void *context, const char *columns,
                            const char *table, const char *rest);

/* From the columns x, y, z and map, in that order from `first` on. */
struct spot spot_in_row(const struct row *row, size_t first);

/* Adds to the npc_list under the key. */
void file_npc(struct world *world, struct map *lists, uint64_t key, const struct npc *npc);
void file_servant(struct world *world, const char *key, const struct npc *npc);

/* The name of the entry's column in `creature`, which the game has called both id and id1. */
MUST_CHECK int spawn_entry_column(struct db *db, const char **column);

/* A condition on `creature` or `gameobject` that leaves out holidays and other phases. */
MUST_CHECK int spawns_always_there(struct db *db, struct arena *arena, const char *table,
                                   struct sql *condition);

/* In this order. */
MUST_CHECK int sites_load(struct db *db, struct world *world);
MUST_CHECK int npcs_load(struct db *db, const char *data_dir, struct world *world);
MUST_CHECK int services_load(struct db *db, const char *data_dir, struct world *world);
MUST_CHECK int items_load(struct db *db, struct world *world);
MUST_CHECK int dungeons_load(struct db *db, const char *data_dir, struct world *world);
void sites_name(struct world *world);
MUST_CHECK int quests_load(struct db *db, struct world *world);
void crossings_load(struct world *world);
