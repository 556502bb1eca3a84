#include "handlers/city/live.h"

#include "knowledge/stories/plot.h"
#include "pipeline/control.h"

static int add_the_away(struct city_context *context, const struct city *city, id_list spawns, json_t *away)
{
    AUTO_JSON json_t *plot = NULL;
    if (spawns.count)
        TRY(city_plot(context, city, &plot));
    size_t i;
    json_t *point;
    json_array_foreach (json_object_get(plot, "points"), i, point)
        if (ids_have(spawns, (uint64_t)member_number(point, "guid")))
            json_array_append_new(away, json_pack("{s:O, s:O, s:O?}", "guid", json_object_get(point, "guid"),
                                                  "entry", json_object_get(point, "entry"), "name",
                                                  json_object_get(point, "name")));
    return 0;
}

static int survey(struct batch *batch, const struct city *city, bool undoes, id_list *spawns, json_t *result)
{
    episode_list live;
    TRY(episodes_live(batch->db, batch->arena, NULL, undoes, &live));
    json_object_set_new(result, "story", json_null());
    FOR_EACH (episode, live) {
        if (!episode->directions || !episode->town ||
            !text_equal(text_key(batch->arena, episode->town), text_key(batch->arena, city->name)))
            continue;
        *spawns = episode_damage(batch->arena, episode);
        json_object_set_new(result, "story", json_integer((json_int_t)episode->id));
        if (!undoes)
            return 0;
        episode_call_off(batch, episode, "stopped", "by `hearsay city restore`");
        TRY(episode_store(batch, episode));
        return batch_work(batch);
    }
    return 0;
}

int city_live_damage(struct city_context *context, const struct city *city, bool undoes, json_t *result)
{
    struct batch batch = {context->db, context->arena, context->settings};
    id_list spawns = {0};
    TRY(control_now(batch.db, &batch.now));
    TRY(db_begin(batch.db));
    TRY(db_end(batch.db, survey(&batch, city, undoes, &spawns, result)));
    json_object_set_new(result, "away", json_array());
    return add_the_away(context, city, spawns, json_object_get(result, "away"));
}
