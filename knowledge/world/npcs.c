/* Loads creatures and objects, and where they stand. */
#include "knowledge/world/hostility.h"
#include "knowledge/world/world.h"

#include <ctype.h>
#include <math.h>

struct loading {
    struct world *world;
    struct map factions;
    struct map *by_entry; /* of what is being loaded */
};

/* The game's builders leave creatures about that nobody sees, and not all have the flag that says so. A word
 * alone does not condemn one that has wares, quests or loot, or is a critter or a pet. */
static bool is_scaffolding(const char *name, bool has_a_part)
{
    static const char *const words[] = {"Credit",
                                        "Bunny",
                                        "Trigger",
                                        "Marker",
                                        "DND",
                                        "Doodad",
                                        "Proxy",
                                        "Invis",
                                        "Invisible",
                                        "Invisman",
                                        "Cosmetic",
                                        "Debug",
                                        "Event Controller",
                                        "Spawn Controller",
                                        "Event Generator",
                                        "Monster Generator",
                                        "Channel Target",
                                        "Image Target",
                                        "Charge Target",
                                        "DB Target",
                                        "Portal Dummy"};
    if (strpbrk(name, "[<") || *name == '(' || strncmp(name, "zz", 2) == 0)
        return true;
    for (size_t i = 0; !has_a_part && i < COUNT_OF(words); i++) {
        const char *at = strstr(name, words[i]);
        if (at && !isalpha((unsigned char)at[strlen(words[i])]))
            return true;
    }
    return false;
}

/* What players call the beasts of a family, whatever each one's name. */
static const char *sort_of(int64_t family)
{
    static const char *const sorts[] = {
        [1] = "wolf",      [2] = "cat",           [3] = "spider",      [4] = "bear",     [5] = "boar",
        [6] = "crocolisk", [7] = "vulture",       [8] = "crab",        [9] = "gorilla",  [11] = "raptor",
        [12] = "strider",  [20] = "scorpion",     [21] = "turtle",     [24] = "bat",     [25] = "hyena",
        [26] = "owl",      [27] = "wind serpent", [30] = "dragonhawk", [31] = "ravager", [35] = "snake",
        [37] = "moth",     [42] = "worm",         [43] = "rhino",      [44] = "wasp"};
    return family > 0 && (size_t)family < COUNT_OF(sorts) ? sorts[family] : NULL;
}

#define CREATURE_COLUMNS \
    "entry name subname faction npcflag minlevel maxlevel rank lootid skinloot type family flags_extra RacialLeader"

static void take_creature(void *context, const struct row *row)
{
    enum {
        ENTRY,
        NAME,
        SUBNAME,
        FACTION,
        SERVICES,
        LEAST,
        LEVEL,
        RANK,
        LOOT_ID,
        SKIN,
        TYPE,
        FAMILY,
        EXTRA,
        LEADER
    };
    enum { INVISIBLE_TRIGGER = 128, CRITTER = 8, PET = 12 };
    struct loading *loading = context;
    struct world *world = loading->world;
    bool has_a_part = row_int(row, SERVICES) > SERVICE_GOSSIP || row_int(row, LOOT_ID) ||
                      row_int(row, TYPE) == CRITTER || row_int(row, TYPE) == PET;
    if (!*row_text(row, NAME) || row_uint(row, EXTRA) & INVISIBLE_TRIGGER ||
        is_scaffolding(row_text(row, NAME), has_a_part))
        return;
    struct npc *npc =
        map_ensure(&world->arena, &world->npcs_by_entry, KEY(row_uint(row, ENTRY)), sizeof *npc);
    uint32_t faction = (uint32_t)row_uint(row, FACTION);
    const char *title = row_text(row, SUBNAME);
    *npc = (struct npc){.entry = (uint32_t)row_uint(row, ENTRY),
                        .name = arena_strdup(&world->arena, row_text(row, NAME)),
                        .title = title && *title ? arena_strdup(&world->arena, title) : NULL,
                        .family = sort_of(row_int(row, FAMILY)),
                        .is_leader = row_int(row, LEADER),
                        .rank = (enum creature_rank)MIN(row_uint(row, RANK), (uint64_t)RANK_RARE),
                        .least_level = (int)MIN(row_int(row, LEAST), row_int(row, LEVEL)),
                        .level = (int)row_int(row, LEVEL),
                        .services = (uint32_t)row_uint(row, SERVICES),
                        .hostile_races = races_attacked_by(&loading->factions, faction),
                        .allied_races = races_allied_with(&loading->factions, faction),
                        .loot_id = (uint32_t)row_uint(row, LOOT_ID)};
    LIST_ADD(&world->arena, world->npcs, npc);
    names_add(&world->arena, &world->names, npc->name, OWN_NAME, npc_thing(npc));
    if (npc->title)
        names_add(&world->arena, &world->names, npc->title, TITLE, npc_thing(npc));
    if (npc->loot_id && npc->family)
        names_add(&world->arena, &world->names, npc->family, SORT, npc_thing(npc));
    if (npc->services & SERVICE_VENDOR)
        file_npc(world, &world->stock[WARES].holders, npc->entry, npc);
    if (npc->loot_id)
        file_npc(world, &world->stock[LOOT].holders, npc->loot_id, npc);
    if (row_uint(row, SKIN))
        file_npc(world, &world->stock[SKINS].holders, row_uint(row, SKIN), npc);
}

