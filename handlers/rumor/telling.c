/* Rumors as players hear them: in a scene, in General, from townsfolk, and in what a bot has in mind. */
#include "handlers/rumor/talk.h"
#include "handlers/rumor/views.h"
#include "knowledge/answers/conversation.h"
#include "knowledge/helpers/remark.h"
#include "knowledge/people/registry.h"
#include "pipeline/values.h"

#include <inttypes.h>

/* News this fresh is all that anyone would talk about, unless the listener was in it. */
#define BREAKING (10 * MINUTE)

/* Bytes for each line of chat that the language takes. The rest of the line is for the words round it. */
enum { LONGEST_STORY = 170 };
enum { RUMORS_CONSIDERED = 40 };

static int freshest_first(const void *left, const void *right)
{
    const struct belief *a = *(const struct belief *const *)left, *b = *(const struct belief *const *)right;
    return a->freshness != b->freshness ? COMPARE(b->freshness, a->freshness) : COMPARE(a, b);
}

static int spread(const struct occasion *occasion, const void *subject, character_list cast)
{
    const struct belief *rumor = subject;
    struct batch *batch = occasion->batch;
    id_list listeners = {0};
    for (size_t i = 1; i < cast.count; i++)
        LIST_ADD(batch->arena, listeners, persona_of(&cast.items[i]));
    struct talk talk;
    uint64_t teller = rumor->holder;
    TRY(talk_begin(batch->db, batch->arena, batch->settings, (id_list){&teller, 1, 1}, listeners, &talk));
    FOR_EACH (listener, listeners)
        talk_tell_aloud(&talk, teller, rumor->fact.id, *listener);
    TRY(talk_store(&talk));
    return conversation_note_rumor(batch->db, persona_of(occasion->human), teller, rumor->fact.id, batch->now,
                                   batch->settings->chat_follow_up);
}

static bool is_in_story(const struct belief *belief, uint64_t persona)
{
    return belief->story.doer.persona == persona || belief->fact.object.persona == persona;
}

static bool is_holders_own(const struct belief *belief)
{
    return belief->took_part || is_in_story(belief, belief->holder);
}

/* How it went for the human, as a wording's condition; NULL if they were not in it. */
static const char *fortune_of(const struct belief *belief, uint64_t human)
{
    return blames(belief, human)                  ? NULL
           : belief->story.doer.persona == human  ? "triumph"
           : belief->fact.object.persona == human ? "mishap"
                                                  : NULL;
}

static enum gossip gossip_in(const struct fact *fact)
{
    return fact->kind->is_quote            ? NO_GOSSIP
           : fact->concern == OF_STRANGERS ? GOSSIP_OF_STRANGERS
                                           : GOSSIP_OF_HUMANS;
}

/* One death can be two facts, a killing and a promotion, and is still one piece of news. So is a creature,
 * however often it and one character meet. */
static const char *identity_of_news(struct arena *arena, const struct fact *fact)
{
    const struct named *doer = &fact->story.doer, *object = &fact->object;
    if (doer->name && object->name && !(doer->persona && object->persona))
        return arena_printf(arena, "%s, %s", doer->name, object->name);
    return arena_printf(arena, "%s %" PRIu64, fact->event_id ? "event" : "fact",
                        fact->event_id ? fact->event_id : fact->id);
}

/* They were there, and would take a garbled version for a fault of ours. */
static bool knows_better(const struct belief *belief, uint64_t human)
{
    const struct story *told = &belief->story, *truth = &belief->fact.story;
    return (truth->doer.persona == human || belief->fact.object.persona == human) &&
           (told->number != truth->number || !text_equal(told->place, truth->place) ||
            !text_equal(told->doer.name, truth->doer.name));
}

/* Nobody is told their own story as news. False if that leaves the scene without a listener. */
static bool cast_scene(const struct occasion *occasion, const struct belief *belief,
                       const struct map *witnesses, struct talking_point *point)
{
    FOR_EACH (bot, occasion->bots)
        if (!point->second && bot != point->first && !is_in_story(belief, persona_of(bot)) &&
            !(occasion->is_at_work && map_get(witnesses, PAIR_KEY(persona_of(bot), belief->fact.id))))
            point->second = bot;
    point->topic = is_holders_own(belief)                        ? "scene.rumor.own"
                   : blames(belief, persona_of(occasion->human)) ? "scene.rumor.blame"
                   : point->condition                            ? "scene.rumor.you"
                   : belief->hops                                ? "scene.rumor.heard"
                                                                 : "scene.rumor.seen";
    return point->second;
}

