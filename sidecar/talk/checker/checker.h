/* Decides whether the model has only worded what it was given. docs/reference/checker.md says what gets past
 * it. */
#pragma once

#include "knowledge/world/world.h"
#include "pipeline/request.h"

/* What a line is checked against. */
struct grounds {
    const char *given;     /* the rows, the scene and the cast, as text: all that may be named or counted */
    const char *first_row; /* a name that the line has to hold, or NULL */
    bool is_free;          /* small talk, with no row to word */
    bool is_asked;         /* the small talk replies to a question, so it may place nothing either */
    bool is_remark;        /* it follows a sentence of ours, to whose facts it may add nothing */
    bool is_casual;        /* it is typed as players type, so no capital gives a name away */
    const char *private;   /* the instructions and personality cards, which may not be recited */
};

/* The names that a world has, for quick look-up. With NULL for the world there are none. */
struct lexicon;
const struct lexicon *lexicon_new(struct arena *arena, const struct world *world);

/* In the language being spoken. Why a tidied line or mail may not be used, in a few words that name the
 * culprit, or NULL if it may. */
const char *checker_objection(struct arena *arena, const struct lexicon *lexicon,
                              const struct grounds *grounds, const char *text);

/* The names and numbers that a request's template has from `given`, as the template spells them. Those of the
 * speaker and the listener are not among them. */
string_list facts_shared(struct arena *arena, const struct request *request, const char *given);

/* Whether the template has a name or a number that the occasion lacks, which a model could only guess at. */
bool says_more_than_its_occasion(const struct request *request);

/* The first of those facts, or of a report's victims, that the wording lacks. NULL if it has all. */
const char *omission_in(struct arena *arena, const struct request *request, string_list facts,
                        const char *wording);
