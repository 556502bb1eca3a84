/* File names, and the machine's own folders. */
#pragma once

#include "core/arena.h"

/* Absolute, without "." and doubled or trailing slashes. A relative `path` starts at `base`, or with NULL
 * at the working directory. A ".." is resolved as the kernel would, links included. */
char *path_from(struct arena *arena, const char *base, const char *path);

/* Both take what path_from gives. */
char *path_parent(struct arena *arena, const char *path);
const char *path_name(const char *path);

/* The path with its links followed, or as it is if it leads nowhere. */
const char *path_real(struct arena *arena, const char *path);

bool path_is_folder(const char *path);
bool path_is_same(const char *a, const char *b);

/* Whether it is `folder` or lies under it, by name alone. */
bool path_is_within(const char *path, const char *folder);

/* A path of the machine, such as /etc/hearsay, under $HEARSAY_ROOT if that is set. */
char *path_of_system(struct arena *arena, const char *path);

/* Fails unless we could make or change entries in this folder, or make it. */
MUST_CHECK int path_require_writable(struct arena *arena, const char *folder);

/* The same, and it must be no link, which root does not follow in a folder of the game's user. */
MUST_CHECK int path_require_changeable(struct arena *arena, const char *folder);

/* Makes the folder and those above it, for everyone to read whatever the umask. */
MUST_CHECK int path_make_folder(struct arena *arena, const char *folder);

/* A path or a name as one word of a command that the admin is told to run. */
const char *shell_word(struct arena *arena, const char *text);
