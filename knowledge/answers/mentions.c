#include "knowledge/answers/mentions.h"

#include "knowledge/answers/salience.h"
#include "knowledge/language/dictionary.h"
#include "knowledge/language/phrases.h"
#include "knowledge/people/characters.h"
#include "knowledge/world/locale.h"

#include <ctype.h>
#include <math.h>

enum {
    MOST_WORDS = 64,
    EVERYDAY_USES = 25,
    MOST_CHARACTERS_SOUGHT = 4,
    MOST_MEANT = 12,
    SHORTEST_QUESTION = 4
};

/* How much ahead a thing has to be for its rivals not to count. */
#define CLEAR_LEAD 1.0

/* With two typos, "Bloodhorn Village" is as likely another name, and the bot asks back. */
#define LOOK_ALIKE 6.0

/* In nats: about the logarithm of how many such things a player might name. */
static double cost_of_kind(enum thing_kind kind)
{
    static const double costs[THING_KINDS] = {7.5, 6.5, 9.5, 9.5, 10, 7, 4, 2.5, 2.7, 2.3, 2, 1};
    return costs[__builtin_ctz(kind)];
}

struct candidate {
    struct name_match match;
    struct salience salience;
    double rank;
};

typedef LIST_OF(struct candidate) candidate_list;

struct finding {
    const struct inquiry *inquiry;
    const struct names *local_names; /* may be NULL */
    word_row words;
    bool *is_everyday, *is_character;
    candidate_list candidates;
    mention_list mentions;
};

static struct mention *add_mention(struct finding *finding, size_t from, size_t to, struct thing thing,
                                   double cost)
{
    LIST_ADD(finding->inquiry->arena, finding->mentions, (struct mention){from, to, thing.kind, cost});
    if (thing.name)
        LIST_ADD(finding->inquiry->arena, LIST_LAST(finding->mentions).things, thing);
    return &LIST_LAST(finding->mentions);
}

/* A link is "|cffffffff|Hitem:2589:0:0|h[Linen Cloth]|h|r". One word stands in for it, so that the words of a
 * title cannot pass for those of a question. */
static void split_line(struct finding *finding, const char *line)
{
    enum { COLOUR_BYTES = sizeof "|cffffffff" - 1 };
    struct arena *arena = finding->inquiry->arena;
    for (const char *link, *end;; line = end + strlen("]|h") + STARTS_WITH(end + strlen("]|h"), "|r")) {
        link = strstr(line, "|H");
        end = link ? strstr(link, "]|h") : NULL;
        size_t before = end ? (size_t)(link - line) : strlen(line);
        if (end && before >= COLOUR_BYTES && strncmp(link - COLOUR_BYTES, "|c", 2) == 0)
            before -= COLOUR_BYTES;
        const char *text = arena_printf(arena, "%.*s%s", (int)before, line, end ? " link" : "");
        word_row words =
            words_in(arena, names_set_apart(arena, &phrasebook()->terms, finding->local_names, text));
        FOR_EACH (word, words)
            LIST_ADD(arena, finding->words, *word);
        if (!end)
            return;
        enum thing_kind kind = STARTS_WITH(link, "|Hquest:") ? THING_QUEST : THING_ITEM;
        size_t prefix = STARTS_WITH(link, "|Hquest:", "|Hitem:");
        struct thing thing = world_thing(finding->inquiry->world, prefix ? kind : 0,
                                         (uint32_t)strtoul(link + prefix, NULL, 10));
        thing.kind = kind;
        add_mention(finding, finding->words.count - 1, finding->words.count, thing, 0)->is_certain = true;
    }
}

static int find_characters(struct finding *finding)
{
    const struct inquiry *inquiry = finding->inquiry;
    int sought = 0;
    FOR_EACH (word, finding->words) {
        size_t at = (size_t)(word - finding->words.items);
        const char *name = word->stem;
        bool is_asked = inquiry->bot && text_equal(name, text_fold(inquiry->arena, inquiry->bot->name));
        if (is_asked)
            add_mention(finding, at, at + 1, (struct thing){0}, 1);
        int exists = is_asked;
        if (!exists && inquiry->db && !word->is_number && !known_word(phrasebook(), word->plain) &&
            sought++ < MOST_CHARACTERS_SOUGHT)
            exists = is_a_character(inquiry->db, inquiry->arena, name);
        TRY(exists);
        finding->is_character[at] = exists;
        if (exists && !is_asked && at >= SHORTEST_QUESTION) /* it may be said to them */
            add_mention(finding, at, at + 1, (struct thing){0}, cost_of_kind(THING_CHARACTER));
        if (exists)
            add_mention(finding, at, at + 1, (struct thing){THING_CHARACTER, .name = name},
                        cost_of_kind(THING_CHARACTER) + 2);
    }
    return 0;
}

