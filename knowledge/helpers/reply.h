/* A bot's reply to one line, from templates, with the brief that lets the model word it. */
#pragma once

#include "knowledge/answers/conversation.h"
#include "knowledge/people/memory.h"
#include "pipeline/handler.h"

/* `line` is a chat event. Counts the reply in the conversation, and notes what a later line may refer to.
 * `question` is how the line was read. */
MUST_CHECK int reply_compose(struct batch *batch, const struct event *line, const struct character *bot,
                             struct conversation *conversation, struct request *request,
                             struct question *question);

/* What the bot will remember of the line. */
struct memory memory_of_line(struct arena *arena, const struct event *line, const struct character *bot);
