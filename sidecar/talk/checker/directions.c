/* The way to anywhere has to come from the rows. */
#include "core/text.h"
#include "sidecar/talk/checker/checks.h"

struct bearing {
    unsigned points; /* a bit for each of the four */
    size_t count;    /* of words */
};

static unsigned points_of(const struct word *word)
{
    static const char *const points[] = {"north", "south", "east", "west"};
    const char *meaning = meaning_of(COMPASS_WORDS, word);
    unsigned found = 0;
    for (size_t i = 0; meaning && i < COUNT_OF(points); i++)
        found |= strstr(meaning, points[i]) ? 1U << i : 0;
    return found;
}

/* "North-east" is "northeast", and "Western Plaguelands" is no bearing. */
static struct bearing bearing_at(word_row row, size_t at)
{
    const struct word *word = &row.items[at], *next = word_after(row, at);
    unsigned points = points_of(word), more = points ? points_of(next) : 0;
    bool is_name = !language_now()->capitalises_nouns && !more && word->is_capitalised && !word->is_shouted &&
                   next && next->is_capitalised;
    return (struct bearing){is_name ? 0 : points | more, more ? 2 : 1};
}

static bool is_bearing_given(word_row given, unsigned points)
{
    struct bearing bearing;
    for (size_t at = 0; at < given.count; at += bearing.count)
        if ((bearing = bearing_at(given, at)).points == points)
            return true;
    return false;
}

/* An innkeeper implies an inn, and a banker a bank. */
static bool is_implied(word_row given, const struct word *place)
{
    FOR_EACH (word, given)
        if (word->key == place->key || strncmp(word->stem, place->stem, strlen(place->stem)) == 0)
            return true;
    return false;
}

static size_t unfounded_phrase_at(const struct checking *checking, size_t at)
{
    static const enum phrase_kind kinds[] = {BEARINGS, GUIDANCE, WHEREABOUTS};
    const struct word *words = &checking->line.items[at];
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        bool applies = kinds[i] != WHEREABOUTS || is_an_answer(checking) || checking->grounds->is_asked;
        size_t count = applies ? phrase_at(kinds[i], checking->line, at) : 0;
        if (!count || checking->is_idiom[at + count - 1] || row_holds(checking->given, words, count))
            continue;
        /* "Yards away" hangs on its first word, and "head to the mill" on its last. */
        const struct word *point = kinds[i] == BEARINGS ? words : &words[count - 1];
        if ((checking->grounds->is_free && kinds[i] != WHEREABOUTS) || set_has(SMALL_WORDS, point->hash) ||
            !is_implied(checking->given, point))
            return count;
    }
    size_t count = is_an_answer(checking) ? phrase_at(NEARNESS, checking->line, at) : 0;
    return count && !holds_phrase(NEARNESS, checking->given) ? count : 0;
}

const char *check_directions(const struct checking *checking)
{
    struct bearing bearing;
    for (size_t at = 0; at < checking->line.count; at += bearing.count) {
        bearing = bearing_at(checking->line, at);
        if (checking->is_idiom[at])
            continue;
        size_t count = bearing.points && !is_bearing_given(checking->given, bearing.points)
                           ? bearing.count
                           : unfounded_phrase_at(checking, at);
        if (count)
            return objection_to(checking, "gives the direction", at, count);
    }
    return NULL;
}
