/* What a server says is wrong with a call, whichever status and shape it chose for that. */
#pragma once

#include "core/string_list.h"
#include "core/text.h"

struct complaint {
    long status;         /* HTTP's, or the one that an error in a 200 stands for. 0 if nothing is wrong */
    const char *message; /* the server's own sentence, or ""; it may hold our secrets */
    const char *all;     /* every string of the error, its `param` first, less what it echoes of the prompt */
};

struct complaint complaint_in(long status, const struct text *body);
