#include "knowledge/language/names.h"

#include "core/string_list.h"
#include "core/text.h"
#include "knowledge/language/dictionary.h"
#include "knowledge/language/phrases.h"

#include <ctype.h>
#include <xxhash.h>

enum { MOST_PARTS = 16 };

/* In nats. */
#define TYPO 3.0
#define SWAP 2.5
#define CUT_SHORT 2.5
#define RUN_APART 0.5
#define OUT_OF_ORDER 1.5

struct name_word {
    const char *text;
    size_t length;
    const struct name *first;
};

static const struct language *language_of(const struct names *names)
{
    return names->language ? names->language : english();
}

/* A word as the index would have it. An English name may be typed in a line of any language, even in other
 * letters. */
struct spelling {
    const char *text;
    uint64_t key;
};

static struct spelling spelling_of(const struct names *names, const struct word *word)
{
    return names->language || !word->is_latin ? (struct spelling){word->plain, word->hash}
                                              : (struct spelling){word->stem, word->key};
}

static bool is_of(const struct names *names, const struct word *word)
{
    return strings_have(language_of(names)->of, word->stem);
}

/* People put these in and leave them out as they please. */
static bool is_minor(const struct names *names, const struct word *word)
{
    return is_of(names, word) || strings_have(language_of(names)->the, word->stem) ||
           strings_have(language_of(names)->a, word->stem);
}

static struct name_word *word_for(struct arena *arena, struct names *names, const struct word *typed)
{
    struct spelling spelling = spelling_of(names, typed);
    struct name_word *word = map_ensure(arena, &names->words, KEY(spelling.key), sizeof *word);
    if (!word->text) {
        *word = (struct name_word){arena_strdup(arena, spelling.text), strlen(spelling.text)};
        if (*word->text >= 'a' && *word->text <= 'z')
            LIST_ADD(arena, names->by_initial[*word->text - 'a'], word);
    }
    return word;
}

static struct map_key key_of_bytes(const char *text, size_t length)
{
    return KEY(XXH3_64bits(text, length));
}

static struct map_key key_of_initial(const char *text)
{
    return PAIR_KEY(0, (uint64_t)text_next_character(&text));
}

void names_add(struct arena *arena, struct names *names, const char *text, enum name_role role,
               struct thing thing)
{
    SPEAKING(language_of(names));
    AUTO_ARENA struct arena scratch = {0};
    word_row row = words_in(&scratch, text);
    size_t count = 0, head = MOST_PARTS;
    FOR_EACH (word, row) {
        head = is_of(names, word) && !word->is_ideographic ? MIN(head, count) : head;
        if (!is_minor(names, word) && count < MOST_PARTS)
            row.items[count++] = *word;
    }
    if (!count)
        return;

    struct name *name = arena_alloc(arena, sizeof *name + count * sizeof *name->parts);
    *name = (struct name){thing, (uint8_t)role, (uint8_t)count, (uint8_t)head};
    for (size_t i = 0; i < count; i++) {
        struct name_word *word = word_for(arena, names, &row.items[i]);
        name->parts[i] = (struct name_part){word, word->first};
        word->first = name;
    }
    LIST_ADD(arena, names->all, name);
    if (!starts_with_ideograph(text))
        return;
    map_put(arena, &names->unspaced, key_of_bytes(text, strlen(text)), name);
    size_t *most = map_ensure(arena, &names->unspaced, key_of_initial(text), sizeof *most);
    *most = MAX(*most, MIN(text_characters(text), (size_t)MOST_PARTS));
}

/* The length of the longest of at least two characters that the text starts with, or 0. */
static size_t unspaced_name_at(const struct names *names, const char *text)
{
    size_t longest = 0;
    const char *end = text;
    const size_t *most = names ? map_get(&names->unspaced, key_of_initial(text)) : NULL;
    for (size_t characters = 1; most && *end && characters <= *most; characters++) {
        text_next_character(&end);
        if (characters > 1 && map_get(&names->unspaced, key_of_bytes(text, (size_t)(end - text))))
            longest = (size_t)(end - text);
    }
    return longest;
}

static bool is_everyday_word(const char *text, size_t length)
{
    uint64_t hash = XXH3_64bits(text, length);
    return set_has(COMMON_WORDS, hash) || set_has(SMALL_WORDS, hash) || set_has(SLANG, hash);
}

