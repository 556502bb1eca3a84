/* Makes a model's reply fit to be said. */
#pragma once

#include "knowledge/language/words.h"

/* Whose words a reply may hold. */
struct voices {
    const char *speaker;             /* the bot's name; each of these may be NULL */
    const char *calling;             /* its race and class, by which a model may call it too */
    const char *others;              /* the names of everybody else who is there, with spaces */
    const char *their_callings;      /* and their races and classes */
    const char *given;               /* the grounds, whose quotations are titles and not speech */
    const struct language *language; /* the reply's; NULL for the one that is being spoken */
    bool is_small_talk;              /* the others are spoken to, and not of */
    bool has_third_party; /* the rows or the listener have brought up somebody whom "he" or "she" may mean */
};

/* The reply without reasoning, stage directions, markup, control characters and any |. Line breaks are kept,
 * for a scene or a mail. NULL, with the cause in the error message, if nothing is left or a thought is never
 * closed. */
const char *tidy_text(struct arena *arena, const char *reply);

/* The speaker's own words in the reply, in at most 255 bytes for each line of chat, cut after a sentence if
 * it can be. Labels, other people's turns, narration and the quotes round a line are gone. */
const char *tidy_line(struct arena *arena, const char *reply, const struct voices *voices);
