#include "knowledge/helpers/remark.h"

#include "knowledge/helpers/occasion.h"
#include "knowledge/people/heard.h"
#include "knowledge/people/players.h"
#include "knowledge/people/readers.h"
#include "knowledge/people/relations.h"
#include "pipeline/links.h"

/* After that the moment has passed. */
#define REWORDING_PATIENCE (8 * SECOND)
#define TIME_TO_ANSWER (3 * SECOND)

enum { EPITHET_ONCE_IN = 5 };

int spare_the_quiet(struct batch *batch, const struct character *listener, struct text *links)
{
    id_list quiet;
    TRY(players_quiet(batch->db, batch->arena, &quiet));
    FOR_EACH (persona, quiet)
        links_add_exception(links, guid_of_persona(*persona));
    return !ids_have(quiet, persona_of(listener));
}

static struct utterance utterance_of(struct arena *arena, const struct remark *remark, const char *player)
{
    const struct speaker *first = remark->speakers.count ? remark->speakers.items : NULL;
    const struct place *place = &remark->cause->place;
    /* A guild mate is somewhere else. */
    struct utterance utterance = {
        .at = remark->cause->at,
        .conditions =
            conditions_of(arena, first, remark->to, remark->channel.kind == COMMAND_GUILD ? NULL : place),
        .slots = slots_joined(
            arena, remark->slots,
            SLOTS({"player", player}, {"first", first ? first->who.name : NULL}, {"place", place->name})),
        .speakers = remark->speakers.count > 1 ? 2 : 1,
        .is_owed = remark->is_owed};
    FOR_EACH (speaker, remark->speakers)
        LIST_ADD(arena, utterance.cast, speaker->who);
    LIST_ADD(arena, utterance.topics, remark->topic);
    if (remark->condition)
        LIST_ADD(arena, utterance.conditions, remark->condition);
    LIST_ADD(arena, utterance.listeners, persona_of(remark->to));
    FOR_EACH (onlooker, remark->cause->near)
        if (!onlooker->bot)
            ids_add_once(arena, &utterance.listeners, persona_of(onlooker));
    return utterance;
}

static struct request rewording_of(const struct batch *batch, const struct remark *remark,
                                   struct command command)
{
    struct summary summary = summary_of(batch->arena, remark->cause);
    struct request request = {.purpose = PURPOSE_SCENE,
                              .command = command,
                              .deadline =
                                  MIN(batch->now + REWORDING_PATIENCE, (batch->now + command.expires_at) / 2),
                              .listener = *remark->to,
                              .language = language_now()->name,
                              .place = remark->cause->place.name,
                              .occasion = arena_printf(batch->arena, "%s %s", summary.who, summary.what),
                              .feeling = feeling_name(remark->speakers.items[0].liking)};
    LIST_ADD(batch->arena, request.cast, remark->speakers.items[0].who);
    FOR_EACH_UNTIL (slot, remark->slots, name)
        if (!request.gist && slot->value && slot->type == SLOT_TEXT && strstr(command.text, slot->value))
            request.gist = slot->value;
    return request;
}

int remark_make(struct batch *batch, struct remark remark)
{
    struct text links = {.arena = batch->arena};
    int is_wanted = spare_the_quiet(batch, remark.to, &links);
    if (is_wanted <= 0)
        return is_wanted;
    text_add(&links, remark.channel.links ? remark.channel.links : "");

    bool is_whisper = remark.channel.kind == COMMAND_WHISPER;
    ADDRESSING(
        (struct addressing){is_whisper ? language_of_reader(batch, persona_of(remark.to)) : realm_language(),
                            .you = remark.to->name});

    /* Townsfolk know a human by reputation. A companion who always used the epithet would wear it out. */
    const char *player = remark.to->name;
    if (!remark.speakers.count || remark.cause->id % EPITHET_ONCE_IN == 1)
        TRY(known_as(batch, remark.to, &player));
    string_list speeches;
    TRY(heard_choose(batch->db, batch->arena, utterance_of(batch->arena, &remark, player), &speeches));
    /* An answer is written for the line as it stands, so a model rewords only a line that has none. Of an
     * emote it would be told too little. */
    bool may_be_reworded = speeches.count == 1 && remark.speakers.count && !remark.is_verbatim &&
                           !event_is(remark.cause, "emote");
    for (size_t turn = 0; turn < speeches.count; turn++) {
        struct text own_links = {.arena = batch->arena};
        text_add(&own_links, text_string(&links));
        links_add_delay(&own_links, remark.delay + (int64_t)turn * TIME_TO_ANSWER);
        struct command command = {remark.channel.kind,
                                  remark.speakers.count ? remark.speakers.items[turn].who.guid : 0,
                                  remark.to->guid,
                                  remark.channel.subject,
                                  speeches.items[turn],
                                  .event_id = remark.cause->id,
                                  .expires_at = remark.cause->at + batch->settings->feed_speech_expiry,
                                  .links = own_links.bytes};
        if (may_be_reworded)
            batch_request(batch, rewording_of(batch, &remark, command));
        else
            batch_speak(batch, remark.cause, command);
    }
    return speeches.count > 0;
}
