#include "pipeline/chat_lines.h"

#include "core/text.h"
#include "pipeline/command.h"
#include "pipeline/links.h"

enum { SHORTEST_SENTENCES = 80 }; /* bytes; an earlier break would cost a line for a few words */

/* The quotes round a quest's title count as part of it. */
static bool is_in_a_link(const char *text, const char *at, string_list names)
{
    FOR_EACH (name, names) {
        for (const char *start = text; (start = strstr(start, *name)) && start <= at; start++) {
            const char *end = start + strlen(*name);
            bool is_quoted = start > text && start[-1] == '"' && *end == '"';
            if (start - is_quoted < at && at < end + is_quoted)
                return true;
        }
    }
    return false;
}

/* How good a place it is to end a line: before `at`, and after the character `last`. */
static int merit_of(const char *text, const char *at, int32_t last)
{
    bool is_far_in = at - text > SHORTEST_SENTENCES;
    if (is_far_in && (last == U'。' || last == U'！' || last == U'？' ||
                      (*at == ' ' && last < 0x80 && strchr(".!?", last))))
        return 2;
    return is_far_in && (*at == ' ' || last == U'，' || last == U'、');
}

static size_t first_line_size(const char *text, string_list names)
{
    size_t size = 0, most = 0;
    int best = 0;
    for (const char *at = text; *at;) {
        int32_t last = text_next_character(&at);
        if (at - text > LONGEST_LINE)
            break;
        most = (size_t)(at - text);
        if (merit_of(text, at, last) >= best && !is_in_a_link(text, at, names)) {
            best = merit_of(text, at, last);
            size = most;
        }
    }
    return size ? size : most;
}

string_list chat_lines(struct arena *arena, const char *text, const char *links)
{
    string_list lines = {0};
    do {
        size_t size =
            strlen(text) <= LONGEST_LINE ? strlen(text) : first_line_size(text, links_names(arena, links));
        LIST_ADD(arena, lines, arena_copy(arena, text, size));
        text += size + strspn(text + size, " ");
    } while (*text && lines.count < MOST_CHAT_LINES);
    return lines;
}
