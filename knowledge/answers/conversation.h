/* Where a human and a bot left off: a row of hearsay_conversations. */
#pragma once

#include "core/db/db.h"
#include "knowledge/answers/answer.h"
#include "pipeline/event.h"
#include "pipeline/settings/settings.h"

enum last_reply { TOLD_NOTHING, TOLD_RUMOR, TOLD_FACTS, ASKED_BACK };

struct conversation {
    uint64_t human, bot; /* the bot is 0 for `.hs ask` */
    int64_t replies;
    int64_t spoke_at, replied_at, chimed_at; /* NEVER if not */
    uint64_t last_fact;
    enum last_reply last_reply; /* to a question; it was at answered_at */
    int64_t answered_at;
    const char *thread;   /* see thread_to_text; may be NULL */
    const char *asked_in; /* the channel that the thread is in */
    bool changed;
};

typedef LIST_OF(struct conversation *) conversation_list;

/* Whether it is a line of chat in which a human talks, rather than gives an order or runs an addon. */
bool is_conversation(const struct settings *settings, const struct event *event);

/* The line as the player saw it: each link is its [name], and no | is left. */
const char *spoken_words(struct arena *arena, const char *line);

MUST_CHECK int conversations_load(struct db *db, struct arena *arena, id_list humans, conversation_list *all);

/* One in which nothing has been said. */
struct conversation conversation_new(uint64_t human, uint64_t bot);

/* Gives the inquiry what its line may refer to. */
void conversation_recall(const struct conversation *conversation, struct inquiry *inquiry);

/* Notes what a later line may refer to. For small talk the answer is empty. */
void conversation_advance(struct conversation *conversation, const struct inquiry *inquiry,
                          const struct answer *answer);

/* Writes those that changed. */
MUST_CHECK int conversations_store(struct db *db, struct arena *arena, conversation_list all);

/* Those of `humans` whom a bot has answered after `since`. */
MUST_CHECK int conversations_since(struct db *db, struct arena *arena, id_list humans, int64_t since,
                                   id_list *talking);

/* A reply that waited for the model is followed up from when it was said. */
MUST_CHECK int conversation_note_reply(struct db *db, uint64_t human, uint64_t bot, int64_t at);

/* The human has overheard the bot pass this rumor on. A question that the bot asked within `follow_up`
 * stands. */
MUST_CHECK int conversation_note_rumor(struct db *db, uint64_t human, uint64_t bot, uint64_t fact, int64_t at,
                                       int64_t follow_up);
