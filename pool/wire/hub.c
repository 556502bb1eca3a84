#include "pool/wire/hub.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/text.h"
#include "core/token.h"
#include "pool/wire/peer.h"
#include "pool/wire/sockets.h"

#include <netdb.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#define HELLO_TIME (5 * SECOND)
#define LONGEST_SLEEP INT64_C(100) /* between looks at the deadlines */

enum {
    MOST_WORKERS = 1024,
    MOST_VISITORS = 128, /* strangers and those who are parting: this many on TCP, and on the Unix socket */
    SPARE_DESCRIPTORS = 64,
    PLACES = 2048,
    /* Shares of one hub_wait. */
    BYTES_A_WAIT = 256 * 1024,
    ARRIVALS_A_WAIT = 256,
    EVENTS_AT_ONCE = 256,
};

/* A connection is its place plus a multiple of PLACES. In epoll, the numbers below PLACES are the listening
 * sockets. */
struct hub {
    struct arena arena;
    const char *address;
    struct sockets sockets;
    int64_t mend_at;
    size_t arrivals_left[2]; /* on the Unix socket, and on TCP */
    int epoll;
    struct peer_group group;
    size_t most_visitors;
    struct peer *places[PLACES];
    size_t places_used;
    uint64_t connections_made;
};

#define FOR_EACH_PEER(peer, hub)                                   \
    for (size_t place_ = 0; place_ < (hub)->places_used; place_++) \
        for (struct peer * (peer) = (hub)->places[place_]; peer; (peer) = NULL)

static int read_token(struct arena *arena, const struct settings *settings, const char **token)
{
    if (!*settings->pool_listen)
        return 0;
    if (!*settings->pool_token_file)
        return errorf(-EBADMSG, "pool.listen needs pool.token_file, or anyone could command the bots");
    if (token_read(arena, settings->pool_token_file, token) < 0)
        return errorf(-EBADMSG, "pool.token_file: %s", error_message());
    return 0;
}

int hub_check_settings(const struct settings *settings)
{
    AUTO_ARENA struct arena arena = {0};
    const char *token;
    TRY(sockets_check_settings(settings));
    return read_token(&arena, settings, &token);
}

/* The rest of the sidecar must still be able to reach its database. */
static void share_out_descriptors(struct hub *hub)
{
    struct rlimit limit = {.rlim_cur = PLACES};
    getrlimit(RLIMIT_NOFILE, &limit);
    size_t all = MIN(limit.rlim_cur, (rlim_t)PLACES), ours = all - MIN(all / 2, (size_t)SPARE_DESCRIPTORS);
    hub->most_visitors = MIN(ours / 8, (size_t)MOST_VISITORS);
    hub->group.most_workers = MIN(ours - 2 * hub->most_visitors, (size_t)MOST_WORKERS);
}

static int set_up(struct hub *hub, const struct settings *settings)
{
    hub->epoll = epoll_create1(EPOLL_CLOEXEC);
    if (hub->epoll < 0)
        return errorf(-EIO, "cannot wait for workers: %s", strerror(errno));
    TRY(read_token(&hub->arena, settings, &hub->group.token));
    TRY(sockets_open(&hub->arena, settings, &hub->sockets));
    hub->address = arena_printf(&hub->arena, "unix:%s", hub->sockets.path);
    share_out_descriptors(hub);
    return 0;
}

int hub_open(const struct settings *settings, struct hub **hub)
{
    struct arena arena = {0};
    *hub = ARENA_NEW(&arena, struct hub);
    (*hub)->arena = arena;
    int r = set_up(*hub, settings);
    if (r < 0)
        hub_close(hub);
    return r;
}

/* A socket with no events is taken out of epoll altogether, since epoll would still report a hang-up. */
static void watch(struct hub *hub, int socket, uint64_t number, uint32_t *watched, uint32_t events)
{
    if (events == *watched)
        return;
    int change = *watched ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    struct epoll_event event = {.events = events, .data.u64 = number};
    if (epoll_ctl(hub->epoll, events ? change : EPOLL_CTL_DEL, socket, &event) == 0)
        *watched = events;
}

