/* A bot returns a human's gesture, and thinks the better or the worse of them for it. */
#include "handlers/companion/reaction.h"
#include "knowledge/helpers/remark.h"
#include "knowledge/people/relations.h"
#include "pipeline/values.h"

#include <inttypes.h>

struct gesture {
    int64_t id;         /* in EmotesText.dbc */
    const char *answer; /* a word from the script's list */
    int liking;
    const char *occasion; /* for a word with it, or NULL */
};

static const struct gesture *gesture_in(const struct event *event)
{
    static const struct gesture gestures[] = {
        {5, "bow", 2, "emote.fond"},     /* applaud */
        {17, "bow", 2},                  /* bow */
        {19, "bye"},                     /* bye */
        {21, "cheer", 1},                /* cheer */
        {22, "shrug", -3, "emote.rude"}, /* chicken */
        {24, "bow", 2, "emote.fond"},    /* clap */
        {31, "hug", 0, "emote.cry"},     /* cry */
        {34, "dance", 1, "emote.dance"}, /* dance */
        {48, "hello", 1},                /* greet */
        {55, "hello", 1},                /* hello */
        {56, "hug", 3, "emote.fond"},    /* hug */
        {60, "laugh"},                   /* laugh */
        {67, "nod"},                     /* nod */
        {77, "rude", -5, "emote.rude"},  /* rude */
        {78, "salute", 2},               /* salute */
        {89, "rude", -8, "emote.rude"},  /* spit */
        {97, "bow", 3, "emote.fond"},    /* thank */
        {101, "wave", 1},                /* wave */
        {0, "shrug"},
    };
    const struct gesture *gesture = gestures;
    while (gesture->id && gesture->id != event_number(event, "emote"))
        gesture++;
    return gesture;
}

struct reaction reaction_to_emote(const struct event *event)
{
    const char *occasion = gesture_in(event)->occasion;
    bool is_for_all = occasion && IS_ONE_OF(occasion, "emote.dance", "emote.cry");
    if (is_for_all)
        return (struct reaction){occasion, NULL, SOMETIMES};
    return (struct reaction){event->target && event->target->bot ? occasion : NULL, NULL, OFTEN,
                             .speaker = event->target, .channel = ALOUD};
}

/* Once in a while, or a hundred bows would make a friend. */
static int take_to_heart(struct batch *batch, const struct event *event)
{
    struct feelings feelings = {0};
    const char *name = arena_printf(batch->arena, "gestured at %" PRIu64, persona_of(event->target));
    if (!gesture_in(event)->liking || !batch_rested(batch, name, persona_of(event->actor), event->at, MINUTE))
        return 0;
    feelings_move(batch->arena, &feelings, persona_of(event->target), persona_of(event->actor), FOR_TALK,
                  gesture_in(event)->liking);
    return feelings_store(batch->db, batch->arena, batch->settings, &feelings);
}

/* One that is aimed at nobody is returned by the closest bot, if it is a greeting or the like. */
int emote_return(struct batch *batch, const struct event *event)
{
    const struct gesture *gesture = gesture_in(event);
    character_list bots = event->companions.count ? event->companions : event->near;
    if (event->target && event->target->bot)
        TRY(take_to_heart(batch, event));
    if (event->target) {
        bots = (character_list){0};
        LIST_ADD(batch->arena, bots, *event->target);
    } else if (!gesture->id || gesture->liking < 0) {
        return 0;
    }
    if (!is_fresh(batch, event) ||
        !batch_rested(batch, "emoted", persona_of(event->actor), event->at, 2 * SECOND))
        return 0;

    speaker_list speakers;
    struct text links = {.arena = batch->arena};
    TRY(speakers_load(batch->db, batch->arena, bots, event->actor, &speakers));
    int is_wanted = spare_the_quiet(batch, event->actor, &links);
    if (is_wanted <= 0 || !speakers.count)
        return is_wanted;
    enum regard regard = regard_of(speakers.items[0].liking);
    batch_speak(batch, event,
                (struct command){COMMAND_EMOTE, speakers.items[0].who.guid, event->actor->guid,
                                 .text = regard == LOATHES                            ? "rude"
                                         : regard == DISLIKES && gesture->liking >= 0 ? "shrug"
                                                                                      : gesture->answer,
                                 .links = links.bytes});
    return 0;
}
