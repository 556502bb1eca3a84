/* A reply that gives somebody another race or class is untrue, or is somebody else's turn. */
#include "sidecar/talk/tidy/passes.h"

#include "knowledge/language/phrases.h"

enum whom { NOBODY, SPEAKER, LISTENER };

/* "I'm an old troll", "you are a mage", "we trolls" and ", hunter."; but not "get us a priest". */
static enum whom called_by(word_row row, const struct word *calling)
{
    const struct word *start = calling;
    while (plays(word_before(start), "before a calling") || plays(word_before(start), "calling"))
        start--;
    const struct word *before = word_before(start);
    if (plays(before, "being"))
        before = word_before(before);
    else if (plays(start, "article") && !plays(before, "with its verb"))
        return NOBODY;
    if (start->gap == GAP_CLAUSE && !ahead(row, calling, 1) && calling->key == calling->hash)
        return LISTENER;
    return plays(before, "calling oneself") ? SPEAKER : plays(before, "calling another") ? LISTENER : NOBODY;
}

bool miscalls_somebody(struct arena *arena, const char *speech, const struct voices *voices)
{
    word_row row = words_in(arena, speech);
    FOR_EACH (word, row) {
        bool is_possessive = word->stem != word->plain;
        enum whom whom = plays(word, "calling") && !is_possessive ? called_by(row, word) : NOBODY;
        const char *truth = whom == SPEAKER    ? voices->calling
                            : whom == LISTENER ? voices->their_callings
                                               : NULL;
        if (truth && !is_among(word, truth))
            return true;
    }
    return false;
}
