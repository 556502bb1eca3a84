/* Tells speech from narration and from a model's notes to itself, by the examples in the manners.txt of the
 * language that is being spoken. */
#pragma once

#include "knowledge/language/classifier.h"
#include <stdbool.h>

enum manner { SPEECH, NARRATION, REASONING, MANNERS };

/* Whether any sentence of the text does; in a language that is not shipped, none. `names` are those of the
 * people who are there, with spaces between them, or NULL. */
bool reads_as(enum manner manner, const char *text, const char *names);

const struct classifier *manner_classifier(void);
