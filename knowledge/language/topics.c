#include "knowledge/language/topics.h"

#include "core/embedded.h"
#include "core/error.h"
#include "core/file.h"
#include "core/map.h"
#include "core/text.h"
#include "knowledge/language/proviso.h"

#include <pthread.h>
#include <xxhash.h>

enum { LARGEST_FILE = 4 * 1024 * 1024, LONGEST_WORDING = 1000 };

#define SHIPPED_LINES "@(knowledge/language/english/lines/*|handlers/*/*lines).txt"

static struct arena forever;
static topic_list shipped, in_use;

static struct arena index_arena;
static struct map by_name;

static struct map_key key_of(const char *name)
{
    return KEY(XXH64(name, strlen(name), 0));
}

static void put_in_use(topic_list topics)
{
    arena_reset(&index_arena);
    by_name = (struct map){0};
    in_use = topics;
    FOR_EACH (topic, in_use)
        map_put(&index_arena, &by_name, key_of(topic->name), topic);
}

static void read_heading(char *heading)
{
    struct topic topic = {.name = strsep(&heading, "]")};
    for (const char *slot; (slot = strsep(&heading, " "));)
        if (*slot)
            LIST_ADD(&forever, topic.slots, slot);
    LIST_ADD(&forever, shipped, topic);
}

static void read_shipped(void)
{
    FOR_EACH_EMBEDDED (file, SHIPPED_LINES) {
        for (char *rest = arena_strdup(&forever, file->text); rest;) {
            char *line = text_trim(strsep(&rest, "\n"));
            if (*line == '[')
                read_heading(line + 1);
            else if (*line && *line != '#' && shipped.count)
                LIST_ADD(&forever, LIST_LAST(shipped).templates, line);
        }
    }
    put_in_use(shipped);
}

const topic_list *line_topics(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_shipped);
    return &in_use;
}

static struct topic *find(const topic_list *topics, const char *name)
{
    FOR_EACH (topic, *topics)
        if (text_equal(topic->name, name))
            return topic;
    return NULL;
}

const struct topic *topic_named(const char *name)
{
    line_topics();
    return map_get(&by_name, key_of(name));
}

void topics_speak_as_players(struct arena *arena, topic_list topics)
{
    FOR_EACH (topic, topics) {
        const struct topic *casual =
            find(&topics, STARTS_WITH(topic->name, "voice.")
                              ? arena_printf(arena, "player.voice.plain%s", strrchr(topic->name, '.'))
                              : arena_printf(arena, "player.%s", topic->name));
        if (casual)
            *topic = (struct topic){topic->name, topic->slots, casual->templates, casual->is_own};
    }
}

void topics_use(topic_list topics)
{
    line_topics();
    put_in_use(topics);
}

/* A realm's own topics, as they are being read. */
struct reading {
    struct arena *arena;
    topic_list own;
    const char *heading_at; /* the file and line of the last one, or NULL before a file's first */
    bool has_own_traits;
    bool can_always_speak; /* it has a wording that needs no slot that may be unknown */
};

/* A voice that the realm has added takes its slots from the plain one. */
static const struct topic *model_for(struct arena *arena, const char *name)
{
    static const char voice[] = "voice.";
    const struct topic *model = find(&shipped, name);
    if (model || strncmp(name, voice, strlen(voice)) != 0)
        return model;
    return find(&shipped, arena_printf(arena, "voice.plain%s", strrchr(name, '.')));
}

int no_such_topic(const char *name)
{
    struct guess guess = {.typed = name};
    FOR_EACH (topic, shipped)
        guess_offer(&guess, topic->name, topic->name);
    return guess.meant ? errorf(-EBADMSG, "there is no topic '%s'; did you mean %s?", name, guess.meant)
                       : errorf(-EBADMSG, "there is no topic '%s'", name);
}

static int end_topic(struct reading *reading)
{
    if (!reading->heading_at || reading->can_always_speak)
        return 0;
    return errorf(-EBADMSG, "%s: [%s] needs a wording%s", reading->heading_at, LIST_LAST(reading->own).name,
                  LIST_LAST(reading->own).templates.count
                      ? " that uses no slot marked with ?, and has no condition"
                      : "");
}

