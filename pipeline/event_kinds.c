/* The kinds of event that any handler may hook. One that only a single handler needs is declared there. */
#include "core/text.h"
#include "pipeline/event.h"

static const char *kill_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "killed %s", event->creature->name);
}

static const char *death_deed(struct arena *arena, const struct event *event)
{
    const char *killer = event->creature ? event->creature->name : event->actor ? event->actor->name : NULL;
    return killer ? arena_printf(arena, "was killed by %s", killer) : "died";
}

/* An invisible GM comes and goes unseen. */
static enum audience visit_audience(const struct event *event)
{
    return event_number(event, "hidden") ? AUDIENCE_PRIVATE : AUDIENCE_PUBLIC;
}

static const char *visit_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "logged %s%s", event_is(event, "login") ? "in" : "out",
                        event_number(event, "hidden") ? " unseen" : "");
}

static enum audience chat_audience(const struct event *event)
{
    const char *channel = event_text(event, "channel");
    return text_equal(channel, "say")     ? AUDIENCE_PUBLIC
           : text_equal(channel, "party") ? AUDIENCE_PARTY
                                          : AUDIENCE_PRIVATE;
}

static const char *chat_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "%s: %s", event_text(event, "channel"), event->text);
}

static const char *command_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "typed %s", event->text);
}

static const char *outcome_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "%s: %s", event_text(event, "act"), event_text(event, "state"));
}

#define OPTIONAL .is_optional = true
#define VISIT_KEYS EVENT_KEYS({"who", KEY_ACTOR}, {"place", KEY_PLACE}, {"hidden", KEY_FLAG, OPTIONAL})

// clang-format off
const struct event_kind shared_event_kinds[] = {
    {"kill", EVENT_KEYS({"killer", KEY_ACTOR}, {"victim", KEY_CREATURE}, {"credit", KEY_CREDIT, OPTIONAL},
                        {"group", KEY_PARTY, OPTIONAL}, {"place", KEY_PLACE}, {"near", KEY_NEAR, OPTIONAL}),
     AUDIENCE_PUBLIC, .deed = kill_deed},
    {"death", EVENT_KEYS({"victim", KEY_TARGET}, {"killer", KEY_CAUSE}, {"group", KEY_PARTY, OPTIONAL},
                         {"place", KEY_PLACE}, {"near", KEY_NEAR, OPTIONAL}),
     AUDIENCE_PUBLIC, .deed = death_deed, .is_about_target = true},
    {"login", VISIT_KEYS, .audience_of = visit_audience, .deed = visit_deed},
    {"logout", VISIT_KEYS, .audience_of = visit_audience, .deed = visit_deed},
    {"chat", EVENT_KEYS({"who", KEY_ACTOR}, {"place", KEY_PLACE},
                        {"channel", KEY_NAME, .choices = "say, whisper or party"}, {"text", KEY_WORDS},
                        {"to", KEY_NEAR}, {"party_humans", KEY_NUMBER, OPTIONAL, .most = LARGEST_PARTY}),
     .audience_of = chat_audience, .deed = chat_deed},
    {"command", EVENT_KEYS({"who", KEY_ACTOR}, {"text", KEY_WORDS}, {"gm", KEY_FLAG},
                           {"near", KEY_NEAR, OPTIONAL}, {"place", KEY_PLACE, OPTIONAL}),
     AUDIENCE_PRIVATE, .deed = command_deed},
    /* The sidecar writes this one: see batch_act. */
    {"outcome", EVENT_KEYS({"act", KEY_NAME}, {"state", KEY_NAME, .choices = "done, dropped or doubt"},
                           {"guid", KEY_NUMBER, OPTIONAL}),
     AUDIENCE_PRIVATE, .deed = outcome_deed},
    {0},
};

const struct event_kind undeclared_event_kind = {
    "", EVENT_KEYS({"who", KEY_ACTOR, OPTIONAL}, {"target", KEY_TARGET, OPTIONAL}, {"place", KEY_PLACE, OPTIONAL},
                   {"near", KEY_NEAR, OPTIONAL}, {"text", KEY_WORDS, OPTIONAL}), .is_lenient = true};

const struct event_kind presence_scene = {
    "presence", EVENT_KEYS({"who", KEY_ACTOR}, {"place", KEY_PLACE}, {"near", KEY_NEAR, OPTIONAL})};
// clang-format on

bool is_plain_elite(const struct creature *creature)
{
    return creature->rank == RANK_ELITE && !creature->boss;
}

bool is_notable_kill(const struct event *event)
{
    if (!event_is(event, "kill"))
        return false;
    const struct creature *victim = event->creature;
    if (is_plain_elite(victim))
        return event->place.instance == 0;
    return victim->rank != RANK_NORMAL || victim->boss;
}

bool is_open_world_pvp(const struct event *event)
{
    return event_is(event, "death") && event->actor && !event->place.battleground;
}
