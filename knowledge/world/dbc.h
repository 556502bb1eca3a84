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

/* Where a file has its names. */
struct dbc_names {
    const char *name; /* below DATA_DIR/dbc, without .dbc */
    uint32_t width, field;
    bool is_one_language; /* only that field counts, and not the 15 after it */
};

#define SPELL_NAMES ((struct dbc_names){"Spell", 234, 136})

struct dbc_name {
    uint32_t id;
    const char *name;
};

typedef LIST_OF(struct dbc_name) dbc_name_list;

/* Also for a file too large to hold, such as the 50 MB of Spell.dbc: reads only the names of the records with
 * these sorted ids, or with NULL of all. A file that is not there has none. */
MUST_CHECK int dbc_pick_names(struct arena *arena, const char *data_dir, struct dbc_names where,
                              const id_list *ids, dbc_name_list *names);
