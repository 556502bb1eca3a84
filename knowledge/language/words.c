#include "knowledge/language/words.h"

#include "core/text.h"
#include "knowledge/language/grammar.h"

#include <ctype.h>
#include <utf8proc.h>
#include <wchar.h>
#include <xxhash.h>

enum kind { OTHER, LETTER, IDEOGRAPH, DIGIT };

struct glyph {
    int32_t code;
    int length;
    enum kind kind;
};

static struct glyph glyph_at(const char *text)
{
    if (isascii(*text))
        return (struct glyph){*text, 1, isalpha(*text) ? LETTER : isdigit(*text) ? DIGIT : OTHER};
    int32_t code;
    int length = (int)utf8proc_iterate((const uint8_t *)text, (ssize_t)strnlen(text, 4), &code);
    if (length < 1)
        return (struct glyph){' ', 1, OTHER};
    utf8proc_category_t category = utf8proc_category(code);
    enum kind kind = OTHER;
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_MC)
        kind = utf8proc_charwidth(code) > 1 ? IDEOGRAPH : LETTER;
    else if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO)
        kind = DIGIT;
    return (struct glyph){code == U'’' ? '\'' : code, length, kind};
}

bool starts_with_ideograph(const char *text)
{
    return glyph_at(text).kind == IDEOGRAPH;
}

bool is_listed(const char *plain, const struct language *language, string_list words)
{
    AUTO_ARENA struct arena scratch = {0};
    FOR_EACH (word, words)
        if (text_equal(plain, root_of(&scratch, language, *word)))
            return true;
    return false;
}

uint64_t hash_of_word(const char *plain)
{
    return XXH3_64bits(plain, strlen(plain));
}

bool ends_in(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) && strcmp(text + strlen(text) - strlen(ending), ending) == 0;
}

/* The hash of the word without its plural ending. What is left need not be a word, as long as the singular
 * and the plural leave the same. */
static uint64_t key_of(struct arena *arena, const char *stem)
{
    size_t length = strlen(stem);
    if (length <= 3 || !isascii(stem[length - 1]))
        return hash_of_word(stem);
    FOR_EACH (ending, english()->plurals)
        if (strchr(ending->from, stem[length - 1]) && ends_in(stem, ending->from))
            return hash_of_word(
                arena_printf(arena, "%.*s%s", (int)(length - strlen(ending->from)), stem, ending->to));
    return hash_of_word(stem);
}

/* "Gor'mak", "1,200" and "3.5" are one word each. */
static bool joins(enum kind kind, struct glyph mark, const char *after)
{
    if (kind == DIGIT)
        return (mark.code == '.' && isdigit((unsigned char)*after)) ||
               (mark.code == ',' && strspn(after, "0123456789") == 3);
    return mark.code == '\'' && glyph_at(after).kind == kind;
}

/* It goes no further than `limit`. An elided word, like the l of "l'auberge", is one by itself. */
static struct word read_word(struct arena *arena, const char *start, const char *limit, char *plain)
{
    const struct language *language = language_now();
    struct glyph first = glyph_at(start);
    struct word word = {.start = start,
                        .plain = plain,
                        .stem = plain,
                        .is_number = first.kind == DIGIT,
                        .is_latin = first.code < 0x250,
                        .is_ideographic = first.kind == IDEOGRAPH};
    char *end = plain, *last_apostrophe = NULL;
    int capitals = 0, letters = 0, apostrophes = 0;
    for (struct glyph c = first; c.kind == first.kind || joins(first.kind, c, start + word.length + c.length);
         c = glyph_at(start + word.length)) {
        if (start + word.length == limit || (c.code == '\'' && strings_have(language->elisions, plain)))
            break;
        word.length += c.length;
        if (c.code == '\'') {
            last_apostrophe = end;
            apostrophes++;
        } else if (c.code != ',') {
            capitals += utf8proc_isupper(c.code);
            letters++;
            end += utf8proc_encode_char(utf8proc_tolower(utf8proc_toupper(c.code)), (uint8_t *)end);
        }
    }
    if (apostrophes && strings_have(english()->contractions, last_apostrophe)) {
        word.stem = arena_copy(arena, plain, (size_t)(last_apostrophe - plain));
        apostrophes--;
    }
    word.has_inner_apostrophe = apostrophes > 0;
    word.is_capitalised = capitals > 0;
    word.is_shouted = letters > 1 && capitals == letters;
    word.plain = word.is_number ? plain : root_of(arena, language, plain);
    word.hash = hash_of_word(word.plain);
    word.key = word.is_number ? word.hash : key_of(arena, word.stem);
    return word;
}

