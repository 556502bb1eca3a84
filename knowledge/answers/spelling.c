#include "knowledge/answers/spelling.h"

#include "core/text.h"
#include "knowledge/language/dictionary.h"

#include <ctype.h>

bool is_english_or_famous(struct arena *arena, const char *word)
{
    return is_in_dictionary(word) ||
           (*word && is_in_dictionary(arena_printf(arena, "%c%s", toupper((unsigned char)*word), word + 1)));
}

/* Each row lies half a key to the right of the one above. */
static bool are_neighbours(char one, char other)
{
    enum { ROW = 12 };
    static const char keys[] = "qwertyuiop  asdfghjkl   zxcvbnm";
    const char *a = strchr(keys, one), *b = strchr(keys, other);
    long apart = a && b ? labs(a - b) : 0;
    return apart == 1 || apart == ROW || apart == ROW - 1;
}

bool is_fumble_of(const char *typed, size_t typed_length, const char *word, size_t length)
{
    if (length < 3 || !text_within_a_typo(typed, typed_length, word, length))
        return false;
    size_t at = 0;
    while (at < MIN(typed_length, length) && typed[at] == word[at])
        at++;
    if (typed_length != length)
        return typed_length < length || (at && typed[at] == typed[at - 1]);
    return at == length || typed[at + 1] != word[at + 1] || are_neighbours(typed[at], word[at]);
}
