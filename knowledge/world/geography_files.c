/* Reads zones, maps and the zones' frames from the DBC files. */
#include "knowledge/world/dbc.h"
#include "knowledge/world/geography.h"
#include "knowledge/world/locale.h"

#include <math.h>
#include <unistd.h>

enum { FURTHEST_COORDINATE = 1000000 };

/* A coordinate that is NaN would spoil every comparison of distances. */
static int check_coordinates(const struct dbc *dbc, uint32_t record, uint32_t first, uint32_t last)
{
    for (uint32_t field = first; field <= last; field++)
        if (!(fabsf(dbc_float(dbc, record, field)) <= FURTHEST_COORDINATE))
            return errorf(-EBADMSG, "%s is damaged: record %u has a place outside the world", dbc->path,
                          record);
    return 0;
}

static struct site *add_site(struct arena *arena, struct geography *geography, uint32_t id, const char *name,
                             const struct zone *zone, uint32_t map)
{
    struct site *site = map_ensure(arena, &geography->sites_by_id, KEY(id), sizeof *site);
    *site = (struct site){
        id, name, zone, {.z = NAN, .map = (uint16_t)map, .zone = zone ? (uint16_t)zone->id : 0}};
    LIST_ADD(arena, geography->sites, site);
    return site;
}

static int read_name(struct arena *arena, const struct dbc *dbc, uint32_t record, uint32_t field,
                     const char **name)
{
    TRY(dbc_name(arena, dbc, record, field, name));
    bool has_english = dbc->strings[dbc_uint(dbc, record, field)];
    *name = has_english ? *name : english_name_for(arena, *name);
    return 0;
}

static int read_areas(struct arena *arena, const struct dbc *dbc, struct geography *geography)
{
    enum { ID, MAP, PARENT, NAME = 11, TEAM = 28, TEAM_ALLIANCE = 2, TEAM_HORDE = 4 };
    for (uint32_t i = 0; i < dbc->count; i++) {
        if (dbc_uint(dbc, i, PARENT))
            continue;
        uint32_t team = dbc_uint(dbc, i, TEAM);
        struct zone *zone = map_ensure(arena, &geography->zones, KEY(dbc_uint(dbc, i, ID)), sizeof *zone);
        zone->id = dbc_uint(dbc, i, ID);
        zone->map = dbc_uint(dbc, i, MAP);
        zone->faction = team == TEAM_ALLIANCE ? ALLIANCE : team == TEAM_HORDE ? HORDE : NO_FACTION;
        TRY(read_name(arena, dbc, i, NAME, &zone->name));
        zone->site = add_site(arena, geography, zone->id, zone->name, zone, zone->map);
    }
    for (uint32_t i = 0; i < dbc->count; i++) {
        if (!dbc_uint(dbc, i, PARENT))
            continue;
        const char *name;
        TRY(read_name(arena, dbc, i, NAME, &name));
        struct zone *zone = map_get(&geography->zones, KEY(dbc_uint(dbc, i, PARENT)));
        if (zone)
            add_site(arena, geography, dbc_uint(dbc, i, ID), name, zone, zone->map);
        map_put(arena, &geography->zones, KEY(dbc_uint(dbc, i, ID)), zone);
    }
    return 0;
}

static int read_maps(struct arena *arena, const struct dbc *dbc, struct geography *geography)
{
    enum {
        ID = 0,
        TYPE = 2,
        NAME = 5,
        ENTRANCE_MAP = 59,
        ENTRANCE_X,
        ENTRANCE_Y,
        TYPE_DUNGEON = 1,
        TYPE_RAID
    };
    for (uint32_t i = 0; i < dbc->count; i++) {
        struct game_map *map = map_ensure(arena, &geography->maps, KEY(dbc_uint(dbc, i, ID)), sizeof *map);
        map->is_instance = dbc_uint(dbc, i, TYPE) != 0;
        map->is_dungeon = dbc_uint(dbc, i, TYPE) == TYPE_DUNGEON;
        map->is_raid = dbc_uint(dbc, i, TYPE) == TYPE_RAID;
        TRY(check_coordinates(dbc, i, ENTRANCE_X, ENTRANCE_Y));
        map->entrance = (struct spot){.x = dbc_float(dbc, i, ENTRANCE_X),
                                      .y = dbc_float(dbc, i, ENTRANCE_Y),
                                      .z = NAN,
                                      .map = (uint16_t)dbc_uint(dbc, i, ENTRANCE_MAP)};
        map->has_entrance = map->entrance.x != 0 || map->entrance.y != 0;
        TRY(read_name(arena, dbc, i, NAME, &map->name));
        uint32_t id = dbc_uint(dbc, i, ID);
        if (id <= UINT16_MAX && is_open_world((struct spot){.map = (uint16_t)id}))
            map->continent = add_site(arena, geography, LAST_AREA + 1 + id, map->name, NULL, id);
    }
    return 0;
}

static int read_frames(struct arena *arena, const struct dbc *dbc, struct geography *geography)
{
    enum { ID, MAP, AREA, WEST = 4, EAST, NORTH, SOUTH };
    for (uint32_t i = 0; i < dbc->count; i++) {
        struct zone *zone = map_get(&geography->zones, KEY(dbc_uint(dbc, i, AREA)));
        if (!zone)
            continue;
        TRY(check_coordinates(dbc, i, WEST, SOUTH));
        struct zone_frame frame = {
            dbc_uint(dbc, i, ID),     dbc_uint(dbc, i, MAP),    zone,
            dbc_float(dbc, i, SOUTH), dbc_float(dbc, i, NORTH), dbc_float(dbc, i, EAST),
            dbc_float(dbc, i, WEST)};
        LIST_ADD(arena, zone->frames, frame);
        LIST_ADD(arena, geography->frames, frame);
    }
    return 0;
}

int geography_read_files(struct arena *arena, const char *data_dir, struct geography *geography)
{
    static const struct {
        const char *name;
        uint32_t width;
        int (*read)(struct arena *arena, const struct dbc *dbc, struct geography *geography);
    } files[] = {{"AreaTable", 36, read_areas}, {"Map", 66, read_maps}, {"WorldMapArea", 11, read_frames}};

    *geography = (struct geography){0};
    for (size_t i = 0; i < CAPITAL_COUNT; i++)
        TRY(city_parse(arena, capitals[i].name, capitals[i].box, &geography->cities[i]));

    AUTO_ARENA struct arena scratch = {0};
    const char *paths[COUNT_OF(files)];
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        paths[i] = arena_printf(&scratch, "%s/dbc/%s.dbc", data_dir, files[i].name);
        geography->has_files |= *data_dir && access(paths[i], F_OK) == 0;
    }
    for (size_t i = 0; geography->has_files && i < COUNT_OF(files); i++) {
        struct dbc dbc;
        TRY(dbc_read(&scratch, paths[i], files[i].width, &dbc));
        TRY(files[i].read(arena, &dbc, geography));
    }
    return 0;
}
