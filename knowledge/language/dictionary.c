#include "knowledge/language/dictionary.h"

#include "core/ids.h"
#include "core/map.h"
#include "core/text.h"
#include "knowledge/language/phrases.h"
#include "knowledge/language/topics.h"
#include "knowledge/language/wording.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>

enum { LONGEST_WORD = 40, ROOM = LONGEST_WORD + 8 };

/* A binary search of the built-in text itself, so the dictionary needs no index in memory. */
bool is_in_dictionary(const char *word)
{
    const char *low = dictionary_text, *high = dictionary_text + dictionary_size;
    size_t length = strlen(word);
    while (low < high) {
        const char *entry = low + (high - low) / 2;
        while (entry > low && entry[-1] != '\n')
            entry--;
        int order = strncmp(word, entry, length);
        if (order == 0 && entry[length] == '\n')
            return true;
        if (order > 0)
            low = strchr(entry, '\n') + 1;
        else
            high = entry;
    }
    return false;
}

static bool is_known(const char *word)
{
    uint64_t hash = hash_of_word(word);
    return is_in_dictionary(word) || set_has(COMMON_WORDS, hash) || set_has(HARMLESS_CAPITALS, hash) ||
           set_has(SMALL_WORDS, hash);
}

static bool is_known_respelled(const char *word, respellings changes, bool are_endings)
{
    FOR_EACH (change, changes) {
        const char *at = strlen(word) > 3 ? strstr(word + 3, change->from) : NULL;
        const char *rest = at ? at + strlen(change->from) : NULL;
        if (!at || (are_endings && *rest))
            continue;
        char changed[ROOM];
        snprintf(changed, sizeof changed, "%.*s%s%s", (int)(at - word), word, change->to, rest);
        if (is_known(changed))
            return true;
    }
    return false;
}

/* The apostrophe has to be there: "borin'" is boring, but Borin is not. */
static bool is_known_clipped(const struct word *word)
{
    FOR_EACH (ending, english()->clipped_endings) {
        if (word->start[word->length] != '\'' || !ends_in(word->stem, ending->from))
            continue;
        char whole[ROOM];
        snprintf(whole, sizeof whole, "%.*s%s", (int)(strlen(word->stem) - strlen(ending->from)), word->stem,
                 ending->to);
        if (is_known(whole))
            return true;
    }
    return false;
}

static bool is_known_drawn_out(const char *word, size_t kept)
{
    char shortened[ROOM], *end = shortened;
    for (size_t run; *word; word += run) {
        run = strspn(word, (char[]){*word, '\0'});
        end = mempcpy(end, word, run > 2 ? kept : run);
    }
    *end = '\0';
    return is_known(shortened);
}

/* Of what bots and letters say. The other topics have commands in them, and what players type. */
static id_list words_of_lines(struct arena *arena)
{
    AUTO_ARENA struct arena scratch = {0};
    topic_list topics = shipped_topics(&scratch, language_now());
    struct map seen = {0};
    id_list hashes = {0};
    FOR_EACH (topic, topics) {
        if (topic->is_stand_in ||
            STARTS_WITH(topic->name, "console.", "site.", "script.", "request.", "prompt."))
            continue;
        FOR_EACH (wording, topic->templates) {
            AUTO_ARENA struct arena own = {0};
            word_row words = words_in(&own, wording_words(&own, *wording));
            FOR_EACH (word, words) {
                if (!map_get(&seen, KEY(word->hash)))
                    LIST_ADD(arena, hashes, word->hash);
                map_put(&scratch, &seen, KEY(word->hash), topic);
            }
        }
    }
    ids_sort(hashes);
    return hashes;
}

bool is_in_vocabulary(const struct word *word)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct arena forever;
    static id_list of_lines[MOST_LANGUAGES];
    id_list *hashes = &of_lines[language_now()->index];
    pthread_mutex_lock(&lock);
    *hashes = hashes->count ? *hashes : words_of_lines(&forever);
    pthread_mutex_unlock(&lock);
    return !set_has(FAMOUS_NAMES, word->hash) &&
           (sorted_ids_have(*hashes, word->hash) || set_has(COMMON_WORDS, word->hash) ||
            set_has(SMALL_WORDS, word->hash) || set_has(SLANG, word->hash));
}

bool is_ordinary(const struct word *word)
{
    if (strlen(word->stem) > LONGEST_WORD || set_has(FAMOUS_NAMES, word->key))
        return false;
    /* ICU finds words of several ideographs only in its dictionary. */
    if (!is_like_english(language_now()))
        return is_in_vocabulary(word) || is_in_dictionary(word->stem) ||
               (word->is_ideographic && text_characters(word->stem) > 1);
    if (set_has(COMMON_WORDS, word->hash) || set_has(SMALL_WORDS, word->hash) ||
        set_has(COMMON_WORDS, word->key))
        return true;
    if (word->has_inner_apostrophe) /* "Mor'al" is no moral */
        return false;
    return is_known(word->stem) || is_known_respelled(word->stem, english()->other_spellings, false) ||
           is_known_respelled(word->stem, english()->other_endings, true) ||
           is_known_drawn_out(word->stem, 1) || is_known_drawn_out(word->stem, 2) || is_known_clipped(word);
}

bool is_also_a_name(const struct word *word)
{
    char capitalised[ROOM];
    snprintf(capitalised, sizeof capitalised, "%s", word->stem);
    *capitalised = (char)toupper((unsigned char)*capitalised);
    return is_in_dictionary(capitalised) && !set_has(SMALL_WORDS, word->hash);
}
