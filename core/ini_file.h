/* An INI file as people write it: any line ends, a BOM, indentation, quotes and trailing comments. */
#pragma once

#include "core/list.h"

struct ini_entry {
    const char *name; /* "section.key" as written, or "key" before the first section */
    const char *value;
    const char *where; /* "path:line" */
};

typedef LIST_OF(struct ini_entry) ini_entries;

/* A name given twice with different values is an error. Errors never repeat a line's text, which may
 * hold a password. */
MUST_CHECK int ini_file_read(struct arena *arena, const char *path, ini_entries *entries);
