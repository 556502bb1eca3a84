/* Something that hearsay's database user must be allowed. */
#pragma once

#include "core/list.h"

enum grant_database { GRANT_IN_CHARACTERS, GRANT_IN_WORLD };

enum grant_object {
    GRANT_OUR_TABLE,
    GRANT_GAME_TABLE, /* which a realm of another version may lack */
    GRANT_WHOLE_DATABASE
};

struct grant {
    enum grant_database database;
    enum grant_object object;
    const char *table;      /* NULL for the whole database */
    const char *privileges; /* as in a GRANT: "SELECT, INSERT" */
    const char *purpose;
};

typedef LIST_OF(struct grant) grant_list;
