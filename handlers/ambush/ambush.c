/* A Nemesis sends word, comes, challenges, and fights a human who is flagged for PvP. */
#include "handlers/ambush/casting.h"
#include "handlers/handler.h"
#include "knowledge/stories/narration.h"

#define LONGEST_JOURNEY (4 * MINUTE)
#define LONGEST_FIGHT (5 * MINUTE)
#define TIME_TO_DRAW (12 * SECOND) /* from the challenge to the first blow */
#define LAST_WORDS (6 * SECOND)

enum { WAITS, APPROACHES, FIGHTS }; /* in the direction `rival` */

enum { WON, LOST, SHUNNED };
static const struct fact_kind facts[] = {
    [WON] = {"ambush_won", .importance = 9, .head_start = 6 * HOUR, .approval = 12, .outrage = -6},
    [LOST] = {"ambush_lost", .importance = 8, .head_start = 3 * HOUR, .approval = 6, .outrage = -12},
    [SHUNNED] = {"ambush_shunned", .importance = 3},
    {0},
};

static int speak(struct batch *batch, const struct episode *episode, enum command_kind channel,
                 const char *topic)
{
    struct character rival = note_bot(episode, "rival");
    const char *title;
    TRY(known_as(batch, &rival, &title));
    return narrate_as(batch, episode, rival, (struct command){channel}, topic,
                      SLOTS({"rival", title}, {"last_place", note_text(episode, "last_place")},
                            COUNT_SLOT("kills", note_number(episode, "kills"), "kill")));
}

static int warn(struct batch *batch, struct episode *episode)
{
    struct character rival = note_bot(episode, "rival");
    const char *title;
    TRY(known_as(batch, &rival, &title));
    TRY(speak(batch, episode, COMMAND_WHISPER, "ambush.word"));
    narrate(batch, episode, &episode->human, "ambush.warning", SLOTS({"rival", title}), NULL);
    note_set(batch->arena, episode, "warned", "1");
    episode_step(episode, "warned", batch->now);
    return 0;
}

static int challenge(struct batch *batch, struct episode *episode)
{
    TRY(speak(batch, episode, COMMAND_SAY, "ambush.challenge"));
    narrate(batch, episode, &episode->human, "ambush.terms", SLOTS({"rival", note_text(episode, "about")}),
            NULL);
    episode_step(episode, "challenging", batch->now);
    return 0;
}

/* It has its say before it goes. */
static int take_leave(struct batch *batch, struct episode *episode, const char *outcome)
{
    note_set(batch->arena, episode, "outcome", outcome);
    episode_step(episode, "leaving", batch->now);
    return speak(batch, episode, COMMAND_SAY, arena_printf(batch->arena, "ambush.%s", outcome));
}

static void add_fact(struct batch *batch, const struct episode *episode, size_t kind,
                     const struct event *seen)
{
    struct character rival = note_bot(episode, "rival");
    struct named human = named(&episode->human);
    struct fact fact = fact_of_story(batch, episode, &facts[kind], kind == WON ? human : named(&rival),
                                     kind == WON ? named(&rival) : human);
    add_witnesses(batch->arena, &fact, &rival, seen);
    fact.event_id = seen->id;
    batch_add_fact(batch, fact);
}

static int move_on(struct batch *batch, struct episode *episode, const struct presence_row *presence)
{
    int64_t waited = batch->now - episode->stepped_at;
    bool is_fit = !event_text(&presence->scene, "busy") && presence->combat_at < batch->now - 4 * SECOND;
    note_set(batch->arena, episode, "place", presence->scene.place.name);
    if (episode_is(episode, FIRST_STEP))
        return warn(batch, episode);
    if (episode_is(episode, "warned") && waited >= batch->settings->ambush_warning) {
        send_for_rival(batch, episode, &presence->scene.place);
        episode_step(episode, "travelling", batch->now);
    } else if (episode_is(episode, "travelling") && note_text(episode, "met")) {
        episode_step(episode, "meeting", batch->now);
        return speak(batch, episode, COMMAND_SAY, "ambush.recall");
    } else if (episode_is(episode, "meeting") && waited >= LAST_WORDS && is_fit) {
        return challenge(batch, episode);
    } else if (episode_is(episode, "challenging") &&
               waited >= TIME_TO_DRAW + batch->settings->ambush_patience) {
        add_fact(batch, episode, SHUNNED, &presence->scene);
        return take_leave(batch, episode, "ignored");
    } else if (episode_is(episode, "fighting") && waited >= LONGEST_FIGHT) {
        return take_leave(batch, episode, "drawn");
    } else if (IS_ONE_OF(episode->state, "travelling", "meeting") && waited >= LONGEST_JOURNEY) {
        episode_call_off(batch, episode, "called off", "it found no moment for a fair fight");
    }
    return 0;
}

