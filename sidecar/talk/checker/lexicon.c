/* The world's names in any letter case. Many are also plain English, so each has a standing that says when it
 * counts. Only hashes are kept: eight bytes a name. */
#include "core/text.h"
#include "knowledge/language/dictionary.h"
#include "sidecar/talk/checker/checks.h"

enum standing {
    ALWAYS,     /* "marshal dughan", "linen cloth" */
    IN_ENGLISH, /* "dughan": a piece of a name, which in another language may be a word */
    IN_ANSWERS, /* "young wolf", "wolves across the border" */
    IN_QUOTES,  /* "a new friend" */
    AS_A_DOER,  /* "Stitches drops it" */
    NEVER,
};

enum origin { PLACE, CREATURE, THING, QUEST };

enum {
    STANDING_BITS = 3,
    STANDING_MASK = (1 << STANDING_BITS) - 1,
    MOST_NAME_WORDS = 12,
    SHORTEST_ODD_WORD = 4
};

/* Sorted. Each is a name's hash, with the standing in its lowest bits. */
struct lexicon {
    id_list entries;
};

static uint64_t extend(uint64_t hash, const struct word *word)
{
    return ((hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + word->key) & ~(uint64_t)STANDING_MASK;
}

static bool is_odd(const struct word *word)
{
    return !word->is_number && strlen(word->stem) >= SHORTEST_ODD_WORD && !is_ordinary(word);
}

static enum standing standing_of(const struct word *words, size_t count, enum origin origin)
{
    size_t small = 0, describing = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_odd(&words[i]))
            return ALWAYS;
        small += words[i].is_number || set_has(SMALL_WORDS, words[i].hash);
        describing += set_has(DESCRIBING_WORDS, words[i].hash);
    }
    if (count == 1)
        return origin == CREATURE && !small ? AS_A_DOER : NEVER;
    if (count - small < 2 || (origin == QUEST && count < small + describing + 2))
        return IN_QUOTES;
    bool may_be_chance = origin == QUEST || small || set_has(DESCRIBING_WORDS, words->hash);
    return may_be_chance && origin != PLACE ? IN_ANSWERS : ALWAYS;
}

static void add_name(struct arena *arena, struct lexicon *lexicon, const char *name, enum origin origin)
{
    AUTO_ARENA struct arena scratch = {0};
    word_row row = words_in(&scratch, name);
    if (!row.count)
        return;
    size_t article = row.count > 1 && (strings_have(english()->the, row.items->plain) ||
                                       strings_have(english()->a, row.items->plain));
    const struct word *words = row.items + article;
    size_t count = MIN(row.count - article, (size_t)MOST_NAME_WORDS);

    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        hash = extend(hash, &words[i]);
        if (count > 1 && origin <= CREATURE && is_odd(&words[i]))
            LIST_ADD(arena, lexicon->entries, extend(0, &words[i]) | IN_ENGLISH);
    }
    enum standing standing = standing_of(words, count, origin);
    if (standing != NEVER)
        LIST_ADD(arena, lexicon->entries, hash | standing);
}

static void add_world(struct arena *arena, struct lexicon *lexicon, const struct world *world)
{
    FOR_EACH (item, world->names.all) {
        struct thing thing = (*item)->thing;
        if ((*item)->role == OWN_NAME && thing.kind != THING_PLACE)
            add_name(arena, lexicon, thing.name,
                     thing.kind == THING_CREATURE ? CREATURE
                     : thing.kind == THING_ITEM   ? THING
                     : thing.kind == THING_QUEST  ? QUEST
                                                  : PLACE);
    }

    /* A sub-zone may be called "The Great Sea", which is as often no name at all. */
    FOR_EACH (site, world->geography.sites)
        if ((*site)->zone && !is_zone(*site))
            add_name(arena, lexicon, (*site)->name, CREATURE);
    /* A map cannot be walked through, but these ids have 16 bits. */
    for (uint32_t id = 0; id <= UINT16_MAX; id++) {
        const struct zone *zone = zone_with_id(&world->geography, id);
        const struct game_map *map = map_get(&world->geography.maps, KEY(id));
        if (zone && zone->id == id)
            add_name(arena, lexicon, zone->name, PLACE);
        if (map)
            add_name(arena, lexicon, map->name, PLACE);
    }
}

const struct lexicon *lexicon_new(struct arena *arena, const struct world *world)
{
    SPEAKING(english());
    AUTO_ARENA struct arena scratch = {0};
    struct lexicon all = {0};
    for (const struct capital *capital = capitals; capital->name; capital++)
        add_name(&scratch, &all, capital->name, PLACE);
    if (world)
        add_world(&scratch, &all, world);
    ids_sort(all.entries);

    /* Of names that are alike, the strictest comes first and is kept. */
    size_t count = 0;
    FOR_EACH (entry, all.entries)
        if (!count || (all.entries.items[count - 1] ^ *entry) > STANDING_MASK)
            all.entries.items[count++] = *entry;
    struct lexicon *lexicon = ARENA_NEW(arena, struct lexicon);
    lexicon->entries.items = (uint64_t *)arena_copy(arena, all.entries.items, count * sizeof(uint64_t));
    lexicon->entries.count = lexicon->entries.capacity = count;
    return lexicon;
}

static int by_name(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a >> STANDING_BITS, *(const uint64_t *)b >> STANDING_BITS);
}

static enum standing look_up(const struct lexicon *lexicon, uint64_t hash)
{
    const uint64_t *entry =
        bsearch(&hash, lexicon->entries.items, lexicon->entries.count, sizeof hash, by_name);
    return entry ? (enum standing)(*entry & STANDING_MASK) : NEVER;
}

static bool counts(const struct checking *checking, enum standing standing, size_t at, size_t count)
{
    const struct word *word = &checking->line.items[at], *next = word_after(checking->line, at);
    bool is_quoted = word->opens_quote || (word->gap == GAP_SPACE && word[-1].opens_quote);
    if (count == 1 && checking->grounds->is_casual && set_has(SLANG, word->hash))
        return false;
    switch (standing) {
    case ALWAYS:
        return count > 1 || !is_ordinary(word);
    case IN_ENGLISH: /* an ordinary word may share its key with a name, as "nil" does with "Nils" */
        return language_now() == english() && !is_ordinary(word);
    case IN_ANSWERS:
        return is_quoted || language_now() != english() || is_an_answer(checking) ||
               sentence_has(checking->line, word, TRADE_WORDS);
    case IN_QUOTES:
        return is_quoted;
    case AS_A_DOER:
        return word->gap == GAP_SENTENCE && word->is_capitalised && next &&
               set_has(DEEDS_OF_PEOPLE, next->hash);
    default:
        return false;
    }
}

const char *check_world_names(const struct checking *checking)
{
    for (size_t start = 0; checking->lexicon && start < checking->line.count; start++) {
        const struct word *words = &checking->line.items[start];
        uint64_t hash = 0;
        size_t longest = 0;
        bool is_idiom = true;
        for (size_t count = 1; count <= MOST_NAME_WORDS && start + count <= checking->line.count; count++) {
            if (count > 1 && words[count - 1].gap > GAP_SPACE)
                break;
            hash = extend(hash, &words[count - 1]);
            is_idiom &= checking->is_idiom[start + count - 1];
            if (!is_idiom && counts(checking, look_up(checking->lexicon, hash), start, count) &&
                !row_holds(checking->given, words, count))
                longest = count;
        }
        if (longest)
            return objection_to(checking, "names", start, longest);
    }
    return NULL;
}
