/* A bot's reply to one line, from templates, with the brief that lets the model word it. */
#pragma once

#include "knowledge/answers/conversation.h"
#include "knowledge/people/memory.h"
#include "pipeline/handler.h"

/* What a chat event asks of the bot of that name, which may be NULL. Runs no SQL. */
struct question question_in(const struct batch *batch, const struct event *line, const char *bot_name);

/* `line` is a chat event. Counts the reply in the conversation, and notes what a later line may refer to. */
MUST_CHECK int reply_compose(struct batch *batch, const struct event *line, const struct character *bot,
                             struct conversation *conversation, struct request *request);

/* What the bot will remember of the line. */
struct memory memory_of_line(struct arena *arena, const struct event *line, const struct character *bot);
