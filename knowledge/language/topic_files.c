#include "knowledge/language/topic_files.h"

#include "core/error.h"
#include "core/file.h"
#include "core/text.h"
#include "knowledge/language/proviso.h"
#include "knowledge/language/wording.h"

enum { LARGEST_FILE = 4 * 1024 * 1024, LONGEST_WORDING = 1000 };

/* A realm's own topics, as they are being read. */
struct reading {
    struct arena *arena;
    topic_list shipped, own;
    const char *heading_at; /* the file and line of the last one, or NULL before a file's first */
    bool has_own_traits;
    bool can_always_speak; /* it has a wording that needs no slot that may be unknown */
};

/* A voice that the realm has added takes its slots from the plain one. */
static const struct topic *model_for(const struct reading *reading, const char *name)
{
    const struct topic *model = topic_among(reading->shipped, name);
    if (model || !after_prefix(name, "voice."))
        return model;
    return topic_among(reading->shipped, arena_printf(reading->arena, "voice.plain%s", strrchr(name, '.')));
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
    const struct topic *model = model_for(reading, name);
    if (!model)
        return no_such_topic(name);
    struct topic *earlier = topic_among(reading->own, name);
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

/* Returns 1 if it needs a slot that may be unknown. */
static int check_braces(struct arena *arena, const struct topic *topic, const char *rest)
{
    int needs_luck = 0;
    for (struct brace brace; next_brace(rest, &brace); rest = brace.end) {
        const char *inside = arena_copy(arena, brace.slot, (size_t)(brace.end - 1 - brace.slot));
        if (strchr(inside, '{'))
            return errorf(-EBADMSG, "a { stands inside another");
        if (brace.forms && !strchr(inside, '/'))
            return errorf(-EBADMSG, "{%s} needs two forms or more, with a / between them", inside);
        int may_be_unknown = is_about_us(&brace)
                                 ? 0
                                 : check_slot(arena, topic, arena_copy(arena, brace.slot, brace.slot_length));
        TRY(may_be_unknown);
        needs_luck |= may_be_unknown;
    }
    return strchr(rest, '{') ? errorf(-EBADMSG, "a { lacks its }") : needs_luck;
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
                      (struct known_conditions){reading->has_own_traits,
                                                STARTS_WITH(topic->name, "fact.", "player.fact.")}));
    int needs_luck = check_braces(reading->arena, topic, after_proviso(wording));
    TRY(needs_luck);
    reading->can_always_speak |= !needs_luck && after_proviso(wording) == wording;
    LIST_ADD(reading->arena, topic->templates, wording);
    return 0;
}

static int read_text(struct reading *reading, const char *path, char *rest)
{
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

int topics_parse(struct arena *arena, topic_list shipped, const char *path, const char *text, topic_list *own)
{
    struct reading reading = {arena, shipped, *own};
    int r = read_text(&reading, path, arena_strdup(arena, text));
    *own = reading.own;
    return r;
}

int topics_read(struct arena *arena, const struct language *language, const char *folder, topic_list *topics)
{
    string_list own_traits = {0};
    bool has_own_traits =
        *folder &&
        folder_files(arena, arena_printf(arena, "%s/../traits", folder), ".txt", &own_traits) >= 0 &&
        own_traits.count;
    struct reading reading = {arena, shipped_topics(arena, language), .has_own_traits = has_own_traits};
    string_list paths = {0};
    if (*folder)
        TRY(folder_files(arena, folder, ".txt", &paths));
    FOR_EACH (path, paths) {
        char *text;
        TRY(file_read_text(arena, *path, LARGEST_FILE, &text));
        TRY(read_text(&reading, *path, text));
    }

    *topics = reading.own;
    FOR_EACH (topic, reading.shipped)
        if (!topic_among(reading.own, topic->name))
            LIST_ADD(arena, *topics, *topic);
    return 0;
}
