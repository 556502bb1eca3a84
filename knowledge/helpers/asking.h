/* Putting a question to a look-up, whichever way it came. */
#pragma once

#include "knowledge/answers/answer.h"
#include "pipeline/batch.h"
#include "pipeline/handler.h"

/* Checks what is given against the look-up's parameters, and finds the character that its argument names. */
MUST_CHECK int asking_check(struct asking *asking);

/* For a player: runs the look-up, and gives each of its first rows as a line. */
MUST_CHECK int asking_read_out(const struct asking *asking, string_list *lines);

/* For what a human says or types in the event. */
struct inquiry inquiry_for(const struct batch *batch, const struct event *event);

/* From the world or from a look-up. Returns 0 if all that it has to say is that it does not know. */
MUST_CHECK int answer_inquiry(const struct inquiry *inquiry, struct answer *answer);
