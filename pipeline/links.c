#include "pipeline/links.h"

#include <inttypes.h>

static void end_with_name(struct text *links, const char *name)
{
    text_addf(links, " %s\n", text_plain(links->arena, name));
}

void links_add_item(struct text *links, uint32_t entry, int quality, const char *name)
{
    text_addf(links, "item %" PRIu32 " %d", entry, quality);
    end_with_name(links, name);
}

void links_add_quest(struct text *links, uint32_t id, int level, const char *title)
{
    text_addf(links, "quest %" PRIu32 " %d", id, level);
    end_with_name(links, title);
}

void links_add_pin(struct text *links, uint32_t map, double x, double y, const char *label)
{
    text_addf(links, "pin %" PRIu32 " %.0f %.0f", map, x, y);
    end_with_name(links, label);
}

void links_add_delay(struct text *links, int64_t milliseconds)
{
    text_addf(links, "after %" PRId64 "\n", milliseconds);
}

void links_add_exception(struct text *links, uint32_t guid)
{
    text_addf(links, "except %" PRIu32 "\n", guid);
}

bool links_have_exception(const char *links, uint32_t guid)
{
    AUTO_ARENA struct arena arena = {0};
    struct text exception = {.arena = &arena};
    links_add_exception(&exception, guid);
    return links && strstr(links, exception.bytes);
}

string_list links_names(struct arena *arena, const char *links)
{
    enum { WORDS_BEFORE = 3 };
    string_list names = {0};
    for (char *rest = links ? arena_strdup(arena, links) : NULL; rest;) {
        char *line = strsep(&rest, "\n");
        bool is_named = STARTS_WITH(line, "item ", "quest ");
        for (int i = 0; i < WORDS_BEFORE; i++)
            strsep(&line, " ");
        if (is_named && line && *line)
            LIST_ADD(arena, names, line);
    }
    return names;
}
