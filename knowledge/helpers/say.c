#include "knowledge/helpers/say.h"

#include "knowledge/people/players.h"
#include "knowledge/people/voice.h"
#include "pipeline/values.h"

#define REWORDING_PATIENCE (10 * SECOND)

bool say(struct batch *batch, const struct event *cause, struct saying saying)
{
    uint64_t listener = persona_of(saying.to);
    struct players players;
    struct identity identity;
    if (!is_fresh(batch, cause))
        return false;
    if (players_load(batch->db, batch->arena, (id_list){&listener, 1, 1}, &players) < 0 ||
        identity_load(batch->db, batch->arena, saying.bot, &identity) < 0) {
        error_defer("%s", error_message());
        return false;
    }
    if (player_with(&players, listener)->quiet ||
        (saying.cooldown && !batch_rested(batch, "#said", listener, cause->at, saying.cooldown)))
        return false;

    ADDRESSING((struct addressing){realm_language(), saying.bot->name, saying.to->name});
    struct choice choice = {persona_of(saying.bot), (uint64_t)batch_count(batch, "#sayings", saying.to, 1)};
    int64_t expires_at = cause->at + batch->settings->feed_speech_expiry;
    struct request request = {.purpose = PURPOSE_SCENE,
                              .command = {.kind = saying.channel,
                                          .speaker_guid = saying.bot->guid,
                                          .target_guid = saying.to->guid,
                                          .text = voice_around(batch->arena, identity, "aside", choice,
                                                               (struct slot){"line", saying.text}),
                                          .event_id = cause->id,
                                          .expires_at = expires_at},
                              .deadline = MIN(batch->now + REWORDING_PATIENCE, (batch->now + expires_at) / 2),
                              .listener = *saying.to,
                              .place = cause->place.name,
                              .gist = saying.gist};
    LIST_ADD(batch->arena, request.cast, *saying.bot);
    LIST_ADD(batch->arena, request.rows, saying.text);
    if (saying.gist)
        batch_request(batch, request);
    else
        batch_speak(batch, cause, request.command);
    return true;
}
