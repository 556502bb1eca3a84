/* What a wording has to keep of its request, besides the name that the checker holds it to. */
#pragma once

#include "pipeline/request.h"

/* A report's victim, or an answer's giver, place or bearing, that the wording lacks. NULL if it has all. */
const char *omission_in(struct arena *arena, const struct request *request, const char *wording);
