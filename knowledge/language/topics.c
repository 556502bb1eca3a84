#include "knowledge/language/topics.h"

#include "core/embedded.h"
#include "core/error.h"
#include "core/map.h"
#include "core/text.h"

#include <pthread.h>
#include <stdatomic.h>
#include <xxhash.h>

#define ENGLISH_LINES "@(knowledge/language/english/lines/*|handlers/*/*lines).txt"

struct shelf {
    topic_list topics;
    struct map by_name;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena shelf_arena;
static struct shelf shelves[MOST_LANGUAGES];
static atomic_bool is_stocked[MOST_LANGUAGES];
static bool is_player_style;

static struct map_key key_of(const char *name)
{
    return KEY(XXH64(name, strlen(name), 0));
}

static struct shelf shelf_of(struct arena *arena, topic_list topics)
{
    struct shelf shelf = {topics};
    FOR_EACH (topic, topics)
        map_put(arena, &shelf.by_name, key_of(topic->name), topic);
    return shelf;
}

static void read_heading(struct arena *arena, char *heading, topic_list *topics)
{
    struct topic topic = {.name = strsep(&heading, "]")};
    for (const char *slot; (slot = strsep(&heading, " "));)
        if (*slot)
            LIST_ADD(arena, topic.slots, slot);
    LIST_ADD(arena, *topics, topic);
}

static topic_list read_embedded(struct arena *arena, const char *pattern)
{
    topic_list topics = {0};
    FOR_EACH_EMBEDDED (file, pattern) {
        for (char *rest = arena_strdup(arena, file->text); rest;) {
            char *line = text_trim(strsep(&rest, "\n"));
            if (*line == '[')
                read_heading(arena, line + 1, &topics);
            else if (*line && *line != '#' && topics.count)
                LIST_ADD(arena, LIST_LAST(topics).templates, line);
        }
    }
    return topics;
}

static topic_list english_topics;

static void read_english(void)
{
    static struct arena forever;
    english_topics = read_embedded(&forever, ENGLISH_LINES);
}

/* NULL if the topic is no voice's, or is the plain one's. */
static const char *plain_twin(struct arena *arena, const char *name)
{
    const char *twin = after_prefix(name, "voice.") ? arena_printf(arena, "voice.plain%s", strrchr(name, '.'))
                       : after_prefix(name, "prompt.examples.") ? "prompt.examples.plain"
                                                                : name;
    return text_equal(twin, name) || text_equal(name, "prompt.examples.player") ? NULL : twin;
}

bool is_optional_topic(struct arena *arena, const char *name)
{
    return plain_twin(arena, name) || IS_ONE_OF(name, "prompt.task.answer", "prompt.task.talk");
}

topic_list shipped_topics(struct arena *arena, const struct language *language)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_english);
    topic_list topics = {
        (void *)arena_copy(arena, english_topics.items, english_topics.count * sizeof(struct topic)),
        english_topics.count, english_topics.count};
    if (is_like_english(language))
        return topics;

    AUTO_ARENA struct arena scratch = {0};
    struct shelf own = shelf_of(
        &scratch,
        read_embedded(arena, arena_printf(&scratch, "knowledge/language/%s/lines/*", language->folder)));
    FOR_EACH (topic, topics) {
        const struct topic *found = map_get(&own.by_name, key_of(topic->name));
        const char *other = after_prefix(topic->name, "player.");
        other = other ? other : plain_twin(&scratch, topic->name);
        topic->is_stand_in = !found;
        found = found || !other ? found : map_get(&own.by_name, key_of(other));
        topic->templates = found ? found->templates : topic->templates;
    }
    return topics;
}

/* Each topic takes the wordings of player.TOPIC, if there is one, and every voice the plain one's. */
static void restyle_as_players(struct shelf *shelf)
{
    FOR_EACH (topic, shelf->topics) {
        AUTO_ARENA struct arena scratch = {0};
        const char *twin = after_prefix(topic->name, "voice.") ? plain_twin(&scratch, topic->name) : NULL;
        const struct topic *casual =
            map_get(&shelf->by_name, key_of(arena_printf(&scratch, "player.%s", twin ? twin : topic->name)));
        if (casual)
            *topic = (struct topic){topic->name, topic->slots, casual->templates, casual->is_own};
    }
}

static void stock(const struct language *language, topic_list topics)
{
    shelves[language->index] = shelf_of(&shelf_arena, topics);
    if (is_player_style)
        restyle_as_players(&shelves[language->index]);
    is_stocked[language->index] = true;
}

static const struct shelf *shelf_now(void)
{
    const struct language *language = language_now();
    if (!is_stocked[language->index]) {
        pthread_mutex_lock(&lock);
        if (!is_stocked[language->index])
            stock(language, shipped_topics(&shelf_arena, language));
        pthread_mutex_unlock(&lock);
    }
    return &shelves[language->index];
}

const topic_list *line_topics(void)
{
    return &shelf_now()->topics;
}

const struct topic *topic_named(const char *name)
{
    return map_get(&shelf_now()->by_name, key_of(name));
}

struct topic *topic_among(topic_list topics, const char *name)
{
    FOR_EACH (topic, topics)
        if (text_equal(topic->name, name))
            return topic;
    return NULL;
}

void topics_use(topic_list topics, bool speak_as_players)
{
    arena_reset(&shelf_arena);
    for (size_t i = 0; i < MOST_LANGUAGES; i++)
        is_stocked[i] = false;
    is_player_style = speak_as_players;
    stock(realm_language(), topics);
}

int no_such_topic(const char *name)
{
    AUTO_ARENA struct arena arena = {0};
    topic_list topics = shipped_topics(&arena, english());
    struct guess guess = {.typed = name};
    FOR_EACH (topic, topics)
        guess_offer(&guess, topic->name, topic->name);
    return guess.meant ? errorf(-EBADMSG, "there is no topic '%s'; did you mean %s?", name, guess.meant)
                       : errorf(-EBADMSG, "there is no topic '%s'", name);
}
