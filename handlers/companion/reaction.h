/* What a companion might say of an event. */
#pragma once

#include "handlers/handler.h"
#include "knowledge/language/lines.h"
#include "knowledge/people/characters.h"

/* How badly it wants saying. */
enum urge { RARELY, SOMETIMES, OFTEN, ALWAYS };

struct reaction {
    const char *occasion;   /* its topic is react.OCCASION; NULL if there is nothing to say */
    const char *particular; /* a closer one, which comes first while it has fresh wordings; may be NULL */
    enum urge urge;
    const struct slot *slots;
    const char *links;

    const struct character *speaker; /* if only one can say it */
    const char *cares; /* else the classes or races that would, the keenest first, with spaces between */
    enum { IN_PARTY, ALOUD, IN_A_WHISPER } channel;
    int64_t delay;
};

/* occasions.c. It changes nothing, so it may be asked again when a fight is over. */
struct reaction reaction_to(struct batch *batch, const struct event *event);

/* emotes.c */
struct reaction reaction_to_emote(const struct event *event);
MUST_CHECK int emote_return(struct batch *batch, const struct event *event);

/* turn.c: says it now, keeps it until the fight is over, or lets it pass. */
MUST_CHECK int reaction_offer(struct batch *batch, const struct event *event, struct reaction reaction);
MUST_CHECK int reactions_after_fights(struct batch *batch, int64_t feed_time);

/* guild.c */
MUST_CHECK int guild_react(struct batch *batch, const struct event *event);
