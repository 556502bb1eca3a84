/* The site's maps. The page draws on them what the chronicle and the rumor mill tell it. */
#include "handlers/map/survey.h"

static int list_zones(const struct asking *asking, json_t **rows)
{
    return db_query_json(
        asking->db, rows,
        "SELECT map, zone, name, continent FROM hearsay_map_zones ORDER BY map, name LIMIT ? OFFSET ?",
        asking->view.limit, asking->view.offset);
}

/* The open bounties that have a lair on that map. */
static int find_bounties(struct asking asking, int64_t map, json_t *found)
{
    AUTO_JSON json_t *bounties = NULL, *lairs = NULL;
    id_list entries = {0};
    size_t i, j;
    json_t *bounty, *lair;
    asking.given = (given_list){0};
    asking.view = (struct view){.limit = 200, .is_public = true};
    int r = lookup_by_name(asking, "bounty list", &bounties);
    TRY(r == -ESRCH ? 0 : r);
    json_array_foreach (bounties, i, bounty)
        LIST_ADD(asking.arena, entries, (uint64_t)member_number(bounty, "entry"));
    TRY(db_query_json(asking.db, &lairs,
                      "SELECT entry, zone, x, y FROM hearsay_map_lairs WHERE entry IN (?) AND map = ?",
                      entries, map));
    json_array_foreach (lairs, j, lair) {
        json_array_foreach (bounties, i, bounty) {
            if (member_number(bounty, "entry") != member_number(lair, "entry"))
                continue;
            json_object_update(bounty, lair);
            json_array_append(found, bounty);
        }
    }
    return 0;
}

static int show_map(const struct asking *asking, json_t **result)
{
    int64_t map = given_number(asking->given, "map");
    AUTO_JSON json_t *zones = NULL, *bounties = json_array();
    TRY(db_query_json(asking->db, &zones,
                      "SELECT zone, name, squares, places FROM hearsay_map_zones WHERE map = ? ORDER BY zone",
                      map));
    size_t i;
    json_t *zone;
    json_array_foreach (zones, i, zone)
        json_object_set_new(zone, "places", json_loads(member_text(zone, "places"), 0, NULL));
    TRY(find_bounties(*asking, map, bounties));
    *result =
        json_pack("{s:i, s:O, s:O}", "square_yards", SQUARE_YARDS, "zones", zones, "bounties", bounties);
    return 0;
}

HANDLER(map, .tables = "hearsay_map_zones hearsay_map_lairs",
        .jobs = JOBS({"survey the land", 10 * SECOND, survey, .is_live_only = true}),
        .lookups = LOOKUPS({"map zones", "The zones that have a map.", ON_SITE, .run = list_zones},
                           {"map show", "A continent's land, and the open bounties on it.", ON_SITE,
                            PARAMS({"map", PARAM_NUMBER, "ID", "the game's id of the map, if not 0"}),
                            .run = show_map}));
