/* Whether a human's line is answered, and by whom. */
#pragma once

#include "handlers/chat/misses.h"
#include "handlers/handler.h"
#include "knowledge/answers/conversation.h"
#include "knowledge/people/players.h"

struct turn {
    const struct event *line;
    const struct character *bot;
    bool is_owed;   /* see struct reply_to */
    bool is_second; /* another bot answers first */
    const char *request;
    struct conversation *conversation;
    struct conversation before; /* for if the bot finds nothing to say */
};

struct chats {
    conversation_list conversations;
    struct map by_pair;
    struct players players;  /* only read */
    struct map party_humans; /* by guid, to an int64_t, for lines that do not say */
    struct rows humans;      /* their names, if a line is in a wide channel */
    LIST_OF(struct turn) turns;
    miss_list misses;
};

/* `state` is a struct chats. */
MUST_CHECK int turns_load(struct batch *batch, void *state);

/* Adds a turn for each bot who answers the chat event, and orders for those who obey it. */
void turns_deal(struct batch *batch, struct chats *chats, const struct event *event);
