#include "sidecar/talk/tidy/passes.h"

#include "core/error.h"
#include "core/text.h"
#include "knowledge/language/manner.h"
#include "knowledge/language/phrases.h"

#include <ctype.h>

static const struct word *verb_after(word_row row, const struct word *subject)
{
    const struct word *next = ahead(row, subject, 1);
    return plays(next, "adverb") && !is_in(next, SAYING) ? ahead(row, next, 1) : next;
}

static bool is_a_pronoun(const struct word *subject)
{
    return plays(subject, "I") || plays(subject, "he") || plays(subject, "she");
}

static bool is_inflected(const struct word *verb)
{
    return verb && verb->stem == verb->plain && !plays(verb, "not inflected") &&
           (plays(verb, "present") || plays(verb, "past"));
}

/* "Thanks, Gruk!" and "Gruk, how are you?" are somebody else's words. */
static bool is_hailed(word_row row, const struct word *name)
{
    if (ahead(row, name, 1) || (name->gap != GAP_SENTENCE && plays(name - 1, "before own name")))
        return false;
    bool goes_on = name < &LIST_LAST(row) && name[1].gap == GAP_CLAUSE;
    if (goes_on && plays(name + 1, "after own name"))
        return false;
    return name->gap == GAP_SENTENCE ? goes_on : name->gap == GAP_CLAUSE || !sentence_has(row, name, MYSELF);
}

/* A bot may give its name ("Gruk, at your service"), but does not tell what somebody of that name does. */
static bool tells_of_the_speaker(word_row row, const struct word *name)
{
    const struct word *verb = verb_after(row, name), *before = word_before(name);
    bool is_role = before && before->gap == GAP_SENTENCE && plays(before, "as");
    if (is_hailed(row, name) || is_inflected(verb) || is_role || is_in(before, SAYING))
        return true;
    if (sentence_has(row, name, MYSELF))
        return false;
    if (name->gap == GAP_SENTENCE)
        return verb ? !plays(verb, "introducing") && !plays(ahead(row, verb, 2), "name")
                    : sentence_has(row, name, STORY_GESTURES) || sentence_has(row, name, SAYING);
    return is_in(verb, SAYING) || plays(verb, "supposing");
}

/* A "he" or "she" that nothing has led up to can only be the speaker or the listener, seen from outside. */
static bool dangles(word_row row, const struct word *pronoun, const struct voices *voices)
{
    /* "He owes me" is of somebody else, but in "I size her up" the listener is meant. */
    bool is_object = plays(pronoun, "him or her") && pronoun->gap != GAP_SENTENCE;
    if (voices->has_third_party || (!is_object && sentence_has(row, pronoun, MYSELF)))
        return false;
    for (const struct word *word = row.items; word < pronoun; word++) {
        bool is_name = word->is_capitalised && word->gap != GAP_SENTENCE && !plays(word, "I") &&
                       !is_among(word, voices->others);
        if (is_name || plays(word, "antecedent"))
            return false;
    }
    return true;
}

static bool opens_narration(word_row row, const struct word *word, const struct voices *voices)
{
    const struct word *verb = verb_after(row, word), *next = ahead(row, word, 1);
    if (is_among(word, voices->speaker) && (word->is_capitalised || !word->is_latin))
        return tells_of_the_speaker(row, word);
    if (voices->is_small_talk && is_among(word, voices->others) && word->is_capitalised)
        return is_inflected(verb) || plays(verb, "after a subject") || word->stem != word->plain;
    if (plays(word, "third person") && dangles(row, word, voices))
        return true;
    /* ", I mutter" */
    if (word->gap == GAP_CLAUSE && is_a_pronoun(word) && word->stem == word->plain && is_in(verb, SAYING) &&
        !plays(verb, "asking") && (!ahead(row, verb, 1) || plays(ahead(row, verb, 1), "manner")))
        return true;
    /* In a talk between two, "the orc" is the speaker. */
    return voices->is_small_talk && !voices->has_third_party &&
           is_listed(word->plain, language_now(), language_now()->the) && is_among(next, voices->calling) &&
           next->key == next->hash && !sentence_has(row, word, MYSELF);
}

static const char *names_of(struct arena *arena, const struct voices *voices)
{
    return arena_printf(arena, "%s %s", voices->speaker ? voices->speaker : "",
                        voices->others ? voices->others : "");
}

/* "Tipping my hat, good day": in the whole sentence, the speech would outweigh the stage direction. */
static bool opens_with_a_direction(struct arena *arena, word_row row, const struct word *first,
                                   const struct voices *voices)
{
    if (first->gap != GAP_SENTENCE || !plays(first, "opening a direction"))
        return false;
    size_t count = 1;
    while (ahead(row, first, count))
        count++;
    SPEAKING(voices->language);
    return reads_as(NARRATION, as_written(arena, first, count), names_of(arena, voices));
}

/* The rules know who is there, and the classifier knows how stories are worded. */
static bool is_narrated(struct arena *arena, const char *text, const struct voices *voices)
{
    word_row row = words_in(arena, text);
    FOR_EACH (word, row)
        if (opens_narration(row, word, voices) || opens_with_a_direction(arena, row, word, voices))
            return true;
    SPEAKING(voices->language);
    return reads_as(NARRATION, text, names_of(arena, voices));
}

