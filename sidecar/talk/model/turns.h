/* Errands that the scheduler holds, and whose turn it is among those that wait. */
#pragma once

#include "sidecar/talk/model/inquest.h"
#include "sidecar/talk/model/slots.h"
#include "sidecar/talk/model/transport.h"

#include <sys/queue.h>

struct ticket {
    struct model_call *model_call;
    uint64_t number; /* counts up with each errand */
    int64_t submitted, started;

    struct arena arena; /* for the request and the reply */
    struct slot_lease lease;
    struct http_call call;
    struct inquest inquest;
    int tries;

    struct tickets *list;
    TAILQ_ENTRY(ticket) links;
};

TAILQ_HEAD(tickets, ticket);

/* The ticket may be moved to another list meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses): `each` is being declared
#define FOR_EACH_TICKET(each, list)                                                                        \
    for (struct ticket *each = TAILQ_FIRST(list), *next_; each && (next_ = TAILQ_NEXT(each, links), true); \
         each = next_)
// NOLINTEND(bugprone-macro-parentheses)

/* To the end of the list, from whichever it is in. */
void ticket_move(struct ticket *ticket, struct tickets *list);
void ticket_move_to_front(struct ticket *ticket, struct tickets *list);

/* The first that a player waits for, or else the first. NULL if there is none. */
struct ticket *turns_next(const struct tickets *waiting);

/* Puts the player's tickets, in their order, behind everybody else's. */
void turns_send_back(struct tickets *waiting, uint64_t player);

/* The ticket to refuse if more than `room` wait, or NULL: the oldest of ambient work, or else the oldest of
 * the player who has most. Among equals, that is the player who asked last. */
struct ticket *turns_one_too_many(const struct tickets *waiting, size_t room);
