#include "sidecar/talk/checker/checker.h"

#include "knowledge/language/dictionary.h"
#include "knowledge/language/phrases.h"
#include "sidecar/talk/model/thoughts.h"

/* The template of a raid's report does not list everyone either. */
static const char *victim_left_out(struct arena *arena, const struct request *request, word_row worded)
{
    word_row template = words_in(arena, request->command.text);
    FOR_EACH (victim, request->victims) {
        word_row name = words_in(arena, *victim);
        if (name.count && row_holds(template, name.items, name.count) &&
            !row_holds(worded, name.items, name.count))
            return *victim;
    }
    return NULL;
}

/* Any bearing will do here, since check_directions refuses a wrong one. */
static bool is_bearing(const struct word *word)
{
    return STARTS_WITH(word->plain, "north", "south", "east", "west");
}

static bool is_name(const struct word *word)
{
    return word->is_capitalised && !set_has(SMALL_WORDS, word->hash) &&
           !set_has(HARMLESS_CAPITALS, word->key) && (word->gap != GAP_SENTENCE || !is_ordinary(word));
}

/* The row up to the full stop after its gist has the giver and the way. What follows are alternatives. */
static const char *way_left_out(struct arena *arena, const char *row, const char *gist, word_row worded)
{
    const char *start = strstr(row, gist), *end = start ? strstr(start + strlen(gist), ". ") : NULL;
    word_row point = words_in(arena, end ? arena_copy(arena, row, (size_t)(end - row)) : row);
    bool has_bearing = false;
    FOR_EACH (word, worded)
        has_bearing |= is_bearing(word);
    for (size_t at = 0, count; at < point.count; at += MAX(count, 1U)) {
        const struct word *words = &point.items[at];
        /* Any word of a name stands for it, as "Dughan" does for "Marshal Dughan". */
        bool is_kept = false;
        for (count = 0;
             at + count < point.count && is_name(&words[count]) && (!count || words[count].gap <= GAP_SPACE);
             count++)
            is_kept |= row_holds(worded, &words[count], 1);
        if (count ? !is_kept : is_bearing(words) && !has_bearing)
            return as_written(arena, words, MAX(count, 1U));
    }
    return NULL;
}

const char *omission_in(struct arena *arena, const struct request *request, const char *wording)
{
    word_row worded = words_in(arena, wording);
    if (request->purpose == PURPOSE_ANSWER && request->gist && request->rows.count)
        return way_left_out(arena, request->rows.items[0], request->gist, worded);
    return victim_left_out(arena, request, worded);
}
