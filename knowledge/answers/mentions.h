/* Finds all that a line's words may name, and which thing each most likely means to this asker. */
#pragma once

#include "knowledge/answers/answer.h"

/* The mentions overlap: readings_of chooses among them. One of kind 0 is the name of whoever is asked. */
MUST_CHECK int mentions_in(const struct inquiry *inquiry, const char *line, word_row *words,
                           mention_list *mentions);
