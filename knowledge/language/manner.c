#include "knowledge/language/manner.h"

#include "core/text.h"
#include "knowledge/language/book_lines.h"
#include "knowledge/language/dictionary.h"
#include "knowledge/language/phrases.h"

#include <pthread.h>

/* How far speech has to score above the others. One that is taken for something else only costs a template.
 */
#define LEAD 0.3F

#define EXAMPLE_FILES "knowledge/language/%s/@(manners|lines/@(voices|answers|guide)).txt"

static const char *const headings[] = {"speech", "narration", "reasoning", NULL};

/* Somebody who is there, any other name, or a plain word. */
static struct token token_of(const char *text, const struct word *word, const char *names)
{
    bool is_slot = word->start > text && word->start[-1] == '{';
    if (is_among(word, is_slot ? "character player" : names))
        return (struct token){.kind = THING_CHARACTER};
    bool is_name = word->is_capitalised && !word->is_shouted && !plays(word, "I") &&
                   ((word->gap != GAP_SENTENCE && !language_now()->capitalises_nouns) || !is_ordinary(word));
    if (is_slot || is_name)
        return (struct token){.kind = THING_CREATURE};
    return (struct token){with_its_ending(word)};
}

static void add_sentences(struct arena *arena, const char *text, const char *names, size_t label,
                          example_lines *sentences)
{
    word_row words = words_in(arena, text);
    FOR_EACH (word, words) {
        if (word == words.items || word->gap == GAP_SENTENCE)
            LIST_ADD(arena, *sentences, (struct example_line){label});
        token_list *tokens = &LIST_LAST(*sentences).tokens;
        struct token token = token_of(text, word, names);
        if (word->gap == GAP_CLAUSE)
            LIST_ADD(arena, *tokens, (struct token){","});
        if (!token.kind || !tokens->count || LIST_LAST(*tokens).kind != token.kind)
            LIST_ADD(arena, *tokens, token);
    }
}

static void train(struct arena *arena, struct classifier *classifier)
{
    AUTO_ARENA struct arena scratch = {0};
    example_lines examples = {0};
    book_lines lines =
        embedded_book_lines(&scratch, arena_printf(&scratch, EXAMPLE_FILES, language_now()->folder));
    FOR_EACH (line, lines)
        add_sentences(&scratch, line->text, NULL, (size_t)MAX(strings_index(headings, line->section), SPEECH),
                      &examples);
    classifier_train(arena, classifier, examples, MANNERS);
}

const struct classifier *manner_classifier(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct arena forever;
    static struct classifier classifiers[MOST_LANGUAGES];
    struct classifier *classifier = &classifiers[language_now()->index];
    pthread_mutex_lock(&lock);
    if (!classifier->labels)
        train(&forever, classifier);
    pthread_mutex_unlock(&lock);
    return classifier;
}

bool reads_as(enum manner manner, const char *text, const char *names)
{
    if (!language_now()->is_shipped)
        return false;
    AUTO_ARENA struct arena scratch = {0};
    example_lines sentences = {0};
    add_sentences(&scratch, text, names, SPEECH, &sentences);
    FOR_EACH (sentence, sentences) {
        float *scores = classifier_scores(&scratch, manner_classifier(), sentence->tokens);
        scores[SPEECH] -= LEAD;
        if (scores[manner] >= MAX(scores[SPEECH], MAX(scores[NARRATION], scores[REASONING])))
            return true;
    }
    return false;
}
