#pragma once

#include "pipeline/fact.h"

/* The fact in a sentence, as this story has it. That comes from the topic fact.KIND; or, where they exist,
 * from fact.KIND.again for a number above 1, or fact.KIND.environment for a deed with no doer. A kind with no
 * topic gives its text as it is. */
const char *fact_words(struct arena *arena, const struct fact *fact, const struct story *story);
