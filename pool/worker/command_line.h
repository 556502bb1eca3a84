/* pool.worker_command, turned into a program and its arguments. No shell is involved. */
#pragma once

#include "core/arena.h"

struct command_line {
    const char *program; /* a path */
    char **words;        /* ends with NULL */
    bool is_hearsay;
};

/* Words are split at white space, but not within '...' or "..."; outside '...' a backslash keeps the next
 * character. The program is looked for on the PATH, except that `hearsay` is the one that is running. */
MUST_CHECK int template_fill(struct arena *arena, const char *template, const char *address,
                             const char *identity, struct command_line *line);
