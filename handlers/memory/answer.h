/* What a bot says when it is asked what they have done together, or when they met. */
#pragma once

#include "knowledge/answers/answer.h"

int answer_deeds(const struct inquiry *inquiry, struct answer *answer);
int answer_met(const struct inquiry *inquiry, struct answer *answer);
