#include "handlers/ambush/casting.h"

#include "knowledge/people/characters.h"
#include "knowledge/people/crowd.h"
#include "knowledge/world/cache.h"
#include "knowledge/world/peoples.h"

#include <inttypes.h>
#include <math.h>

enum { NEMESIS = 4 }; /* the rung of the grudge ladder */
enum { NEAREST_ENTRANCE = 40, FARTHEST_ENTRANCE = 120, OUT_OF_THE_WAY = 300 }; /* yards */

int check_ground(const struct event *scene)
{
    FOR_EACH_UNTIL (capital, capitals, name)
        if (capital->zone == scene->place.zone)
            return errorf(-ESRCH, "%s is in %s, where the guards would settle it", scene->actor->name,
                          capital->name);
    return is_open_world((struct spot){.map = (uint16_t)scene->place.map})
               ? 0
               : errorf(-ESRCH, "%s is on no continent", scene->actor->name);
}

static int check_rival(struct batch *batch, const struct character *human, const char *name,
                       struct character *rival)
{
    character_list online;
    TRY(character_named(batch->db, batch->arena, name, rival));
    TRY(crowd_online(batch->db, batch->arena, (id_list){&(uint64_t){persona_of(rival)}, 1, 1}, &online));
    const char *obstacle = !rival->bot                                          ? "is a human"
                           : same_faction(persona_of(rival), persona_of(human)) ? "is on their side"
                           : !online.count                                      ? "is offline"
                                                                                : NULL;
    if (!obstacle && abs(rival->level - human->level) > batch->settings->ambush_levels)
        obstacle = arena_printf(batch->arena, "is level %d, too far from %d for a fair fight", rival->level,
                                human->level);
    return obstacle ? errorf(-ESRCH, "%s's Nemesis %s %s", human->name, name, obstacle) : 0;
}

/* Of those who will do, the one with the most kills. */
static int choose_rival(struct batch *batch, struct episode *episode, struct character *rival)
{
    const struct character *human = &episode->human;
    AUTO_JSON json_t *grudges = NULL;
    TRY(lookup_by_name(
        (struct asking){batch->db, batch->arena, batch->settings, batch->now, WHOLE_VIEW, .who = human},
        "grudge show", &grudges));
    error_set("%s has no Nemesis", human->name);
    size_t i;
    json_t *grudge;
    json_array_foreach (grudges, i, grudge) {
        if (!text_equal(member_text(grudge, "victim"), human->name) ||
            member_number(grudge, "rung") < NEMESIS ||
            member_number(grudge, "kills") <= note_number(episode, "kills"))
            continue;
        struct character candidate;
        int r = check_rival(batch, human, member_text(grudge, "killer"), &candidate);
        if (r == -ESRCH)
            continue;
        TRY(r);
        *rival = candidate;
        note_set_number(batch->arena, episode, "kills", member_number(grudge, "kills"));
        note_set(batch->arena, episode, "last_place", member_text(grudge, "last_place"));
    }
    return note_number(episode, "kills") ? 0 : -ESRCH;
}

/* Left by the corpse with its own AI, it would kill again. It goes back to where it was, or else to its inn.
 */
static int choose_home(struct batch *batch, struct episode *episode, const struct character *rival,
                       const struct place *human)
{
    struct rows homes;
    TRY(db_query(batch->db, batch->arena, &homes,
                 "SELECT position_x, position_y, position_z, map, 0 AS choice FROM characters WHERE guid = ?"
                 " UNION ALL SELECT posX, posY, posZ, mapId, 1 FROM character_homebind WHERE guid = ?"
                 " ORDER BY choice",
                 rival->guid, rival->guid));
    FOR_EACH (row, homes) {
        struct spot home = spot_in_row(row, 0);
        if (!is_open_world(home) || spot_distance(home, *spot_of(batch->arena, human)) < OUT_OF_THE_WAY)
            continue;
        note_set(batch->arena, episode, "home", direction_spot(batch->arena, home));
        return 0;
    }
    return errorf(-ESRCH, "%s is close by, and would have nowhere to go afterwards", rival->name);
}

int cast_ambush(struct batch *batch, const struct event *scene, struct episode *episode)
{
    int64_t last_at;
    struct character rival = {0};
    TRY(episode_last_began(batch, &episode->human, episode->kind, "met", &last_at));
    if (last_at > batch->now - DAY)
        return errorf(-ESRCH, "%s has been ambushed in the last day, and one a day is the most",
                      episode->human.name);
    TRY(check_ground(scene));
    TRY(choose_rival(batch, episode, &rival));
    TRY(choose_home(batch, episode, &rival, &scene->place));
    TRY(check_bots(batch, 1));
    episode->bots = 1;
    note_set_bot(batch->arena, episode, "rival", &rival);
    note_set(batch->arena, episode, "about", rival.name);
    note_set(batch->arena, episode, "trail",
             direction_spot(batch->arena, *spot_of(batch->arena, &scene->place)));
    return 0;
}

/* Where the human has lately stood is sure to be ground from which they can be reached. */
static struct spot entrance_for(struct batch *batch, const struct episode *episode, struct spot human)
{
    struct spot trail = spot_of_direction(note_text(episode, "trail"));
    double yards = spot_distance(trail, human);
    const struct world *world = world_cache_peek(batch->world_cache);
    if (yards >= NEAREST_ENTRANCE && yards <= FARTHEST_ENTRANCE)
        return trail;
    const struct spot *footing =
        world ? world_footing(world, human, NEAREST_ENTRANCE, FARTHEST_ENTRANCE) : NULL;
    return footing ? *footing : yards <= FARTHEST_ENTRANCE ? trail : human;
}

void send_for_rival(struct batch *batch, struct episode *episode, const struct place *human)
{
    struct spot at = entrance_for(batch, episode, *spot_of(batch->arena, human));
    episode_hire(batch->arena, episode,
                 json_pack("{s:i, s:[{s:s}], s:[{s:s, s:o}], s:[{s:s, s:s}]}", "map", at.map, "roster",
                           "name", note_bot(episode, "rival").name, "setup", "do", "teleport", "to",
                           profile_point(at), "tasks", "do", "rest", "for", "20m"));
}
