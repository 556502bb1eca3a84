#include "handlers/story/teller.h"

#include "core/log.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/players.h"
#include "pipeline/faults.h"
#include "pipeline/values.h"

#include <inttypes.h>

#define LOOK_AGAIN (5 * MINUTE)
#define AFTER_A_FIGHT (10 * SECOND)

void put_off_stories(struct batch *batch, uint64_t human, int64_t until)
{
    if (until > value_get(batch, "due", human).number)
        value_set(batch, "due", human, (struct value){until});
}

/* NULL if no handler has it. */
static const struct handler *handler_of(const struct settings *settings, const char *kind)
{
    FOR_EACH_HANDLER (handler, settings->handlers)
        if ((*handler)->plot && text_equal((*handler)->plot->kind, kind))
            return *handler;
    return NULL;
}

static int check_settings(const struct settings *settings, const struct handler *handler)
{
    if (text_equal(settings->story_pace, "off"))
        return errorf(-ESRCH, "story.pace is off");
    if (handler->plot->is_stormy && !text_equal(settings->story_pace, "stormy"))
        return errorf(-ESRCH, "story.pace is %s, and this story needs stormy", settings->story_pace);
    return handler_is_on(handler, settings) ? 0 : errorf(-ESRCH, "%s.enabled is off", handler->name);
}

static int check_human(struct batch *batch, const struct plot *plot, const struct character *human,
                       const struct presence_row *presence)
{
    int peace = wants_peace(batch->db, human);
    TRY(peace);
    const char *obstacle = peace ? "has asked for peace" : why_not_now(presence);
    if (obstacle)
        return errorf(-ESRCH, "%s %s", human->name, obstacle);
    if (text_equal(event_text(&presence->scene, "busy"), "hurt"))
        return errorf(-ESRCH, "%s is low on health", human->name);
    if (presence->scene.actor->level < batch->settings->story_least_level)
        return errorf(-ESRCH, "%s is below level %" PRId64 ", which is story.least_level", human->name,
                      batch->settings->story_least_level);

    episode_list live;
    TRY(episodes_live(batch->db, batch->arena, NULL, true, &live));
    FOR_EACH (episode, live) {
        const struct handler *other = handler_of(batch->settings, episode->kind);
        if (persona_of(&episode->human) == persona_of(human) && other &&
            (other->plot == plot || (other->plot->is_stormy && plot->is_stormy)))
            return errorf(-ESRCH, "%s is in story %" PRIu64 " already", human->name, episode->id);
    }
    return 0;
}

static int begin(struct batch *batch, const struct handler *handler, const struct character *human,
                 const struct presence_row *presence, const char *town, uint64_t *id)
{
    if (!presence)
        return errorf(-ESRCH, "%s %s", human->name, why_not_now(NULL));
    TRY(check_human(batch, handler->plot, human, presence));
    struct episode episode = {.kind = handler->plot->kind,
                              .human = *presence->scene.actor,
                              .town = town,
                              .is_live = true,
                              .started_at = batch->now,
                              .tended_at = batch->now};
    episode_step(&episode, FIRST_STEP, batch->now);
    note_set(batch->arena, &episode, "place", presence->scene.place.name);

    const struct handler *teller = batch->handler;
    batch->handler = handler;
    int r = handler->plot->cast(batch, &presence->scene, &episode);
    batch->handler = teller;
    TRY(r);
    TRY(episode_store(batch, &episode));
    put_off_stories(batch, persona_of(human), batch->now + batch->settings->story_quiet);
    *id = episode.id;
    return 0;
}

static int no_such_kind(struct batch *batch, const char *kind)
{
    struct text kinds = {.arena = batch->arena};
    FOR_EACH_HANDLER (handler, batch->settings->handlers)
        if ((*handler)->plot)
            text_addf(&kinds, "%s%s", kinds.length ? ", " : "", (*handler)->plot->kind);
    return errorf(-EINVAL, "'%s' is no kind of story; there are %s", kind, text_string(&kinds));
}

int story_start(struct batch *batch, const char *kind, const char *name, uint64_t *id)
{
    const struct handler *handler = handler_of(batch->settings, text_fold(batch->arena, kind));
    if (!handler)
        return no_such_kind(batch, kind);
    TRY(check_settings(batch->settings, handler));

    presence_rows present;
    struct character human;
    TRY(presence_rows_load(batch->db, batch->arena, 0, batch->now, &present));
    int r = character_named(batch->db, batch->arena, name, &human);
    FOR_EACH (presence, present)
        if (r >= 0 && presence->scene.actor->guid == human.guid)
            return begin(batch, handler, &human, presence, NULL, id);
    if (r >= 0 && !human.bot)
        return begin(batch, handler, &human, NULL, NULL, id);
    if (!handler->plot->takes_town || (r < 0 && r != -ESRCH))
        return r < 0 ? r : errorf(-ESRCH, "%s is a bot, and stories are for humans", human.name);

    struct text refusals = {.arena = batch->arena};
    FOR_EACH (presence, present) {
        r = begin(batch, handler, presence->scene.actor, presence, name, id);
        if (r != -ESRCH)
            return r;
        if (!strstr(text_string(&refusals), error_message()))
            text_addf(&refusals, "%s%s", refusals.length ? "; " : "", error_message());
    }
    return errorf(-ESRCH, "%s", present.count ? text_string(&refusals) : "no human is in the game");
}

