#include "knowledge/answers/spelling.h"

#include "core/text.h"
#include "knowledge/language/dictionary.h"

#include <ctype.h>

bool is_english_or_famous(struct arena *arena, const char *word)
{
    return is_in_dictionary(word) ||
           (*word && is_in_dictionary(arena_printf(arena, "%c%s", toupper((unsigned char)*word), word + 1)));
}

bool is_fumble_of(const char *typed, size_t typed_length, const char *word, size_t length)
{
    if (length < 3 || !text_within_a_typo(typed, typed_length, word, length))
        return false;
    size_t at = 0;
    while (at < MIN(typed_length, length) && typed[at] == word[at])
        at++;
    return typed_length <= length || (at && typed[at] == typed[at - 1]);
}
