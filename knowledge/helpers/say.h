/* Has a bot say a handler's own text, as hearsay.say does. For a topic's wordings there is remark.h. */
#pragma once

#include "pipeline/batch.h"

struct saying {
    const struct character *bot, *to; /* `to` is the human who is meant to hear it */
    const char *text;                 /* whole sentences, which must be true */
    enum command_kind channel;        /* say, whisper or party */
    int64_t cooldown;                 /* since this handler last had any bot say something to them */
    const char *gist; /* with this, the model may reword the text, so long as it keeps this name or number */
};

/* Puts the bot's own turn of phrase round the text. Returns false, and nothing is said, if the event is
 * stale, the human has asked for quiet, or the cooldown runs. It may be called from a fold, as those of
 * values.h may. */
bool say(struct batch *batch, const struct event *cause, struct saying saying);
