#include "sidecar/talk/director/topics.h"

#include "core/random.h"
#include "core/units.h"
#include "handlers/band/views.h"
#include "handlers/bounty/views.h"
#include "knowledge/people/discretion.h"
#include "knowledge/people/registry.h"

#include <inttypes.h>
#include <xxhash.h>

/* News this fresh is all that anyone would talk about. */
#define BREAKING (10 * MINUTE)

enum { LONGEST_STORY = 170 }; /* bytes, which leaves room in the line for the words round it */
enum { RUMORS_CONSIDERED = 40, BOTS_ASKED_FOR_BANDS = 5 };

typedef LIST_OF(struct talking_point) point_list;

struct search {
    const struct stage *stage;
    struct db *db;
    struct arena *arena;
    point_list points;
};

static void offer(struct search *search, const char *identity, struct talking_point point)
{
    point.key = XXH64(identity, strlen(identity), persona_of(&search->stage->presence->human));
    LIST_ADD(search->arena, search->points, point);
}

static int freshest_first(const void *left, const void *right)
{
    const struct belief *a = *(const struct belief *const *)left, *b = *(const struct belief *const *)right;
    return a->freshness != b->freshness ? COMPARE(b->freshness, a->freshness) : COMPARE(a, b);
}

static void offer_rumor(struct search *search, const struct belief *belief, const struct map *names)
{
    const char *story =
        line_sentence(search->arena, fact_words(search->arena, &belief->fact, &belief->story));
    const struct character *holder = NULL;
    FOR_EACH (bot, search->stage->bots)
        holder = persona_of(bot) == belief->holder ? bot : holder;
    if (strlen(story) > LONGEST_STORY || !holder)
        return;
    /* One death can be two facts, a killing and a promotion, and is still one piece of news. */
    const struct fact *fact = &belief->fact;
    const char *identity = arena_printf(search->arena, "%s %" PRIu64, fact->event_id ? "event" : "fact",
                                        fact->event_id ? fact->event_id : fact->id);
    offer(search, identity,
          (struct talking_point){
              .topic = belief->hops ? "scene.rumor.heard" : "scene.rumor.seen",
              .gist = belief->story.doer.name ? belief->story.doer.name : fact->object.name,
              .row = story,
              .story = story,
              .teller = belief->lineage.count ? map_get(names, KEY(LIST_LAST(belief->lineage))) : NULL,
              .first = holder,
              .rumor = belief,
              .rest = search->stage->batch->settings->rumor_memory + LARGEST_HEAD_START,
              .weight = 5});
}

static int offer_rumors(struct search *search)
{
    id_list holders = {0}, tellers = {0};
    belief_list beliefs;
    FOR_EACH (bot, search->stage->bots)
        LIST_ADD(search->arena, holders, persona_of(bot));
    TRY(beliefs_of(search->db, search->arena, holders, &beliefs));

    LIST_OF(const struct belief *) rumors = {0};
    FOR_EACH (holder, holders) {
        struct sayable sayable =
            may_say(search->arena, search->stage->batch->settings, beliefs, *holder, (struct audience){0});
        FOR_EACH (belief, sayable.beliefs)
            LIST_ADD(search->arena, rumors, *belief);
    }
    LIST_SORT(rumors, freshest_first);

    struct map offered = {0}, names;
    size_t kept = 0;
    FOR_EACH (rumor, rumors) {
        if (kept == RUMORS_CONSIDERED || map_get(&offered, KEY((*rumor)->fact.id)))
            continue;
        map_put(search->arena, &offered, KEY((*rumor)->fact.id), search);
        if ((*rumor)->lineage.count)
            LIST_ADD(search->arena, tellers, LIST_LAST((*rumor)->lineage));
        rumors.items[kept++] = *rumor;
    }
    rumors.count = kept;
    TRY(registry_names(search->db, search->arena, tellers, &names));
    FOR_EACH (rumor, rumors)
        offer_rumor(search, *rumor, &names);
    return 0;
}

