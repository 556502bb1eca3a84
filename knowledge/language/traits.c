#include "knowledge/language/traits.h"

#include "core/error.h"
#include "core/file.h"
#include "core/log.h"
#include "core/text.h"
#include "knowledge/language/lines.h"

#include <pthread.h>
#include <unistd.h>

/* Five traits of MOST_WORDS and the card's frame stay under the card's 120 words. */
enum { LONGEST_KEY = 40, MOST_WORDS = 20, LARGEST_FILE = 1024 * 1024 };

const char *const trait_kind_names[TRAIT_KINDS] = {"archetype", "voice", "temperament", "motivation",
                                                   "habit"};

static trait_list tables[TRAIT_KINDS];

static struct trait *find(const trait_list *table, const char *key)
{
    FOR_EACH (trait, *table)
        if (text_equal(trait->key, key))
            return trait;
    return NULL;
}

static int parse_quirks(char *text, struct quirks *quirks)
{
    int *const fields[] = {&quirks->inflates, &quirks->misplaces, &quirks->misblames, &quirks->bond};
    char *rest;
    const char *word = strtok_r(text, " \t", &rest);
    size_t count = 0;
    for (int64_t number; count < COUNT_OF(fields) && word && text_to_integer(word, &number); count++) {
        if (number > 100 || number < (fields[count] == &quirks->bond ? -100 : 0))
            break;
        *fields[count] = (int)number;
        word = strtok_r(NULL, " \t", &rest);
    }
    if (count < COUNT_OF(fields) || word || quirks->inflates + quirks->misplaces + quirks->misblames > 100)
        return errorf(-EBADMSG,
                      "expected three chances that add up to 100 at most, and a liking from -100 to 100");
    return 0;
}

static bool is_key(const char *key)
{
    return *key && strlen(key) <= LONGEST_KEY && !key[strspn(key, "abcdefghijklmnopqrstuvwxyz0123456789-_")];
}

/* A line with a known key changes that trait's text, and keeps any numbers that it leaves out. */
static int parse_line(struct arena *arena, char *line, enum trait_kind kind, trait_list *table,
                      trait_list *seen)
{
    enum { KEY, LABEL, CARD, QUIRKS, MOST };
    char *fields[MOST] = {0};
    if (!text_is_utf8(line))
        return errorf(-EBADMSG, "the line is not UTF-8; save the file as UTF-8");
    for (size_t i = 0; line && i < (kind == TEMPERAMENT ? MOST : QUIRKS); i++)
        fields[i] = text_trim(text_plain(arena, strsep(&line, "|")));
    if (line || !fields[LABEL] || !*fields[LABEL])
        return errorf(-EBADMSG, "expected key | label, and perhaps | the words for the card");
    const char *key = text_fold(arena, fields[KEY]);
    if (!is_key(key))
        return errorf(-EBADMSG, "the key '%s' is not 1 to %d letters, digits or hyphens", fields[KEY],
                      LONGEST_KEY);
    if (find(seen, key))
        return errorf(-EBADMSG, "the key '%s' comes twice", key);

    struct trait *known = find(table, key);
    struct trait trait = known ? *known : (struct trait){.key = key};
    trait.label = fields[LABEL];
    trait.card = fields[CARD] && *fields[CARD] ? fields[CARD] : fields[LABEL];
    if (text_words(trait.card) > MOST_WORDS)
        return errorf(-EBADMSG, "the card takes at most %d words for a trait", MOST_WORDS);
    if (fields[QUIRKS])
        TRY(parse_quirks(fields[QUIRKS], &trait.quirks));
    LIST_ADD(arena, *seen, trait);
    if (known)
        *known = trait;
    else
        LIST_ADD(arena, *table, trait);
    return 0;
}

