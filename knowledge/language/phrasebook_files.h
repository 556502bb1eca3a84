/* The files of examples, terms, nicknames and lore: the shipped ones, and a realm's own after them.
 * docs/reference/questions.md has the format. */
#pragma once

#include "core/base.h"
#include "knowledge/language/book_lines.h"
#include "knowledge/language/language.h"

book_lines shipped_book_lines(struct arena *arena, const struct language *language);

/* -EBADMSG unless the line is of the sort that its section has among the English ones, which are `shipped`.
 */
MUST_CHECK int book_line_check(struct arena *arena, book_lines shipped, const struct book_line *line);

/* Checks the folder's files against the shipped sections. "" means no folder. */
MUST_CHECK int own_book_lines(struct arena *arena, const char *folder, book_lines *lines);