static bool is_one_plain_word(const struct finding *finding, struct name_match match)
{
    const struct word *word = &finding->words.items[match.from];
    return match.to == match.from + 1 && (is_ordinary(word) || is_also_a_name(word));
}

/* So few letters are a typo away from too much. */
static bool is_too_short_to_mistype(const struct finding *finding, struct name_match match)
{
    enum { SHORTEST = 5 };
    return match.to == match.from + 1 && strlen(finding->words.items[match.from].plain) < SHORTEST;
}

static bool follows_the_word_quest(const struct finding *finding, struct name_match match)
{
    return match.from && has_role(phrasebook(), finding->words.items[match.from - 1].plain, "errand");
}

/* Such as "can stay away", which is not meant for the quest "Can't Stay Away". */
static bool is_plain_talk(const struct finding *finding, struct name_match match)
{
    if (follows_the_word_quest(finding, match))
        return false;
    size_t telling = 0;

    for (size_t at = match.from; at < match.to; at++)
        telling += set_has(SMALL_WORDS, finding->words.items[at].hash) ? 0
                   : is_ordinary(&finding->words.items[at])            ? 1
                                                                       : 2;
    return telling < (match.missing || match.slip ? 2U : 1U);
}

static double cost_of_match(struct name_match match)
{
    return match.slip + (match.missing ? 2 + 0.4 * match.missing + 2 * match.is_headless : 0) +
           (match.name->role == OWN_NAME ? 0 : 0.5);
}

/* A character's name is no part or typo of anything else's. */
static void add_candidate(struct finding *finding, struct name_match match)
{
    if (match.to == match.from + 1 &&
        (finding->is_character[match.from] || text_characters(finding->words.items[match.from].stem) == 1) &&
        cost_of_match(match) > 0)
        return;
    struct candidate candidate = {match, salience_of(finding->inquiry, match.name)};
    if (match.name->thing.kind == THING_QUEST && !candidate.salience.is_at_hand &&
        is_plain_talk(finding, match))
        return;

    if ((match.slip && match.missing && is_too_short_to_mistype(finding, match)) ||
        (candidate.salience.is_idle && match.name->role != OWN_NAME))
        return;
    candidate.rank = candidate.salience.total - cost_of_match(match);

    /* What has the very name is meant, however near something like it may be. */
    if (!match.missing && match.name->role == OWN_NAME && !candidate.salience.is_idle &&
        !is_one_plain_word(finding, match))
        candidate.rank += match.slip ? 2 : 20;
    LIST_ADD(finding->inquiry->arena, finding->candidates, candidate);
}

static void add_nickname(struct finding *finding, struct name_match match)
{
    const struct inquiry *inquiry = finding->inquiry;
    thing_list things = inquiry->world
                            ? names_exactly(inquiry->arena, &inquiry->world->names, match.name->thing.name)
                            : (thing_list){0};
    FOR_EACH (thing, things) {
        struct name *name = ARENA_NEW(inquiry->arena, struct name);
        name->thing = *thing;
        match.name = name;
        add_candidate(finding, match);
    }
}

static void add_term(struct finding *finding, struct name_match match, struct thing thing, double cost)
{
    struct mention *mention =
        add_mention(finding, match.from, match.to, thing, cost_of_kind(thing.kind) + match.slip + cost);
    mention->is_loose = true;
    mention->is_certain = thing.kind == THING_EARLIER && !(thing.id & (THING_PLACE | THING_ITEM));
}

