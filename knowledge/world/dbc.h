/* One of the game client's DBC files: a table of 4-byte fields, and a block of strings. */
#pragma once

#include "core/arena.h"
#include "core/ids.h"
#include "core/map.h"

struct dbc {
    const unsigned char *records;
    const char *path, *strings;
    uint32_t count, width, string_bytes;
};

/* A file that is cut short, or has another number of fields than 3.3.5a's, is refused by name. */
MUST_CHECK int dbc_read(struct arena *arena, const char *path, uint32_t width, struct dbc *dbc);

/* Reads DATA_DIR/dbc/NAME.dbc. A file that is not there has no records. */
MUST_CHECK int dbc_read_if_there(struct arena *arena, const char *data_dir, const char *name, uint32_t width,
                                 struct dbc *dbc);

uint32_t dbc_uint(const struct dbc *dbc, uint32_t record, uint32_t field);
float dbc_float(const struct dbc *dbc, uint32_t record, uint32_t field);

/* A copy of the name in whichever of the 16 languages from `field` on is filled in. */
MUST_CHECK int dbc_name(struct arena *arena, const struct dbc *dbc, uint32_t record, uint32_t field,
                        const char **name);

/* For a file too large to hold, such as the 50 MB of Spell.dbc: reads only the names of the records with
 * these sorted ids, into a map by id. A file that is not there has none. */
MUST_CHECK int dbc_pick_names(struct arena *arena, const char *data_dir, const char *name, uint32_t width,
                              uint32_t field, id_list ids, struct map *names);