static int undo(struct batch *batch, struct episode *episode)
{
    const struct handler *handler = handler_of(batch->settings, episode->kind);
    if (handler && handler->plot->undo && episode->human.name)
        handler->plot->undo(batch, episode);
    return episode_store(batch, episode);
}

int stories_decline(struct batch *batch, uint64_t human)
{
    episode_list live;
    TRY(episodes_live(batch->db, batch->arena, NULL, true, &live));
    FOR_EACH (episode, live) {
        if (persona_of(&episode->human) != human)
            continue;
        episode_end(episode, "declined", "by `.hs peace`", batch->now);
        TRY(undo(batch, episode));
    }
    return 0;
}

int story_stop(struct batch *batch, uint64_t id)
{
    episode_list live;
    TRY(episodes_live(batch->db, batch->arena, NULL, true, &live));
    FOR_EACH (episode, live) {
        if (episode->id != id)
            continue;
        episode_call_off(batch, episode, "stopped", "by an admin");
        return undo(batch, episode);
    }
    return errorf(-ESRCH, "story %" PRIu64 " is not under way", id);
}

/* A handler that is off tends nothing, and so would never end its own. */
static int end_the_unwanted(struct batch *batch)
{
    episode_list live;
    TRY(episodes_live(batch->db, batch->arena, NULL, true, &live));
    FOR_EACH (episode, live) {
        const struct handler *handler = handler_of(batch->settings, episode->kind);
        if (handler && check_settings(batch->settings, handler) >= 0)
            continue;
        episode_call_off(batch, episode, "stopped", handler ? error_message() : "its handler is gone");
        TRY(undo(batch, episode));
    }
    return 0;
}

struct candidate {
    const struct handler *handler;
    int64_t last_at;
};

/* What they have gone without for longest comes first, and of two that they never had, the stormy one. */
static int by_want(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->last_at != b->last_at)
        return COMPARE(a->last_at, b->last_at);
    int storm = COMPARE(b->handler->plot->is_stormy, a->handler->plot->is_stormy);
    return storm ? storm : strcmp(a->handler->name, b->handler->name);
}

static int pick_for(struct batch *batch, const struct presence_row *presence)
{
    const struct character *human = presence->scene.actor;
    LIST_OF(struct candidate) candidates = {0};
    FOR_EACH_HANDLER (handler, batch->settings->handlers) {
        struct candidate candidate = {*handler};
        if (!(*handler)->plot || check_settings(batch->settings, *handler) < 0)
            continue;
        TRY(episode_last_began(batch, human, (*handler)->plot->kind, NULL, &candidate.last_at));
        if (candidate.last_at <= batch->now - (*handler)->plot->gap)
            LIST_ADD(batch->arena, candidates, candidate);
    }
    LIST_SORT(candidates, by_want);
    FOR_EACH (candidate, candidates) {
        uint64_t id;
        int r = begin(batch, candidate->handler, human, presence, NULL, &id);
        int has_begun = r == -ESRCH ? 0 : fault_contain(batch, candidate->handler, "casting", r);
        if (has_begun)
            return MIN(has_begun, 0);
    }
    put_off_stories(batch, persona_of(human), batch->now + LOOK_AGAIN);
    return 0;
}

int tell_stories(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    TRY(end_the_unwanted(batch));
    if (text_equal(batch->settings->story_pace, "off"))
        return 0;
    presence_rows present;
    id_list quiet = {0};
    TRY(presence_rows_load(batch->db, batch->arena, 0, batch->now, &present));
    if (present.count)
        TRY(players_quiet(batch->db, batch->arena, &quiet));
    FOR_EACH (presence, present) {
        uint64_t human = persona_of(presence->scene.actor);
        int64_t due_at = value_get(batch, "due", human).number;
        /* Their login was before hearsay's time. */
        if (!due_at)
            put_off_stories(batch, human, batch->now + batch->settings->story_quiet);
        else if (due_at <= batch->now && !ids_have(quiet, human) && !why_not_now(presence) &&
                 presence->combat_at < batch->now - AFTER_A_FIGHT)
            TRY(pick_for(batch, presence));
    }
    return 0;
}
