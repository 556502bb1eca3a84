#pragma once

#include "knowledge/answers/answer.h"

/* Answers "who is my nemesis?", and leaves other questions alone. */
MUST_CHECK int grudge_answer(const struct inquiry *inquiry, struct answer *answer);
