#include "knowledge/language/small_talk.h"

#include "core/embedded.h"
#include "core/list.h"
#include "core/text.h"
#include "knowledge/world/names.h"

#include <pthread.h>

struct phrase {
    const char *list, *words;
};

static struct arena forever;
static LIST_OF(struct phrase) phrases;

static void read_phrases(void)
{
    for (char *rest =
             arena_strdup(&forever, embedded_text("knowledge/language/english/questions/small_talk.txt"));
         rest;) {
        char *line = strsep(&rest, "\n");
        const char *list = strsep(&line, ":");
        while (line && *list != '#')
            LIST_ADD(&forever, phrases, (struct phrase){list, text_trim(strsep(&line, ","))});
    }
}

/* Chinese, Japanese and Korean put no space between a name and the next word. Their characters, and their
 * punctuation, are those from U+3000 on. */
static bool is_word_edge(const char *words, const char *at)
{
    enum { FIRST_BYTE_OF_U3000 = 0xE3 };
    if (at == words || !*at || *at == ' ' || at[-1] == ' ')
        return true;
    const char *before = at - 1;
    while (before > words && (*before & 0xC0) == 0x80)
        before--;
    return MAX((unsigned char)*before, (unsigned char)*at) >= FIRST_BYTE_OF_U3000;
}

const char *find_phrase(const char *words, const char *phrase)
{
    size_t length = strlen(phrase);
    for (const char *at = words; length && (at = strstr(at, phrase)); at++)
        if (is_word_edge(words, at) && is_word_edge(words, at + length))
            return at;
    return NULL;
}

enum placing { ANYWHERE, AT_START, WHOLE };

static bool matches(const char *list, const char *words, enum placing placing)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_phrases);
    FOR_EACH (phrase, phrases) {
        const char *at = text_equal(phrase->list, list) ? find_phrase(words, phrase->words) : NULL;
        if (at && (placing == ANYWHERE || at == words) &&
            (placing != WHOLE || text_equal(words, phrase->words)))
            return true;
    }
    return false;
}

bool is_phrase(const char *list, const char *words)
{
    return matches(list, words, WHOLE);
}

bool has_phrase(const char *list, const char *words)
{
    return matches(list, words, ANYWHERE);
}

bool starts_with_phrase(const char *list, const char *words)
{
    return matches(list, words, AT_START);
}

bool is_courtesy(const char *words)
{
    return is_phrase("greeting", words) || is_phrase("thanks", words) || is_phrase("farewell", words);
}

bool is_inquiring(struct arena *arena, const char *line)
{
    const char *words = plain_words(arena, line), *second = strchr(words, ' '); /* the first may be a name */
    return strchr(line, '?') || has_phrase("seeking", words) || starts_with_phrase("asking", words) ||
           (second && starts_with_phrase("asking", second + 1));
}
