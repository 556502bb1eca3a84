#pragma once

#include "knowledge/answers/answer.h"

/* Answers "any bounties?", and leaves other questions alone. */
MUST_CHECK int bounty_answer(const struct inquiry *inquiry, struct answer *answer);
