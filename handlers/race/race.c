/* A band takes up the bounty that a human is near, says so, and goes for it. The pool does the hunting. */
#include "handlers/handler.h"
#include "handlers/race/casting.h"
#include "knowledge/people/characters.h"
#include "knowledge/stories/narration.h"

#define LONGEST_GATHERING (3 * MINUTE)
#define LONGEST_RACE (30 * MINUTE)

enum { WON, LOST };
static const struct fact_kind facts[] = {
    [WON] = {"race_won", .importance = 8, .head_start = 8 * HOUR, .approval = 8},
    [LOST] = {"race_lost", .importance = 7, .head_start = 8 * HOUR},
    {0},
};

static const struct slot *slots_of(const struct batch *batch, const struct episode *episode)
{
    return slots_joined(batch->arena,
                        SLOTS({"creature", note_text(episode, "about")}, {"band", note_text(episode, "band")},
                              MONEY_SLOT("reward", money_as_said(note_number(episode, "copper"))),
                              DURATION_SLOT("wait", batch->settings->race_head_start)),
                        NULL);
}

static int whisper(struct batch *batch, const struct episode *episode, const char *topic)
{
    return narrate_as(batch, episode, note_bot(episode, "leader"), (struct command){COMMAND_WHISPER}, topic,
                      slots_of(batch, episode));
}

/* Only once the band is there, so that it never boasts of what the pool then cannot do. */
static int boast(struct batch *batch, struct episode *episode)
{
    struct spot lair = spot_of_direction(note_text(episode, "lair"));
    note_set(batch->arena, episode, "warned", "1");
    episode_step(episode, "racing", batch->now);
    TRY(whisper(batch, episode, "race.boast"));
    narrate(batch, episode, &episode->human, "race.begun", slots_of(batch, episode), &lair);
    return 0;
}

static int tend(struct batch *batch, struct episode *episode, presence_rows present)
{
    bool is_racing = episode_is(episode, "racing");
    const char *obstacle = why_not_now(presence_among(present, &episode->human));
    if (is_racing && episode->troupe == TROUPE_GONE) {
        episode_end(episode, "given up", episode->troupe_note, batch->now);
        return whisper(batch, episode, "race.given_up");
    }
    if (episode->troupe == TROUPE_GONE)
        episode_call_off(batch, episode, "called off", episode->troupe_note);
    else if (batch->now - episode->stepped_at >= (is_racing ? LONGEST_RACE : LONGEST_GATHERING))
        episode_call_off(batch, episode, "called off", "the band took too long");
    else if (!is_racing && obstacle)
        episode_call_off(batch, episode, "called off",
                         arena_printf(batch->arena, "%s %s", episode->human.name, obstacle));
    else if (!is_racing && episode->troupe == TROUPE_READY)
        return boast(batch, episode);
    return 0;
}

static int hear(struct batch *batch, struct episode *episode, const struct event *kill)
{
    if (!event_is(kill, "kill") || kill->creature->entry != note_number(episode, "entry") ||
        spot_distance(*spot_of(batch->arena, &kill->place), spot_of_direction(note_text(episode, "lair"))) >
            (double)batch->settings->race_yards)
        return 0;
    bool has_won = (kill->credit ? kill->credit : kill->actor)->guid == episode->human.guid;
    bool has_lost = ids_have(ids_from_text(batch->arena, note_text(episode, "members")), kill->actor->guid);
    if (!episode_is(episode, "racing") || !(has_won || has_lost)) {
        episode_call_off(batch, episode, "called off",
                         arena_printf(batch->arena, "%s killed it first", kill->actor->name));
        return 0;
    }
    struct character leader = note_bot(episode, "leader");
    struct named human = named(&episode->human), band = {.name = note_text(episode, "band")};
    struct fact fact = fact_of_story(batch, episode, &facts[has_won ? WON : LOST], has_won ? human : band,
                                     has_won ? band : human);
    add_witnesses(batch->arena, &fact, &leader, kill);
    fact.text = kill->creature->name;
    batch_add_fact(batch, fact);
    episode_end(episode, has_won ? "won" : "lost", NULL, batch->now);
    return whisper(batch, episode, has_won ? "race.won" : "race.lost");
}

static const struct plot plot = {"race", .is_stormy = true, .gap = DAY, cast_race, tend, hear};

HANDLER(race, .plot = &plot, .facts = facts, .on = HOOKS({"kill"}), .store = plot_hear, .jobs = PLOT_JOBS());
