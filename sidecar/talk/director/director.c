#include "sidecar/talk/director/director.h"

#include "core/db/bulk.h"
#include "knowledge/people/heard.h"
#include "knowledge/world/peoples.h"
#include "pipeline/rewrite.h"
#include "sidecar/talk/director/scenes.h"

struct round {
    struct batch batch;
    const struct cooldowns *cooldowns;
    presence_list presences;
    bool model_is_busy, has_started;
};

/* NULL if they are at leisure. */
static const char *preoccupation_of(const struct round *round, const struct presence *presence)
{
    if (presence->wants_quiet)
        return "quiet";
    /* Even with no quiet time, the latest word from the game counts. */
    int64_t since = round->batch.now - MAX(round->batch.settings->director_quiet, 3 * SECOND);
    if (presence->login_at > since)
        return "login";
    if (presence->is_talking)
        return "talk";
    if (presence->combat_at > since)
        return "combat";
    return presence->quest_text_at > since ? "quest" : NULL;
}

/* A bot is heard by every human near it, so all of them have to be ready. */
static character_list without_those_near(const struct round *round, character_list bots, id_list humans)
{
    character_list rest = {0};
    FOR_EACH (bot, bots) {
        bool is_near = false;
        FOR_EACH (presence, round->presences)
            is_near |=
                ids_have(humans, persona_of(&presence->human)) && presence_includes(presence, bot->guid);
        if (!is_near)
            LIST_ADD(round->batch.arena, rest, *bot);
    }
    return rest;
}

static character_list friends_among(const struct round *round, character_list bots,
                                    const struct character *human)
{
    character_list friends = {0};
    FOR_EACH (bot, bots)
        if (same_faction(persona_of(bot), persona_of(human)))
            LIST_ADD(round->batch.arena, friends, *bot);
    return friends;
}

static int keep_rested(const struct round *round, character_list *bots)
{
    struct arena *arena = round->batch.arena;
    id_list humans = {0}, personas = {0}, resting;
    FOR_EACH (presence, round->presences)
        LIST_ADD(arena, humans, persona_of(&presence->human));
    TRY(cooldowns_running(round->cooldowns, arena, COOLDOWN_PLAYER, humans, &resting));
    character_list unheard = without_those_near(round, *bots, resting);
    *bots = (character_list){0};
    if (!unheard.count)
        return 0;

    FOR_EACH (bot, unheard)
        LIST_ADD(arena, personas, persona_of(bot));
    TRY(cooldowns_running(round->cooldowns, arena, COOLDOWN_BOT, personas, &resting));
    FOR_EACH (bot, unheard)
        if (!ids_have(resting, persona_of(bot)))
            LIST_ADD(arena, *bots, *bot);
    return 0;
}

static int start(struct round *round, struct request scene)
{
    const struct settings *settings = round->batch.settings;
    FOR_EACH (presence, round->presences) {
        bool hears_it = false;
        FOR_EACH (bot, scene.cast)
            hears_it |= presence_includes(presence, bot->guid);
        if (hears_it)
            TRY(cooldown_start(round->cooldowns, COOLDOWN_PLAYER, persona_of(&presence->human),
                               settings->director_player_cooldown));
    }
    FOR_EACH (bot, scene.cast)
        TRY(cooldown_start(round->cooldowns, COOLDOWN_BOT, persona_of(bot), settings->director_bot_cooldown));
    TRY(cooldown_start(round->cooldowns, COOLDOWN_SCENES, 0, HOUR));
    round->model_is_busy = round->has_started = true;
    return requests_store(round->batch.db, round->batch.arena, (request_list){&scene, 1, 1}, false);
}

/* What holds every scene back, or NULL. */
static int find_shortage(const struct round *round, const char **gate)
{
    int scenes = cooldown_count(round->cooldowns, COOLDOWN_SCENES, 0);
    TRY(scenes);
    *gate = scenes >= round->batch.settings->director_scenes_per_hour ? "cap"
            : round->model_is_busy                                    ? "model"
                                                                      : NULL;
    return 0;
}

static struct stage stage_for(struct round *round, const struct presence *presence, character_list bots)
{
    struct stage stage = {&round->batch, round->cooldowns, presence, bots};
    LIST_ADD(round->batch.arena, stage.audience, persona_of(&presence->human));
    FOR_EACH (other, round->presences)
        FOR_EACH (bot, bots)
            if (presence_includes(other, bot->guid))
                ids_add_once(round->batch.arena, &stage.audience, persona_of(&other->human));
    return stage;
}

/* Between fights a scene only fills a long silence, since the turn is for whoever reacts to the play. At
 * leisure the first few come a cooldown apart, and then each speech takes one up. */
