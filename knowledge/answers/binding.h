/* Gives the things that a line names, and those that it refers back to, their parts in a question. */
#pragma once

#include "knowledge/answers/abilities.h"

/* Takes the intent, term and tokens, and sets the ability, subject and qualifiers. "What about X" and "any
 * others" become the last question again. False if nothing can be asked so: the subject is lacking, or
 * something is named that no ability heeds. */
bool question_bind(const struct inquiry *inquiry, struct question *question);

/* If the line picks one of the names in a question back, it becomes that question again. */
bool question_resume(const struct inquiry *inquiry, struct question *question);
