#include "knowledge/answers/question.h"

#include "core/embedded.h"
#include "core/event.h"
#include "knowledge/world/world.h"

typedef LIST_OF(const char *) word_list;

const char *intent_name(enum intent intent)
{
    static const char *const names[INTENTS] = {"none",     "advice", "giver",   "taker",    "whereabouts",
                                               "service",  "seller", "dropper", "supplier", "dungeon",
                                               "bounties", "news",   "source",  "nemesis"};
    return names[intent];
}

bool is_about_the_world(enum intent intent)
{
    return intent != NO_QUESTION && intent < ASKS_BOUNTIES;
}

static word_list words_of(struct arena *arena, char *text)
{
    word_list words = {0};
    for (const char *word; (word = strsep(&text, " "));)
        if (*word)
            LIST_ADD(arena, words, word);
    return words;
}

/* Short words may only have two letters swapped, or "sells" would also be "tells" and "who" be "why". */
static bool is_spelling_of(const char *typed, const char *word, size_t length)
{
    size_t typed_length = strlen(typed);
    if (is_typo_of(typed, typed_length, word, length))
        return true;
    bool same_letters = length >= 3 && typed_length == length;
    for (size_t i = 0; same_letters && i < length; i++)
        same_letters = strchr(typed, word[i]) && memchr(word, typed[i], length);
    return same_letters && *typed == *word && text_within_a_typo(typed, length, word, length);
}

/* `choices` is "a|b|c", perhaps with a ? after it. */
static bool is_one_of(const char *typed, const char *choices)
{
    for (size_t length; (length = strcspn(choices, "|?")); choices += length + (choices[length] != '\0'))
        if (is_spelling_of(typed, choices, length))
            return true;
    return false;
}

struct span {
    size_t from, to;
};

/* The name is as short as the rest of the pattern allows. */
static bool matches(word_list pattern, size_t part, word_list words, size_t word, struct span *name)
{
    if (part == pattern.count || text_equal(pattern.items[part], "..."))
        return part < pattern.count || word == words.count;
    const char *wanted = pattern.items[part];
    if (text_equal(wanted, "*")) {
        for (*name = (struct span){word, word + 1}; name->to <= words.count; name->to++)
            if (matches(pattern, part + 1, words, name->to, name))
                return true;
        return false;
    }
    if (word < words.count && is_one_of(words.items[word], wanted) &&
        matches(pattern, part + 1, words, word + 1, name))
        return true;
    return strchr(wanted, '?') && matches(pattern, part + 1, words, word, name);
}

/* Whether the words are nothing but a service, such as "the nearest mage trainer" or "repair my gear". */
static bool read_service(word_list words, struct span name, struct question *question)
{
    static const char filler[] =
        "the|a|an|my|our|nearest|closest|class|master|guy|npc|house|path|point|gear|armor|armour|to|nearby|near|me|around|here|get|death|from";
    static const struct {
        const char *words;
        uint32_t service;
    } services[] = {
        {"trainer|trainers|train", SERVICE_TRAINER},
        {"innkeeper|inn|keeper|tavern", SERVICE_INN},
        {"flight|flightmaster|flightpath|fp|fly|taxi", SERVICE_FLIGHT},
        {"repair|repairer|repairs|repaired|repairman", SERVICE_REPAIR},
        {"bank|banker", SERVICE_BANK},
        {"auction|auctioneer|ah", SERVICE_AUCTION},
    };
    uint32_t service = 0;
    int class_id = 0;
    for (size_t i = name.from; i < name.to; i++) {
        const char *word = words.items[i];
        bool is_known = is_one_of(word, filler);
        for (size_t s = 0; !is_known && s < COUNT_OF(services); s++)
            if ((is_known = is_one_of(word, services[s].words)))
                service = services[s].service;
        for (int c = 1; !is_known && c <= LAST_RACE_OR_CLASS; c++) {
            const char *last_word = strrchr(class_name(c), ' ');
            if ((is_known = is_one_of(word, last_word ? last_word + 1 : class_name(c))))
                class_id = c;
        }
        if (!is_known)
            return false;
    }
    question->service = service;
    question->trainer_class = class_id;
    return service != 0;
}

static bool try_pattern(struct arena *arena, char *line, word_list words, struct question *question)
{
    const char *label = strsep(&line, ":");
    enum intent intent = NO_QUESTION;
    while (intent < INTENTS && !text_equal(label, intent_name(intent)))
        intent++;
    word_list pattern = words_of(arena, line);

    for (size_t start = 0; intent < INTENTS && start < words.count; start++) {
        struct span name = {0};
        if (!matches(pattern, 0, words, start, &name))
            continue;
        bool is_service = (intent == ASKS_WHEREABOUTS || intent == ASKS_SERVICE || intent == ASKS_SUPPLIER) &&
                          read_service(words, name, question);
        if (intent == ASKS_SERVICE && !is_service)
            continue;
        struct text subject = {.arena = arena};
        for (size_t i = name.from; i < name.to; i++)
            text_addf(&subject, "%s%s", subject.length ? " " : "", words.items[i]);
        question->intent = is_service ? ASKS_SERVICE : intent;
        question->subject = text_string(&subject);
        return true;
    }
    return false;
}

/* A link is "|cffffffff|Hitem:2589:0:0|h[Linen Cloth]|h|r". Its id is noted, and one word stands in for it,
 * so that the words of a title cannot pass for those of a question. */
static const char *without_link(struct arena *arena, const char *line, struct question *question)
{
    const char *item = strstr(line, "|Hitem:"), *quest = strstr(line, "|Hquest:"),
               *link = item ? item : quest;
    const char *end = link ? strstr(link, "]|h") : NULL;
    if (!end)
        return line;
    *(item ? &question->linked_item : &question->linked_quest) =
        (uint32_t)strtoul(strchr(link, ':') + 1, NULL, 10);
    const char *start = strchr(line, '|');
    end += strlen("]|h");
    return arena_printf(arena, "%.*s link %s", (int)(start - line), line,
                        strncmp(end, "|r", 2) == 0 ? end + 2 : end);
}

struct question question_parse(struct arena *arena, const char *line)
{
    struct question question = {.subject = ""};
    if (strlen(line) > LONGEST_QUESTION)
        return question;
    word_list words = words_of(arena, plain_words(arena, without_link(arena, line, &question)));
    while (words.count > 1 && is_one_of(LIST_LAST(words), "please|pls|plz|anyone|guys|thanks"))
        words.count--;

    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        char *rest = text_equal(file->path, "knowledge/questions/patterns.txt")
                         ? arena_strdup(arena, file->text)
                         : NULL;
        for (char *pattern; (pattern = strsep(&rest, "\n"));)
            if (*pattern && *pattern != '#' && try_pattern(arena, pattern, words, &question))
                return question;
    }
    return question;
}