static void offer_rumor(struct occasion *occasion, const struct belief *belief, const struct map *names,
                        const struct map *witnesses)
{
    struct arena *arena = occasion->batch->arena;
    const struct fact *fact = &belief->fact;
    uint64_t human = persona_of(occasion->human);
    bool is_own = is_holders_own(belief), is_scene = occasion->kind == FOR_SCENE;
    bool is_breaking = occasion->batch->now - fact->at < BREAKING && !is_in_story(belief, human);
    bool is_local = fact->concern == OF_HUMANS || text_equal(belief->story.place, occasion->place.name);
    /* Nobody praises a human to their face for a rumor that they started. */
    if ((fact->kind->is_quote && is_in_story(belief, human)) || (is_own && belief->hops) ||
        knows_better(belief, human) || (!is_scene && !is_local))
        return;

    const char *story = line_sentence(arena, belief_told(arena, belief, is_scene && !is_own ? human : 0));
    const char *teller = belief->lineage.count ? map_get(names, KEY(LIST_LAST(belief->lineage))) : NULL;
    struct talking_point point = {.topic = "general.rumor",
                                  .slots = SLOTS({"story", story}, {"teller", teller}),
                                  .condition = fortune_of(belief, human),
                                  .gist = name_in_story(belief, story),
                                  .row = story,
                                  .gossip = gossip_in(fact),
                                  .about = {belief->story.doer.persona, fact->object.persona},
                                  .is_urgent = is_breaking,
                                  .spoken = spread,
                                  .subject = belief,
                                  .rest = occasion->batch->settings->rumor_memory + LARGEST_HEAD_START,
                                  .weight = fact->concern == OF_STRANGERS ? 4 : 10};
    FOR_EACH (bot, occasion->bots)
        point.first = persona_of(bot) == belief->holder ? bot : point.first;
    if (strlen(story) <= LONGEST_STORY * language_now()->room && point.first &&
        (!is_scene || cast_scene(occasion, belief, witnesses, &point)))
        occasion_add_point(occasion, identity_of_news(arena, fact), point);
}

static int offer_rumors(struct occasion *occasion)
{
    id_list holders = {0}, tellers = {0};
    belief_list beliefs;
    FOR_EACH (bot, occasion->bots)
        LIST_ADD(occasion->batch->arena, holders, persona_of(bot));
    TRY(beliefs_of(occasion->batch->db, occasion->batch->arena, holders, &beliefs));

    LIST_OF(const struct belief *) rumors = {0};
    FOR_EACH (holder, holders) {
        struct sayable sayable =
            may_say(occasion->batch->arena, occasion->batch->settings, beliefs, *holder, (struct company){0});
        FOR_EACH (belief, sayable.beliefs)
            LIST_ADD(occasion->batch->arena, rumors, *belief);
    }
    LIST_SORT(rumors, freshest_first);

    struct map offered = {0}, names;
    size_t kept = 0;
    FOR_EACH (rumor, rumors) {
        if (kept == RUMORS_CONSIDERED || map_get(&offered, KEY((*rumor)->fact.id)))
            continue;
        map_put(occasion->batch->arena, &offered, KEY((*rumor)->fact.id), occasion);
        if ((*rumor)->lineage.count)
            LIST_ADD(occasion->batch->arena, tellers, LIST_LAST((*rumor)->lineage));
        rumors.items[kept++] = *rumor;
    }
    rumors.count = kept;
    TRY(registry_names(occasion->batch->db, occasion->batch->arena, tellers, &names));
    struct map witnesses = {0};
    FOR_EACH (belief, beliefs)
        if (!belief->hops)
            map_put(occasion->batch->arena, &witnesses, PAIR_KEY(belief->holder, belief->fact.id), belief);
    FOR_EACH (rumor, rumors)
        offer_rumor(occasion, *rumor, &names, &witnesses);
    return 0;
}

