/* The checker's parts. Each check_ function gives its objection to the line, or NULL. */
#pragma once

#include "knowledge/language/phrases.h"
#include "sidecar/talk/checker/checker.h"

struct checking {
    struct arena *arena;
    const struct lexicon *lexicon;
    const struct grounds *grounds;
    const char *text;
    word_row line, given;
    const bool *is_idiom; /* for each word of the line */
};

const char *check_numbers(const struct checking *checking);
const char *check_capitals(const struct checking *checking);
const char *check_world_names(const struct checking *checking);
const char *check_directions(const struct checking *checking);
const char *check_negation(const struct checking *checking);
const char *check_recitation(const struct checking *checking);
const char *check_language(const struct checking *checking);
const char *check_not_english(const struct checking *checking);
const char *check_naming(const struct checking *checking);

const bool *mark_idioms(struct arena *arena, word_row line);

/* How many words the number at this place takes up, if the grounds have its value; otherwise 0. */
size_t given_number_at(const struct checking *checking, size_t at);

/* Objects to the first phrase of this kind that the grounds do not have word for word. */
const char *check_phrases(const struct checking *checking, enum phrase_kind kind, const char *fault);

static inline const char *objection_to(const struct checking *checking, const char *fault, size_t start,
                                       size_t count)
{
    return arena_printf(checking->arena, "%s \"%s\"", fault,
                        as_written(checking->arena, &checking->line.items[start], count));
}

static inline bool is_an_answer(const struct checking *checking)
{
    return (checking->grounds->first_row || checking->grounds->is_remark) && !checking->grounds->is_free;
}

/* The word that follows with no punctuation between, or NULL. */
static inline const struct word *word_after(word_row row, size_t at)
{
    return ahead(row, &row.items[at], 1);
}
