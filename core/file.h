/* Whole files. */
#pragma once

#include "core/list.h"
#include "core/string_list.h"

/* The whole file, with a NUL after it. One of more than `limit` bytes is refused. */
MUST_CHECK int file_read(struct arena *arena, const char *path, size_t limit, char **bytes, size_t *length);

/* A file that a person edited, as UTF-8 with \n line ends, whichever way their editor saved it. */
MUST_CHECK int file_read_text(struct arena *arena, const char *path, size_t limit, char **text);

/* Afterwards the path holds all of the bytes, on disk, or is as it was. -EEXIST unless `replace`. */
MUST_CHECK int file_write(const char *path, const char *bytes, size_t length, bool replace);

/* The paths of the folder's files that end in, say, ".txt", in order. Hidden ones, such as an editor's, are
 * left out. After an error the list is empty. */
int folder_files(struct arena *arena, const char *folder, const char *suffix, string_list *paths);
