#include "handlers/raid/casting.h"

#include "core/random.h"
#include "handlers/raid/raids.h"
#include "knowledge/people/characters.h"
#include "knowledge/world/cache.h"
#include "knowledge/world/quests.h"

#include <inttypes.h>

enum { LEVELS_APART = 5, FAR_TOO_LOW = 10, MILITIA = 3, MOST_MISSING = 6, MOST_QUESTS = 60 };

static int ask_of_cities(struct asking asking, const char *lookup, const char *town, json_t **rows)
{
    asking.view = WHOLE_VIEW;
    asking.argument = town;
    return lookup_by_name(asking, lookup, rows);
}

static struct asking asking_for(const struct batch *batch)
{
    return (struct asking){batch->db, batch->arena, batch->settings, batch->now};
}

/* Gives the raid its map. Returns whether its town has a baseline. */
static int find_town(struct arena *arena, const json_t *cities, struct raid *raid, struct city *town)
{
    size_t i;
    json_t *city;
    if (raid->flaw)
        return errorf(-ESRCH, "%s", raid->flaw);
    json_array_foreach (cities, i, city) {
        if (!text_equal(text_key(arena, member_text(city, "city")), text_key(arena, raid->town)))
            continue;

        TRY(city_parse(arena, raid->town, member_text(city, "box"), town));
        raid->gate.map = raid->camp.map = (uint16_t)town->map;
        if (!is_open_world(raid->gate))
            return errorf(-ESRCH, "%s is on no continent", raid->town);
        return member_number(city, "baseline") > 0;
    }
    return errorf(-ESRCH, "%s is none of the cities; give it a box under [cities]", raid->town);
}

bool is_at_raid(struct arena *arena, const struct episode *episode, const struct presence_row *human)
{
    return spot_distance(*spot_of(arena, &human->scene.place),
                         spot_of_direction(note_text(episode, "gate"))) <= RAID_YARDS;
}

static bool is_in_box(const struct city *town, struct spot spot)
{
    const float at[AXES] = {spot.x, spot.y, spot.z};
    for (size_t axis = 0; axis < AXES; axis++)
        if (town->axes[axis].limited &&
            (at[axis] < town->axes[axis].least || at[axis] > town->axes[axis].most))
            return false;
    return spot.map == town->map;
}

static int choose_raid(struct batch *batch, const struct event *scene, const char *wanted,
                       struct raid *chosen)
{
    raid_list raids;
    AUTO_JSON json_t *cities = NULL;
    struct spot here = *spot_of(batch->arena, &scene->place);
    const char *human = scene->actor->name;
    TRY(raids_load(batch->arena, batch->settings, &raids));
    TRY(ask_of_cities(asking_for(batch), "city list", "", &cities));
    const char *key = wanted ? text_key(batch->arena, wanted) : NULL;
    FOR_EACH (raid, raids) {
        struct city town;
        int has_baseline = find_town(batch->arena, cities, raid, &town);
        const char *its = raid->town ? text_key(batch->arena, raid->town) : "";
        bool is_near =
            has_baseline >= 0 && (is_in_box(&town, here) || spot_distance(here, raid->gate) <= RAID_YARDS);
        if (key ? !text_equal(key, its) && !text_equal(after_prefix(key, "the"), its) : !is_near)
            continue;
        TRY(has_baseline);
        if (!has_baseline)
            return errorf(-ESRCH, "%s has no baseline; take one with `hearsay city snapshot`", raid->town);
        if (!is_near || (raid->side && raid->side != faction_of(scene->actor->race)))
            return errorf(-ESRCH, is_near ? "%s is an enemy of %s" : "%s is not near %s", human, raid->town);
        *chosen = *raid;
        return 0;
    }
    return wanted ? errorf(-ESRCH, "'%s' is no human, nor a town of `hearsay raid list`", wanted)
                  : errorf(-ESRCH, "%s is near no town of `hearsay raid list`", human);
}

static int choose_host(struct batch *batch, struct episode *episode, const struct raid *raid)
{
    const struct world *world = world_cache_await(batch->world_cache);
    if (!world)
        return errorf(-ESRCH, "the world database is not loaded, so nothing is known of the raiders");
    int least_gap = LEVELS_APART + 1;
    error_set("none of %s's raiders are within %d levels of %s", raid->town, LEVELS_APART,
              episode->human.name);
    FOR_EACH (host, raid->hosts) {
        int level = host_level(world, raid, host), gap = abs(level - episode->human.level);
        if (level < 0 || gap >= least_gap)
            continue;
        least_gap = gap;
        const struct npc *leader = map_get(&world->npcs_by_entry, KEY(host->leader));
        note_set(batch->arena, episode, "host", host->name);
        note_set(batch->arena, episode, "raiders", ids_to_text(batch->arena, host->raiders));
        note_set(batch->arena, episode, "chief", leader->name);
        note_set_number(batch->arena, episode, "leader", host->leader);
        note_set_number(batch->arena, episode, "level", level);
    }
    return least_gap <= LEVELS_APART ? 0 : -ESRCH;
}

