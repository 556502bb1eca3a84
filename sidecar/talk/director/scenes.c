#include "sidecar/talk/director/scenes.h"

#include "knowledge/helpers/remark.h"
#include "knowledge/people/crowd.h"
#include "knowledge/people/relations.h"
#include "sidecar/talk/director/topics.h"

enum { LARGEST_CAST = 3 };

/* After that the human has walked on. */
#define SCENE_PATIENCE (20 * SECOND)

static struct request request_on(const struct stage *stage)
{
    const struct batch *batch = stage->batch;
    const struct presence *presence = stage->presence;
    return (struct request){.purpose = PURPOSE_SCENE,
                            .command = {.kind = COMMAND_SAY,
                                        .target_guid = presence->human.guid,
                                        .expires_at = batch->now + batch->settings->feed_speech_expiry},
                            .created_at = batch->now,
                            .deadline =
                                batch->now + MIN(SCENE_PATIENCE, batch->settings->feed_speech_expiry / 2),
                            .listener = presence->human,
                            .place = presence->place.name,
                            .weather = presence->place.instance ? NULL : presence->weather};
}

static void cast_once(struct arena *arena, character_list *cast, const struct character *bot)
{
    FOR_EACH (member, *cast)
        if (bot && member->guid == bot->guid)
            return;
    if (bot && cast->count < LARGEST_CAST)
        LIST_ADD(arena, *cast, *bot);
}

static character_list cast_for(const struct stage *stage, const struct talking_point *point)
{
    character_list cast = {0};
    cast_once(stage->batch->arena, &cast, point->first);
    cast_once(stage->batch->arena, &cast, point->second);
    FOR_EACH (bot, stage->bots)
        if (persona_of(bot) != point->about[0] && persona_of(bot) != point->about[1])
            cast_once(stage->batch->arena, &cast, bot);
    return cast;
}

static struct occasion occasion_on(const struct stage *stage, enum occasion_kind kind)
{
    return (struct occasion){kind,
                             stage->batch,
                             &stage->presence->human,
                             .bots = stage->bots,
                             .place = stage->presence->place,
                             .is_at_work = stage->presence->combat_at > stage->batch->now - 30 * MINUTE};
}

/* Returns 0 if the human has heard every wording of it. The point's own slots come first, and so win. */
static int compose(const struct stage *stage, const struct occasion *occasion,
                   const struct talking_point *point, character_list cast, struct request *scene)
{
    struct batch *batch = stage->batch;
    const struct character *human = occasion->human;
    ADDRESSING((struct addressing){.you = human->name});
    speaker_list speakers;
    TRY(speakers_load(batch->db, batch->arena, (character_list){cast.items, 1, 1}, human, &speakers));
    struct utterance utterance = {
        .listeners = stage->audience,
        .at = batch->now,
        .conditions = conditions_of(batch->arena, speakers.items, human, &occasion->place),
        .slots = slots_joined(batch->arena, point->slots,
                              SLOTS({"first", cast.items[0].name},
                                    {"second", cast.count > 1 ? cast.items[1].name : NULL},
                                    {"player", human->name}, {"place", occasion->place.name})),
        .speakers = occasion->kind == FOR_GENERAL ? 0 : cast.count, /* a channel has its own pace */
        .cast = cast,
        .wants_all = true};
    LIST_ADD(batch->arena, utterance.topics, point->topic);
    if (point->condition)
        LIST_ADD(batch->arena, utterance.conditions, point->condition);
    string_list speeches;
    TRY(error_deferred(heard_choose(batch->db, batch->arena, utterance, &speeches)));
    if (!speeches.count)
        return 0;

    struct text lines = {.arena = batch->arena};
    FOR_EACH (speech, speeches)
        text_addf(&lines, "%s%s", lines.length ? "\n" : "", *speech);
    *scene = request_on(stage);
    scene->cast = (character_list){cast.items, speeches.count, speeches.count};
    scene->gist = point->gist;
    scene->feeling = feeling_name(speakers.items[0].liking);
    scene->command.text = text_string(&lines);
    scene->command.speaker_guid = cast.items[0].guid;
    if (point->row)
        LIST_ADD(batch->arena, scene->rows, point->row);
    if (point->gossip)
        TRY(heard_note_story(batch->db, persona_of(human), batch->now, point->key, point->gossip));
    TRY(error_deferred(point->spoken ? point->spoken(occasion, point->subject, cast) : 0));
    return 1;
}

/* Returns 0 if there is no point, or no wording. It rests either way, or it would be drawn again at once. */
static int compose_any(const struct stage *stage, struct occasion *occasion, size_t most,
                       struct request *scene)
{
    struct talking_point point;
    TRY(talking_point_pick(stage, occasion, &point));
    if (!point.topic)
        return 0;
    character_list cast = cast_for(stage, &point);
    cast.count = MIN(cast.count, most);
    TRY(cooldown_start(stage->cooldowns, COOLDOWN_TOPIC, point.key, point.rest));
    return compose(stage, occasion, &point, cast, scene);
}

int scene_compose(const struct stage *stage, struct request *scene)
{
    static const struct talking_point idle = {.topic = "scene.idle"};
    struct occasion occasion = occasion_on(stage, FOR_SCENE);
    int has_scene = compose_any(stage, &occasion, LARGEST_CAST, scene);
    return has_scene ? has_scene : compose(stage, &occasion, &idle, cast_for(stage, &idle), scene);
}

int news_compose(struct stage stage, struct request *speech)
{
    struct batch *batch = stage.batch;
    const struct presence *presence = stage.presence;
    struct text links = {.arena = batch->arena};
    TRY(crowd_locals(batch->db, batch->arena, &presence->human, presence->place.zone, &stage.bots));
    if (!stage.bots.count)
        return 0;
    struct occasion occasion = occasion_on(&stage, FOR_GENERAL);
    int has_news = compose_any(&stage, &occasion, 1, speech);
    if (has_news <= 0)
        return has_news;
    TRY(spare_the_quiet(batch, &presence->human, &links));
    speech->command.kind = COMMAND_CHANNEL;
    speech->command.subject = "general";
    speech->command.links = links.bytes;
    return 1;
}

int encounter_compose(const struct stage *stage, struct request *speech)
{
    struct occasion occasion = occasion_on(stage, FOR_ENCOUNTER);
    if (stage->bots.count)
        TRY(occasion_gather(&occasion));
    FOR_EACH (point, occasion.points) {
        int was_said = cooldown_count(stage->cooldowns, COOLDOWN_TAUNT, point->key);
        TRY(was_said);
        if (was_said)
            continue;
        character_list cast = {0};
        LIST_ADD(stage->batch->arena, cast, *point->first);
        TRY(cooldown_start(stage->cooldowns, COOLDOWN_TAUNT, point->key, point->rest));
        return compose(stage, &occasion, point, cast, speech);
    }
    return 0;
}