static int offer_stories(struct occasion *occasion)
{
    struct batch *batch = occasion->batch;
    uint64_t speaker = persona_of(occasion->about);
    belief_list beliefs;
    TRY(beliefs_of(batch->db, batch->arena, (id_list){&speaker, 1, 1}, &beliefs));
    struct sayable sayable = may_say(batch->arena, batch->settings, beliefs, speaker, occasion->company);
    /* A human's own words are a memory too, and as that are not taken for true. */
    FOR_EACH (belief, sayable.beliefs)
        if (!is_whisper(&(*belief)->fact) && (*belief)->fact.kind != &rumor_facts[TOLD])
            LIST_ADD(batch->arena, occasion->stories,
                     belief_told(batch->arena, *belief, persona_of(occasion->human)));
    return 0;
}

int rumor_offer(struct occasion *occasion)
{
    return occasion->kind == FOR_SCENE || occasion->kind == FOR_GENERAL ? offer_rumors(occasion)
           : occasion->kind == FOR_PROMPT                               ? offer_stories(occasion)
                                                                        : 0;
}

/* The town has it as the believer furthest from the source does. Returns 0 if nobody may tell it. */
static int load_town_talk(struct batch *batch, uint64_t fact_id, uint64_t human, struct belief *talk)
{
    belief_list beliefs;
    TRY(beliefs_about(batch->db, batch->arena, fact_id, &beliefs));
    *talk = (struct belief){.hops = -1};
    FOR_EACH (belief, beliefs)
        if (belief->hops > talk->hops && !knows_better(belief, human) &&
            may_say(batch->arena, batch->settings, (belief_list){belief, 1, 1}, belief->holder,
                    (struct company){0})
                .beliefs.count)
            *talk = (struct belief){.fact = belief->fact, .story = belief->story, .hops = belief->hops};
    return talk->hops >= 0;
}

static int pass_on(struct batch *batch, const struct event *meeting, const struct belief *talk, uint64_t key)
{
    uint64_t human = persona_of(meeting->actor);
    const char *fortune = fortune_of(talk, human);
    int is_said = remark_make(
        batch, (struct remark){
                   meeting, meeting->actor,
                   .channel = {COMMAND_TOWNSFOLK,
                               .subject = arena_printf(batch->arena, "%" PRIu32, meeting->creature->entry)},
                   .topic = arena_printf(batch->arena, "townsfolk.%s%s", event_text(meeting, "role"),
                                         fortune ? ".you" : ""),
                   .slots = SLOTS({"story", belief_told(batch->arena, talk, human)}), .condition = fortune});
    if (is_said <= 0)
        return is_said;
    value_set(batch, "townsfolk", human, (struct value){meeting->at});
    return heard_note_story(batch->db, human, meeting->at, key, GOSSIP_OF_HUMANS);
}

int townsfolk_tell(struct batch *batch, const struct event *meeting)
{
    const struct settings *settings = batch->settings;
    uint64_t human = persona_of(meeting->actor);
    struct pace_so_far pace;
    if (!settings->director_enabled || !is_fresh(batch, meeting) ||
        llabs(meeting->at - value_get(batch, "townsfolk", human).number) < settings->director_general_gap)
        return 0;
    TRY(heard_pace(batch->db, batch->arena, human, meeting->at, 0, &pace));
    if (pace.last_at > meeting->at - BREATHING_SPACE)
        return 0;

    struct rows rows;
    id_list keys = {0}, told;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT " FACT_COLUMNS
        " FROM (SELECT * FROM hearsay_facts FORCE INDEX (by_concern) WHERE concern = ? AND NOT secret"
        " AND happened_at > ? ORDER BY happened_at DESC LIMIT 200) AS f"
        " WHERE EXISTS (SELECT 1 FROM hearsay_beliefs WHERE fact_id = f.id)"
        " ORDER BY ? IN (doer_persona, object_persona) DESC, happened_at DESC, id DESC LIMIT ?",
        (int)OF_HUMANS, db_time(meeting->at - settings->rumor_memory), human, (int)RUMORS_CONSIDERED));
    FOR_EACH (row, rows) {
        struct fact fact = fact_from_row(row, 0);
        LIST_ADD(batch->arena, keys, story_key(identity_of_news(batch->arena, &fact), meeting->actor));
    }
    TRY(heard_stories(batch->db, batch->arena, human, meeting->at, keys, &told));
    for (size_t i = 0; i < keys.count; i++) {
        struct belief talk;
        int is_known = ids_have(told, keys.items[i])
                           ? 0
                           : load_town_talk(batch, row_uint(&rows.items[i], 0), human, &talk);
        if (is_known)
            return is_known < 0 ? is_known : pass_on(batch, meeting, &talk, keys.items[i]);
    }
    return 0;
}