int check_bystanders(struct batch *batch, const struct episode *episode, presence_rows present)
{
    FOR_EACH (presence, present) {
        const struct character *human = presence->scene.actor;
        if (!is_at_raid(batch->arena, episode, presence) ||
            text_equal(event_text(&presence->scene, "busy"), "flight"))
            continue;
        int peace = wants_peace(batch->db, human);
        TRY(peace);
        if (peace || human->level < note_number(episode, "level") - FAR_TOO_LOW)
            return errorf(-ESRCH, "%s is near %s, and %s", human->name, episode->town,
                          peace ? "has asked for peace" : "far too low for these raiders");
    }
    return 0;
}

int cast_raid(struct batch *batch, const struct event *scene, struct episode *episode)
{
    episode_list live;
    TRY(episodes_live(batch->db, batch->arena, episode->kind, true, &live));
    if (live.count)
        return errorf(-ESRCH, "story %" PRIu64 " is a raid, and there is one at a time", live.items[0].id);
    struct raid raid;
    TRY(choose_raid(batch, scene, episode->town, &raid));
    TRY(choose_host(batch, episode, &raid));
    episode->town = raid.town;
    note_set(batch->arena, episode, "about", raid.town);
    note_set_number(batch->arena, episode, "zone", scene->place.zone);
    note_set(batch->arena, episode, "gate", direction_spot(batch->arena, raid.gate));
    note_set(batch->arena, episode, "camp", direction_spot(batch->arena, raid.camp));
    note_set_number(batch->arena, episode, "side", raid.side);
    note_set_number(batch->arena, episode, "waves", raid.waves);
    note_set_number(batch->arena, episode, "wave_size", raid.wave_size);
    presence_rows present;
    TRY(presence_rows_load(batch->db, batch->arena, 0, batch->now, &present));
    return check_bystanders(batch, episode, present);
}

int call_militia(struct batch *batch, struct episode *episode)
{
    enum { HIGHEST_LEVEL = 80, GROUND_YARDS = 40, LAPS = 1000 };
    int r = check_bots(batch, MILITIA);
    if (r < 0)
        return r == -ESRCH ? 0 : r;
    struct spot gate = spot_of_direction(note_text(episode, "gate"));
    int level = (int)MIN(note_number(episode, "level"), (int64_t)HIGHEST_LEVEL);
    json_t *entries = json_array();
    id_list raiders = ids_from_text(batch->arena, note_text(episode, "raiders"));
    FOR_EACH (entry, raiders)
        json_array_append_new(entries, json_integer((json_int_t)*entry));
    episode->bots = MILITIA;
    episode_hire(batch->arena, episode,
                 json_pack("{s:i, s:s, s:[{s:[i, i], s:i}], s:[{s:s, s:o}],"
                           " s:[{s:s, s:o, s:i, s:o}, {s:s, s:s}], s:i, s:i, s:{s:{s:b}}}",
                           "map", gate.map, "faction",
                           faction_of(episode->human.race) == HORDE ? "horde" : "alliance", "roster", "level",
                           MAX(level - 2, 1), MIN(level + 2 * LEVELS_APART, (int)HIGHEST_LEVEL), "count",
                           MILITIA, "setup", "do", "teleport", "to", profile_point(gate), "tasks", "do",
                           "clear", "at", profile_point(gate), "yards", GROUND_YARDS, "entries", entries,
                           "do", "rest", "for", "4s", "laps", LAPS, "may_lose", MILITIA - 1, "behaviour",
                           "default", "loots", false));
    return 0;
}

/* Only those who trade or teach are missed. Nobody goes who flies, revives or has to do with a quest. */
static bool may_go_missing(const struct npc *npc)
{
    enum { SPIRIT_HEALER = 0xc000, INNKEEPER = 0x10000 };
    return npc && npc->rank == RANK_NORMAL && !npc->has_quests && !npc->sought_for &&
           npc->services & (SERVICE_VENDOR | SERVICE_TRAINER | INNKEEPER) &&
           !(npc->services & (SERVICE_QUESTS | SERVICE_FLIGHT | SPIRIT_HEALER));
}

