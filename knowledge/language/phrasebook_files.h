/* The files of examples, terms, nicknames and lore: the shipped ones, and a realm's own after them.
 * docs/reference/questions.md has the format. */
#pragma once

#include "core/base.h"
#include "core/string_list.h"

struct book_line {
    const char *section; /* its heading, without the brackets */
    const char *text;    /* an example; or what stands before the = */
    const char *value;   /* what stands after it; NULL for an example */
    const char *where;   /* the file and line, if it is the realm's own */
};

typedef LIST_OF(struct book_line) book_lines;

book_lines shipped_book_lines(struct arena *arena);

/* Of other built-in files in that format. */
book_lines embedded_book_lines(struct arena *arena, const char *pattern);

/* Checks the folder's files against the shipped sections. "" means no folder. */
MUST_CHECK int own_book_lines(struct arena *arena, const char *folder, book_lines *lines);

/* The items of a value: "sw, swc". */
string_list book_items(struct arena *arena, const char *value);