static enum gap widen(enum gap gap, int32_t code)
{
    if (code == '\n' || code == U'…' || code == U'。' || code == U'！' || code == U'？' ||
        (isascii(code) && strchr(".!?:", code)))
        return GAP_SENTENCE;
    if (code == '-')
        return MAX(gap, gap == GAP_NONE ? GAP_HYPHEN : GAP_CLAUSE);
    bool is_slight = isascii(code) ? strchr(" \t'\"[]*_", code) != NULL
                                   : wcschr(L"«»„「」《》·\u00a0\u3000", code) != NULL;
    return MAX(gap, is_slight ? GAP_SPACE : GAP_CLAUSE);
}

/* Where the words end in the run of ideographs that the text starts with. None if the language has spaces. */
static id_list ends_in_run(struct arena *arena, const char *text)
{
    size_t length = 0;
    for (struct glyph c; language_now()->is_unspaced && (c = glyph_at(text + length)).kind == IDEOGRAPH;)
        length += (size_t)c.length;
    return length ? word_ends(arena, language_now(), text, length) : (id_list){0};
}

word_row words_in(struct arena *arena, const char *text)
{
    word_row row = {0};
    if (!text)
        return row;
    /* A letter grows by at most half in lower case, and each word gains a NUL. */
    char *room = arena_alloc(arena, 3 * strlen(text) + 1);
    enum gap gap = GAP_SENTENCE;
    for (bool after_quote = false; *text;) {
        struct glyph c = glyph_at(text);
        if (c.kind == OTHER) {
            after_quote = c.code == '"' || c.code == '\'' || c.code == '[' || c.code == U'“';
            /* She said, "Run." */
            gap = after_quote && gap == GAP_CLAUSE ? GAP_SENTENCE : widen(gap, c.code);
            text += c.length;
            continue;
        }
        id_list ends = ends_in_run(arena, text);
        const char *run = text;
        for (size_t i = 0; i < MAX(ends.count, 1U); i++) {
            struct word word = read_word(arena, text, ends.count ? run + ends.items[i] : NULL, room);
            word.gap = i ? GAP_NONE : gap;
            word.opens_quote = after_quote && !i;
            LIST_ADD(arena, row, word);
            room += strlen(room) + 1;
            text += word.length;
        }
        gap = GAP_NONE;
        after_quote = false;
    }
    return row;
}

const char *with_its_ending(const struct word *word)
{
    return language_now()->is_stemmed ? word->stem : word->plain;
}

bool row_holds(word_row row, const struct word *words, size_t count)
{
    for (size_t start = 0; start + count <= row.count; start++) {
        size_t same = 0;
        while (same < count && (row.items[start + same].key == words[same].key ||
                                row.items[start + same].hash == words[same].hash))
            same++;
        if (same == count)
            return true;
    }
    return false;
}

const char *as_written(struct arena *arena, const struct word *words, size_t count)
{
    enum { LONGEST = 80 };
    const char *end = words[count - 1].start + words[count - 1].length;
    return text_cut(text_plain(arena, arena_copy(arena, words->start, (size_t)(end - words->start))),
                    LONGEST);
}

/* A quick test that spares splitting the list for nearly every word. A plural and its singular start alike.
 */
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

const struct word *ahead(word_row row, const struct word *word, size_t distance)
{
    for (; word && distance; distance--)
        word = word < &LIST_LAST(row) && word[1].gap <= GAP_SPACE ? word + 1 : NULL;
    return word;
}

const struct word *word_before(const struct word *word)
{
    return word && word->gap <= GAP_SPACE ? word - 1 : NULL;
}
