#include "sidecar/talk/director/topics.h"

#include "core/random.h"
#include "knowledge/language/topics.h"

static void offer_surroundings(struct occasion *occasion, const struct presence *presence)
{
    struct arena *arena = occasion->batch->arena;
    if (presence->place.name)
        occasion_add_point(occasion, arena_printf(arena, "place %s", presence->place.name),
                           (struct talking_point){"scene.place", .gist = presence->place.name,
                                                  .rest = 10 * MINUTE, .weight = 3});

    const char *weather = arena_printf(arena, "scene.weather.%s", presence->weather ? presence->weather : "");
    if (topic_named(weather) && !presence->place.instance)
        occasion_add_point(occasion, weather,
                           (struct talking_point){weather, .rest = 20 * MINUTE,
                                                  .weight = text_equal(presence->weather, "fine") ? 1 : 5});
}

/* Adds the keys of the stories that the human has been told, or has no ear for. */
static int add_unwanted(const struct stage *stage, const struct occasion *occasion, id_list keys,
                        id_list *unwanted)
{
    struct batch *batch = stage->batch;
    uint64_t human = persona_of(occasion->human);
    id_list told;
    TRY(heard_stories(batch->db, batch->arena, human, batch->now, keys, &told));
    int has_room = heard_has_room_for_strangers(batch->db, human, batch->now);
    TRY(has_room);
    FOR_EACH (point, occasion->points)
        if (ids_have(told, point->key) || (point->gossip == GOSSIP_OF_STRANGERS && !has_room))
            LIST_ADD(batch->arena, *unwanted, point->key);
    return 0;
}

int talking_point_pick(const struct stage *stage, struct occasion *occasion, struct talking_point *point)
{
    struct arena *arena = stage->batch->arena;
    id_list keys = {0}, heard_lately;
    TRY(occasion_gather(occasion));
    if (occasion->kind == FOR_SCENE)
        offer_surroundings(occasion, stage->presence);
    FOR_EACH (offered, occasion->points)
        LIST_ADD(arena, keys, offered->key);
    TRY(cooldowns_running(stage->cooldowns, arena, COOLDOWN_TOPIC, keys, &heard_lately));

    TRY(add_unwanted(stage, occasion, keys, &heard_lately));

    *point = (struct talking_point){0};
    uint64_t seed = random_mix((uint64_t)stage->batch->now, occasion->human->guid);
    const struct handler *last = NULL;
    uint32_t total = 0;
    FOR_EACH (offered, occasion->points) {
        if (ids_have(heard_lately, offered->key))
            continue;
        if (offered->is_urgent) {
            *point = *offered;
            return 0;
        }
        /* Only each handler's best takes part in the draw, or forty of one kind would drown the rest. */
        if (last && last == offered->handler)
            continue;
        last = offered->handler;
        total += offered->weight;
        if (random_below(&seed, total) < offered->weight)
            *point = *offered;
    }
    return 0;
}