static void find_terms(struct finding *finding)
{
    name_matches matches =
        names_matching(finding->inquiry->arena, &phrasebook()->terms, finding->words, finding->is_everyday);
    FOR_EACH (match, matches) {
        struct thing thing = match->name->thing;
        int class_id = 0;
        if (match->missing || (thing.kind == THING_CLASS && class_parse(thing.name, &class_id) < 0))
            continue;
        thing.id += (uint32_t)class_id;

        /* "Hunt" and "lock" are seldom a class. */
        bool is_far_fetched = thing.kind & (THING_CLASS | THING_PROFESSION) &&
                              is_like_english(language_now()) && is_one_plain_word(finding, *match) &&
                              !STARTS_WITH(finding->words.items[match->from].plain, thing.name);
        if (match->slip && is_too_short_to_mistype(finding, *match))
            continue;
        if (thing.kind == THING_NICKNAME)
            add_nickname(finding, *match);
        else
            add_term(finding, *match, thing, 2 * is_far_fetched);
    }
    FOR_EACH (word, finding->words) {
        size_t at = (size_t)(word - finding->words.items);
        if (word->is_number)
            add_mention(finding, at, at + 1,
                        (struct thing){THING_NUMBER,
                                       (uint32_t)MIN(strtoul(word->plain, NULL, 10), UINT16_MAX),
                                       word->plain},
                        cost_of_kind(THING_NUMBER));
    }
}

/* "Where is Zorblax" is still a question of where, which is what lets us say that we do not know. */
static void find_unknown_names(struct finding *finding)
{
    enum { COST = 17 };
    FOR_EACH (word, finding->words) {
        size_t at = (size_t)(word - finding->words.items);
        if (finding->words.count == 1 || !(word->is_latin || isascii(*word->plain)) || word->length <= 2 ||
            word->is_number || finding->is_character[at] || known_word(phrasebook(), word->plain) ||
            is_ordinary(word))
            continue;
        add_mention(finding, at, at + 1, (struct thing){THING_CREATURE}, COST)->unknown = word->plain;
        add_mention(finding, at, at + 1, (struct thing){THING_ITEM}, COST)->unknown = word->plain;
    }
}

static int compare_spans(const struct candidate *a, const struct candidate *b)
{
    if (a->match.from != b->match.from || a->match.to != b->match.to)
        return a->match.from != b->match.from ? COMPARE(a->match.from, b->match.from)
                                              : COMPARE(a->match.to, b->match.to);
    return COMPARE(a->match.name->thing.kind, b->match.name->thing.kind);
}

static int by_span_and_rank(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (compare_spans(a, b))
        return compare_spans(a, b);
    return a->rank != b->rank ? COMPARE(b->rank, a->rank)
                              : COMPARE(a->match.name->thing.id, b->match.name->thing.id);
}

/* "The kobolds" and "a reagent vendor" mean any of them, and call for no question back. */
static bool means_any(const struct finding *finding, const struct candidate *candidate)
{
    const struct name *name = candidate->match.name;
    const struct word *last = &finding->words.items[candidate->match.to - 1];
    return name->thing.kind == THING_CREATURE &&
           (name->role != OWN_NAME || name->thing.npc->spots.count > 2 ||
            (last->key != last->hash && name->thing.npc->loot_id));
}

/* The candidates are of one span and kind, the best first. */
static void settle(struct finding *finding, const struct candidate *best, const struct candidate *end)
{
    struct name_match match = best->match;
    bool is_guess = match.missing && is_one_plain_word(finding, match), is_any = means_any(finding, best);

    /* Titles are made of ordinary words, so a part of one is nothing to go by. Nor is a mistyped part. */
    bool is_far_fetched = match.missing && !best->salience.is_at_hand &&
                          !follows_the_word_quest(finding, match) &&
                          (match.name->thing.kind == THING_QUEST || (match.slip && match.missing > 1));

    bool is_namesake_far =
        match.to == match.from + 1 && finding->is_character[match.from] && !best->salience.is_at_hand;
    bool is_in_the_log = match.name->thing.kind == THING_QUEST && !match.missing &&
                         is_wanted(&finding->inquiry->log, match.name->thing);
    double cost = cost_of_kind(match.name->thing.kind) - is_in_the_log + 6 * is_namesake_far +
                  cost_of_match(match) + (is_guess ? 1.5 : 0) + (is_far_fetched ? 5 : 0) -
                  0.4 * best->salience.total;
    struct mention *mention = add_mention(finding, match.from, match.to, match.name->thing, cost);
    mention->is_part = match.missing &&
                       !(mention->kind == THING_PLACE && !is_guess && is_zone(match.name->thing.site)) &&
                       !(mention->kind == THING_CREATURE && !is_any && best->salience.is_at_hand);
    mention->is_loose = is_one_plain_word(finding, match) || (match.missing && !best->salience.is_at_hand);
    mention->is_unclear =
        (is_guess && !is_any && mention->kind == THING_CREATURE && !best->salience.is_at_hand) ||
        match.slip >= LOOK_ALIKE;
    for (const struct candidate *other = best + 1; other < end && mention->things.count < MOST_MEANT;
         other++) {
        struct thing thing = other->match.name->thing;
        bool is_namesake = text_equal(thing.name, match.name->thing.name);
        bool is_close = other->rank > best->rank - CLEAR_LEAD;
        if ((is_close || (is_namesake && mention->kind != THING_CREATURE)) &&
            !things_have(mention->things, thing.kind, thing.id))
            LIST_ADD(finding->inquiry->arena, mention->things, thing);
        mention->is_unclear |= is_close && !is_namesake && !is_any;
    }
}

