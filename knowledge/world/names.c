#include "knowledge/world/names.h"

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

bool is_typo_of(const char *typed, size_t typed_length, const char *word, size_t word_length)
{
    if (typed_length == word_length && memcmp(typed, word, word_length) == 0)
        return true;
    return word_length >= 5 && *typed == *word && !isdigit((unsigned char)*word) &&
           text_within_a_typo(typed, typed_length, word, word_length);
}

void names_add(struct arena *arena, name_index *index, const char *name, const void *thing)
{
    AUTO_ARENA struct arena scratch = {0};
    LIST_ADD(arena, *index,
             (struct name_entry){arena_strdup(arena, plain_words(&scratch, name)), name, thing});
}

static const char *without_article(const char *words)
{
    static const char *const articles[] = {"the ", "a ", "an ", "some "};
    for (size_t i = 0; i < COUNT_OF(articles); i++)
        if (*words == *articles[i] && strncmp(words, articles[i], strlen(articles[i])) == 0)
            return words + strlen(articles[i]);
    return words;
}

/* Spaces do not count: people type "zul farrak" for Zul'Farrak. */
static bool is_form_of(const char *typed, const char *name)
{
    name = without_article(name);
    while (*typed == ' ' || *name == ' ' || (*typed && *typed == *name)) {
        bool same = *typed == *name;
        typed += same || *typed == ' ';
        name += same || *name == ' ';
    }
    return !*name && (!*typed || strcmp(typed, "s") == 0 || strcmp(typed, "es") == 0);
}

static bool is_part_of(const char *typed, const char *name)
{
    for (const char *at = name; (at = strstr(at, typed)); at++) {
        char after = at[strlen(typed)];
        if ((at == name || at[-1] == ' ') && (!after || after == ' '))
            return strlen(typed) >= 4;
    }
    return false;
}

static bool is_mistyped(const char *typed, const char *name)
{
    name = without_article(name);
    while (*typed && *typed == *name) {
        size_t typed_length = strcspn(typed, " "), name_length = strcspn(name, " ");
        if (!is_typo_of(typed, typed_length, name, name_length))
            return false;
        typed += typed_length + (typed[typed_length] != '\0');
        name += name_length + (name[name_length] != '\0');
    }
    return !*typed && !*name;
}

name_index names_find(struct arena *arena, const name_index *index, const char *words)
{
    static bool (*const tests[])(const char *typed, const char *name) = {text_equal, is_form_of, is_part_of,
                                                                         is_mistyped};
    name_index found = {0};
    for (size_t test = 0; *words && !found.count && test < COUNT_OF(tests); test++) {
        const char *typed = test ? without_article(words) : words;
        FOR_EACH (entry, *index)
            if (tests[test](typed, entry->words))
                LIST_ADD(arena, found, *entry);
    }
    return found;
}
