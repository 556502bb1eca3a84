/* What kind of remark a player's line is, when it is none of our questions. */
#pragma once

#include "knowledge/world/names.h"

/* Whether the line is nothing but a greeting, thanks or a farewell. */
bool is_courtesy(const char *line);

/* Whether the line asks anything, or is after the way to somewhere. */
bool is_inquiring(struct arena *arena, const char *line);

/* Whether the line calls up the past: "remember", "last time". */
bool is_reminiscing(struct arena *arena, const char *line);

/* The topic of voices.txt to reply from. */
const char *small_talk_topic(struct arena *arena, const char *line);