static void remove_peer(struct hub *hub, struct peer *peer)
{
    /* Closing is not enough while a child that has yet to exec holds a copy. */
    watch(hub, peer->stream.socket, peer->id, &peer->watched, 0);
    stream_close(&peer->stream);
    hub->places[peer->id % PLACES] = NULL;
    free(peer);
    while (hub->places_used && !hub->places[hub->places_used - 1])
        hub->places_used--;
}

void hub_close(struct hub **hub)
{
    if (!*hub)
        return;
    sockets_close(&(*hub)->sockets);
    FOR_EACH_PEER (peer, *hub) {
        peer_drop(peer);
        remove_peer(*hub, peer);
    }
    if ((*hub)->epoll >= 0)
        close((*hub)->epoll);
    struct arena arena = (*hub)->arena;
    arena_reset(&arena);
    *hub = NULL;
}

const char *hub_address(const struct hub *hub)
{
    return hub->address;
}

static struct peer *find(const struct hub *hub, uint64_t connection)
{
    struct peer *peer = hub->places[connection % PLACES];
    return peer && peer->id == connection ? peer : NULL;
}

void hub_send(struct hub *hub, uint64_t connection, const pb_to_worker *message)
{
    struct peer *peer = find(hub, connection);
    if (peer)
        peer_send(peer, message);
}

void hub_hang_up(struct hub *hub, uint64_t connection, Communication__ErrorCode code, const char *description)
{
    struct peer *peer = find(hub, connection);
    if (!peer)
        return;
    peer->is_known = false;
    peer_part(peer, code, description);
}

/* The oldest visitor goes, and not the newcomer, so that those who sit and wait keep no worker out.
 * A host that holds many of the places gives up one of its own. */
static void make_room_for(struct hub *hub, const struct peer *newcomer)
{
    struct peer *oldest = NULL, *oldest_of_host = NULL;
    size_t visitors = 0, of_host = 0;
    FOR_EACH_PEER (peer, hub) {
        if (peer == newcomer || peer->state == PEER_WORKER || peer->state == PEER_GONE ||
            !*peer->host != !*newcomer->host)
            continue;
        visitors++;
        if (!oldest || peer->id < oldest->id)
            oldest = peer;
        if (!text_equal(peer->host, newcomer->host))
            continue;
        of_host++;
        if (!oldest_of_host || peer->id < oldest_of_host->id)
            oldest_of_host = peer;
    }
    struct peer *leaver = of_host > visitors / 4 ? oldest_of_host : oldest;
    if (visitors < hub->most_visitors || !leaver)
        return;
    peer_refuse(leaver, WIRE_ERROR(TOO_BUSY), "too many connections have yet to send a Hello");
    peer_drop(leaver);
}

static void admit(struct hub *hub, int socket, const struct socket_address *from,
                  const struct hub_listener *listener)
{
    size_t place = 0;
    while (place < PLACES && hub->places[place])
        place++;
    struct peer *peer = place < PLACES ? malloc(sizeof *peer) : NULL;
    if (!peer) {
        close(socket);
        return;
    }
    *peer = (struct peer){.id = ++hub->connections_made * PLACES + place,
                          .group = &hub->group,
                          .stream = stream_on(socket),
                          .deadline = clock_monotonic() + HELLO_TIME};
    if (from->bytes.ss_family != AF_UNIX &&
        getnameinfo((const struct sockaddr *)&from->bytes, from->length, peer->host, sizeof peer->host, NULL,
                    0, NI_NUMERICHOST) != 0)
        memcpy(peer->host, "another host", sizeof "another host");
    hub->places[place] = peer;
    hub->places_used = MAX(hub->places_used, place + 1);

    /* A worker's Hello is usually there already, and then it never counts as a visitor. */
    peer_read(peer, listener);
    if (peer->state == PEER_STRANGER || peer->state == PEER_PARTING)
        make_room_for(hub, peer);
}