/* ICU joins a term of one character to its neighbour, as in 他在 and 买水. */
static bool hides_a_term(const struct names *terms, const struct word *word)
{
    const char *second = word->start;
    text_next_character(&second);
    size_t head = (size_t)(second - word->start), tail = (size_t)word->length - head;
    return word->is_ideographic && text_characters(word->stem) == 2 &&
           !is_everyday_word(word->start, head + tail) &&
           !map_get(&terms->unspaced, key_of_bytes(word->start, head + tail)) &&
           ((map_get(&terms->unspaced, key_of_bytes(word->start, head)) && is_everyday_word(second, tail)) ||
            (map_get(&terms->unspaced, key_of_bytes(second, tail)) && is_everyday_word(word->start, head)));
}

/* Adds text that has no name in it. A space that was typed there stands for a comma. */
static void add_between(struct text *spaced, const struct names *terms, const char *text, size_t length)
{
    const char *rest = arena_copy(spaced->arena, text, length);
    for (char *at = (char *)rest; (at = strchr(at, ' ')); at++)
        *at = at > rest && !isascii(at[-1]) && starts_with_ideograph(text + (at - rest) + 1) ? ',' : ' ';
    word_row words = words_in(spaced->arena, rest);
    FOR_EACH (word, words) {
        if (!hides_a_term(terms, word))
            continue;
        const char *second = word->start;
        text_next_character(&second);
        text_addf(spaced, "%.*s %.*s %.*s ", (int)(word->start - rest), rest, (int)(second - word->start),
                  word->start, (int)(word->start + word->length - second), second);
        rest = word->start + word->length;
    }
    text_add(spaced, rest);
}

const char *names_set_apart(struct arena *arena, const struct names *terms, const struct names *others,
                            const char *text)
{
    if (!language_now()->is_unspaced)
        return text;
    struct text spaced = {.arena = arena};
    const char *at = text;
    while (*at) {
        size_t length = MAX(unspaced_name_at(terms, at), unspaced_name_at(others, at));
        if (!length) {
            text_next_character(&at);
            continue;
        }
        add_between(&spaced, terms, text, (size_t)(at - text));
        text_addf(&spaced, " %.*s ", (int)length, at);
        text = at += length;
    }
    add_between(&spaced, terms, text, strlen(text));
    return text_string(&spaced);
}

static const struct name *next_with(const struct name *name, const struct name_word *word)
{
    const struct name_part *part = name->parts;
    while (part->word != word)
        part++;
    return part->next;
}

/* A word of some name that one or two typed words may stand for. */
struct variant {
    const struct name_word *word;
    size_t width;
    double slip;
    bool needs_company; /* what was typed is a word in its own right */
};

typedef LIST_OF(struct variant) variant_list;

/* What it costs to take the typed word for this one, or 0 if it cannot be. */
static double slip_between(const char *typed, size_t length, const struct name_word *word)
{
    enum { SHORTEST_TYPO = 4, SHORTEST_STUMP = 5, SHORTEST_TWO_TYPOS = 8 };
    if (MAX(length, word->length) >= SHORTEST_TYPO &&
        text_within_a_typo(typed, length, word->text, word->length))
        return text_is_swap(typed, word->text) ? SWAP : TYPO;
    if (length >= SHORTEST_STUMP && strncmp(typed, word->text, length) == 0)
        return CUT_SHORT;
    bool may_have_two = MIN(length, word->length) >= SHORTEST_TWO_TYPOS &&
                        MAX(length, word->length) - MIN(length, word->length) <= 2 &&
                        typed[1] == word->text[1];
    return may_have_two && text_edit_distance(typed, word->text) == 2 ? 2 * TYPO : 0;
}

/* Whoever asks for a Silver Bear does not mean a Silver Bar, and Narnia is no typo. */
static void add_typos(struct arena *arena, const struct names *names, const struct word *typed,
                      bool is_in_a_name, variant_list *variants)
{
    enum { SHORTEST_ALONE = 11 }; /* with two typos: Zul'Marrok is not Zul'Farrak */
    const char *text = is_like_english(language_now()) ? typed->plain : spelling_of(names, typed).text;
    bool is_a_word = is_ordinary(typed);
    if (*text < 'a' || *text > 'z' || (is_in_a_name && is_a_word))
        return;
    bool needs_company = is_a_word || is_in_a_name || is_also_a_name(typed);
    size_t length = strlen(text);
    bool may_be_plural = spelling_of(names, typed).key != hash_of_word(text);
    FOR_EACH (word, names->by_initial[*text - 'a']) {
        double slip = slip_between(text, length, *word);
        if ((!slip || slip > TYPO) && may_be_plural && length > 5 &&
            text_within_a_typo(text, length - 1, (*word)->text, (*word)->length))
            slip = slip_between(arena_copy(arena, text, length - 1), length - 1, *word);
        if (slip)
            LIST_ADD(
                arena, *variants,
                (struct variant){*word, 1, slip, needs_company || (slip > TYPO && length < SHORTEST_ALONE)});
    }
}