/* What the columns Data0 and Data1 hold depends on the type. */
static void take_object(void *context, const struct row *row)
{
    enum { ENTRY, NAME, TYPE, DATA0, DATA1 };
    enum { CHEST = 3, SCENERY = 5, TRAP, CHAIR, SPELL_FOCUS, MAILBOX = 19, FISHING_HOLE = 25 };
    enum { ANVIL = 1, FORGE = 3 };
    struct world *world = ((struct loading *)context)->world;
    int64_t type = row_int(row, TYPE), focus = type == SPELL_FOCUS ? row_int(row, DATA0) : 0;
    const char *service = type == MAILBOX  ? "mailbox"
                          : focus == ANVIL ? "anvil"
                          : focus == FORGE ? "forge"
                                           : NULL;
    if (!*row_text(row, NAME) || (type >= SCENERY && type <= SPELL_FOCUS && !service) ||
        is_scaffolding(row_text(row, NAME), true))
        return;
    struct npc *npc =
        map_ensure(&world->arena, &world->objects_by_entry, KEY(row_uint(row, ENTRY)), sizeof *npc);
    *npc = (struct npc){(uint32_t)row_uint(row, ENTRY), arena_strdup(&world->arena, row_text(row, NAME)),
                        .is_object = true};
    if (service)
        file_servant(world, service, npc);
    if ((type == CHEST || type == FISHING_HOLE) && row_uint(row, DATA1))
        file_npc(world, &world->stock[NODES].holders, row_uint(row, DATA1), npc);
}

static void take_spawn(void *context, const struct row *row)
{
    struct loading *loading = context;
    struct npc *npc = map_get(loading->by_entry, KEY(row_uint(row, 0)));
    struct spot spot = spot_in_row(row, 1);
    spot.zone = (uint16_t)row_uint(row, 5);
    if (npc)
        LIST_ADD(&loading->world->arena, npc->spots, spot);
}

int spawn_entry_column(struct db *db, const char **column)
{
    int is_older = db_has_column(db, "creature", "id1");
    TRY(is_older);
    *column = is_older ? "id1" : "id";
    return 0;
}

/* A spawn with a positive game event is there only while that runs. */
int spawns_always_there(struct db *db, struct arena *arena, const char *table, struct sql *condition)
{
    const char *events = arena_printf(arena, "game_event_%s", table);
    *condition = sql_new(db, arena);
    sql_add(condition, "phaseMask & 1");
    int has_events = db_has_column(db, events, "guid");
    TRY(has_events);
    if (has_events)
        sql_add(condition, " AND guid NOT IN (SELECT guid FROM ? WHERE eventEntry > 0)", db_name(events));
    return 0;
}

static int load_spawns(struct db *db, struct loading *loading, const char *table, const char *entry_column)
{
    AUTO_ARENA struct arena arena = {0};
    struct sql always;
    TRY(spawns_always_there(db, &arena, table, &always));
    return world_scan(
        db, take_spawn, loading,
        "SELECT ?, position_x, position_y, position_z, map, zoneId FROM ? WHERE ? ORDER BY guid",
        db_name(entry_column), db_name(table), always);
}

/* A spawn's other entries (id2, id3, creature_multispawn) are left out: they stand there only by chance. */
int npcs_load(struct db *db, const char *data_dir, struct world *world)
{
    AUTO_ARENA struct arena scratch = {0};
    struct loading loading = {.world = world, .by_entry = &world->npcs_by_entry};
    TRY(hostility_load(db, &scratch, data_dir, &loading.factions));
    struct rows none; /* this table alone has to be there */
    TRY(db_query(db, &scratch, &none, "SELECT 1 FROM creature_template LIMIT 0"));
    TRY(world_select(db, take_creature, &loading, CREATURE_COLUMNS, "creature_template", "ORDER BY entry"));
    const char *entry_column;
    TRY(spawn_entry_column(db, &entry_column));
    TRY(load_spawns(db, &loading, "creature", entry_column));

    loading.by_entry = &world->objects_by_entry;
    TRY(world_select(db, take_object, &loading, "entry name type Data0 Data1", "gameobject_template",
                     "ORDER BY entry"));
    return load_spawns(db, &loading, "gameobject", "id");
}

const struct spot *world_footing(const struct world *world, struct spot near, double least_yards,
                                 double most_yards)
{
    enum { STEEPEST_YARDS = 8 }; /* more is likely a roof, a cave or a bird */
    const struct spot *best = NULL;
    double least_cost = INFINITY;
    FOR_EACH (npc, world->npcs) {
        FOR_EACH (spot, (*npc)->spots) {
            if (spot->map != near.map || (*npc)->rank != RANK_NORMAL ||
                !(fabsf(spot->z - near.z) <= STEEPEST_YARDS))
                continue;
            double yards = spot_distance(*spot, near), cost = yards + 3 * (*npc)->level;
            if (yards >= least_yards && yards <= most_yards && cost < least_cost) {
                least_cost = cost;
                best = spot;
            }
        }
    }
    return best;
}
