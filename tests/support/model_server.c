#include "tests/support/model_server.h"

#include "tests/support/model_answers.h"
#include "tests/support/support.h"

#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* One connection, which carries one request and has a thread of its own. */
struct visit {
    struct model_server *server;
    pthread_t thread;
    int socket, release; /* -1 once the visit is over */
    bool is_in_flight, is_joined;
    struct arena arena;
    struct seen_request request;
};

struct script {
    LIST_OF(struct scripted_reply) queued;
    size_t used;
    struct scripted_reply fallback;
};

struct model_server {
    pthread_mutex_t lock; /* for the arena and all that follows it */
    struct sockaddr_in address;
    const char *url;
    int port_holder, listener;
    pthread_t acceptor;

    struct arena arena;
    struct script scripts[SCRIPTED_CALL_KINDS];
    LIST_OF(struct visit *) visits, requests;
    struct model_server_counts counts;
};

static void unlock(struct model_server **server)
{
    pthread_mutex_unlock(&(*server)->lock);
}

#define LOCK_UNTIL_RETURN(server)        \
    pthread_mutex_lock(&(server)->lock); \
    __attribute__((cleanup(unlock), unused)) struct model_server *locked = (server)

static bool receive_more(int socket, struct text *bytes)
{
    enum { CHUNK = 4096 };
    ssize_t got = recv(socket, text_reserve(bytes, CHUNK), CHUNK, 0);
    bytes->length += (size_t)MAX(got, 0);
    return got > 0;
}

static void read_messages(struct seen_request *request)
{
    const json_t *messages = json_object_get(request->json, "messages"), *message;
    request->kind = strstr(request->path, "/embed") ? EMBED_CALL
                    : json_array_size(messages)     ? CHAT_CALL
                                                    : WARM_CALL;
    request->system = request->user = "";
    size_t i;
    json_array_foreach (messages, i, message) {
        bool is_system = text_equal(json_string_value(json_object_get(message, "role")), "system");
        *(is_system ? &request->system : &request->user) =
            json_string_value(json_object_get(message, "content"));
    }
}

static bool read_request(struct visit *visit)
{
    struct text bytes = {.arena = &visit->arena};
    const char *blank_line;
    while (!(blank_line = strstr(text_string(&bytes), "\r\n\r\n")))
        if (!receive_more(visit->socket, &bytes))
            return false;

    size_t head_length = (size_t)(blank_line - bytes.bytes) + 4;
    char *headers = arena_copy(&visit->arena, bytes.bytes, head_length - 2);
    const char *length = strcasestr(headers, "\nContent-Length:");
    size_t body_length = length ? strtoul(strchr(length, ':') + 1, NULL, 10) : 0;
    while (bytes.length < head_length + body_length)
        if (!receive_more(visit->socket, &bytes))
            return false;

    char *first_line = strsep(&headers, "\n");
    strsep(&first_line, " ");
    const char *path = strsep(&first_line, " "), *body = bytes.bytes + head_length;
    visit->request = (struct seen_request){.path = path ? path : "",
                                           .headers = headers,
                                           .body = body,
                                           .json = json_loads(body, 0, NULL),
                                           .at = clock_monotonic()};
    read_messages(&visit->request);
    return true;
}

static void land(struct visit *visit, bool hung_up)
{
    visit->server->counts.in_flight -= visit->is_in_flight;
    visit->server->counts.hung_up += visit->is_in_flight && hung_up;
    visit->is_in_flight = false;
}

static struct scripted_reply admit(struct visit *visit)
{
    struct model_server *server = visit->server;
    LOCK_UNTIL_RETURN(server);
    LIST_ADD(&server->arena, server->requests, visit);
    visit->is_in_flight = true;
    struct model_server_counts *counts = &server->counts;
    counts->requests++;
    counts->of_kind[visit->request.kind]++;
    counts->in_flight++;

    /* A request that was given up before the next was made is not one of two at once, whichever is read
     * first. */
    FOR_EACH (other, server->requests)
        if ((*other)->is_in_flight && poll(&(struct pollfd){(*other)->socket, .events = POLLRDHUP}, 1, 0) > 0)
            land(*other, true);
    counts->most_at_once = MAX(counts->most_at_once, counts->in_flight);