/* The slots after the name are there for the reader; the program's own count. */
static int begin_topic(struct reading *reading, char *heading, const char *where)
{
    if (!strchr(heading, ']'))
        return errorf(-EBADMSG, "the heading lacks its ]");
    char *name = text_fold(reading->arena, text_trim(strsep(&heading, "]")));
    bool adds = *name == '+';
    name = text_trim(name + adds);
    const struct topic *model = model_for(reading->arena, name);
    if (!model)
        return no_such_topic(name);
    struct topic *earlier = find(&reading->own, name);
    if (earlier && !adds)
        return errorf(-EBADMSG, "[%s] comes twice; write [+%s] to add to it", name, name);

    /* The topic in hand is always the last. */
    struct topic topic = {
        .name = name, .slots = model->slots, .is_own = !adds || (earlier && earlier->is_own)};
    const struct topic *base = !adds ? NULL : earlier ? earlier : model;
    for (size_t i = 0; base && i < base->templates.count; i++)
        LIST_ADD(reading->arena, topic.templates, base->templates.items[i]);
    if (earlier && reading->own.items)
        *earlier = reading->own.items[--reading->own.count];
    LIST_ADD(reading->arena, reading->own, topic);
    reading->heading_at = where;
    reading->can_always_speak = adds;
    return 0;
}

/* Returns 1 if the slot may be unknown. */
static int check_slot(struct arena *arena, const struct topic *topic, const char *name)
{
    struct text known = {.arena = arena};
    FOR_EACH (slot, topic->slots) {
        const char *bare = arena_copy(arena, *slot, strcspn(*slot, "?"));
        if (text_equal(bare, name))
            return strchr(*slot, '?') != NULL;
        text_addf(&known, " {%s}", bare);
    }
    return errorf(-EBADMSG, "[%s] has no slot {%s}; it has%s", topic->name, name,
                  known.length ? text_string(&known) : " none");
}

static bool is_race_or_class(const char *key)
{
    AUTO_ARENA struct arena arena = {0};
    return find(&shipped, arena_printf(&arena, "word.%s", key));
}

static int add_wording(struct reading *reading, const char *wording)
{
    if (!reading->heading_at)
        return errorf(-EBADMSG, "a wording comes before the first [topic]");
    if (strchr(wording, '|'))
        return errorf(-EBADMSG, "a | can crash the game's client");
    if (strlen(wording) > LONGEST_WORDING)
        return errorf(-EBADMSG, "a wording has at most %d bytes", LONGEST_WORDING);
    struct topic *topic = &LIST_LAST(reading->own);
    TRY(proviso_check(reading->arena, wording,
                      (struct known_conditions){is_race_or_class, reading->has_own_traits,
                                                STARTS_WITH(topic->name, "fact.", "player.fact.")}));
    bool needs_luck = after_proviso(wording) != wording;
    for (const char *brace = after_proviso(wording); (brace = strchr(brace, '{')); brace++) {
        if (!strchr(brace, '}'))
            return errorf(-EBADMSG, "a { lacks its }");
        int may_be_unknown =
            check_slot(reading->arena, topic, arena_copy(reading->arena, brace + 1, strcspn(brace + 1, "}")));
        TRY(may_be_unknown);
        needs_luck |= may_be_unknown;
    }
    reading->can_always_speak |= !needs_luck;
    LIST_ADD(reading->arena, topic->templates, wording);
    return 0;
}

static int read_own_file(struct reading *reading, const char *path)
{
    char *rest;
    TRY(file_read_text(reading->arena, path, LARGEST_FILE, &rest));
    reading->heading_at = NULL;
    for (int number = 1; rest; number++) {
        const char *raw = strsep(&rest, "\n"), *where = arena_printf(reading->arena, "%s:%d", path, number);
        char *line = text_trim(text_plain(reading->arena, raw));
        if (!*line || *line == '#')
            continue;
        if (*line == '[')
            TRY(end_topic(reading));
        int r = !text_is_utf8(raw) ? errorf(-EBADMSG, "the line is not UTF-8; save the file as UTF-8")
                : *line == '['     ? begin_topic(reading, line + 1, where)
                                   : add_wording(reading, line);
        if (r < 0)
            return errorf(r, "%s: %s", where, error_message());
    }
    return end_topic(reading);
}

int topics_read(struct arena *arena, const char *folder, topic_list *topics)
{
    line_topics();
    string_list own_traits = {0};
    bool has_own_traits =
        *folder &&
        folder_files(arena, arena_printf(arena, "%s/../traits", folder), ".txt", &own_traits) >= 0 &&
        own_traits.count;
    struct reading reading = {.arena = arena, .has_own_traits = has_own_traits};
    string_list paths = {0};
    if (*folder)
        TRY(folder_files(arena, folder, ".txt", &paths));
    FOR_EACH (path, paths)
        TRY(read_own_file(&reading, *path));

    *topics = reading.own;
    FOR_EACH (topic, shipped)
        if (!find(&reading.own, topic->name))
            LIST_ADD(arena, *topics, *topic);
    return 0;
}
