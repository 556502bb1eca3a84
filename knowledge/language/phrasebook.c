#include "knowledge/language/phrasebook.h"

#include <ctype.h>
#include <malloc.h>
#include <pthread.h>

#include "core/text.h"

/* An admin's one example has to count among a hundred shipped ones. */
enum { OWN_EXAMPLE_WEIGHT = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena book_arena;
static struct phrasebook in_use;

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
    struct known_word *word = map_ensure(&book_arena, &book->words, KEY(hash_of_word(text)), sizeof *word);
    if (!word->text) {
        *word = (struct known_word){arena_strdup(&book_arena, text), strlen(text)};
        LIST_ADD(&book_arena, book->vocabulary, word);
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
        kinds |= thing_kind_named(word->plain);
    return kinds;
}

static void learn_item(struct arena *scratch, struct phrasebook *book, const struct book_line *line,
                       const char *item)
{
    const char *key = arena_strdup(&book_arena, line->text);
    word_row words = words_in(scratch, item);
    if (!words.count)
        return;
    if (IS_ONE_OF(line->section, "roles", "conditions")) {
        struct known_word *word = learn_word(book, words.items->plain);
        LIST_ADD(&book_arena, word->roles, key);
        word->suits_any_question |= text_equal(line->section, "roles");

    } else if (text_equal(line->section, "spellings")) {
        struct known_word *word = learn_word(book, words.items->plain);
        word_row standard = words_in(&book_arena, key);
        word->standard.count = 0;
        FOR_EACH (part, standard)
            LIST_ADD(&book_arena, word->standard, part->plain);
    } else if (text_equal(line->section, "referring")) {
        names_add(&book_arena, &book->terms, item, OWN_NAME,
                  (struct thing){THING_EARLIER, kinds_named(scratch, key), arena_strdup(&book_arena, item)});
    } else {
        static const enum thing_kind kinds[] = {THING_NICKNAME, THING_SERVICE, THING_PROFESSION, THING_CLASS,
                                                THING_GOODS};
        enum thing_kind kind = kinds[strings_index(
            STRINGS("nicknames", "services", "professions", "classes", "goods"), line->section)];
        names_add(&book_arena, &book->terms, item, OWN_NAME, (struct thing){kind, .name = key});
    }
}

static void learn_definition(struct arena *scratch, struct phrasebook *book, const struct book_line *line)
{
    if (IS_ONE_OF(line->section, "lore", "rulers")) {
        map_put(&book_arena, text_equal(line->section, "lore") ? &book->lore : &book->rulers,
                key_of_name(line->text), arena_strdup(&book_arena, line->value));
        word_row words = text_equal(line->section, "rulers") && islower((unsigned char)*line->text)
                             ? words_in(scratch, line->text)
                             : (word_row){0};
        FOR_EACH (word, words) {
            struct known_word *known = learn_word(book, word->plain);
            LIST_ADD(&book_arena, known->intents, "ruler");
        }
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
    char *term = arena_strdup(&book_arena, heading);
    const char *intent = strsep(&term, " ");
    LIST_ADD(&book_arena, book->labels,
             (struct label){arena_strdup(&book_arena, heading), intent, term,
                            arena_strdup(&book_arena, line->text)});
    return book->labels.count - 1;
}

static token_list tokens_of(struct arena *scratch, const struct phrasebook *book, const char *example)
{
    token_list tokens = {0};
    word_row words = words_in(scratch, example);
    FOR_EACH (word, words) {
        const struct known_word *known = known_word(book, word->plain);
        enum thing_kind kind = thing_kind_named(word->plain);
        const struct thing *pronoun =
            word->length <= 4 ? first_thing(names_exactly(scratch, &book->terms, word->plain), THING_EARLIER)
                              : NULL;
        if ((word->start > example && word->start[-1] == '{') ||
            (pronoun && !(pronoun->id & (THING_PLACE | THING_ITEM))))
            LIST_ADD(scratch, tokens,
                     kind ? (struct token){.kind = kind} : (struct token){word->plain, THING_EARLIER});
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
            LIST_ADD(&book_arena, word->intents, label->intent);
    }
}

static void learn(struct phrasebook *book)
{
    AUTO_ARENA struct arena scratch = {0};
    book_lines lines = shipped_book_lines(&scratch);
    FOR_EACH (line, book->own)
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
    classifier_train(&book_arena, &book->classifier, examples, book->labels.count);
    word_model_train(&book_arena, &book->word_model, examples);
}

const struct phrasebook *phrasebook(void)
{
    pthread_mutex_lock(&lock);
    if (!in_use.labels.count) {
        learn(&in_use);
        malloc_trim(0); /* training takes several times what it leaves */
    }
    pthread_mutex_unlock(&lock);
    return &in_use;
}

void phrasebook_use(book_lines own)
{
    if (!own.count && !in_use.own.count)
        return;
    arena_reset(&book_arena);
    in_use = (struct phrasebook){.own = own};
}

const char *example_of(const char *heading)
{
    FOR_EACH (label, phrasebook()->labels)
        if (text_equal(label->heading, heading))
            return label->first_example;
    return NULL;
}

const char *lore_of(const char *name)
{
    return map_get(&phrasebook()->lore, key_of_name(name));
}

const char *ruler_of(const char *place)
{
    return map_get(&phrasebook()->rulers, key_of_name(place));
}
