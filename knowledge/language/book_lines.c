#include "knowledge/language/book_lines.h"

#include "core/embedded.h"
#include "core/text.h"

string_list book_items(struct arena *arena, const char *value)
{
    string_list items = {0};
    for (char *rest = arena_strdup(arena, value); rest;) {
        const char *item = text_trim(strsep(&rest, ","));
        if (*item)
            LIST_ADD(arena, items, item);
    }
    return items;
}

bool book_line_read(struct arena *arena, char *text, struct book_line *line)
{
    text = text_trim(text);
    if (*text == '[')
        line->section = text_trim(text_fold(arena, arena_copy(arena, text + 1, strcspn(text + 1, "]"))));
    if (!*text || *text == '#' || *text == '[')
        return false;
    line->text = text_trim(strsep(&text, "="));
    line->value = text ? text_trim(text) : NULL;
    return true;
}

void book_lines_add(struct arena *arena, const char *text, book_lines *lines)
{
    struct book_line line = {0};
    for (char *rest = arena_strdup(arena, text); rest;)
        if (book_line_read(arena, strsep(&rest, "\n"), &line))
            LIST_ADD(arena, *lines, line);
}

book_lines embedded_book_lines(struct arena *arena, const char *pattern)
{
    book_lines lines = {0};
    FOR_EACH_EMBEDDED (file, pattern)
        book_lines_add(arena, file->text, &lines);
    return lines;
}
