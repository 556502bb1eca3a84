/* The format of most of a language's files: headings in brackets, and under them examples or `key = value`.
 */
#pragma once

#include "core/string_list.h"

struct book_line {
    const char *section; /* its heading, without the brackets */
    const char *text;    /* an example; or what stands before the = */
    const char *value;   /* what stands after it; NULL for an example */
    const char *where;   /* the file and line, if it is the realm's own */
};

typedef LIST_OF(struct book_line) book_lines;

/* Reads the text in place into `line`, which keeps its section from one call to the next. Returns whether it
 * is an example or a definition, and not a heading or a comment. */
bool book_line_read(struct arena *arena, char *text, struct book_line *line);

void book_lines_add(struct arena *arena, const char *text, book_lines *lines);

/* Of the built-in files that match. */
book_lines embedded_book_lines(struct arena *arena, const char *pattern);

/* The items of a value: "sw, swc". */
string_list book_items(struct arena *arena, const char *value);
