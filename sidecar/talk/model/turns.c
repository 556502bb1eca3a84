#include "sidecar/talk/model/turns.h"

#include "core/map.h"

void ticket_move(struct ticket *ticket, struct tickets *list)
{
    if (ticket->list)
        TAILQ_REMOVE(ticket->list, ticket, links);
    TAILQ_INSERT_TAIL(list, ticket, links);
    ticket->list = list;
}

void ticket_move_to_front(struct ticket *ticket, struct tickets *list)
{
    TAILQ_REMOVE(ticket->list, ticket, links);
    TAILQ_INSERT_HEAD(list, ticket, links);
    ticket->list = list;
}

struct ticket *turns_next(const struct tickets *waiting)
{
    FOR_EACH_TICKET (ticket, waiting)
        if (ticket->model_call->player)
            return ticket;
    return TAILQ_FIRST(waiting);
}

void turns_send_back(struct tickets *waiting, uint64_t player)
{
    struct tickets theirs = TAILQ_HEAD_INITIALIZER(theirs);
    FOR_EACH_TICKET (ticket, waiting)
        if (ticket->model_call->player == player)
            ticket_move(ticket, &theirs);
    FOR_EACH_TICKET (ticket, &theirs)
        ticket_move(ticket, waiting);
}

struct share {
    struct ticket *oldest;
    size_t count;
    uint64_t newest;
};

struct ticket *turns_one_too_many(const struct tickets *waiting, size_t room)
{
    size_t count = 0;
    FOR_EACH_TICKET (ticket, waiting)
        count++;
    if (count <= room)
        return NULL;

    AUTO_ARENA struct arena arena = {0};
    struct map shares = {0};
    struct share largest = {0};
    FOR_EACH_TICKET (ticket, waiting) {
        if (!ticket->model_call->player)
            return ticket;
        struct share *share = map_ensure(&arena, &shares, KEY(ticket->model_call->player), sizeof *share);
        *share = (struct share){share->oldest ? share->oldest : ticket, share->count + 1, ticket->number};
        if (share->count > largest.count || (share->count == largest.count && share->newest > largest.newest))
            largest = *share;
    }
    return largest.oldest;
}
