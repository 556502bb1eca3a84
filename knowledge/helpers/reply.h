/* A bot's reply to one line, from templates, with the brief that lets the model word it. */
#pragma once

#include "knowledge/answers/conversation.h"
#include "knowledge/people/memory.h"
#include "knowledge/people/voice.h"
#include "pipeline/handler.h"

struct reply_to {
    const struct event *line; /* a chat event; with no id it is an admin's trial, and nothing is written */
    const struct speaker *speaker;
    bool is_owed;        /* the line is put to this bot, so silence would be rude */
    const char *request; /* what it is about to do for them, such as "wait"; or NULL */
};

/* Counts the reply in the conversation, and notes what a later line may refer to. `question` is how the line
 * was read. The template is empty if there is nothing to say that would not be filler. */
MUST_CHECK int reply_compose(struct batch *batch, struct reply_to to, struct conversation *conversation,
                             struct request *request, struct question *question);

/* What the bot will remember of the line. */
struct memory memory_of_line(struct arena *arena, const struct event *line, const struct character *bot);