    struct script *script = &server->scripts[visit->request.kind];
    return script->used < script->queued.count ? script->queued.items[script->used++] : script->fallback;
}

/* False if the client hangs up first. */
static bool wait_as_scripted(struct visit *visit, const struct scripted_reply *reply)
{
    struct pollfd events[] = {{visit->socket, .events = POLLRDHUP}, {visit->release, .events = POLLIN}};
    while (poll(events, reply->hangs ? 2 : 1, reply->hangs ? -1 : (int)reply->delay) < 0 && errno == EINTR)
        continue;
    LOCK_UNTIL_RETURN(visit->server);
    land(visit, events[0].revents != 0);
    return events[0].revents == 0;
}

static void answer(struct visit *visit, const struct scripted_reply *reply)
{
    char *made_up = reply->body ? NULL : scripted_body(&visit->request, reply);
    const char *body = reply->body ? reply->body : made_up;
    if (!body)
        give_up("scripted content must be UTF-8; use .body for anything else");
    size_t length = reply->body ? reply->body_length : strlen(body);

    AUTO_ARENA struct arena arena = {0};
    struct text bytes = {.arena = &arena};
    text_addf(&bytes,
              "HTTP/1.1 %d Scripted\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n"
              "Connection: close\r\n%s%s\r\n",
              reply->status ? reply->status : 200, length, reply->header ? reply->header : "",
              reply->header ? "\r\n" : "");
    text_add_bytes(&bytes, body, length);
    send(visit->socket, bytes.bytes, bytes.length, MSG_NOSIGNAL);
    free(made_up);
}

static void *serve(void *context)
{
    struct visit *visit = context;
    if (read_request(visit)) {
        struct scripted_reply reply = admit(visit);
        if (reply.only_for && visit->request.body && !strstr(visit->request.body, reply.only_for))
            reply = (struct scripted_reply){0};
        if (wait_as_scripted(visit, &reply) && !reply.drops)
            answer(visit, &reply);
    }
    LOCK_UNTIL_RETURN(visit->server);
    shutdown(visit->socket, SHUT_RDWR); /* a child that is being started may hold a copy */
    close(visit->socket);
    close(visit->release);
    visit->socket = visit->release = -1;
    return NULL;
}

static void welcome(struct model_server *server, int socket)
{
    LOCK_UNTIL_RETURN(server);
    FOR_EACH (over, server->visits)
        if ((*over)->socket < 0 && !(*over)->is_joined)
            (*over)->is_joined = pthread_join((*over)->thread, NULL) == 0;

    struct visit *visit = ARENA_NEW(&server->arena, struct visit);
    *visit = (struct visit){.server = server, .socket = socket, .release = eventfd(0, EFD_CLOEXEC)};
    if (visit->release < 0 || pthread_create(&visit->thread, NULL, serve, visit) != 0)
        give_up("the model server cannot start a thread");
    LIST_ADD(&server->arena, server->visits, visit);
}

static void *accept_visits(void *context)
{
    struct model_server *server = context;
    for (;;) {
        int socket = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
        if (socket >= 0)
            welcome(server, socket);
        else if (errno != EINTR && errno != ECONNABORTED)
            return NULL;
    }
}

static int bound_socket(struct sockaddr_in *address)
{
    int bound = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bound < 0 || setsockopt(bound, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) < 0 ||
        bind(bound, (struct sockaddr *)address, sizeof *address) < 0 ||
        getsockname(bound, (struct sockaddr *)address, &(socklen_t){sizeof *address}) < 0)
        give_up("the model server cannot get a port: %s", strerror(errno));
    return bound;
}

