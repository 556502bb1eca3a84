/* What the rumor mill shows of itself. To the public, a secret does not exist. */
#pragma once

#include "handlers/handler.h"

extern const struct lookup rumor_lookups[];
extern const struct cli_command rumor_commands[];

/* commands.c, inside a transaction. The second has `from` tell all that they may, wherever the two are and
 * whatever they think of each other, and returns how many beliefs were new or stronger. */
MUST_CHECK int rumor_plant(struct batch *batch, const struct character *holder, struct fact *fact);
MUST_CHECK int rumor_tell(struct batch *batch, const struct character *from, const struct character *to);

/* listing.c */
MUST_CHECK int tell_rumors(struct notice *notice, const struct asking *asking);

/* telling.c. The second is for a `townsfolk` event. */
MUST_CHECK int rumor_offer(struct occasion *occasion);
MUST_CHECK int townsfolk_tell(struct batch *batch, const struct event *meeting);

/* answer.c */
MUST_CHECK int answer_news(const struct inquiry *inquiry, struct answer *answer);
MUST_CHECK int answer_source(const struct inquiry *inquiry, struct answer *answer);