static int is_too_soon_for_a_scene(const struct round *round, const struct presence *presence)
{
    const struct batch *batch = &round->batch;
    int64_t cooldown = batch->settings->director_player_cooldown;
    struct pace_so_far pace;
    TRY(heard_pace(batch->db, batch->arena, persona_of(&presence->human), batch->now, cooldown, &pace));
    int64_t silence =
        presence->combat_at > batch->now - 4 * MINUTE ? 4 * cooldown : MIN(BREATHING_SPACE, cooldown);
    return pace.last_at > batch->now - silence || pace.due_at > batch->now + 3 * cooldown;
}

/* A channel is read in passing, so it waits only for a fight to end. With no news it looks again before long.
 */
static int tell_the_zone(struct round *round, const struct presence *presence)
{
    const struct settings *settings = round->batch.settings;
    int64_t now = round->batch.now;
    uint64_t human = persona_of(&presence->human);
    if (presence->wants_quiet || presence->is_talking || presence->place.instance || round->model_is_busy ||
        presence->combat_at > now - 3 * SECOND || presence->login_at > now - 2 * MINUTE)
        return 0;
    int is_resting = cooldown_count(round->cooldowns, COOLDOWN_GENERAL, human);
    if (is_resting)
        return is_resting;
    struct pace_so_far pace;
    TRY(heard_pace(round->batch.db, round->batch.arena, human, now, 0, &pace));
    if (pace.last_at > now - BREATHING_SPACE)
        return 0;

    struct request news;
    int has_news = news_compose(stage_for(round, presence, (character_list){0}), &news);
    TRY(has_news);
    TRY(cooldown_start(round->cooldowns, COOLDOWN_GENERAL, human,
                       has_news ? settings->director_general_gap : MINUTE));
    if (!has_news)
        return 0;
    round->model_is_busy = round->has_started = true;
    return requests_store(round->batch.db, round->batch.arena, (request_list){&news, 1, 1}, false);
}

/* An encounter is too brief to wait for any cooldown but its own. */
static int direct(struct round *round, const struct presence *presence, id_list preoccupied,
                  const char **gate)
{
    *gate = preoccupation_of(round, presence);
    if (*gate)
        return 0;
    *gate = "range";
    if (!presence->bots.count)
        return 0;

    const char *shortage;
    struct request scene;
    struct stage stage = stage_for(round, presence, without_those_near(round, presence->bots, preoccupied));
    TRY(find_shortage(round, &shortage));
    int meets = shortage ? 0 : encounter_compose(&stage, &scene);
    TRY(meets);
    if (!meets) {
        if (friends_among(round, presence->bots, &presence->human).count < 2)
            return 0;
        stage.bots = friends_among(round, stage.bots, &presence->human);
        *gate = "company";
        if (stage.bots.count < 2)
            return 0;
        TRY(keep_rested(round, &stage.bots));
        *gate = stage.bots.count < 2 ? "cooldown" : shortage;
        if (*gate)
            return 0;
        *gate = "cooldown";
        int must_wait = is_too_soon_for_a_scene(round, presence);
        if (must_wait)
            return must_wait;
        int has_scene = scene_compose(&stage, &scene);
        TRY(has_scene);
        if (!has_scene)
            return cooldown_start(round->cooldowns, COOLDOWN_PLAYER, persona_of(&presence->human), MINUTE);
    }
    *gate = "cooldown";
    return start(round, scene);
}

/* The server writes nothing for a gate that has not changed. */
static int direct_all(struct round *round)
{
    id_list preoccupied = {0};
    FOR_EACH (presence, round->presences)
        if (preoccupation_of(round, presence))
            LIST_ADD(round->batch.arena, preoccupied, persona_of(&presence->human));

    struct bulk gates = bulk_upsert(round->batch.db, round->batch.arena,
                                    "INSERT INTO hearsay_gates (guid, gate) VALUES", "gate");
    /* Whoever is looked at first gets the last scene under the cap, so that goes round. */
    size_t first = (size_t)(round->batch.now / SECOND);
    for (size_t i = 0; i < round->presences.count; i++) {
        const struct presence *presence = &round->presences.items[(first + i) % round->presences.count];
        const char *gate;
        TRY(direct(round, presence, preoccupied, &gate));
        TRY(tell_the_zone(round, presence));
        bulk_add(&gates, presence->human.guid, gate);
    }
    return bulk_finish(&gates);
}

int director_round(const struct cooldowns *cooldowns, presence_list presences, bool model_is_busy)
{
    if (!presences.count)
        return 0;
    AUTO_ARENA struct arena arena = {0};
    id_list rewritten;
    TRY(rewrites_under_way(cooldowns->db, &arena, &rewritten));
    if (rewritten.count)
        return 0;
    struct round round = {.batch = {.db = cooldowns->db,
                                    .arena = &arena,
                                    .settings = cooldowns->settings,
                                    .now = cooldowns->now},
                          .cooldowns = cooldowns,
                          .presences = presences,
                          .model_is_busy = model_is_busy};
    TRY(db_begin(cooldowns->db));
    TRY(db_end(cooldowns->db, direct_all(&round)));
    return round.has_started;
}
