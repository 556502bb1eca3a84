/* Between hearsay_requests and hearsay_commands: hands pending requests to the writer, and turns each
 * finished draft into commands, once. */
#pragma once

#include "sidecar/dialogue/writer.h"

/* A later speech of a scene. It goes on its request's record as it is sent, since a crash loses it. */
struct cue {
    struct cue *next;
    int64_t at;
    uint64_t request_id;
    int turn; /* how many speeches come before it */
    struct command command;
    char subject[LONGEST_LINE + 1], text[LONGEST_LINE + 1];
};

struct desk {
    struct writer writer;
    struct cue *cues;
    bool is_last_round; /* nobody will be here later, so nothing is paced and no model is warmed */
};

#define AUTO_DESK __attribute__((cleanup(desk_close)))
void desk_close(struct desk *desk);

/* Returns how many requests were new. */
MUST_CHECK int desk_collect(struct desk *desk, struct db *db, int64_t now);

/* Waits that long at most for a draft, and delivers it. After an error its request is still pending, and
 * is collected again. */
MUST_CHECK int desk_deliver(struct desk *desk, struct db *db, int64_t milliseconds);

/* Sends the speeches that are due. */
MUST_CHECK int desk_send_cues(struct desk *desk, struct db *db, int64_t now);

bool desk_has_scene(const struct desk *desk);

/* Sends all that are left without their pauses, for a sidecar that is stopping. */
MUST_CHECK int desk_hurry(struct desk *desk, struct db *db);
