/* The checker's parts. Each gives an objection, or NULL. */
#pragma once

#include "knowledge/language/phrases.h"
#include "sidecar/talk/checker/grounds.h"

struct trial {
    struct arena *arena;
    const struct lexicon *lexicon;
    const struct grounds *grounds;
    const char *text;
    word_row line, given;
    const bool *is_idiom; /* for each word of the line */
    bool is_english;
};

const char *check_numbers(const struct trial *trial);
const char *check_capitals(const struct trial *trial);
const char *check_world_names(const struct trial *trial);
const char *check_directions(const struct trial *trial);
const char *check_negation(const struct trial *trial);
const char *check_recitation(const struct trial *trial);

/* Objects to the first phrase of this kind that the grounds do not have word for word. */
const char *check_phrases(const struct trial *trial, enum phrase_kind kind, const char *fault);

static inline const char *objection_to(const struct trial *trial, const char *fault, size_t start,
                                       size_t count)
{
    return arena_printf(trial->arena, "%s \"%s\"", fault,
                        as_written(trial->arena, &trial->line.items[start], count));
}

static inline bool is_an_answer(const struct trial *trial)
{
    return trial->grounds->first_row && !trial->grounds->is_free;
}

/* The word that follows with no punctuation between, or NULL. */
static inline const struct word *word_after(word_row row, size_t at)
{
    return ahead(row, &row.items[at], 1);
}
