#include "knowledge/people/recall.h"

#include "core/clock.h"
#include "knowledge/language/phrases.h"
#include "knowledge/language/plain.h"

#include <math.h>

/* What was said this recently is the conversation at hand, whatever it was about. */
#define AT_HAND (3 * MINUTE)
#define HALF_LIFE (3 * DAY)

/* Relevance outweighs the other two together, or an old memory could never be called up. */
static const double relevance_weight = 3;

/* Compares the starts of words, which needs no grammar: "wipes" finds "wiped", and so in any language with
 * endings. */
static bool has_stem(const char *words, const char *keyword)
{
    enum { STEM = 4 };
    size_t length = strlen(keyword);
    size_t stem = length > STEM ? MAX(length - 3, (size_t)STEM) : length;
    for (const char *word = words; word; word = strchr(word, ' ')) {
        word += *word == ' ';
        if (strncmp(word, keyword, stem) == 0 && strcspn(word, " ") <= stem + (stem < STEM ? 1 : 4))
            return true;
    }
    return false;
}

double keyword_relevance(struct arena *arena, const char *reminder, const char *text)
{
    const char *words = plain_words(arena, text);
    word_row hints = words_in(arena, plain_words(arena, reminder));
    int keywords = 0, found = 0;
    FOR_EACH (word, hints) {
        if (word->length < 3 || set_has(STOP_WORDS, word->hash))
            continue;
        keywords++;
        found += word->is_ideographic ? strstr(words, word->stem) != NULL : has_stem(words, word->stem);
    }
    return keywords ? (double)found / keywords : 0;
}

static double cosine(struct vector a, struct vector b)
{
    double product = 0, a_squared = 0, b_squared = 0;
    for (size_t i = 0; i < a.count; i++) {
        product += (double)a.values[i] * b.values[i];
        a_squared += (double)a.values[i] * a.values[i];
        b_squared += (double)b.values[i] * b.values[i];
    }
    double result = product / sqrt(a_squared * b_squared);
    return isfinite(result) ? result : 0;
}

struct scored {
    double score;
    size_t place;
};

typedef LIST_OF(struct scored) score_list;

static int best_first(const void *left, const void *right)
{
    const struct scored *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->place, b->place);
}

/* Models differ in how alike they find unrelated texts, and a line may have one keyword or ten. So each
 * measure is stretched to run from 0 to 1 among the memories that it was taken for. */
static void stretch(score_list scores)
{
    double least = INFINITY, most = -INFINITY;
    FOR_EACH (item, scores) {
        least = MIN(least, item->score);
        most = MAX(most, item->score);
    }
    FOR_EACH (item, scores)
        item->score = most > least ? (item->score - least) / (most - least) : MAX(most, 0);
}

static score_list relevance_of(struct arena *arena, recollections memories, struct reminder reminder)
{
    score_list by_meaning = {0}, by_keywords = {0};
    for (size_t i = 0; i < memories.count; i++) {
        const struct memory *memory = memories.items[i];
        if (reminder.embedding.count && memory->embedding.count == reminder.embedding.count)
            LIST_ADD(arena, by_meaning, (struct scored){cosine(reminder.embedding, memory->embedding), i});
        else
            LIST_ADD(arena, by_keywords,
                     (struct scored){keyword_relevance(arena, reminder.words, memory->text), i});
    }
    stretch(by_meaning);
    stretch(by_keywords);
    FOR_EACH (item, by_keywords)
        LIST_ADD(arena, by_meaning, *item);
    return by_meaning;
}

recollections recall_memories(struct arena *arena, recollections memories, struct reminder reminder,
                              size_t most)
{
    score_list scores = relevance_of(arena, memories, reminder);
    FOR_EACH (item, scores) {
        const struct memory *memory = memories.items[item->place];
        int64_t age = MAX(reminder.now - memory->at, 0);
        bool was_just_said = item->place == 0 && memory->kind != MEMORY_DEED && age < AT_HAND;
        item->score = relevance_weight * (item->score + was_just_said) +
                      exp2(-(double)age / (double)HALF_LIFE) + memory->importance / 10.0;
    }
    LIST_SORT(scores, best_first);
    recollections best = {0};
    for (size_t i = 0; i < MIN(most, scores.count); i++)
        LIST_ADD(arena, best, memories.items[scores.items[i].place]);
    return best;
}

string_list recall_stories(struct arena *arena, string_list stories, const char *reminder, size_t most)
{
    string_list best = {0};
    score_list scores = {0};
    FOR_EACH (story, stories)
        LIST_ADD(arena, scores, (struct scored){keyword_relevance(arena, reminder, *story), scores.count});
    LIST_SORT(scores, best_first);
    for (size_t i = 0; i < MIN(most, scores.count); i++)
        LIST_ADD(arena, best, stories.items[scores.items[i].place]);
    return best;
}
