/* What a conversation has been about, which the next line may refer to. */
#pragma once

#include "knowledge/world/world.h"

struct thread {
    int64_t at;                /* of the last line */
    const char *intent, *term; /* of the last question; NULL if there was none */
    thing_list asked;          /* its subject first */
    thing_list about; /* what its answer spoke of, then what it asked of, then older things: one of a kind */
    thing_list told;  /* all that answers to that question have given */
    thing_list choices; /* if the answer was a question back */
};

struct answer;
struct question;

void thread_advance(struct arena *arena, struct thread *thread, const struct question *question,
                    const struct answer *answer);

/* For the column `thread` of hearsay_conversations. What the world no longer has is left out on reading. */
const char *thread_to_text(struct arena *arena, const struct thread *thread);
struct thread thread_from_text(struct arena *arena, const struct world *world, const char *text);