void model_server_set_down(struct model_server *server, bool is_down)
{
    if (is_down && server->listener >= 0) {
        shutdown(server->listener, SHUT_RDWR);
        pthread_join(server->acceptor, NULL);
        close(server->listener);
        server->listener = -1;
    } else if (!is_down && server->listener < 0) {
        server->listener = bound_socket(&server->address);
        if (listen(server->listener, SOMAXCONN) < 0 ||
            pthread_create(&server->acceptor, NULL, accept_visits, server) != 0)
            give_up("the model server cannot listen: %s", strerror(errno));
    }
}

struct model_server *model_server_start(void)
{
    struct arena arena = {0};
    struct model_server *server = ARENA_NEW(&arena, struct model_server);
    *server = (struct model_server){.lock = PTHREAD_MUTEX_INITIALIZER,
                                    .address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}},
                                    .listener = -1,
                                    .arena = arena};
    server->port_holder = bound_socket(&server->address);
    server->url = arena_printf(&server->arena, "http://127.0.0.1:%d", ntohs(server->address.sin_port));
    model_server_set_down(server, false);
    return server;
}

static void hang_up_on_all(struct model_server *server)
{
    LOCK_UNTIL_RETURN(server);
    FOR_EACH (visit, server->visits)
        if ((*visit)->socket >= 0)
            shutdown((*visit)->socket, SHUT_RDWR);
}

void model_server_stop(struct model_server **server)
{
    if (!*server)
        return;
    model_server_set_down(*server, true);
    hang_up_on_all(*server);
    FOR_EACH (visit, (*server)->visits) {
        if (!(*visit)->is_joined)
            pthread_join((*visit)->thread, NULL);
        json_decref((json_t *)(*visit)->request.json);
        arena_reset(&(*visit)->arena);
    }
    close((*server)->port_holder);
    struct arena arena = (*server)->arena;
    arena_reset(&arena);
    *server = NULL;
}

const char *model_server_url(const struct model_server *server)
{
    return server->url;
}

static struct scripted_reply copy_of(struct arena *arena, struct scripted_reply reply)
{
    if (reply.body) {
        reply.body_length = reply.body_length ? reply.body_length : strlen(reply.body);
        reply.body = arena_copy(arena, reply.body, reply.body_length);
    }
    reply.content = reply.content ? arena_strdup(arena, reply.content) : NULL;
    reply.thinking = reply.thinking ? arena_strdup(arena, reply.thinking) : NULL;
    reply.header = reply.header ? arena_strdup(arena, reply.header) : NULL;
    reply.only_for = reply.only_for ? arena_strdup(arena, reply.only_for) : NULL;
    return reply;
}

void model_server_queue(struct model_server *server, enum scripted_call kind, struct scripted_reply reply)
{
    LOCK_UNTIL_RETURN(server);
    LIST_ADD(&server->arena, server->scripts[kind].queued, copy_of(&server->arena, reply));
}

void model_server_default(struct model_server *server, enum scripted_call kind, struct scripted_reply reply)
{
    LOCK_UNTIL_RETURN(server);
    server->scripts[kind].fallback = copy_of(&server->arena, reply);
}

static void release_range(struct model_server *server, size_t first, size_t end)
{
    LOCK_UNTIL_RETURN(server);
    for (size_t i = first; i < MIN(end, server->requests.count); i++)
        if (server->requests.items[i]->is_in_flight)
            eventfd_write(server->requests.items[i]->release, 1);
}

void model_server_release(struct model_server *server)
{
    release_range(server, 0, SIZE_MAX);
}

void model_server_release_one(struct model_server *server, size_t index)
{
    release_range(server, index, index + 1);
}

struct model_server_counts model_server_counts(struct model_server *server)
{
    LOCK_UNTIL_RETURN(server);
    return server->counts;
}

const struct seen_request *model_server_request(struct model_server *server, size_t index)
{
    LOCK_UNTIL_RETURN(server);
    return index < server->requests.count ? &server->requests.items[index]->request : NULL;
}

const struct seen_request *model_server_chat(struct model_server *server, size_t index)
{
    LOCK_UNTIL_RETURN(server);
    FOR_EACH (visit, server->requests)
        if ((*visit)->request.kind == CHAT_CALL && index-- == 0)
            return &(*visit)->request;
    return NULL;
}
