#include "knowledge/language/glossary.h"

#include "core/heap.h"
#include "core/text.h"
#include "knowledge/language/genders.h"
#include "knowledge/language/words.h"

#include <stdatomic.h>

struct translation {
    uint64_t hash; /* of the English */
    const char *local;
    uint32_t order;
    uint16_t kinds, other_kinds; /* of the things that are called so, and of namesakes that are not */
};

static struct glossary *_Atomic in_use[MOST_LANGUAGES];

void glossary_add(struct glossary *glossary, enum thing_kind kind, const char *name, const char *local)
{
    if (!name || !local || !*name || !text_words(local) || strchr(local, '|'))
        return;
    /* On the heap, since a list that grows in an arena leaves its earlier sizes behind. */
    if (glossary->entries.count == glossary->entries.capacity) {
        glossary->entries.capacity = 2 * glossary->entries.capacity + 1024;
        glossary->entries.items = must_have(
            reallocarray(glossary->entries.items, glossary->entries.capacity, sizeof(struct translation)));
    }
    glossary->entries.items[glossary->entries.count] =
        (struct translation){hash_of_word(name), arena_strdup(&glossary->arena, local),
                             (uint32_t)glossary->entries.count, (uint16_t)kind};
    glossary->entries.count++;
}

static int by_hash(const void *left, const void *right)
{
    return COMPARE(((const struct translation *)left)->hash, ((const struct translation *)right)->hash);
}

static int by_hash_and_order(const void *left, const void *right)
{
    const struct translation *a = left, *b = right;
    return a->hash != b->hash ? by_hash(a, b) : COMPARE(a->order, b->order);
}

void glossary_use(const struct language *language, struct glossary *glossary)
{
    LIST_SORT(glossary->entries, by_hash_and_order);
    size_t count = 0;
    FOR_EACH (entry, glossary->entries) {
        struct translation *first = count ? &glossary->entries.items[count - 1] : NULL;
        if (!first || first->hash != entry->hash)
            glossary->entries.items[count++] = *entry;
        else
            *(text_equal(first->local, entry->local) ? &first->kinds : &first->other_kinds) |= entry->kinds;
    }
    glossary->entries.count = count;
    in_use[language->index] = memcpy(must_allocate(1, sizeof *glossary), glossary, sizeof *glossary);
    *glossary = (struct glossary){0};
}

bool has_glossary(const struct language *language)
{
    return in_use[language->index];
}

void glossary_free(struct glossary *glossary)
{
    arena_reset(&glossary->arena);
    free(glossary->entries.items);
}

void glossaries_drop(void)
{
    for (size_t i = 0; i < MOST_LANGUAGES; i++) {
        struct glossary *glossary = atomic_exchange(&in_use[i], NULL);
        if (glossary)
            glossary_free(glossary);
        free(glossary);
    }
}

static const struct translation *translation_of(const char *name)
{
    const struct glossary *glossary = in_use[language_now()->index];
    if (!name || !glossary || !glossary->entries.count ||
        (!strchr(name, ' ') && gender_of(name) != NO_CHARACTER))
        return NULL;
    return bsearch(&(struct translation){hash_of_word(name)}, glossary->entries.items,
                   glossary->entries.count, sizeof(struct translation), by_hash);
}

const char *local_name(const char *name)
{
    const struct translation *found = translation_of(name);
    return found ? found->local : name;
}

bool is_safe_to_link(enum thing_kind kind, const char *name)
{
    const struct translation *found = translation_of(name);
    return !found || text_equal(found->local, name) || found->kinds & ~found->other_kinds & kind;
}
