#include "handlers/race/casting.h"

#include "knowledge/people/characters.h"
#include "knowledge/people/crowd.h"
#include "knowledge/world/cache.h"
#include "knowledge/world/peoples.h"

#include <inttypes.h>

enum { SMALLEST_BAND = 2, LARGEST_BAND = 5, BANDS_CONSIDERED = 50 };
enum { LEVELS_ABOVE_HUMAN = 3, LEVELS_BELOW_HUMAN = 10, LEVELS_ABOVE_QUARRY = 12 };
enum { NEAREST_CAMP = 50, FARTHEST_CAMP = 150 }; /* yards from the lair */

struct quarry {
    const json_t *bounty;
    const struct spot *lair;
};

static int ask(struct batch *batch, const char *lookup, struct view view, json_t **rows)
{
    return lookup_by_name((struct asking){batch->db, batch->arena, batch->settings, batch->now, view}, lookup,
                          rows);
}

/* The nearest that the human could take on. A boss is for a dungeon's party. */
static struct quarry nearest_quarry(const struct world *world, const json_t *bounties,
                                    const struct character *human, struct spot here, double yards)
{
    struct quarry nearest = {0};
    size_t i;
    json_t *bounty;
    json_array_foreach (bounties, i, bounty) {
        const struct npc *npc = map_get(&world->npcs_by_entry, KEY((uint64_t)member_number(bounty, "entry")));
        int64_t above = member_number(bounty, "level") - human->level;
        if (!npc || npc->allied_races & mask_of(human->race) || above > LEVELS_ABOVE_HUMAN ||
            above < -LEVELS_BELOW_HUMAN || text_equal(member_text(bounty, "grade"), "boss"))
            continue;
        FOR_EACH (spot, npc->spots) {
            if (spot_distance(*spot, here) > yards)
                continue;
            yards = spot_distance(*spot, here);
            nearest = (struct quarry){bounty, spot};
        }
    }
    return nearest;
}

/* Those who are online and could face the quarry. A band with a human in it races nobody. */
static int muster(struct batch *batch, const json_t *band, const struct event *scene, int64_t level,
                  character_list *able)
{
    id_list personas = {0};
    size_t i;
    json_t *name;
    *able = (character_list){0};
    json_array_foreach (json_object_get(band, "members"), i, name) {
        struct character member;
        int r = character_named(batch->db, batch->arena, json_string_value(name), &member);
        if (r == -ESRCH)
            continue;
        TRY(r);
        if (!member.bot || !same_faction(persona_of(&member), persona_of(scene->actor)))
            return 0;
        LIST_ADD(batch->arena, personas, persona_of(&member));
    }
    character_list online;
    TRY(crowd_online(batch->db, batch->arena, personas, &online));
    FOR_EACH (member, online)
        if (member->level >= level - 1 && member->level <= level + LEVELS_ABOVE_QUARRY &&
            able->count < LARGEST_BAND)
            LIST_ADD(batch->arena, *able, *member);
    return 0;
}

static void hire(struct batch *batch, struct episode *episode, const struct world *world,
                 struct quarry quarry, character_list members)
{
    json_t *roster = json_array();
    id_list guids = {0};
    FOR_EACH (member, members) {
        json_array_append_new(roster, json_pack("{s:s}", "name", member->name));
        LIST_ADD(batch->arena, guids, member->guid);
    }
    note_set(batch->arena, episode, "members", ids_to_text(batch->arena, guids));
    note_set_bot(batch->arena, episode, "leader", members.items);
    episode->bots = (int)members.count;

    /* Of several lairs, the pool takes the one that is nearest to where it has set the bots down. */
    const struct spot *camp = world_footing(world, *quarry.lair, NEAREST_CAMP, FARTHEST_CAMP);
    episode_hire(batch->arena, episode,
                 json_pack("{s:i, s:o, s:[{s:s, s:o}], s:[{s:s, s:s}, {s:s, s:I}], s:b, s:i}", "map",
                           quarry.lair->map, "roster", roster, "setup", "do", "teleport", "to",
                           camp ? profile_point(*camp) : json_string("bounty"), "tasks", "do", "rest", "for",
                           arena_printf(batch->arena, "%" PRId64 "ms", batch->settings->race_head_start),
                           "do", "hunt", "bounty", (json_int_t)member_number(quarry.bounty, "entry"),
                           "together", true, "may_lose", (int)members.count - 1));
}

int cast_race(struct batch *batch, const struct event *scene, struct episode *episode)
{
    const struct world *world = world_cache_await(batch->world_cache);
    if (!world)
        return errorf(-ESRCH,
                      "the world database is not loaded, so nothing is known of where creatures live");
    AUTO_JSON json_t *bounties = NULL, *bands = NULL;
    TRY(ask(batch, "bounty list", WHOLE_VIEW, &bounties));
    struct quarry quarry =
        nearest_quarry(world, bounties, scene->actor, *spot_of(batch->arena, &scene->place),
                       (double)batch->settings->race_yards);
    if (!quarry.bounty)
        return errorf(-ESRCH, "%s is near no open bounty of about their level", scene->actor->name);
    const char *creature = member_text(quarry.bounty, "creature");
    note_set(batch->arena, episode, "about", creature);
    note_set_number(batch->arena, episode, "entry", member_number(quarry.bounty, "entry"));
    note_set_number(batch->arena, episode, "copper", member_number(quarry.bounty, "copper"));
    note_set(batch->arena, episode, "lair", direction_spot(batch->arena, *quarry.lair));

    TRY(ask(batch, "band list", (struct view){.limit = BANDS_CONSIDERED}, &bands));
    for (size_t turn = 0; turn < json_array_size(bands); turn++) {
        const json_t *band =
            json_array_get(bands, (turn + (size_t)(batch->now / HOUR)) % json_array_size(bands));
        character_list members;
        TRY(muster(batch, band, scene, member_number(quarry.bounty, "level"), &members));
        if (members.count < SMALLEST_BAND)
            continue;
        TRY(check_bots(batch, (int)members.count));
        note_set(batch->arena, episode, "band", member_text(band, "name"));
        hire(batch, episode, world, quarry, members);
        return 0;
    }
    return errorf(-ESRCH, "no band of bots on %s's side has two members online who are a match for %s",
                  scene->actor->name, creature);
}
