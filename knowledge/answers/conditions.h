/* Words that change a question without naming anything: "heroic", "for the Horde", "the hardest". */
#pragma once

#include "knowledge/answers/answer.h"

/* Whether the question has one that its ability would not heed, and so would answer something else. */
bool has_unheeded_condition(const struct inquiry *inquiry);

/* Whether the number is a count, as in "with 3" and "20 arrows", and no level. */
bool is_a_count(const struct question *question, const struct mention *number);

/* Whether the token follows words such as "not in" or "other than", or is a flight that has to be done
 * without. */
bool is_excluded(const struct question *question, const struct token *token);

/* Whether its dungeon is named by one wing, such as "SM library". The tables do not tell wings apart. */
bool names_a_wing(const struct question *question);
