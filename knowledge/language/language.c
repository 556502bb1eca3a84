#include "knowledge/language/language.h"

#include "core/embedded.h"
#include "core/text.h"
#include "knowledge/language/book_lines.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>

#define FOLDERS "knowledge/language/"

/* A reload that fails leaves the earlier one in use, so there are two. */
enum { UNSHIPPED = 2, LONGEST_LANGUAGE_NAME = 100 };

static struct arena forever;
static language_list shipped;
static const struct language *of_realm;
static _Thread_local struct addressing now;

static respellings respellings_in(string_list items)
{
    respellings pairs = {0};
    FOR_EACH (item, items) {
        char *to = arena_strdup(&forever, *item);
        const char *from = strsep(&to, " ");
        LIST_ADD(&forever, pairs, (struct respelling){from, to ? to : ""});
    }
    return pairs;
}

static string_list items_of(book_lines lines, const char *key)
{
    string_list all = {0};
    FOR_EACH (line, lines) {
        string_list items =
            book_items(&forever, line->value && text_equal(line->text, key) ? line->value : "");
        FOR_EACH (item, items)
            LIST_ADD(&forever, all, *item);
    }
    return all;
}

static struct language read_language(const struct embedded_file *file)
{
    book_lines lines = embedded_book_lines(&forever, file->path);
    string_list names = items_of(lines, "names"), code = items_of(lines, "code"),
                ways = items_of(lines, "ways");
    const char *folder = file->path + strlen(FOLDERS);
    string_list own_name = items_of(lines, "own name"), also_words = items_of(lines, "orders that are words");
    assert(names.count && own_name.count && code.count && "language.txt needs its names and its code");
    return (struct language){.index = shipped.count,
                             .folder = arena_copy(&forever, folder, strcspn(folder, "/")),
                             .name = names.items[0],
                             .own_name = own_name.items[0],
                             .code = code.items[0],
                             .other_names = names,
                             .clients = items_of(lines, "clients"),
                             .is_shipped = true,
                             .is_stemmed = strings_have(ways, "stemmed"),
                             .is_unspaced = strings_have(ways, "unspaced"),
                             .capitalises_nouns = strings_have(ways, "capitalises nouns"),
                             .room = 1U + strings_have(ways, "long"),
                             .before_stemming = respellings_in(items_of(lines, "before stemming")),
                             .after_stemming = respellings_in(items_of(lines, "after stemming")),
                             .plurals = respellings_in(items_of(lines, "plurals")),
                             .other_spellings = respellings_in(items_of(lines, "other spellings")),
                             .other_endings = respellings_in(items_of(lines, "other endings")),
                             .clipped_endings = respellings_in(items_of(lines, "clipped endings")),
                             .contractions = items_of(lines, "contractions"),
                             .also_words = also_words.count ? also_words.items[0] : "",
                             .elisions = items_of(lines, "elisions"),
                             .the = items_of(lines, "the"),
                             .a = items_of(lines, "a"),
                             .of = items_of(lines, "of")};
}

static void read_languages(void)
{
    FOR_EACH_EMBEDDED (file, FOLDERS "english/language.txt")
        LIST_ADD(&forever, shipped, read_language(file));
    FOR_EACH_EMBEDDED (file, FOLDERS "!(english)/language.txt")
        LIST_ADD(&forever, shipped, read_language(file));
    assert(shipped.count + UNSHIPPED <= MOST_LANGUAGES);
}

language_list languages(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_languages);
    return shipped;
}

const struct language *english(void)
{
    return languages().items;
}

bool is_like_english(const struct language *language)
{
    return language->folder == english()->folder;
}

static bool goes_by(struct arena *arena, const struct language *language, const char *word, bool is_first)
{
    bool is_named = (is_first && text_equal(word, language->code)) ||
                    text_equal(word, text_fold(arena, language->own_name));
    FOR_EACH (name, language->other_names)
        is_named |= text_equal(word, text_fold(arena, *name));
    FOR_EACH (client, language->clients)
        is_named |= text_equal(word, text_fold(arena, *client));
    return is_named;
}

/* "British English", "de_AT" and "Chinese (Simplified)" will do too. */
const struct language *language_named(const char *name)
{
    AUTO_ARENA struct arena arena = {0};
    language_list all = languages();
    char *rest = text_trim(text_fold(&arena, name));
    for (bool is_first = true; rest; is_first = false) {
        const char *word = strsep(&rest, " -_.,()");
        FOR_EACH (language, all)
            if (goes_by(&arena, language, word, is_first))
                return language;
    }
    return NULL;
}

const struct language *realm_language(void)
{
    return of_realm ? of_realm : english();
}

const struct language *language_or_realms(const char *name)
{
    const struct language *language = name && *name ? language_named(name) : NULL;
    return language ? language : realm_language();
}

const struct language *language_for_realm(const char *name)
{
    static struct {
        struct language language;
        char name[LONGEST_LANGUAGE_NAME + 1];
    } unshipped[UNSHIPPED];
    const struct language *known = text_words(name) ? language_named(name) : english();
    if (known)
        return known;
    size_t spare = of_realm == &unshipped[0].language;
    struct language *language = &unshipped[spare].language;
    AUTO_ARENA struct arena arena = {0};
    snprintf(unshipped[spare].name, sizeof unshipped[spare].name, "%s",
             text_cut(text_plain(&arena, name), LONGEST_LANGUAGE_NAME));
    *language = *english();
    language->index = shipped.count + spare;
    language->name = language->own_name = unshipped[spare].name;
    language->is_shipped = false;
    return language;
}

void realm_language_use(const struct language *language)
{
    of_realm = language;
}

const char *language_file(const struct language *language, const char *name)
{
    AUTO_ARENA struct arena arena = {0};
    const struct embedded_file *file =
        embedded_next(NULL, arena_printf(&arena, FOLDERS "%s/%s", language->folder, name));
    return file ? file->text : embedded_text(arena_printf(&arena, FOLDERS "english/%s", name));
}

const struct language *language_now(void)
{
    return now.language ? now.language : realm_language();
}

language_choices languages_understood(struct arena *arena)
{
    language_choices choices = {0};
    LIST_ADD(arena, choices, language_now());
    if (realm_language() != language_now())
        LIST_ADD(arena, choices, realm_language());
    if (!is_like_english(language_now()) && !is_like_english(realm_language()))
        LIST_ADD(arena, choices, english());
    return choices;
}

struct addressing addressing_now(void)
{
    return (struct addressing){language_now(), now.me, now.you};
}

struct addressing addressing_change(struct addressing address)
{
    struct addressing outer = now;
    now = (struct addressing){address.language ? address.language : outer.language,
                              address.me ? address.me : outer.me, address.you ? address.you : outer.you};
    return outer;
}

void addressing_restore(const struct addressing *outer)
{
    now = *outer;
}
