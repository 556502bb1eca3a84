/* Zones and maps, from the game's DBC files. Without those no zone has a name, and all else still works. */
#pragma once

#include "core/db/db.h"
#include "core/map.h"
#include "knowledge/world/capitals.h"
#include "knowledge/world/city_box.h"

struct spot {
    float x, y, z; /* z is NAN if the height is not known */
    uint16_t map;
    uint16_t zone; /* 0 if the game has not recorded it, as for nearly all spawns */
};

struct zone {
    uint32_t id, map;
    const char *name;
    enum faction faction;
    int level, top_level; /* of its easier and its harder quests; 0 for a capital, or if it has none */
    const struct site *site;
    LIST_OF(struct zone_frame) frames; /* none if the client has no map of it */
};

/* A place that has a name: a continent, a zone, or a town or other part of a zone. */
struct site {
    uint32_t id; /* in AreaTable.dbc; above LAST_AREA for what is not there */
    const char *name;
    const struct zone *zone; /* NULL for a continent */
    struct spot spot;        /* its map is always known */
    bool is_placed;          /* and the rest of it, if this is set */
};

enum { LAST_AREA = UINT16_MAX };

struct game_map {
    const char *name;
    const struct site *continent;
    bool is_instance, is_dungeon, is_raid, has_entrance;
    struct spot entrance; /* its height is not known */
};

/* The rectangle that the client's map of a zone shows. Neighbours overlap widely. */
struct zone_frame {
    uint32_t id, map;
    const struct zone *zone;
    float south, north, east, west;
};

struct geography {
    bool has_files;
    struct map zones; /* by area id; a sub-zone's leads to its zone */
    LIST_OF(struct site *) sites;
    struct map sites_by_id;
    struct map maps;
    LIST_OF(struct zone_frame) frames;
    struct map landmarks; /* by map and square of the grid */
    struct city cities[CAPITAL_COUNT];
};

/* The files are in `data_dir`/dbc. If only some are there, or one is damaged, that is an error. */
MUST_CHECK int geography_read_files(struct arena *arena, const char *data_dir, struct geography *geography);

/* The points that quests mark on zones' maps, which tell overlapping frames apart. */
MUST_CHECK int geography_load_landmarks(struct db *world, struct arena *arena, struct geography *geography);

const struct zone *zone_with_id(const struct geography *geography, uint32_t area);

/* Whether the spot is within the rectangle of the zone's map. */
bool is_on_map_of(const struct zone *zone, struct spot spot);

/* The middle of a city, and that of the race's capital. The height is not known. */
struct spot middle_of(const struct city *city);
struct spot home_of(const struct geography *geography, int race);

/* The spot's zone. The game knows it from terrain files, which we lack. This goes by a city's box, or by the
 * frames and the landmarks around the spot, and is NULL where they do not agree. */
const struct zone *zone_at(const struct geography *geography, struct spot spot);

bool is_in_zone(const struct geography *geography, struct spot spot, const struct zone *zone);

/* The name of the spot's zone, or of its dungeon, or NULL. */
const char *place_name(const struct geography *geography, struct spot spot);

/* The name of the spot's continent, for when its zone is not known; or NULL. */
const char *continent_name(const struct geography *geography, struct spot spot);

/* Whether the spot is in a capital or a home zone of the other faction. */
bool is_enemy_ground(const struct geography *geography, struct spot spot, enum faction faction);

bool is_capital(const struct zone *zone);

/* Whether the spot is on one of the four continents. */
bool is_open_world(struct spot spot);

/* Death knights start on a map of their own, which none leaves early or returns to. */
bool is_shut_off(struct spot spot);

/* Whether both are on one continent or island, or in one dungeon. */
bool is_same_land(struct spot a, struct spot b);

/* In yards; infinite between maps, or islands. */
double spot_distance(struct spot a, struct spot b);
