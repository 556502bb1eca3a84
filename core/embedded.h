/* Migrations and data files, built into the program by tools/embed.sh. */
#pragma once

struct embedded_file {
    const char *path; /* as in the source tree */
    const char *text;
};

/* Sorted by path; ends with a NULL path. */
extern const struct embedded_file embedded_files[];

/* The file has to be there. */
const char *embedded_text(const char *path);

/* Steps through the files whose paths match a shell pattern, in which * crosses no folder. Start with NULL.
 */
const struct embedded_file *embedded_next(const struct embedded_file *last, const char *pattern);
#define FOR_EACH_EMBEDDED(file, pattern)                                                                    \
    for (const struct embedded_file *file = NULL; (file = embedded_next(file, pattern));) /* NOLINT: a name \
                                                                                           */
