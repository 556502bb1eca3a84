/* The DBC files name places without placing them. The game's list of teleports, game_tele, does that. */
#include "knowledge/world/sites.h"

#include "knowledge/world/world.h"

#include <ctype.h>
#include <math.h>

enum { TOWN_YARDS = 250, FIRST_DISTRICT = 2 * LAST_AREA };

bool is_in_site(const struct geography *geography, struct spot spot, const struct site *site)
{
    if (!site->zone)
        return spot.map == site->spot.map && continent_name(geography, spot);
    return (!is_zone(site) && site->is_placed && spot_distance(site->spot, spot) <= TOWN_YARDS) ||
           is_in_zone(geography, spot, site->zone);
}

const struct site *site_near(const struct geography *geography, struct spot spot, double yards_off)
{
    const struct site *nearest = NULL;
    double least = yards_off;
    FOR_EACH (item, geography->sites) {
        const struct site *site = *item;
        double yards = site->is_placed && !is_zone(site) ? spot_distance(site->spot, spot) : INFINITY;
        if (yards < least) {
            least = yards;
            nearest = site;
        }
    }
    return nearest;
}

const struct site *zone_site_at(const struct geography *geography, struct spot spot)
{
    const struct zone *zone = is_open_world(spot) || is_shut_off(spot) ? zone_at(geography, spot) : NULL;
    return zone ? zone->site : NULL;
}

static void place_zone(const struct geography *geography, struct site *site)
{
    FOR_EACH (frame, site->zone->frames) {
        site->spot.x = (frame->south + frame->north) / 2;
        site->spot.y = (frame->east + frame->west) / 2;
        site->is_placed = true;
    }
    for (size_t i = 0; i < CAPITAL_COUNT; i++) {
        if (capitals[i].zone == site->id) {
            struct spot middle = middle_of(&geography->cities[i]);
            site->spot.x = middle.x;
            site->spot.y = middle.y;
        }
    }
}

/* "ValleyOfStrength" becomes "Valley of Strength". */
static const char *spaced(struct arena *arena, const char *name)
{
    struct text text = {.arena = arena};
    for (const char *c = name; *c; c++) {
        bool starts_word = c > name && isupper((unsigned char)*c) && islower((unsigned char)c[-1]);
        bool is_minor = starts_word && STARTS_WITH(c, "Of", "The") &&
                        isupper((unsigned char)c[STARTS_WITH(c, "Of", "The")]);
        text_addf(&text, "%s%c", starts_word ? " " : "", is_minor ? tolower((unsigned char)*c) : *c);
    }
    return text_string(&text);
}

struct loading {
    struct world *world;
    struct arena scratch;
    struct map by_key; /* to a site_list */
};

typedef LIST_OF(struct site *) site_list;

static site_list *namesakes(struct loading *loading, const char *name)
{
    const char *key = text_key(&loading->scratch, name);
    return map_ensure(&loading->scratch, &loading->by_key, KEY(hash_of_word(key + STARTS_WITH(key, "the"))),
                      sizeof(site_list));
}

/* A city's districts are in no DBC file that we read. */
static void add_district(struct world *world, const char *name, struct spot spot)
{
    struct geography *geography = &world->geography;
    const struct zone *zone = zone_at(geography, spot);
    if (!zone || !is_capital(zone) || !strchr(name, ' '))
        return;
    uint32_t id = FIRST_DISTRICT + (uint32_t)geography->sites.count;
    struct site *site = map_ensure(&world->arena, &geography->sites_by_id, KEY(id), sizeof *site);
    spot.zone = (uint16_t)zone->id;
    *site = (struct site){id, arena_strdup(&world->arena, name), zone, spot, true};
    LIST_ADD(&world->arena, geography->sites, site);
}

static void take_teleport(void *context, const struct row *row)
{
    struct loading *loading = context;
    struct spot spot = spot_in_row(row, 1);
    const site_list *sites = namesakes(loading, row_text(row, 0));
    if (!sites->count)
        add_district(loading->world, spaced(&loading->scratch, row_text(row, 0)), spot);
    FOR_EACH (item, *sites) {
        struct site *site = *item;
        if (site->is_placed || !site->zone || spot.map != site->zone->map ||
            !(is_on_map_of(site->zone, spot) || is_capital(site->zone)))
            continue;
        spot.zone = site->spot.zone;
        site->spot = spot;
        site->is_placed = true;
    }
}

int sites_load(struct db *db, struct world *world)
{
    struct loading loading = {world};
    FOR_EACH (site, world->geography.sites) {
        site_list *sites = namesakes(&loading, (*site)->name);
        LIST_ADD(&loading.scratch, *sites, *site);
        if (is_zone(*site))
            place_zone(&world->geography, *site);
    }
    int r = world_select(db, take_teleport, &loading, "name position_x position_y position_z map",
                         "game_tele", "ORDER BY id");
    arena_reset(&loading.scratch);
    return r;
}

/* The ground outside a dungeon often has its name, and whoever says that means the dungeon. */
void sites_name(struct world *world)
{
    AUTO_ARENA struct arena scratch = {0};
    FOR_EACH (item, world->geography.sites) {
        const struct site *site = *item;
        bool is_outdoors = is_open_world(site->spot) || is_shut_off(site->spot);
        if (is_outdoors && (!site->zone || site->zone->frames.count) &&
            !CONTAINS(site->name, "unused", "delete me", "reuse") &&
            !first_thing(names_exactly(&scratch, &world->names, site->name), THING_DUNGEON))
            names_add(&world->arena, &world->names, site->name, OWN_NAME, site_thing(site));
    }
}
