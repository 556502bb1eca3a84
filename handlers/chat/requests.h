/* The plain requests that a human's party carries out: the topics request.* of lines.txt. */
#pragma once

#include "handlers/handler.h"

/* The script's word for what the line asks, such as "wait"; or NULL. Besides the request it may hold only
 * courtesies, and the names of bots who heard it. */
const char *request_in(struct arena *arena, const struct event *line);

/* Whether the bot is in the speaker's party, and able. */
bool would_obey(const struct event *line, const struct character *bot, const char *request);
