/* Whose words a reply may hold. */
#pragma once

#include "knowledge/language/words.h"

struct voices {
    const char *speaker;  /* the bot's name; each of these may be NULL */
    const char *calling;  /* its race and class, by which a model may call it too */
    const char *others;   /* the names of everybody else who is there, with spaces */
    const char *given;    /* the grounds, whose quotations are titles and not speech */
    bool is_small_talk;   /* the others are spoken to, and not of */
    bool has_third_party; /* the rows or the listener have brought up somebody whom "he" or "she" may mean */
};
