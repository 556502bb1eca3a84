#include "knowledge/lines.h"

#include "core/embedded.h"
#include "core/text.h"

#include <assert.h>
#include <pthread.h>
#include <xxhash.h>

static struct arena forever;
static topic_list topics;

static void read_heading(char *heading)
{
    struct topic topic = {.name = strsep(&heading, "]")};
    for (const char *slot; (slot = strsep(&heading, " "));)
        if (*slot)
            LIST_ADD(&forever, topic.slots, slot);
    LIST_ADD(&forever, topics, topic);
}

static void read_topics(void)
{
    static const char folder[] = "knowledge/lines/";
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (strncmp(file->path, folder, strlen(folder)) != 0)
            continue;
        for (char *rest = arena_strdup(&forever, file->text); rest;) {
            char *line = text_trim(strsep(&rest, "\n"));
            if (*line == '[')
                read_heading(line + 1);
            else if (*line && *line != '#' && topics.count)
                LIST_ADD(&forever, LIST_LAST(topics).templates, line);
        }
    }
}

const topic_list *line_topics(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_topics);
    return &topics;
}

static const struct slot *find_slot(const struct slot *slots, const char *name, size_t length)
{
    for (; slots->name; slots++)
        if (strlen(slots->name) == length && strncmp(slots->name, name, length) == 0)
            return slots;
    return NULL;
}

static const struct topic *topic_named(const char *name)
{
    const topic_list *all = line_topics();
    FOR_EACH (topic, *all)
        if (text_equal(topic->name, name))
            return topic;
    return NULL;
}

bool line_topic_exists(const char *topic)
{
    return topic_named(topic) != NULL;
}

static const struct topic *find_topic(const char *name, const struct slot *slots)
{
    const struct topic *topic = topic_named(name);
    assert(topic && "no such topic");
    FOR_EACH (promised, topic->slots)
        assert(find_slot(slots, *promised, strcspn(*promised, "?")) && "a topic's slot was not given");
    return topic;
}

static const char *value_at(const char *brace, const struct slot *slots)
{
    const struct slot *slot = find_slot(slots, brace + 1, strcspn(brace + 1, "}"));
    return slot ? slot->value : NULL;
}

static bool can_fill(const char *template, const struct slot *slots)
{
    for (const char *brace = template; (brace = strchr(brace, '{')); brace++)
        if (!strchr(brace, '}') || !value_at(brace, slots))
            return false;
    return true;
}

static const char *fill(struct arena *arena, const char *template, const struct slot *slots)
{
    struct text line = {.arena = arena};
    for (const char *brace; (brace = strchr(template, '{')); template = strchr(brace, '}') + 1) {
        text_add_bytes(&line, template, (size_t)(brace - template));
        for (char *rest = text_plain(arena, value_at(brace, slots)); rest;)
            text_add(&line, strsep(&rest, "|"));
    }
    text_add(&line, template);
    return text_string(&line);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Walks the templates with a stride that shares no factor with their count, so it meets each once. */
static size_t index_for(const char *topic, struct choice choice, size_t count)
{
    uint64_t hash = XXH64(topic, strlen(topic), choice.seed);
    uint64_t stride = (hash >> 32) % count + 1;
    while (common_divisor(stride, count) != 1)
        stride++;
    return (hash % count + choice.turn % count * stride) % count;
}

const char *line_for(struct arena *arena, const char *topic, struct choice choice, const struct slot *slots)
{
    const struct topic *found = find_topic(topic, slots);
    LIST_OF(const char *) usable = {0};
    FOR_EACH (template, found->templates)
        if (can_fill(*template, slots))
            LIST_ADD(arena, usable, *template);
    assert(usable.count && "no template does without the unknown slots");
    return fill(arena, usable.items[index_for(topic, choice, usable.count)], slots);
}
