/* The lines with which a human starts a rumor. */
#pragma once

#include "pipeline/event.h"
#include "pipeline/settings/settings.h"

/* What a human says aloud to a bot after words such as "rumor has it", or NULL if the line starts none. */
const char *rumor_in(struct arena *arena, const struct settings *settings, const struct event *line);
