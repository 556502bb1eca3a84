/* A row of hearsay_chronicle. It is data, and is worded when it is read. */
#pragma once

#include "handlers/handler.h"

struct entry {
    struct fact fact; /* its names are those of today */
    uint64_t mark;
    const char *first_of;      /* or NULL */
    bool has_doer, has_object; /* whether each is a character who is still in the realm */
    bool is_object_human;
};

typedef LIST_OF(struct entry) entry_list;

/* `source` is SQL to put after FROM, in which `e` is hearsay_chronicle, and `rest` is from WHERE on. Those of
 * a kind that no handler has any more are left out. */
MUST_CHECK int entries_load(struct db *db, struct arena *arena, struct sql source, struct sql rest,
                            entry_list *entries);

const char *entry_words(struct arena *arena, const struct entry *entry);

/* {at, kind, text, names, …}. `names` are the characters whom the text names. */
json_t *entry_json(struct arena *arena, const struct entry *entry);

/* Those who had a part in it, in order of name. */
MUST_CHECK int entry_cast(struct db *db, struct arena *arena, const struct entry *entry, string_list *names);