/* Those that ask for something that the NPC sells. */
static id_list quests_served_by(struct arena *arena, const struct world *world, const struct npc *npc)
{
    id_list wares = {0}, lists = {0}, quests = {0};
    LIST_ADD(arena, lists, npc->entry);
    for (size_t i = 0; i < lists.count; i++) {
        stock_list stock = stock_of(&world->stock[WARES], (uint32_t)lists.items[i]);
        FOR_EACH (row, stock)
            ids_add_once(arena, row->content < 0 ? &lists : &wares, (uint64_t)abs(row->content));
    }
    FOR_EACH (quest, world->quests)
        for (size_t i = KILL_OBJECTIVES; i < OBJECTIVES; i++)
            if (ids_have(wares, (uint64_t)(*quest)->objectives[i].entry))
                ids_add_once(arena, &quests, (*quest)->id);
    return quests;
}

struct townsperson {
    const json_t *point;
    const struct npc *npc;
    uint64_t lot;
};

static int by_lot(const void *left, const void *right)
{
    return COMPARE(((const struct townsperson *)left)->lot, ((const struct townsperson *)right)->lot);
}

int choose_the_missing(struct batch *batch, const struct episode *episode, string_list *directions,
                       string_list *names)
{
    const struct world *world = world_cache_await(batch->world_cache);
    AUTO_JSON json_t *plot = NULL;
    if (!world)
        return 0;
    TRY(ask_of_cities(asking_for(batch), "city plot", episode->town, &plot));
    LIST_OF(struct townsperson) townsfolk = {0};
    size_t i;
    json_t *point;
    json_array_foreach (json_object_get(plot, "points"), i, point) {
        const struct npc *npc = map_get(&world->npcs_by_entry, KEY((uint64_t)member_number(point, "entry")));
        if (may_go_missing(npc) && npc->spots.count && text_equal(member_text(point, "fate"), "present"))
            LIST_ADD(batch->arena, townsfolk,
                     (struct townsperson){point, npc,
                                          random_mix(episode->id, (uint64_t)member_number(point, "guid"))});
    }
    LIST_SORT(townsfolk, by_lot);
    FOR_EACH (one, townsfolk) {
        id_list quests = quests_served_by(batch->arena, world, one->npc);
        if (quests.count > MOST_QUESTS)
            continue;
        struct text line = {.arena = batch->arena};
        text_addf(&line, "gone %" PRId64 " %" PRIu32 " %u %.0f %.0f", member_number(one->point, "guid"),
                  one->npc->entry, spot_of_direction(note_text(episode, "gate")).map,
                  json_number_value(json_object_get(one->point, "x")),
                  json_number_value(json_object_get(one->point, "y")));
        FOR_EACH (quest, quests)
            text_addf(&line, " %" PRIu64, *quest);
        LIST_ADD(batch->arena, *directions, text_string(&line));
        LIST_ADD(batch->arena, *names, one->npc->name);
        if (names->count == MOST_MISSING)
            break;
    }
    return 0;
}

/* Its hosts with their levels, or the first that will not do. */
static int describe_hosts(struct arena *arena, const struct world *world, const struct raid *raid,
                          json_t *hosts)
{
    FOR_EACH (host, raid->hosts) {
        int level = host_level(world, raid, host);
        TRY(level);
        json_array_append_new(hosts, json_string(arena_printf(arena, "%s (%d)", host->name, level)));
    }
    return 0;
}

int list_raids(const struct asking *asking, json_t **rows)
{
    raid_list raids;
    AUTO_JSON json_t *cities = NULL;
    AUTO_WORLD struct world world = {0};
    TRY(raids_load(asking->arena, asking->settings, &raids));
    TRY(ask_of_cities(*asking, "city list", "", &cities));
    TRY(world_load(asking->settings, &world));
    *rows = json_array();
    FOR_EACH (raid, raids) {
        struct city town;
        json_t *hosts = json_array();
        int has_baseline = find_town(asking->arena, cities, raid, &town);
        int r = has_baseline < 0 ? has_baseline : describe_hosts(asking->arena, &world, raid, hosts);
        json_array_append_new(*rows,
                              json_pack("{s:s?, s:s, s:s, s:s?, s:o}", "town", raid->town, "file",
                                        text_plain(asking->arena, raid->file), "state",
                                        r < 0          ? "failed"
                                        : has_baseline ? "ready"
                                                       : "no baseline",
                                        "error", r < 0 ? text_plain(asking->arena, error_message()) : NULL,
                                        "hosts", hosts));
    }
    return 0;
}
