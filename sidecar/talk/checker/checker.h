/* Decides whether the model has only worded what it was given. docs/reference/checker.md says what gets past
 * it. */
#pragma once

#include "sidecar/talk/checker/grounds.h"

bool checker_knows(const char *language);

/* Why a tidied line or mail may not be used, in a few words that name the culprit, or NULL if it may. */
const char *checker_objection(struct arena *arena, const struct lexicon *lexicon,
                              const struct grounds *grounds, const char *text);
