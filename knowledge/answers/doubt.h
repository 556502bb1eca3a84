/* Whether a question is understood well enough to be answered. */
#pragma once

#include "knowledge/answers/question.h"

/* Why not, or NULL. Sets the question's strays. */
const char *doubt_about(struct arena *arena, struct question *question);
