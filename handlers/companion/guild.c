/* Guild mates greet a login, say grats, and notice who comes and goes. */
#include "core/random.h"
#include "handlers/companion/reaction.h"
#include "knowledge/helpers/remark.h"
#include "knowledge/people/crowd.h"
#include "knowledge/people/relations.h"
#include "pipeline/values.h"

/* Two at random, of those who are elsewhere and bear the human no grudge. */
static int choose_mates(struct batch *batch, const struct event *event, speaker_list *chosen)
{
    character_list mates;
    speaker_list all;
    TRY(crowd_guild_mates(batch->db, batch->arena, event->actor, &mates));
    TRY(speakers_load(batch->db, batch->arena, mates, event->actor, &all));
    uint64_t seed = event->id;
    *chosen = (speaker_list){0};
    for (size_t left = all.count; left && chosen->count < 2; left--) {
        struct speaker *drawn = &all.items[random_below(&seed, (uint32_t)left)], mate = *drawn;
        *drawn = all.items[left - 1];
        bool is_party_to_it =
            is_companion(event, &mate.who) || (event->target && mate.who.guid == event->target->guid);
        if (!is_party_to_it && regard_of(mate.liking) != LOATHES)
            LIST_ADD(batch->arena, *chosen, mate);
    }
    return 0;
}

int guild_react(struct batch *batch, const struct event *event)
{
    /* After the party has had its say, and after the loading screen. */
    enum { DELAY = 7 * SECOND };
    if (!IS_ONE_OF(event->kind, "login", "level", "achievement", "guild") ||
        event->audience < AUDIENCE_GUILD || !is_fresh(batch, event))
        return 0;
    /* A party says it at every level, so the guild need not. */
    if (event_is(event, "level") && event->companions.count && event->actor->level % 2)
        return 0;
    const char *occasion = event_is(event, "guild") ? event_text(event, "news") : event->kind;
    const char *topic = arena_printf(batch->arena, "react.guild.%s", occasion);
    int64_t rest =
        event_is(event, "level") ? batch->settings->companion_silence : 4 * batch->settings->companion_gap;
    struct remark remark = {event,
                            event->actor,
                            .channel.kind = COMMAND_GUILD,
                            .delay = DELAY,
                            .topic = topic,
                            .slots = SLOTS({"level", arena_printf(batch->arena, "%d", event->actor->level)},
                                           {"achievement", event_text(event, "name")},
                                           {"member", event->target ? event->target->name : NULL})};
    TRY(choose_mates(batch, event, &remark.speakers));
    if (!remark.speakers.count || !batch_rested(batch, topic, persona_of(event->actor), event->at, rest))
        return 0;
    /* With the party's lines, a second would make a burst. */
    remark.speakers.count = event->companions.count ? 1 : remark.speakers.count;
    return remark_make(batch, remark);
}
