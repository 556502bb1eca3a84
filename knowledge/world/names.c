#include "knowledge/world/names.h"

#include "core/string_list.h"
#include "core/text.h"

#include <ctype.h>

char *plain_words(struct arena *arena, const char *text)
{
    static const char curly_apostrophe[] = "’";
    char *words = text_fold(arena, text_plain(arena, text));
    char *end = words;
    for (const char *c = words; *c; c++) {
        if (strncmp(c, curly_apostrophe, strlen(curly_apostrophe)) == 0)
            c += strlen(curly_apostrophe) - 1;
        else if (!isascii(*c) || isalnum(*c))
            *end++ = *c;
        else if (*c != '\'' && end > words && end[-1] != ' ')
            *end++ = ' ';
    }
    *end = '\0';
    return text_trim(words);
}

/* The first letter and any number have to be right. */
static bool is_typo_of(const char *typed, size_t typed_length, const char *word, size_t word_length)
{
    return *typed == *word && !isdigit((unsigned char)*word) &&
           text_within_a_typo(typed, typed_length, word, word_length);
}

bool is_slip_of(const char *typed, size_t typed_length, const char *word, size_t word_length)
{
    if (MIN(typed_length, word_length) < 3 || !is_typo_of(typed, typed_length, word, word_length))
        return false;
    size_t at = 1;
    while (at < MIN(typed_length, word_length) && typed[at] == word[at])
        at++;
    if (typed_length == word_length)
        return at + 1 < word_length && typed[at + 1] != word[at + 1];
    const char *longer = typed_length > word_length ? typed : word;
    return word_length >= 4 && longer[at] == longer[at - 1];
}

const char *without_article(const char *words)
{
    return words + STARTS_WITH(words, "the ", "a ", "an ", "some ");
}

static uint64_t pairs_of(const char *words)
{
    uint64_t pairs = 0;
    for (const unsigned char *c = (const unsigned char *)words; *c && c[1]; c++)
        pairs |= UINT64_C(1) << (c[0] * 11U + c[1]) % 64;
    return pairs;
}

void names_add(struct arena *arena, name_index *index, const char *name, const void *thing)
{
    AUTO_ARENA struct arena scratch = {0};
    const char *words = arena_strdup(arena, plain_words(&scratch, name));
    const char *bare = without_article(words);
    LIST_ADD(arena, *index,
             (struct name_entry){words, name, thing, pairs_of(bare), (uint16_t)strlen(bare), *bare});
}

/* Spaces do not count: people type "zul farrak" for Zul'Farrak. */
static bool is_form_of(const char *typed, const char *name)
{
    while (*typed == ' ' || *name == ' ' || (*typed && *typed == *name)) {
        bool same = *typed == *name;
        typed += same || *typed == ' ';
        name += same || *name == ' ';
    }
    if (!*name)
        return !*typed || text_equal(typed, "s") || text_equal(typed, "es");
    return (text_equal(typed, "ves") && text_equal(name, "f")) ||
           (text_equal(typed, "ies") && text_equal(name, "y"));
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

static bool any_name_has(struct arena *arena, const name_index *index, const char *word, size_t length)
{
    const char *wanted = arena_copy(arena, word, length);
    uint64_t pairs = pairs_of(wanted);
    FOR_EACH (entry, *index)
        if (!(pairs & ~entry->pairs) && find_phrase(entry->words, wanted))
            return true;
    return false;
}

/* A name of one short word is a typo away from too many that do not exist. */
static enum likeness spelling_of(const char *typed, const char *name, const char **mistyped_word)
{
    bool is_alone = !strchr(name, ' ');
    enum likeness likeness = SLIPPED;
    while (*typed && *typed == *name) {
        size_t typed_length = strcspn(typed, " "), length = strcspn(name, " ");
        bool is_same = typed_length == length && memcmp(typed, name, length) == 0;
        if (!is_same && ((is_alone && length < 5) || !is_slip_of(typed, typed_length, name, length))) {
            if (likeness == MISTYPED || (is_alone ? MIN(length, typed_length) < 6 : length < 4) ||
                !is_typo_of(typed, typed_length, name, length))
                return UNLIKE;
            likeness = MISTYPED;
            *mistyped_word = typed;
        }
        typed += typed_length + (typed[typed_length] != '\0');
        name += length + (name[length] != '\0');
    }
    return *typed || *name ? UNLIKE : likeness;
}

struct search {
    const char *words, *bare; /* with and without an article */
    const char *singular;
    uint64_t pairs;
    int length;
    bool may_be_part;
    const char *mistyped_word;
};

static enum likeness likeness_of(struct search *search, const struct name_entry *entry)
{
    bool is_close = entry->initial == *search->bare && abs(entry->length - search->length) <= 3;
    const char *name = is_close ? without_article(entry->words) : NULL;
    if (name && is_form_of(search->bare, name))
        return text_equal(search->words, entry->words) ? EXACT : FORM;
    if (!(search->pairs & ~entry->pairs) && search->may_be_part &&
        (find_phrase(entry->words, search->bare) ||
         (search->singular != search->bare && find_phrase(entry->words, search->singular))))
        return PART;
    return name ? spelling_of(search->bare, name, &search->mistyped_word) : UNLIKE;
}

static struct name_matches find(struct arena *arena, const name_index *index, const char *words, bool in_part)
{
    struct name_matches best = {0};
    struct search search = {.words = words, .bare = without_article(words)};
    size_t length = strlen(search.bare);
    if (!length)
        return best;
    search.singular =
        search.bare[length - 1] == 's' ? arena_copy(arena, search.bare, length - 1) : search.bare;
    search.may_be_part = in_part && length >= 4;
    search.length = (int)length;
    search.pairs = pairs_of(search.singular);

    const char *suspect = NULL;
    FOR_EACH (entry, *index) {
        enum likeness likeness = likeness_of(&search, entry);
        if (likeness > best.likeness)
            best = (struct name_matches){.likeness = likeness};
        if (likeness && likeness == best.likeness)
            LIST_ADD(arena, best.entries, *entry);
        if (likeness == MISTYPED)
            suspect = search.mistyped_word;
    }
    /* Whoever asks for a Silver Bear does not mean a Silver Bar. */
    if (best.likeness == MISTYPED && any_name_has(arena, index, suspect, strcspn(suspect, " ")))
        return (struct name_matches){0};
    return best;
}

struct name_matches names_find(struct arena *arena, const name_index *index, const char *words)
{
    return find(arena, index, words, true);
}

struct name_matches names_find_whole(struct arena *arena, const name_index *index, const char *words)
{
    return find(arena, index, words, false);
}

struct name_matches names_opening(struct arena *arena, const name_index *index, const char *words,
                                  size_t beyond)
{
    const char *bare = without_article(words);
    uint64_t pairs = pairs_of(bare);
    size_t longest = 0;
    FOR_EACH (entry, *index) {
        if (entry->initial != *bare || entry->length <= longest || entry->pairs & ~pairs)
            continue;
        const char *name = without_article(entry->words);
        size_t length = entry->length;
        if (strncmp(bare, name, length) == 0 && (!bare[length] || bare[length] == ' '))
            longest = length;
    }
    longest += (size_t)(bare - words);
    return longest > beyond ? names_find_whole(arena, index, arena_copy(arena, words, longest))
                            : (struct name_matches){0};
}