static int tend(struct batch *batch, struct episode *episode, presence_rows present)
{
    const struct presence_row *presence = presence_among(present, &episode->human);
    const char *obstacle = why_not_now(presence);
    int64_t waited = batch->now - episode->stepped_at;
    if (episode_is(episode, "leaving")) {
        if (waited >= LAST_WORDS)
            episode_end(episode, note_text(episode, "outcome"), NULL, batch->now);
    } else if (obstacle || episode->troupe == TROUPE_GONE) {
        episode_call_off(batch, episode, "called off",
                         obstacle ? arena_printf(batch->arena, "%s %s", episode->human.name, obstacle)
                                  : episode->troupe_note);
    } else if (check_ground(&presence->scene) < 0) {
        episode_call_off(batch, episode, "called off", arena_strdup(batch->arena, error_message()));
    } else {
        TRY(move_on(batch, episode, presence));
    }
    bool may_fight = episode_is(episode, "fighting") ||
                     (episode_is(episode, "challenging") && batch->now - episode->stepped_at >= TIME_TO_DRAW);
    if (episode->is_live && episode->profile)
        episode->directions = arena_printf(batch->arena, "rival %" PRIu32 " %" PRIu32 " %d %s",
                                           note_bot(episode, "rival").guid, episode->human.guid,
                                           episode->troupe != TROUPE_READY ? WAITS
                                           : may_fight                     ? FIGHTS
                                                                           : APPROACHES,
                                           note_text(episode, "home"));
    return 0;
}

/* By the human's own hand, or by their companions with them at hand. */
static bool is_victory(const struct episode *episode, const struct event *death)
{
    bool is_at_hand = false;
    FOR_EACH (onlooker, death->near)
        is_at_hand |= onlooker->guid == episode->human.guid;
    return death->actor && (death->actor->guid == episode->human.guid ||
                            (is_at_hand && (!death->actor->bot || is_companion(death, death->actor))));
}

static int hear(struct batch *batch, struct episode *episode, const struct event *event)
{
    struct character rival = note_bot(episode, "rival");
    bool is_death = event_is(event, "death");
    bool has_won = is_death && event->target->guid == rival.guid && is_victory(episode, event);
    bool has_lost = is_death && event->target->guid == episode->human.guid && event->actor &&
                    event->actor->guid == rival.guid;
    if (!episode->profile || episode_is(episode, "leaving") ||
        !(has_won || has_lost || event_is(event, "story")))
        return 0;
    note_set(batch->arena, episode, "met", "1");
    if (is_report_of(event, "fighting") && !episode_is(episode, "fighting"))
        episode_step(episode, "fighting", batch->now);
    if (has_won) {
        int64_t level = event->target->level;
        add_fact(batch, episode, WON, event);
        episode_end(episode, "won", NULL, batch->now);
        narrate(batch, episode, &episode->human, "ambush.won", SLOTS({"rival", rival.name}), NULL);
        return reward(batch, episode, &episode->human, "ambush.mail",
                      SLOTS({"rival", rival.name}, {"place", event->place.name}),
                      batch->settings->ambush_reward * level * level);
    }
    if (has_lost) {
        add_fact(batch, episode, LOST, event);
        return take_leave(batch, episode, "lost");
    }
    return 0;
}

static const struct plot plot = {"ambush", .is_stormy = true, .gap = DAY, cast_ambush, tend, hear};

/* By its name it runs before the grudge ladder, which so hears at once of a Nemesis that is beaten. */
HANDLER(ambush, .plot = &plot, .facts = facts, .on = HOOKS({"death"}, {"story"}), .store = plot_hear,
        .jobs = PLOT_JOBS());