/* Those posted here first, and then those nearest the human's level. */
static int offer_bounties(struct search *search)
{
    const struct presence *presence = search->stage->presence;
    struct rows rows;
    TRY(db_query(search->db, search->arena, &rows,
                 "SELECT id, creature, copper FROM ?"
                 " AND copper > 0 ORDER BY place <=> ? DESC, ABS(CAST(level AS SIGNED) - ?), id DESC LIMIT 5",
                 bounties_open_to(search->db, search->arena, &presence->human, search->stage->batch->now),
                 presence->place.name, presence->human.level));
    FOR_EACH (row, rows) {
        const char *creature = row_text(row, 1), *reward = money_words(search->arena, row_int(row, 2));
        offer(search, arena_printf(search->arena, "bounty %s", row_text(row, 0)),
              (struct talking_point){.topic = "scene.bounty",
                                     .gist = creature,
                                     .row = line_for(search->arena, "prompt.bounty", (struct choice){0},
                                                     SLOTS({"creature", creature}, {"reward", reward})),
                                     .creature = creature,
                                     .reward = reward,
                                     .rest = 6 * HOUR,
                                     .weight = 2});
    }
    return 0;
}

static const struct character *bandmate_of(const struct stage *stage, const struct character *bot,
                                           const json_t *band)
{
    size_t i;
    json_t *member;
    json_array_foreach (json_object_get(band, "members"), i, member)
        FOR_EACH (other, stage->bots)
            if (other != bot && text_equal(other->name, json_string_value(member)))
                return other;
    return NULL;
}

static int offer_bands(struct search *search)
{
    const struct stage *stage = search->stage;
    for (size_t b = 0; b + 1 < MIN(stage->bots.count, (size_t)BOTS_ASKED_FOR_BANDS); b++) {
        const struct character *bot = &stage->bots.items[b];
        AUTO_JSON json_t *bands = NULL;
        TRY(band_list(search->db, persona_of(bot), &bands));
        for (size_t i = 0; i < json_array_size(bands); i++) {
            const json_t *band = json_array_get(bands, i);
            const struct character *mate = bandmate_of(stage, bot, band);
            const char *name = arena_strdup(search->arena, json_string_value(json_object_get(band, "name")));
            if (mate)
                offer(search, arena_printf(search->arena, "band %s", name),
                      (struct talking_point){.topic = "scene.band",
                                             .gist = name,
                                             .row = line_for(search->arena, "prompt.band", (struct choice){0},
                                                             SLOTS({"first", bot->name},
                                                                   {"second", mate->name}, {"band", name})),
                                             .band = name,
                                             .first = bot,
                                             .second = mate,
                                             .rest = HOUR,
                                             .weight = 4});
        }
    }
    return 0;
}

static void offer_surroundings(struct search *search)
{
    const struct presence *presence = search->stage->presence;
    if (presence->place.name)
        offer(search, arena_printf(search->arena, "place %s", presence->place.name),
              (struct talking_point){
                  .topic = "scene.place", .gist = presence->place.name, .rest = 10 * MINUTE, .weight = 3});
    const char *weather =
        arena_printf(search->arena, "scene.weather.%s", presence->weather ? presence->weather : "");
    if (topic_named(weather) && !presence->place.instance)
        offer(search, weather,
              (struct talking_point){.topic = weather,
                                     .rest = 20 * MINUTE,
                                     .weight = text_equal(presence->weather, "fine") ? 1 : 5});
}

static int gather(struct search *search)
{
    const struct settings *settings = search->stage->batch->settings;
    if (settings->rumor_enabled)
        TRY(offer_rumors(search));
    if (settings->bounty_enabled)
        TRY(offer_bounties(search));
    if (settings->band_enabled)
        TRY(offer_bands(search));
    offer_surroundings(search);
    return 0;
}

/* Only the best of each kind takes part in the draw, or forty rumors would drown the rest. */
static bool is_same_kind(const struct talking_point *a, const struct talking_point *b)
{
    return (a->rumor && b->rumor) || text_equal(a->topic, b->topic);
}

int talking_point_pick(const struct stage *stage, uint64_t *seed, struct talking_point *point)
{
    struct search search = {stage, stage->batch->db, stage->batch->arena, {0}};
    id_list keys = {0}, heard_lately;
    TRY(gather(&search));
    FOR_EACH (offered, search.points)
        LIST_ADD(search.arena, keys, offered->key);
    TRY(cooldowns_running(stage->cooldowns, search.arena, COOLDOWN_TOPIC, keys, &heard_lately));

    *point = (struct talking_point){.topic = "scene.idle"};
    const struct talking_point *last = NULL;
    uint32_t total = 0;
    FOR_EACH (offered, search.points) {
        if (ids_have(heard_lately, offered->key))
            continue;
        if (offered->rumor && stage->batch->now - offered->rumor->fact.at < BREAKING) {
            *point = *offered;
            return 0;
        }
        if (last && is_same_kind(last, offered))
            continue;
        last = offered;
        total += offered->weight;
        if (random_below(seed, total) < offered->weight)
            *point = *offered;
    }
    return 0;
}
