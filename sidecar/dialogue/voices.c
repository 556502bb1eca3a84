#include "sidecar/dialogue/voices.h"

bool is_among(const struct word *word, const char *words)
{
    AUTO_ARENA struct arena scratch = {0};
    return word && row_holds(words_in(&scratch, words), word, 1);
}
