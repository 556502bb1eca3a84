/* A friend proposes a dungeon or a bounty that suits them both, and is glad if they then go together. */
#include "handlers/friend/friend.h"
#include "handlers/handler.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/relations.h"
#include "knowledge/stories/narration.h"
#include "knowledge/world/cache.h"
#include "knowledge/world/peoples.h"

#define STANDS_FOR (3 * HOUR)

enum { LEVELS_APART = 4, FULL_PARTY = 5, FOR_AN_OUTING = 10 };

struct idea {
    const char *sort, *name; /* the sort ends its topics */
    int64_t id;              /* a map, or an entry */
};

typedef LIST_OF(struct idea) idea_list;

static void add_dungeons(struct batch *batch, const struct event *scene, int low, int high, idea_list *ideas)
{
    const struct world *world = batch->world_cache ? world_cache_await(batch->world_cache) : NULL;
    struct spot here = *spot_of(batch->arena, &scene->place);
    for (size_t i = 0; world && i < world->dungeons.count; i++) {
        const struct dungeon *dungeon = world->dungeons.items[i];
        const struct spot *entrance = dungeon->entrances.count ? dungeon->entrances.items : NULL;
        bool is_in_reach =
            !entrance || (is_same_land(*entrance, here) &&
                          !is_enemy_ground(&world->geography, *entrance, faction_of(scene->actor->race)));
        if (!dungeon->is_raid && !dungeon->needs_gear && is_in_reach &&
            low >= MAX(dungeon->least_level, dungeon->typical_level - 2) && high <= dungeon->high_level + 3)
            LIST_ADD(batch->arena, *ideas, (struct idea){"dungeon", dungeon->name, dungeon->map});
    }
}

static int add_bounties(struct batch *batch, const struct event *scene, int low, int high, idea_list *ideas)
{
    const struct quarries *quarries = world_cache_quarries(batch->world_cache);
    AUTO_JSON json_t *bounties = NULL;
    int r = lookup_by_name((struct asking){batch->db, batch->arena, batch->settings, batch->now, WHOLE_VIEW},
                           "bounty list", &bounties);
    size_t i;
    json_t *bounty;
    json_array_foreach (bounties, i, bounty) {
        int64_t level = member_number(bounty, "level"), entry = member_number(bounty, "entry");
        int race = scene->actor->race;
        if (level <= low + 1 && level >= high - LEVELS_APART &&
            strstr(member_text(bounty, "grade"), "rare") &&
            text_equal(member_text(bounty, "place"), scene->place.name) &&
            !(quarries && quarry_closed_to(quarries, (uint32_t)entry, race) & mask_of(race)))
            LIST_ADD(
                batch->arena, *ideas,
                (struct idea){"bounty", arena_strdup(batch->arena, member_text(bounty, "creature")), entry});
    }
    return r == -ESRCH ? 0 : r;
}

/* 1 if they are in one party, 0 if they could be, and -ESRCH if not. */
static int are_together(struct batch *batch, const struct character *human, const struct character *friend)
{
    struct rows rows;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT (SELECT guid FROM group_member WHERE memberGuid = ?),"
        " (SELECT guid FROM group_member WHERE memberGuid = ?),"
        " (SELECT COUNT(*) FROM group_member own JOIN group_member mate USING (guid) WHERE own.memberGuid = ?)",
        human->guid, friend->guid, human->guid));
    uint64_t theirs = row_uint(rows.items, 1);
    if (theirs)
        return theirs == row_uint(rows.items, 0) ? 1 : -ESRCH;
    return row_int(rows.items, 2) < FULL_PARTY ? 0 : -ESRCH;
}

static int cast(struct batch *batch, const struct event *scene, struct episode *episode)
{
    const struct character *human = scene->actor;
    character_list friends;
    TRY(friends_online(batch, human, batch->now, &friends));
    FOR_EACH (friend, friends) {
        int low = MIN(human->level, friend->level), high = MAX(human->level, friend->level);
        int together = high - low > LEVELS_APART ? -ESRCH : are_together(batch, human, friend);
        if (together == -ESRCH)
            continue;
        TRY(together);
        idea_list ideas = {0};
        add_dungeons(batch, scene, low, high, &ideas);
        TRY(add_bounties(batch, scene, low, high, &ideas));
        if (!ideas.count)
            break;
        const struct idea *idea = &ideas.items[(size_t)(batch->now / DAY) % ideas.count];
        note_set_bot(batch->arena, episode, "friend", friend);
        note_set(batch->arena, episode, "about", idea->name);
        note_set(batch->arena, episode, "sort", idea->sort);
        note_set_number(batch->arena, episode, "goal", idea->id);
        note_set_number(batch->arena, episode, "together", together);
        return 0;
    }
    return errorf(-ESRCH,
                  "%s has no friend online who is free, near their level, and knows of something to do",
                  human->name);
}

static int tend(struct batch *batch, struct episode *episode, presence_rows present)
{
    (void)present;
    if (batch->now - episode->started_at >= STANDS_FOR)
        episode_end(episode, "passed", NULL, batch->now);
    if (!episode_is(episode, FIRST_STEP))
        return 0;
    bool together = note_number(episode, "together");
    episode_step(episode, "invited", batch->now);
    return narrate_as(batch, episode, note_bot(episode, "friend"),
                      (struct command){together ? COMMAND_PARTY : COMMAND_WHISPER},
                      arena_printf(batch->arena, "friend.%s.%s", together ? "proposal" : "invitation",
                                   note_text(episode, "sort")),
                      SLOTS({"goal", note_text(episode, "about")}));
}

static int hear(struct batch *batch, struct episode *episode, const struct event *event)
{
    const struct character *human = event_human(event);
    struct character friend = note_bot(episode, "friend");
    bool is_dungeon = text_equal(note_text(episode, "sort"), "dungeon");
    if (!event_is(event, is_dungeon ? "zone" : "kill") || !human || human->guid != episode->human.guid ||
        !is_companion(event, &friend) ||
        note_number(episode, "goal") != (is_dungeon ? event->place.map : event->creature->entry))
        return 0;
    struct fact fact = fact_of_story(batch, episode, batch->handler->facts, named(human), named(&friend));
    LIST_ADD(batch->arena, fact.witnesses, persona_of(&friend));
    fact.text = note_text(episode, "about");
    fact.story.place = NULL;
    batch_add_fact(batch, fact);
    struct feelings feelings = {0};
    feelings_move(batch->arena, &feelings, persona_of(&friend), persona_of(human), FOR_TALK, FOR_AN_OUTING);
    TRY(feelings_store(batch->db, batch->arena, batch->settings, &feelings));
    episode_end(episode, "taken up", NULL, batch->now);
    return narrate_as(batch, episode, friend, (struct command){COMMAND_PARTY},
                      is_dungeon ? "friend.glad.dungeon" : "friend.glad.bounty", SLOTS({"goal", fact.text}));
}

const struct plot invitation = {"invitation", .gap = 2 * DAY, cast, tend, hear};