static void add_candidates(struct finding *finding, const struct names *names)
{
    name_matches matches =
        names ? names_matching(finding->inquiry->arena, names, finding->words, finding->is_everyday)
              : (name_matches){0};
    FOR_EACH (match, matches)
        if (!match->missing || match->name->role != SORT)
            add_candidate(finding, *match);
}

static void find_names(struct finding *finding)
{
    add_candidates(finding, finding->inquiry->world ? &finding->inquiry->world->names : NULL);
    add_candidates(finding, finding->local_names);
    LIST_SORT(finding->candidates, by_span_and_rank);
    const struct candidate *all = finding->candidates.items;
    for (size_t first = 0, end = 0; first < finding->candidates.count; first = end) {
        while (end < finding->candidates.count && !compare_spans(&all[first], &all[end]))
            end++;
        settle(finding, &all[first], &all[end]);
    }
}

/* The longest that starts at the word, is whole, and could not be English. */
static const struct name_match *local_name_at(name_matches matches, word_row words, size_t at)
{
    const struct name_match *best = NULL;
    FOR_EACH (match, matches) {
        bool is_foreign = false;
        for (size_t i = match->from; match->from == at && i < match->to; i++)
            is_foreign |= !is_in_dictionary(words.items[i].stem);
        if (is_foreign && !match->missing && !match->slip && match->name->role == OWN_NAME &&
            (!best || match->to > best->to))
            best = match;
    }
    return best;
}

/* A question in another language than the realm's may name things as the realm's clients do. */
static const char *with_english_names(const struct inquiry *inquiry, const char *line)
{
    struct arena *arena = inquiry->arena;
    SPEAKING(realm_language());
    const struct names *names = world_local_names(inquiry->world);
    if (!names)
        return line;
    line = names_set_apart(arena, &phrasebook()->terms, names, line);
    word_row words = words_in(arena, line);
    name_matches matches = names_matching(arena, names, words, arena_alloc(arena, words.count));
    struct text text = {.arena = arena};
    for (size_t at = 0; at < words.count; at++) {
        const struct name_match *match = local_name_at(matches, words, at);
        if (!match)
            continue;
        text_addf(&text, "%.*s%s", (int)(words.items[at].start - line), line, match->name->thing.name);
        at = match->to - 1;
        line = words.items[at].start + words.items[at].length;
    }
    text_add(&text, line);
    return text_string(&text);
}

int mentions_in(const struct inquiry *inquiry, const char *line, word_row *words, mention_list *mentions)
{
    struct finding finding = {inquiry, world_local_names(inquiry->world)};
    /* With no spaces round it, the name of whoever is asked would fall apart. */
    const char *after_name =
        inquiry->bot && language_now()->is_unspaced ? after_prefix(line, inquiry->bot->name) : NULL;
    line = after_name ? after_name : line;
    split_line(&finding, language_now() == realm_language() ? line : with_english_names(inquiry, line));
    if (!finding.words.items || finding.words.count > MOST_WORDS)
        return 0;

    finding.is_everyday = arena_alloc(inquiry->arena, finding.words.count);
    finding.is_character = arena_alloc(inquiry->arena, finding.words.count);
    for (size_t at = 0; at < finding.words.count; at++) {
        const struct known_word *known = known_word(phrasebook(), finding.words.items[at].plain);
        finding.is_everyday[at] = known && (known->uses >= EVERYDAY_USES || known->standard.count);
    }
    FOR_EACH (link, finding.mentions)
        finding.words.items[link->from] = (struct word){"", 0, "", "", .gap = GAP_SENTENCE};
    TRY(find_characters(&finding));
    find_terms(&finding);
    find_names(&finding);
    find_unknown_names(&finding);
    *words = finding.words;
    *mentions = finding.mentions;
    return 0;
}
