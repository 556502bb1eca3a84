#include "knowledge/language/phrasebook.h"

#include "core/random.h"
#include "core/text.h"

#include <ctype.h>
#include <malloc.h>
#include <pthread.h>

/* An admin's one example has to count among a hundred shipped ones. */
enum { OWN_EXAMPLE_WEIGHT = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct phrasebook books[MOST_LANGUAGES];
static book_lines own_lines;

const struct known_word *known_word(const struct phrasebook *book, const char *word)
{
    return map_get(&book->words, KEY(hash_of_word(word)));
}

bool has_role(const struct phrasebook *book, const char *word, const char *role)
{
    const struct known_word *known = word ? known_word(book, word) : NULL;
    return known && strings_have(known->roles, role);
}

static struct known_word *learn_word(struct phrasebook *book, const char *text)
{
    struct known_word *word = map_ensure(&book->arena, &book->words, KEY(hash_of_word(text)), sizeof *word);
    if (!word->text) {
        *word = (struct known_word){arena_strdup(&book->arena, text), strlen(text)};
        LIST_ADD(&book->arena, book->vocabulary, word);
    }
    return word;
}

/* In any letter case, since an admin types it. Names are the game's, so ASCII will do. */
static struct map_key key_of_name(const char *name)
{
    uint64_t hash = 0;
    for (; *name; name++)
        hash = hash * 131 + (uint64_t)tolower((unsigned char)*name);
    return KEY(hash);
}

static unsigned kinds_named(struct arena *scratch, const char *names)
{
    unsigned kinds = 0;
    word_row words = words_in(scratch, names);
    FOR_EACH (word, words)
        kinds |= thing_kind_named(word->stem);
    return kinds;
}

static void learn_item(struct arena *scratch, struct phrasebook *book, const struct book_line *line,
                       const char *item)
{
    const char *key = arena_strdup(&book->arena, line->text);
    word_row words = words_in(scratch, item);
    /* A role is one word, and ICU may see several in what was written as one. */
    if (!words.count || (words.count > 1 && words.items->is_ideographic &&
                         IS_ONE_OF(line->section, "roles", "conditions", "spellings")))
        return;
    if (text_equal(line->section, "beasts")) {
        string_list *names = map_ensure(&book->arena, &book->beasts, key_of_name(key), sizeof *names);
        LIST_ADD(&book->arena, *names, arena_strdup(&book->arena, item));
    } else if (IS_ONE_OF(line->section, "roles", "conditions")) {
        struct known_word *word = learn_word(book, words.items->plain);
        LIST_ADD(&book->arena, word->roles, key);
        word->suits_any_question |= text_equal(line->section, "roles");
    } else if (text_equal(line->section, "spellings")) {
        struct known_word *word = learn_word(book, words.items->plain);
        word_row standard = words_in(&book->arena, key);
        word->standard.count = 0;
        FOR_EACH (part, standard)
            LIST_ADD(&book->arena, word->standard, part->plain);
    } else if (text_equal(line->section, "referring")) {
        names_add(&book->arena, &book->terms, item, OWN_NAME,
                  (struct thing){THING_EARLIER, kinds_named(scratch, key), arena_strdup(&book->arena, item)});
    } else {
        static const enum thing_kind kinds[] = {THING_NICKNAME, THING_SERVICE, THING_PROFESSION, THING_CLASS,
                                                THING_GOODS};
        enum thing_kind kind = kinds[strings_index(
            STRINGS("nicknames", "services", "professions", "classes", "goods"), line->section)];
        names_add(&book->arena, &book->terms, item, OWN_NAME, (struct thing){kind, .name = key});
    }
}

static struct map_key key_of_words(word_row words)
{
    uint64_t hash = 0;
    FOR_EACH (word, words)
        hash = random_mix(hash, word->hash);
    return KEY(hash);
}

/* A people, unlike a place, is written in lower case, and its words belong in such a question. */
static void learn_ruler(struct arena *scratch, struct phrasebook *book, const struct book_line *line)
{
    word_row words = words_in(scratch, line->text);
    map_put(&book->arena, &book->rulers, key_of_words(words), arena_strdup(&book->arena, line->value));
    FOR_EACH (word, words) {
        if (words.items->is_capitalised)
            return;
        struct known_word *known = learn_word(book, word->plain);
        LIST_ADD(&book->arena, known->intents, "ruler");
    }
}

static void learn_definition(struct arena *scratch, struct phrasebook *book, const struct book_line *line)
{
    if (text_equal(line->section, "rulers")) {
        learn_ruler(scratch, book, line);
        return;
    }
    if (text_equal(line->section, "lore")) {
        map_put(&book->arena, &book->lore, key_of_name(line->text), arena_strdup(&book->arena, line->value));
        return;
    }
    string_list items = book_items(scratch, line->value);
    FOR_EACH (item, items)
        learn_item(scratch, book, line, *item);
}

static size_t label_for(struct phrasebook *book, const struct book_line *line)
{
    const char *heading = line->section;
    FOR_EACH (label, book->labels)
        if (text_equal(label->heading, heading))
            return (size_t)(label - book->labels.items);
    char *term = arena_strdup(&book->arena, heading);
    const char *intent = strsep(&term, " ");
    LIST_ADD(&book->arena, book->labels,
             (struct label){arena_strdup(&book->arena, heading), intent, term,
                            arena_strdup(&book->arena, line->text)});
    return book->labels.count - 1;
}

static unsigned kinds_of_slot(const char *pronoun)
{
    return text_equal(pronoun, "there")                           ? THING_PLACE
           : IS_ONE_OF(pronoun, "he", "him", "his", "she", "her") ? THING_CREATURE
                                                                  : THING_ITEM;
}

static token_list tokens_of(struct arena *scratch, const struct phrasebook *book, const char *example)
{
    enum { LONGEST_PRONOUN = 8 };
    token_list tokens = {0};
    example = names_set_apart(scratch, &book->terms, NULL, example);
    word_row words = words_in(scratch, example);
    FOR_EACH (word, words) {
        const struct known_word *known = known_word(book, word->plain);
        enum thing_kind kind = thing_kind_named(word->stem);
        const struct thing *pronoun =
            word->length <= LONGEST_PRONOUN
                ? first_thing(names_exactly(scratch, &book->terms, as_written(scratch, word, 1)),
                              THING_EARLIER)
                : NULL;
        if ((word->start > example && word->start[-1] == '{') ||
            (pronoun && !(pronoun->id & (THING_PLACE | THING_ITEM))))
            LIST_ADD(scratch, tokens,
                     kind ? (struct token){.kind = kind}
                          : (struct token){word->plain, THING_EARLIER,
                                           .refers_to = pronoun ? pronoun->id : kinds_of_slot(word->stem)});
        else if (word->is_number)
            LIST_ADD(scratch, tokens, (struct token){.kind = THING_NUMBER});
        else if (!known || !known->standard.count)
            LIST_ADD(scratch, tokens, (struct token){word->plain});
        else
            FOR_EACH (part, known->standard)
                LIST_ADD(scratch, tokens, (struct token){*part});
    }
    return tokens;
}

static void count_example(struct phrasebook *book, struct example_line example)
{
    struct label *label = &book->labels.items[example.label];
    label->examples++;
    FOR_EACH (token, example.tokens) {
        if (token->kind) {
            label->with_kind[__builtin_ctz(token->kind)]++;
            continue;
        }
        struct known_word *word = learn_word(book, token->word);
        word->uses++;
        if (!word->intents.count ||
            (LIST_LAST(word->intents) != label->intent && !strings_have(word->intents, label->intent)))
            LIST_ADD(&book->arena, word->intents, label->intent);
    }
}

/* "sfk" and "brd" are typed in any language, and who leads a place is the same in all. */
static void borrow_from_english(struct arena *scratch, struct phrasebook *book)
{
    book_lines lines = embedded_book_lines(scratch, "knowledge/language/english/@(nicknames|lore).txt");
    FOR_EACH (line, lines) {
        if (text_equal(line->section, "rulers") &&
            !map_get(&book->rulers, key_of_words(words_in(scratch, line->text))))
            learn_ruler(scratch, book, line);
        string_list items = book_items(scratch, text_equal(line->section, "nicknames") ? line->value : "");
        FOR_EACH (item, items) {
            word_row words = words_in(scratch, *item);
            if (words.count != 1 || !known_word(book, words.items->plain))
                learn_item(scratch, book, line, *item);
        }
    }
}

static void learn(struct phrasebook *book)
{
    AUTO_ARENA struct arena scratch = {0};
    book->language = language_now();
    book->terms.language = is_like_english(book->language) ? NULL : book->language;
    book_lines lines = shipped_book_lines(&scratch, book->language);
    FOR_EACH (line, own_lines)
        if (book->language == realm_language() || IS_ONE_OF(line->section, "nicknames", "rulers"))
            LIST_ADD(&scratch, lines, *line);
    FOR_EACH (line, lines)
        if (line->value)
            learn_definition(&scratch, book, line);

    example_lines examples = {0};
    FOR_EACH (line, lines) {
        if (line->value)
            continue;
        struct example_line example = {label_for(book, line), tokens_of(&scratch, book, line->text)};
        for (int copies = line->where ? OWN_EXAMPLE_WEIGHT : 1; copies > 0; copies--) {
            count_example(book, example);
            LIST_ADD(&scratch, examples, example);
        }
    }
    if (!is_like_english(book->language))
        borrow_from_english(&scratch, book);
    classifier_train(&book->arena, &book->classifier, examples, book->labels.count);
    word_model_train(&book->arena, &book->word_model, examples);
}

const struct phrasebook *phrasebook(void)
{
    struct phrasebook *book = &books[language_now()->index];
    pthread_mutex_lock(&lock);
    if (!book->language) {
        learn(book);
        malloc_trim(0); /* training takes several times what it leaves */
    }
    pthread_mutex_unlock(&lock);
    return book;
}

void phrasebook_use(book_lines own)
{
    for (size_t i = 0; i < MOST_LANGUAGES && (own.count || own_lines.count); i++) {
        arena_reset(&books[i].arena);
        books[i] = (struct phrasebook){0};
    }
    own_lines = own;
}

book_lines phrasebook_own_lines(void)
{
    return own_lines;
}

const char *example_of(const struct phrasebook *book, const char *heading)
{
    FOR_EACH (label, book->labels)
        if (text_equal(label->heading, heading))
            return label->first_example;
    return NULL;
}

const char *lore_of(const char *name)
{
    return map_get(&phrasebook()->lore, key_of_name(name));
}

const char *ruler_of(const struct phrasebook *book, word_row words)
{
    return map_get(&book->rulers, key_of_words(words));
}

string_list beast_words(const char *key)
{
    const string_list *words = map_get(&phrasebook()->beasts, key_of_name(key));
    return words ? *words : (string_list){0};
}
