#include "knowledge/language/plain.h"

#include "core/text.h"

#include <string.h>
#include <sys/param.h>
#include <utf8proc.h>

char *plain_words(struct arena *arena, const char *text)
{
    char *words = text_fold(arena, text), *end = words;
    for (const char *next = words, *at; *(at = next);) {
        int32_t character = text_next_character(&next);
        if (text_is_alphanumeric(character) || *utf8proc_category_string(character) == 'M')
            end = (char *)memmove(end, at, (size_t)(next - at)) + (next - at);
        else if (character != '\'' && character != U'’' && end > words && end[-1] != ' ')
            *end++ = ' ';
    }
    *end = '\0';
    return text_trim(words);
}

/* Chinese, Japanese and Korean put no space between a name and the next word. Their characters are those from
 * U+3000 on. */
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
