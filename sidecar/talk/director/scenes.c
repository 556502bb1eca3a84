#include "sidecar/talk/director/scenes.h"

#include "core/random.h"
#include "knowledge/answers/conversation.h"
#include "pipeline/state.h"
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

/* Each topic counts its own turns, so that all of its wordings come before any comes again. */
static int next_wording(const struct stage *stage, const char *topic, const struct slot *slots,
                        const char **wording)
{
    uint64_t turn;
    TRY(state_take_ids(stage->batch->db, topic, 0, 1, &turn));
    *wording = line_for(stage->batch->arena, topic, (struct choice){.turn = turn}, slots);
    return 0;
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
        cast_once(stage->batch->arena, &cast, bot);
    return cast;
}

/* In a template, " // " ends a speech. In a value it must not. */
static const char *unbroken(struct arena *arena, const char *value)
{
    char *copy = value ? text_plain(arena, value) : NULL;
    for (char *slash = copy; slash && (slash = strpbrk(slash, "/|")); slash++)
        *slash = *slash == '|' || slash[1] == '/' ? ' ' : '/';
    return copy;
}

/* Cuts the cast or the speeches down to whichever are fewer. */
static const char *one_speech_a_line(struct arena *arena, const char *wording, character_list *cast)
{
    static const char divider[] = " // ";
    struct text lines = {.arena = arena};
    size_t speeches = 0;
    for (; wording && speeches < cast->count; speeches++) {
        const char *end = strstr(wording, divider);
        text_addf(&lines, "%s%.*s", speeches ? "\n" : "",
                  (int)(end ? (size_t)(end - wording) : strlen(wording)), wording);
        wording = end ? end + strlen(divider) : NULL;
    }
    cast->count = speeches;
    return text_string(&lines);
}

static struct occasion occasion_on(const struct stage *stage, enum occasion_kind kind)
{
    return (struct occasion){kind, stage->batch, &stage->presence->human, .bots = stage->bots,
                             .place = stage->presence->place};
}

/* The point's own slots come first, and so win. */
static int compose(const struct stage *stage, const struct occasion *occasion,
                   const struct talking_point *point, character_list cast, struct request *scene)
{
    struct arena *arena = stage->batch->arena;
    *scene = request_on(stage);
    scene->cast = cast;
    scene->gist = point->gist;
    if (point->row)
        LIST_ADD(arena, scene->rows, point->row);

    LIST_OF(struct slot) slots = {0};
    const struct slot *common =
        SLOTS({"first", cast.items[0].name}, {"second", cast.count > 1 ? cast.items[1].name : NULL},
              {"player", scene->listener.name}, {"place", scene->place});
    FOR_EACH_UNTIL (slot, point->slots, name)
        LIST_ADD(arena, slots, (struct slot){slot->name, unbroken(arena, slot->value)});
    FOR_EACH_UNTIL (slot, common, name)
        LIST_ADD(arena, slots, (struct slot){slot->name, unbroken(arena, slot->value)});
    LIST_ADD(arena, slots, (struct slot){0});

    const char *wording;
    TRY(next_wording(stage, point->topic, slots.items, &wording));
    scene->command.text = one_speech_a_line(arena, wording, &scene->cast);
    scene->command.speaker_guid = cast.items[0].guid;
    return error_deferred(point->spoken ? point->spoken(occasion, point->subject, scene->cast) : 0);
}

int scene_compose(const struct stage *stage, struct request *scene)
{
    struct occasion occasion = occasion_on(stage, FOR_SCENE);
    struct talking_point point;
    TRY(talking_point_pick(stage, &occasion, &point));
    character_list cast = cast_for(stage, &point);
    if (cast.count < 2)
        return errorf(-EIO, "a scene needs two bots");
    TRY(cooldown_start(stage->cooldowns, COOLDOWN_TOPIC, point.key, point.rest));
    return compose(stage, &occasion, &point, cast, scene);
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
        TRY(compose(stage, &occasion, point, cast, speech));
        TRY(cooldown_start(stage->cooldowns, COOLDOWN_TAUNT, point->key, point->rest));
        return 1;
    }
    return 0;
}
