/* How likely this asker is to mean a thing, of all that their words could name. */
#pragma once

#include "knowledge/answers/answer.h"

struct salience {
    double total;
    bool is_at_hand; /* in the quest log, just spoken of, close by or famous */
    bool is_idle;    /* the tables have it, but it plays no part in the world */
};

struct salience salience_of(const struct inquiry *inquiry, const struct name *name);
