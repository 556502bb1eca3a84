#pragma once

#include "knowledge/answers/answer.h"

/* Answers "any news?" and "who told you that?", and leaves other questions alone. */
MUST_CHECK int rumor_answer(const struct inquiry *inquiry, struct answer *answer);
