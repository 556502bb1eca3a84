#include "sidecar/talk/director/scenes.h"

#include "core/random.h"
#include "handlers/grudge/ladder.h"
#include "handlers/rumor/talk.h"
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

static int spread(const struct stage *stage, const struct belief *rumor, character_list cast)
{
    struct batch *batch = stage->batch;
    id_list listeners = {0};
    for (size_t i = 1; i < cast.count; i++)
        LIST_ADD(batch->arena, listeners, persona_of(&cast.items[i]));
    struct talk talk;
    uint64_t teller = rumor->holder;
    TRY(talk_begin(batch->db, batch->arena, batch->settings, (id_list){&teller, 1, 1}, listeners, &talk));
    FOR_EACH (listener, listeners)
        talk_tell_aloud(&talk, teller, rumor->fact.id, *listener);
    TRY(talk_store(&talk));
    return conversation_note_rumor(batch->db, persona_of(&stage->presence->human), teller, rumor->fact.id,
                                   batch->now, batch->settings->chat_follow_up);
}

int scene_compose(const struct stage *stage, struct request *scene)
{
    struct arena *arena = stage->batch->arena;
    uint64_t seed = random_mix((uint64_t)stage->batch->now, stage->presence->human.guid);
    struct talking_point point;
    TRY(talking_point_pick(stage, &seed, &point));
    *scene = request_on(stage);
    scene->cast = cast_for(stage, &point);
    scene->gist = point.gist;
    if (point.row)
        LIST_ADD(arena, scene->rows, point.row);
    if (scene->cast.count < 2)
        return errorf(-EIO, "a scene needs two bots");

    const char *wording;
    TRY(next_wording(
        stage, point.topic,
        SLOTS({"first", unbroken(arena, scene->cast.items[0].name)},
              {"second", unbroken(arena, scene->cast.items[1].name)},
              {"player", unbroken(arena, scene->listener.name)}, {"place", unbroken(arena, scene->place)},
              {"story", unbroken(arena, point.story)}, {"teller", unbroken(arena, point.teller)},
              {"creature", unbroken(arena, point.creature)}, {"reward", point.reward}, {"band", point.band}),
        &wording));
    scene->command.text = one_speech_a_line(arena, wording, &scene->cast);
    scene->command.speaker_guid = scene->cast.items[0].guid;
    TRY(cooldown_start(stage->cooldowns, COOLDOWN_TOPIC, point.key, point.rest));
    return point.rumor ? spread(stage, point.rumor, scene->cast) : 0;
}

static int write_taunt(const struct stage *stage, const struct character *rival, const struct row *grudge,
                       struct request *taunt)
{
    struct arena *arena = stage->batch->arena;
    *taunt = request_on(stage);
    taunt->command.speaker_guid = rival->guid;
    taunt->gist = line_word(arena, rung_name((int)row_int(grudge, 1)));
    const struct slot *slots =
        SLOTS({"rival", rival->name}, {"victim", taunt->listener.name}, {"rank", taunt->gist},
              {"kills", line_count(arena, row_int(grudge, 2), "kill")}, {"place", row_text(grudge, 3)});
    LIST_ADD(arena, taunt->cast, *rival);
    LIST_ADD(arena, taunt->rows, line_for(arena, "prompt.grudge", (struct choice){0}, slots));
    return next_wording(stage, "scene.taunt", slots, &taunt->command.text);
}

int taunt_compose(const struct stage *stage, struct request *taunt)
{
    struct batch *batch = stage->batch;
    uint64_t victim = persona_of(&stage->presence->human);
    id_list personas = {0};
    struct map bots = {0};
    FOR_EACH (bot, stage->bots) {
        LIST_ADD(batch->arena, personas, persona_of(bot));
        map_put(batch->arena, &bots, KEY(persona_of(bot)), bot);
    }
    if (!personas.count || !batch->settings->grudge_enabled)
        return 0;
    struct rows grudges;
    TRY(db_query(
        batch->db, batch->arena, &grudges,
        "SELECT killer, rung, kills, last_place FROM hearsay_grudges WHERE killer IN (?) AND victim = ? ORDER BY kills DESC, killer",
        personas, victim));
    FOR_EACH (grudge, grudges) {
        uint64_t pair = random_mix(row_uint(grudge, 0), victim);
        int taunted = cooldown_count(stage->cooldowns, COOLDOWN_TAUNT, pair);
        TRY(taunted);
        if (taunted)
            continue;
        TRY(write_taunt(stage, map_get(&bots, KEY(row_uint(grudge, 0))), grudge, taunt));
        TRY(cooldown_start(stage->cooldowns, COOLDOWN_TAUNT, pair, batch->settings->director_taunt_gap));
        return 1;
    }
    return 0;
}