int traits_parse(struct arena *arena, const char *path, const char *text, enum trait_kind kind,
                 trait_list *table, trait_list *seen)
{
    char *rest = arena_strdup(arena, text);
    for (int number = 1; rest; number++) {
        char *line = text_trim(strsep(&rest, "\n"));
        int r = *line && *line != '#' ? parse_line(arena, line, kind, table, seen) : 0;
        if (r < 0)
            return errorf(r, "%s:%d: %s", path, number, error_message());
    }
    return 0;
}

/* English has the keys and the numbers, and another language only words them. */
static int load_shipped(struct arena *arena, const struct language *language, enum trait_kind kind,
                        trait_list *table)
{
    const char *name = arena_printf(arena, "traits/%s.txt", trait_kind_names[kind]);
    TRY(traits_parse(arena, name, language_file(english(), name), kind, table, &(trait_list){0}));
    return is_like_english(language)
               ? 0
               : traits_parse(arena, name, language_file(language, name), kind, table, &(trait_list){0});
}

static int load_own(struct arena *arena, const char *folder, enum trait_kind kind, trait_list *table)
{
    char *text;
    const char *path = arena_printf(arena, "%s/%s.txt", folder, trait_kind_names[kind]);
    if (!*folder || (access(path, F_OK) != 0 && errno == ENOENT))
        return 0;
    TRY(file_read_text(arena, path, LARGEST_FILE, &text));
    return traits_parse(arena, path, text, kind, table, &(trait_list){0});
}

/* habits.txt would otherwise be passed over without a word. */
static int check_file_names(struct arena *arena, const char *folder)
{
    string_list paths;
    TRY(folder_files(arena, folder, ".txt", &paths));
    FOR_EACH (path, paths) {
        bool is_stray = true;
        for (size_t kind = 0; kind < TRAIT_KINDS; kind++)
            is_stray &= !text_equal(*path, arena_printf(arena, "%s/%s.txt", folder, trait_kind_names[kind]));
        if (is_stray)
            return errorf(
                -EBADMSG,
                "%s is none of archetype.txt, voice.txt, temperament.txt, motivation.txt and habit.txt",
                *path);
    }
    return 0;
}

int traits_load(const struct language *language, const char *folder)
{
    static struct arena in_use;
    AUTO_ARENA struct arena arena = {0};
    trait_list loaded[TRAIT_KINDS] = {0};
    if (*folder)
        TRY(check_file_names(&arena, folder));
    for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++) {
        TRY(load_shipped(&arena, language, kind, &loaded[kind]));
        TRY(load_own(&arena, folder, kind, &loaded[kind]));
    }
    memcpy(tables, loaded, sizeof tables);
    arena_swap(&arena, &in_use);
    return 0;
}

static const trait_list *shipped_traits(const struct language *language, enum trait_kind kind)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct arena forever;
    static trait_list shipped[MOST_LANGUAGES][TRAIT_KINDS];
    trait_list *table = &shipped[language->index][kind];
    pthread_mutex_lock(&lock);
    if (!table->count && load_shipped(&forever, language, kind, table) < 0)
        log_warning("some traits are not in %s: %s", language->name, error_message());
    pthread_mutex_unlock(&lock);
    return table;
}

const trait_list *traits_of_kind(enum trait_kind kind)
{
    return tables[kind].count ? &tables[kind] : shipped_traits(english(), kind);
}

const struct trait *trait_with_key(enum trait_kind kind, const char *key)
{
    return find(traits_of_kind(kind), key);
}

/* A trait that the realm has added has only the realm's words. */
static const struct trait *as_spoken(enum trait_kind kind, const struct trait *trait)
{
    if (language_now() == realm_language())
        return trait;
    const struct trait *found = find(shipped_traits(language_now(), kind), trait->key);
    return found ? found : trait;
}

const char *trait_label(struct arena *arena, enum trait_kind kind, const struct trait *trait, const char *who)
{
    return line_agreed(arena, as_spoken(kind, trait)->label, who);
}

const char *trait_card(struct arena *arena, enum trait_kind kind, const struct trait *trait, const char *who)
{
    return line_agreed(arena, as_spoken(kind, trait)->card, who);
}
