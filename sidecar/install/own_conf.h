/* Edits hearsay.conf and leaves the admin's lines alone. A line that `init` wrote ends in a checksum of its
 * value, so one that was edited since is known to be the admin's. */
#pragma once

#include "core/ini_file.h"
#include "core/string_list.h"

struct own_conf {
    struct arena *arena;
    const char *path;
    bool exists;
    ini_entries entries; /* as read */
    string_list lines;   /* as they will be written; what is added joins a neighbour */
};

/* Weakest first. A value that was given is not undone by a later run that merely finds another. */
enum offer { OFFER_FOUND, OFFER_GIVEN, OFFER_DEMANDED };

/* The file need not exist. */
MUST_CHECK int own_conf_read(struct arena *arena, const char *path, struct own_conf *conf);

/* Returns 1 if the line was added or changed. Only OFFER_DEMANDED replaces a line of the admin's. */
MUST_CHECK int own_conf_offer(struct own_conf *conf, const char *section, const char *key, const char *value,
                              enum offer offer);

/* Writes the file with mode 0600, and the owner that it had. */
MUST_CHECK int own_conf_write(const struct own_conf *conf);