static variant_list variants_at(struct arena *arena, const struct names *names, word_row line, size_t at,
                                const bool *is_everyday)
{
    variant_list variants = {0};
    const struct word *typed = &line.items[at];
    const struct name_word *word = map_get(&names->words, KEY(spelling_of(names, typed).key));
    if (word)
        LIST_ADD(arena, variants, (struct variant){word, 1});
    if (ahead(line, typed, 1) && !typed->is_number && !is_everyday[at + 1] && typed[1].length > 1) {
        word_row joined = words_in(arena, arena_printf(arena, "%.*s%.*s", typed->length, typed->start,
                                                       typed[1].length, typed[1].start));
        const struct name_word *whole =
            joined.count == 1 ? map_get(&names->words, KEY(spelling_of(names, joined.items).key)) : NULL;
        if (whole)
            LIST_ADD(arena, variants, (struct variant){whole, 2, RUN_APART});
    }
    if (!is_everyday[at])
        add_typos(arena, names, typed, word, &variants);
    return variants;
}

struct search {
    struct arena *arena;
    const struct names *names;
    word_row line;
    const bool *is_everyday;
    variant_list *variants; /* for each word */
    name_matches found;
};

/* The first of the variants that the name has among its unused parts, or NULL. */
static const struct variant *variant_in(const struct name *name, unsigned used, variant_list variants,
                                        int *part)
{
    FOR_EACH (variant, variants)
        for (*part = 0; *part < name->count; ++*part)
            if (!(used >> *part & 1) && name->parts[*part].word == variant->word)
                return variant;
    return NULL;
}

/* Takes word after word for as long as the name has them. */
static void follow(struct search *search, const struct name *name, size_t from, struct variant *first)
{
    struct name_match match = {name, from, from, true, name->count};
    unsigned used = 0;
    bool is_anchored = false, is_all_everyday = true;
    variant_list variants = {first, 1, 1};
    const struct variant *variant;
    for (int part; (variant = variant_in(name, used, variants, &part));) {
        match.slip += variant->slip + (used >> part ? OUT_OF_ORDER : 0);
        used |= 1U << part;
        match.is_headless &= part >= name->head;
        is_anchored |= !variant->needs_company;
        is_all_everyday &= search->is_everyday[match.to] && variant->width == 1;
        match.to += variant->width;
        match.missing--;
        if (is_anchored && !(match.missing && is_all_everyday))
            LIST_ADD(search->arena, search->found, match);
        while (match.to < search->line.count && is_minor(search->names, &search->line.items[match.to]))
            match.to++;
        if (match.to == search->line.count)
            return;
        variants = search->variants[match.to];
    }
}

name_matches names_matching(struct arena *arena, const struct names *names, word_row line,
                            const bool *is_everyday)
{
    struct search search = {arena, names, line, is_everyday,
                            arena_alloc(arena, line.count * sizeof(variant_list))};
    for (size_t at = 0; at < line.count; at++)
        if (!is_minor(names, &line.items[at]))
            search.variants[at] = variants_at(arena, names, line, at, is_everyday);
    for (size_t at = 0; at < line.count; at++)
        FOR_EACH (variant, search.variants[at])
            for (const struct name *name = variant->word->first; name; name = next_with(name, variant->word))
                follow(&search, name, at, variant);
    return search.found;
}

thing_list names_exactly(struct arena *arena, const struct names *names, const char *text)
{
    SPEAKING(language_of(names));
    word_row row = words_in(arena, text);
    LIST_OF(const struct name_word *) words = {0};
    FOR_EACH (word, row)
        if (!is_minor(names, word))
            LIST_ADD(arena, words, map_get(&names->words, KEY(spelling_of(names, word).key)));
    thing_list things = {0};
    const struct name_word *first = words.count ? words.items[0] : NULL;
    for (const struct name *name = first ? first->first : NULL; name; name = next_with(name, first)) {
        bool is_same = name->role == OWN_NAME && name->count == words.count;
        for (size_t i = 0; is_same && i < words.count; i++)
            is_same = name->parts[i].word == words.items[i];
        if (is_same)
            LIST_ADD(arena, things, name->thing);
    }
    return things;
}
