/* The kinds of event that any handler may hook. One that only a single handler needs is declared there. */
#include "core/string_list.h"
#include "core/text.h"
#include "pipeline/event.h"

#include <inttypes.h>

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
    return text_equal(channel, "whisper")                ? AUDIENCE_PRIVATE
           : IS_ONE_OF(channel, "party", "battleground") ? AUDIENCE_PARTY
           : text_equal(channel, "guild")                ? AUDIENCE_GUILD
                                                         : AUDIENCE_PUBLIC;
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

static const char *story_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "story %" PRId64 ": %s", event_number(event, "story"),
                        event_text(event, "news"));
}

static const char *level_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "reached level %d", event->actor->level);
}

static const char *loot_deed(struct arena *arena, const struct event *event)
{
    return event->target ? arena_printf(arena, "saw %s get %s", event->target->name, event->item->name)
                         : arena_printf(arena, "looted %s", event->item->name);
}

static const char *quest_deed(struct arena *arena, const struct event *event)
{
    const char *step = event_text(event, "step");
    return arena_printf(arena, "%s a quest", text_equal(step, "rewarded") ? "handed in" : step);
}

static const char *zone_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "arrived in %s", event->place.name ? event->place.name : "another zone");
}

static const char *party_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "saw %s %s the party", event->target->name, event->kind);
}

static const char *duel_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "%s a duel with %s", event_number(event, "won") ? "won" : "lost",
                        event->target->name);
}

static const char *guild_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "heard that %s has %s the guild", event->target->name,
                        event_text(event, "news"));
}

static const char *weather_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "saw the weather turn to %s", event_text(event, "weather"));
}

static const char *flight_deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "%s a flight", event_text(event, "step"));
}

#define OPTIONAL .is_optional = true
// clang-format off
#define COMPANIONS {"party", KEY_COMPANIONS, OPTIONAL}
#define VISIT_KEYS EVENT_KEYS({"who", KEY_ACTOR}, {"place", KEY_PLACE}, {"hidden", KEY_FLAG, OPTIONAL}, COMPANIONS)
#define PLAY_KEYS(...) \
    EVENT_KEYS({"who", KEY_ACTOR}, {"place", KEY_PLACE}, {"near", KEY_NEAR, OPTIONAL}, COMPANIONS, ##__VA_ARGS__)

const struct event_kind shared_event_kinds[] = {
    {"kill", EVENT_KEYS({"killer", KEY_ACTOR}, {"victim", KEY_CREATURE}, {"credit", KEY_CREDIT, OPTIONAL},
                        {"group", KEY_PARTY, OPTIONAL}, {"place", KEY_PLACE}, {"near", KEY_NEAR, OPTIONAL},
                        COMPANIONS),
     AUDIENCE_PUBLIC, .deed = kill_deed},
    {"death", EVENT_KEYS({"victim", KEY_TARGET}, {"killer", KEY_CAUSE}, {"group", KEY_PARTY, OPTIONAL},
                         {"place", KEY_PLACE}, {"near", KEY_NEAR, OPTIONAL}, {"credit", KEY_CREDIT, OPTIONAL},
                         COMPANIONS),
     AUDIENCE_PUBLIC, .deed = death_deed, .is_about_target = true},
    {"login", VISIT_KEYS, .audience_of = visit_audience, .deed = visit_deed},
    {"logout", VISIT_KEYS, .audience_of = visit_audience, .deed = visit_deed},
    {"chat", EVENT_KEYS({"who", KEY_ACTOR}, {"place", KEY_PLACE},
                        {"channel", KEY_NAME, .choices = "say, whisper, party, yell, guild, general, trade, lfg or battleground"},
                        {"text", KEY_WORDS}, {"request", KEY_FLAG, OPTIONAL}, COMPANIONS,
                        {"to", KEY_NEAR}, {"party_humans", KEY_NUMBER, OPTIONAL, .most = LARGEST_PARTY}),
     .audience_of = chat_audience, .deed = chat_deed},
    {"command", EVENT_KEYS({"who", KEY_ACTOR}, {"text", KEY_WORDS}, {"gm", KEY_FLAG},
                           {"near", KEY_NEAR, OPTIONAL}, {"place", KEY_PLACE, OPTIONAL}),
     AUDIENCE_PRIVATE, .deed = command_deed},
    {"level", PLAY_KEYS({"from", KEY_NUMBER, .most = UINT8_MAX}), AUDIENCE_PUBLIC, .deed = level_deed},
    {"loot", PLAY_KEYS({"item", KEY_ITEM}, {"count", KEY_NUMBER}, {"by", KEY_TARGET, OPTIONAL}), AUDIENCE_PUBLIC,
     .deed = loot_deed},
    {"quest", PLAY_KEYS({"quest", KEY_NUMBER}, {"step", KEY_NAME, .choices = "accepted, rewarded or abandoned"}),
     AUDIENCE_PARTY, .deed = quest_deed},
    {"zone", PLAY_KEYS(), AUDIENCE_PARTY, .deed = zone_deed},
    {"join", PLAY_KEYS({"member", KEY_TARGET}), AUDIENCE_PARTY, .deed = party_deed},
    {"leave", PLAY_KEYS({"member", KEY_TARGET}), AUDIENCE_PARTY, .deed = party_deed},
    {"emote", PLAY_KEYS({"emote", KEY_NUMBER}, {"target", KEY_TARGET, OPTIONAL}), AUDIENCE_PARTY,
     .fixed_deed = "made a gesture"},
    {"duel_over", PLAY_KEYS({"target", KEY_TARGET}, {"won", KEY_FLAG}), AUDIENCE_PUBLIC, .deed = duel_deed},
    {"achievement", PLAY_KEYS({"achievement", KEY_NUMBER}, {"name", KEY_NAME, OPTIONAL}), AUDIENCE_PUBLIC,
     .fixed_deed = "earned an achievement"},
    {"resurrect", PLAY_KEYS(), AUDIENCE_PARTY, .fixed_deed = "came back to life"},
    {"close_call", PLAY_KEYS(), AUDIENCE_PARTY, .fixed_deed = "barely lived through a fight"},
    {"guild", PLAY_KEYS({"member", KEY_TARGET}, {"news", KEY_NAME, .choices = "joined or left"}), AUDIENCE_GUILD,
     .deed = guild_deed},
    {"weather", PLAY_KEYS({"weather", KEY_NAME, .choices = "fine, fog, rain, snow, sand or thunder"}),
     AUDIENCE_PARTY, .deed = weather_deed},
    {"nightfall", PLAY_KEYS(), AUDIENCE_PARTY, .fixed_deed = "saw night fall"},
    {"flight", PLAY_KEYS({"step", KEY_NAME, .choices = "began or ended"}), AUDIENCE_PARTY, .deed = flight_deed},
    {"idle", PLAY_KEYS(), AUDIENCE_PARTY, .fixed_deed = "stood about for a while"},
    {"townsfolk", PLAY_KEYS({"npc", KEY_CREATURE}, {"role", KEY_NAME, .choices = "innkeeper or guard"}),
     AUDIENCE_PARTY, .fixed_deed = "passed an innkeeper or a guard"},
    {"story", EVENT_KEYS({"story", KEY_NUMBER}, {"news", KEY_NAME}, {"part", KEY_NUMBER, OPTIONAL}), AUDIENCE_PRIVATE,
     .deed = story_deed},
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
    "presence", EVENT_KEYS({"who", KEY_ACTOR}, {"place", KEY_PLACE}, {"near", KEY_NEAR, OPTIONAL},
                           {"busy", KEY_NAME, OPTIONAL})};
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