/* "Good day. No, too stiff. Hello.": a sentence that takes one back, and then another try. */
static bool starts_over(word_row row)
{
    bool took_back = false;
    FOR_EACH (word, row) {
        if (word == row.items || word->gap != GAP_SENTENCE)
            continue;
        if (took_back)
            return true;
        took_back = plays(word, "taking back") && word < &LIST_LAST(row) && word[1].gap == GAP_CLAUSE;
    }
    return false;
}

bool is_reasoning(struct arena *arena, const char *line, const struct voices *voices)
{
    if (starts_over(words_in(arena, line)))
        return true;
    SPEAKING(voices->language);
    return reads_as(REASONING, line, names_of(arena, voices));
}

struct narrative {
    struct text told, said; /* outside and inside the quotation marks */
    bool has_tag;           /* a speech has "he says" or the like after it */
    bool has_lead_in;       /* a speech comes after a colon or a comma */
    bool has_loose_speech;  /* a speech stands as a sentence of its own */
};

/* The comma before a tag stands for a full stop, unless the sentence goes on after the tag. */
static void end_sentence(struct text *said)
{
    if (said->length && said->bytes[said->length - 1] == ',')
        said->bytes[said->length - 1] = '.';
}

static void add_speech(struct narrative *story, const char *speech, const char *after)
{
    char *before = text_trim(arena_strdup(story->told.arena, text_string(&story->told)));
    bool starts_sentence = !*before || strchr(".!?", before[strlen(before) - 1]);
    after += strspn(after, " ");
    story->has_lead_in |= ends_in(before, ":") || ends_in(before, ",");
    story->has_loose_speech |= starts_sentence;
    story->has_tag |= starts_sentence &&
                      (islower((unsigned char)*after) || *after == ',' || (*after && ends_in(speech, ",")));

    struct text *said = &story->said;
    if (starts_sentence)
        end_sentence(said);
    text_addf(said, "%s%s", said->length ? " " : "", speech);
    text_add(&story->told, ". ");
}

static struct narrative story_in(struct arena *arena, const char *line, const char *given)
{
    struct narrative story = {.told = {.arena = arena}, .said = {.arena = arena}};
    word_row grounds = words_in(arena, given);
    for (char *rest = arena_strdup(arena, line); rest;) {
        text_add(&story.told, strsep(&rest, "\""));
        const char *quoted = rest ? text_trim(strsep(&rest, "\"")) : "";
        word_row words = words_in(arena, quoted);
        if (!*quoted || !words.count)
            continue;
        const char *after = rest ? rest : "";
        bool is_title = row_holds(grounds, words.items, words.count) && strchr(given, '"');
        if (!is_title && (strchr(",.!?-", quoted[strlen(quoted) - 1]) || ends_in(quoted, "。") || !*after))
            add_speech(&story, quoted, after);
        else
            text_add(&story.told, quoted);
    }
    end_sentence(&story.said);
    return story;
}

/* Whether anybody but the speaker does something in the story, and so may be the one who is quoted. */
static bool has_other_actor(word_row told, const struct voices *voices)
{
    bool has_he = false, has_she = false;
    FOR_EACH (word, told) {
        has_he |= plays(word, "he");
        has_she |= plays(word, "she");
        const struct word *verb = verb_after(told, word);
        bool is_named = is_among(word, voices->others) && word->stem == word->plain;
        bool is_speaker = is_among(word, voices->speaker) || is_among(word, voices->calling) ||
                          is_a_pronoun(word) || plays(word, "joining");
        bool speaks =
            is_in(verb, SAYING) && (is_inflected(verb) || plays(verb, "said") || plays(word, "you"));
        if (is_named && (is_inflected(verb) || is_in(word_before(word), SAYING)))
            return true;
        if (plays(word, "calling") && !is_speaker && !is_among(word, voices->their_callings))
            return true;
        if (speaks && !is_speaker && !plays(word, "adverb"))
            return true;
    }
    return has_he && has_she;
}

/* With no word between two quotations, nothing says that the same mouth speaks both. */
static bool has_two_turns(struct arena *arena, const char *line)
{
    word_row row = words_in(arena, line);
    for (size_t i = 1; i < row.count; i++) {
        int marks = 0;
        for (const char *c = row.items[i - 1].start + row.items[i - 1].length; c < row.items[i].start; c++)
            marks += *c == '"';
        if (marks > 1)
            return true;
    }
    return CONTAINS(line, ".' '", "!' '", "?' '");
}

const char *without_narration(struct arena *arena, const char *line, const struct voices *voices)
{
    if (has_two_turns(arena, line)) {
        error_set("the reply is two speakers' turns");
        return NULL;
    }
    struct narrative story = story_in(arena, line, voices->given);
    word_row told = words_in(arena, text_string(&story.told));
    bool is_personal = false, is_hearsay = false,
         is_story = is_narrated(arena, text_string(&story.told), voices);
    FOR_EACH (word, told) {
        is_personal |= is_in(word, MYSELF) || plays(word, "you") || plays(word, "your");
        is_hearsay |= plays(word, "hearsay");
    }
    bool is_loose = story.has_loose_speech && told.count;
    if (!is_story && !story.has_tag && !is_loose && !(story.has_lead_in && !is_personal))
        return line;
    /* Otherwise the words outside may be the speaker's own, and the quotation somebody else's. */
    bool is_certain = is_story || (story.has_tag && !is_hearsay);
    const char *said = text_string(&story.said);
    if (*said && is_certain && !has_other_actor(told, voices) && !is_narrated(arena, said, voices))
        return said;
    error_set("the reply is narration");
    return NULL;
}
