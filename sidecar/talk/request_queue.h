/* Between hearsay_requests and hearsay_commands: hands pending requests to the writer, and turns each
 * finished draft into commands, once. */
#pragma once

#include "sidecar/talk/writer.h"

/* A later speech of a scene. It goes on its request's record as it is sent, since a crash loses it. */
struct cue {
    struct cue *next;
    int64_t at;
    uint64_t request_id;
    int turn; /* how many speeches come before it */
    struct command command;
    char subject[LONGEST_LINE + 1], text[];
};

struct request_queue {
    struct writer writer;
    struct cue *cues;
    bool is_last_round; /* nobody will be here later, so nothing is paced and no model is warmed */
};

#define AUTO_REQUEST_QUEUE __attribute__((cleanup(request_queue_close)))
void request_queue_close(struct request_queue *queue);

/* Returns how many requests were new. */
MUST_CHECK int request_queue_collect(struct request_queue *queue, struct db *db, int64_t now);

/* Waits that long at most for a draft, and delivers it. After an error its request is still pending, and
 * is collected again. */
MUST_CHECK int request_queue_deliver(struct request_queue *queue, struct db *db, int64_t milliseconds);

/* Sends the speeches that are due. */
MUST_CHECK int request_queue_send_cues(struct request_queue *queue, struct db *db, int64_t now);

bool request_queue_has_scene(const struct request_queue *queue);

/* Sends all the speeches that are left without their pauses, for a sidecar that is stopping. */
MUST_CHECK int request_queue_hurry(struct request_queue *queue, struct db *db);