static size_t *arrivals_left_at(struct hub *hub, const struct server_socket *server)
{
    return &hub->arrivals_left[server != hub->sockets.all.items];
}

static void accept_from(struct hub *hub, const struct server_socket *server,
                        const struct hub_listener *listener)
{
    enum { ARRIVALS_AT_ONCE = 8 }; /* few, since those who make room are closed only afterwards */
    size_t *left = arrivals_left_at(hub, server);
    for (int i = 0; i < ARRIVALS_AT_ONCE && *left; i++) {
        struct socket_address from = {.length = sizeof from.bytes};
        int socket = accept4(server->socket, (struct sockaddr *)&from.bytes, &from.length,
                             SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0 && errno == EAGAIN)
            return;
        --*left;
        if (socket >= 0) {
            admit(hub, socket, &from, listener);
        } else if (errno != ECONNABORTED && errno != EINTR) {
            /* Out of descriptors, the listening socket stays ready, so it is left alone for the rest of this
             * wait. */
            peers_warn(&hub->group, "cannot accept a connection: %s", strerror(errno));
            *left = 0;
        }
    }
}

static void enforce_deadline(struct peer *peer, int64_t now, const struct hub_listener *listener)
{
    if (peer->state == PEER_WORKER || peer->state == PEER_GONE || now < peer->deadline)
        return;
    if (peer->state == PEER_PARTING) {
        peer_drop(peer);
        return;
    }
    /* It may be we who were held up. */
    peer_read(peer, listener);
    if (peer->state == PEER_STRANGER)
        peer_refuse(peer, WIRE_ERROR(BAD_FRAME), "no Hello came within 5 s");
}

/* The only place where peers are removed, so that none goes while a listener is being called. */
static void settle(struct hub *hub, const struct hub_listener *listener)
{
    int64_t now = clock_monotonic();
    FOR_EACH_PEER (peer, hub) {
        enforce_deadline(peer, now, listener);
        if (peer->is_known && peer->state != PEER_WORKER) {
            peer->is_known = false;
            listener->left(listener->context, peer->id);
        }
        if (peer->state == PEER_GONE)
            remove_peer(hub, peer);
    }
    FOR_EACH_PEER (peer, hub)
        watch(hub, peer->stream.socket, peer->id, &peer->watched,
              (peer_flush(peer) ? 0 : EPOLLOUT) | (peer->spent < BYTES_A_WAIT ? EPOLLIN : 0));

    if (now >= hub->mend_at) {
        sockets_mend(&hub->sockets);
        hub->mend_at = now + SECOND;
    }
    FOR_EACH (server, hub->sockets.all)
        watch(hub, server->socket, (uint64_t)(server - hub->sockets.all.items), &server->watched,
              server->socket >= 0 && *arrivals_left_at(hub, server) ? EPOLLIN : 0);
}

static void take_events(struct hub *hub, int64_t milliseconds, const struct hub_listener *listener)
{
    struct epoll_event events[EVENTS_AT_ONCE];
    int count = epoll_wait(hub->epoll, events, EVENTS_AT_ONCE, (int)milliseconds);
    for (int i = 0; i < count; i++) {
        uint64_t number = events[i].data.u64;
        struct peer *peer = find(hub, number);
        if (number < hub->sockets.all.count)
            accept_from(hub, &hub->sockets.all.items[number], listener);
        else if (peer && peer->state != PEER_GONE && peer->watched & EPOLLIN && events[i].events != EPOLLOUT)
            peer_read(peer, listener);
    }
}

void hub_wait(struct hub *hub, int64_t milliseconds, const struct hub_listener *listener)
{
    int64_t end = clock_monotonic() + milliseconds;
    hub->arrivals_left[0] = hub->arrivals_left[1] = ARRIVALS_A_WAIT;
    FOR_EACH_PEER (peer, hub)
        peer->spent = 0;
    settle(hub, listener);
    do {
        int64_t left = end - clock_monotonic();
        take_events(hub, left < 0 ? 0 : MIN(left, LONGEST_SLEEP), listener);
        settle(hub, listener);
    } while (clock_monotonic() < end);
}
