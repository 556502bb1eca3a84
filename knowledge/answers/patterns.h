/* The patterns of knowledge/language/english/questions/patterns.txt, which explains them, and how they match
 * a line's words.
 */
#pragma once

#include "core/list.h"

enum pause { NO_PAUSE, COLON, COMMA, CLOSE }; /* the last is a ? or a !, or the end of the line */

struct typed_word {
    const char *text;
    size_t length;
    const char *ours; /* the patterns' word that it is or stands for; then it is no typo of another */
    bool is_english;
    bool is_queried;  /* its sentence ends in a question mark */
    enum pause pause; /* after it */
};

/* A part of a line. */
struct phrase {
    const struct typed_word *from, *to;
};

struct pattern {
    const char *label;
    bool is_question;   /* and not a piece of one, such as an opening */
    bool is_a_handlers; /* its label is the `question` of a look-up */
    bool starts_anywhere, is_loose;
    LIST_OF(struct part) parts;
};

typedef LIST_OF(struct pattern) pattern_list;

/* In the file's order. They are read once, by whichever thread is first. */
const pattern_list *question_patterns(void);

/* The words of a line, as plain_words has them. */
struct phrase phrase_of(struct arena *arena, const char *line);
const char *phrase_text(struct arena *arena, struct phrase phrase);

/* Whether it matches all of the phrase, bar an ending. `name` is what stood for <name>, and may be empty. */
bool pattern_matches(const struct pattern *pattern, struct phrase phrase, struct phrase *name);

/* Whether any pattern with this label matches the phrase to its last word. */
bool phrase_is(const char *label, struct phrase phrase);

/* `set` is without its @. */
bool word_is_in(const char *set, const struct typed_word *word);
