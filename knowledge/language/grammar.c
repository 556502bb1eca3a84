#include "knowledge/language/grammar.h"

#include "core/text.h"
#include "knowledge/language/book_lines.h"

#include <assert.h>
#include <libstemmer.h>
#include <pthread.h>
#include <unicode/ubrk.h>
#include <unicode/upluralrules.h>
#include <unicode/ustring.h>
#include <xxhash.h>

/* Each is made when it is first wanted. None may be used by two threads at once. */
static struct {
    struct sb_stemmer *stemmer;
    id_list small_words; /* sorted hashes */
    UBreakIterator *breaks;
    UPluralRules *plurals;
} tools[MOST_LANGUAGES];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena forever;

static const char *respelled(struct arena *arena, const char *word, respellings pairs)
{
    char *result = arena_alloc(arena, 4 * strlen(word) + 1), *end = result;
    while (*word) {
        const struct respelling *found = NULL;
        FOR_EACH (pair, pairs)
            if (!found && *pair->from == *word && after_prefix(word, pair->from))
                found = pair;
        end = found ? mempcpy(end, found->to, strnlen(found->to, 4)) : mempcpy(end, word, 1);
        word += found ? strlen(found->from) : 1;
    }
    return result;
}

static uint64_t hash_of(const char *word)
{
    return XXH3_64bits(word, strlen(word));
}

/* A stemmer would make "cómo" and "comida" one word. */
static id_list small_words_of(const struct language *language)
{
    AUTO_ARENA struct arena scratch = {0};
    book_lines lines = {0};
    id_list hashes = {0};
    book_lines_add(&scratch, language_file(language, "vocabulary.txt"), &lines);
    FOR_EACH (line, lines)
        for (char *rest = text_equal(line->section, "small") ? text_fold(&scratch, line->text) : NULL; rest;)
            LIST_ADD(&forever, hashes,
                     hash_of(respelled(&scratch, strsep(&rest, " "), language->before_stemming)));
    ids_sort(hashes);
    return hashes;
}

static const char *stem_of(struct arena *arena, const struct language *language, const char *word)
{
    pthread_mutex_lock(&lock);
    struct sb_stemmer **stemmer = &tools[language->index].stemmer;
    if (!*stemmer) {
        *stemmer = sb_stemmer_new(language->code, NULL);
        assert(*stemmer && "libstemmer lacks the language");
        tools[language->index].small_words = small_words_of(language);
    }
    if (!sorted_ids_have(tools[language->index].small_words, hash_of(word))) {
        const sb_symbol *stem = sb_stemmer_stem(*stemmer, (const sb_symbol *)word, (int)strlen(word));
        word = stem ? arena_copy(arena, stem, (size_t)sb_stemmer_length(*stemmer)) : word;
    }
    pthread_mutex_unlock(&lock);
    return word;
}

const char *root_of(struct arena *arena, const struct language *language, const char *word)
{
    if (!language->is_stemmed)
        return word;
    const char *stem = stem_of(arena, language, respelled(arena, word, language->before_stemming));
    const char *root = respelled(arena, stem, language->after_stemming);
    return *root ? root : word;
}

static void break_words(struct arena *arena, const struct language *language, const char *text, size_t length,
                        id_list *ends)
{
    UErrorCode status = U_ZERO_ERROR;
    UText *unicode = utext_openUTF8(NULL, text, (int64_t)length, &status);
    UBreakIterator **breaks = &tools[language->index].breaks;
    *breaks = *breaks ? *breaks : ubrk_open(UBRK_WORD, language->code, NULL, 0, &status);
    ubrk_setUText(*breaks, unicode, &status);
    assert(U_SUCCESS(status) && "ICU cannot break words");
    for (int32_t end; (end = ubrk_next(*breaks)) != UBRK_DONE;)
        LIST_ADD(arena, *ends, (uint64_t)end);
    utext_close(unicode);
}

/* ICU is slow at this, and the same short runs come again and again, so the latest are remembered. */
id_list word_ends(struct arena *arena, const struct language *language, const char *text, size_t length)
{
    enum { REMEMBERED = 8192, LONGEST = 63 };
    static struct {
        uint64_t hash, ends; /* a bit for each byte before which a word ends */
    } runs[REMEMBERED];
    uint64_t hash = XXH3_64bits_withSeed(text, length, language->index);
    typeof(*runs) *run = &runs[hash % REMEMBERED];
    id_list ends = {0};
    pthread_mutex_lock(&lock);
    for (uint64_t rest = run->hash == hash ? run->ends : 0; rest; rest &= rest - 1)
        LIST_ADD(arena, ends, (uint64_t)__builtin_ctzll(rest));
    if (!ends.count)
        break_words(arena, language, text, length, &ends);
    if (length <= LONGEST) {
        *run = (typeof(*run)){hash};
        FOR_EACH (end, ends)
            run->ends |= UINT64_C(1) << *end;
    }
    pthread_mutex_unlock(&lock);
    return ends;
}

size_t plural_form(const struct language *language, int64_t number)
{
    static const char *const categories[] = {"zero", "one", "two", "few", "many", "other", NULL};
    UErrorCode status = U_ZERO_ERROR;
    UChar wide[sizeof "other"];
    char chosen[sizeof "other"];
    pthread_mutex_lock(&lock);
    UPluralRules **rules = &tools[language->index].plurals;
    *rules = *rules ? *rules : uplrules_open(language->code, &status);
    uplrules_select(*rules, (double)number, wide, COUNT_OF(wide), &status);
    UEnumeration *all = uplrules_getKeywords(*rules, &status);
    pthread_mutex_unlock(&lock);
    assert(U_SUCCESS(status) && "ICU has no plural rules");
    u_austrcpy(chosen, wide);
    size_t place = 0;
    for (const char *other; (other = uenum_next(all, NULL, &status));)
        place += strings_index(categories, other) < strings_index(categories, chosen);
    uenum_close(all);
    return place;
}
