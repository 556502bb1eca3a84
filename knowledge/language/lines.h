/* What the realm says, from the templates of the language being spoken. docs/reference/lines.md has the
 * format. */
#pragma once

#include "knowledge/language/topics.h"

struct slot {
    const char *name;
    const char *value; /* NULL if not known: templates that need it are passed over */

    /* For a value that is put into words last, since the reader's language is not known before. */
    enum { SLOT_TEXT, SLOT_WORD, SLOT_COUNT, SLOT_DURATION, SLOT_MONEY } type;
    int64_t amount;
};

#define WORD_SLOT(name, english) \
    {                            \
        name, english, SLOT_WORD \
    }
#define COUNT_SLOT(name, count, noun) \
    {                                 \
        name, noun, SLOT_COUNT, count \
    }
#define DURATION_SLOT(name, milliseconds)     \
    {                                         \
        name, "", SLOT_DURATION, milliseconds \
    }
#define MONEY_SLOT(name, copper)     \
    {                                \
        name, "", SLOT_MONEY, copper \
    }

#define SLOTS(...) ((const struct slot[]){__VA_ARGS__, {0}})

#define NO_SLOTS SLOTS({0})

/* A copy of both, in which the first win. Either may be NULL. */
const struct slot *slots_joined(struct arena *arena, const struct slot *first, const struct slot *second);

/* Picks the wording. With one seed, successive turns go through all of a topic before any repeats. */
struct choice {
    uint64_t seed, turn;
    string_list conditions; /* those that hold: see proviso.h */
};

/* Values go in as plain text, and the world's names in their local form: no line breaks, no | (the client's
 * escape), and no second expansion. A topic or slot that is mistyped gives "", and a deferred error
 * (core/error.h). */
const char *line_for(struct arena *arena, const char *topic, struct choice choice, const struct slot *slots);

/* Those that line_for chooses from. Where one is for the speaker's or the listener's role, all are. */
string_list wordings_for(struct arena *arena, const char *topic, string_list conditions,
                         const struct slot *slots);

/* One wording. Each of its slots must have a value. */
const char *line_fill(struct arena *arena, const char *template, const struct slot *slots);

/* Text as a slot takes it. */
const char *line_plain(struct arena *arena, const char *text);

/* "3 kills", "2g 50s", and a rank, race or class: see lines/words.txt. A word without a topic stays as it is.
 */
const char *line_count(struct arena *arena, int64_t count, const char *noun);
const char *line_duration(struct arena *arena, int64_t milliseconds); /* in its largest whole unit */
const char *line_money(struct arena *arena, int64_t copper);
const char *line_word(struct arena *arena, const char *english);

/* The word, or any text with {who:…} in it, in the form for that character. */
const char *line_word_for(struct arena *arena, const char *english, const char *who);
const char *line_agreed(struct arena *arena, const char *text, const char *who);

/* The phrases of a topic of what players type: in the language being spoken, the realm's and English. */
string_list line_phrases(struct arena *arena, const char *topic);

/* With a full stop if it has no such mark, as planted words may not, so that more can follow. */
const char *line_sentence(struct arena *arena, const char *text);
