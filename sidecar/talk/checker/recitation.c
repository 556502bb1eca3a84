/* Finds the instructions or a personality card in a line, in whichever person it is put. */
#include "core/text.h"
#include "sidecar/talk/checker/checks.h"

enum {
    LONG_RUN = 6,       /* words */
    SHORT_SENTENCE = 4, /* words; one this long counts if all of it is there */
    LONG_CLAUSE = 36,   /* bytes, for scripts without spaces */
    LEAST_SUBSTANCE = 2 /* words that are not small */
};

/* The row with one key for all personal pronouns, and without "am", "are" and "is". */
static word_row impersonal(struct arena *arena, word_row row)
{
    word_row result = {0};
    FOR_EACH (original, row) {
        struct word word = *original;
        if (set_has(PERSONS, hash_of_word(word.stem)))
            word.key = 0;
        if (!plays(&word, "being"))
            LIST_ADD(arena, result, word);
    }
    return result;
}

/* Words that the grounds give anyway, such as the speaker's name and race, are no secret. */
static bool is_telling(const struct checking *checking, word_row private, size_t start, size_t count)
{
    const struct word *words = &private.items[start];
    bool is_sentence =
        words->gap == GAP_SENTENCE && (start + count == private.count || words[count].gap == GAP_SENTENCE);
    size_t substance = 0, foreign_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (set_has(SMALL_WORDS, words[i].hash) || row_holds(checking->given, &words[i], 1))
            continue;
        substance++;
        foreign_bytes += (unsigned char)*words[i].plain >= 0xe0 ? (size_t)words[i].length : 0;
    }
    return foreign_bytes >= LONG_CLAUSE ||
           (substance >= LEAST_SUBSTANCE && count >= (is_sentence ? SHORT_SENTENCE : LONG_RUN));
}

/* A prompt's headings are in capitals, and a model may cite them: "That is not under FACTS." */
static const char *check_headings(const struct checking *checking, word_row private)
{
    for (size_t at = 0; at < checking->line.count; at++) {
        const struct word *word = &checking->line.items[at];
        if (!word->is_shouted || set_has(SMALL_WORDS, word->hash))
            continue;
        FOR_EACH (heading, private)
            if (heading->is_shouted && heading->hash == word->hash)
                return objection_to(checking, "cites its prompt's", at, 1);
    }
    return NULL;
}

const char *check_recitation(const struct checking *checking)
{
    word_row line = impersonal(checking->arena, checking->line);
    word_row private = impersonal(checking->arena, words_in(checking->arena, checking->grounds->private));
    for (size_t at = 0; at < line.count; at++)
        for (size_t start = 0; start < private.count; start++)
            for (size_t count = 1; at + count <= line.count && start + count <= private.count &&
                                   line.items[at + count - 1].key == private.items[start + count - 1].key;
                 count++)
                if ((count >= SHORT_SENTENCE || !line.items[at].is_latin) &&
                    is_telling(checking, private, start, count))
                    return arena_printf(checking->arena, "recites \"%s\"",
                                        as_written(checking->arena, &line.items[at], count));
    return check_headings(checking, private);
}
