#include "sidecar/talk/tidy/voices.h"

#include <ctype.h>
#include <string.h>

/* Nearly every word fails this, which spares splitting the list. No ending reaches the first letters. */
static bool may_be_among(const struct word *word, const char *words)
{
    char start[4] = {0};
    for (size_t i = 0; i + 1 < sizeof start && word->stem[i] && isascii(word->stem[i]); i++)
        start[i] = word->stem[i];
    return strcasestr(words, start);
}

bool is_among(const struct word *word, const char *words)
{
    AUTO_ARENA struct arena scratch = {0};
    return word && words && may_be_among(word, words) && row_holds(words_in(&scratch, words), word, 1);
}
