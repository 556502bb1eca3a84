#include "sidecar/web/http.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/heap.h"

#include <microhttpd.h>
#include <poll.h>
#include <utlist.h>

enum { MOST_CONNECTIONS = 256, COMFORTABLE_CONNECTIONS = 192, CONNECTION_BYTES = 16384, IDLE_SECONDS = 10 };

/* The library only times a silence out, so a client that sends or takes a byte now and then would stay. */
#define LONGEST_EXCHANGE (20 * SECOND)

static const char *const usual_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
     " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
     " require-trusted-types-for 'script'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

struct visitor {
    int socket;
    int64_t since; /* its last answer of 200, or its arrival */
    struct visitor *next, *prev;
};

struct http {
    struct MHD_Daemon *daemon;
    http_answerer *answer;
    void *context;
    struct visitor *visitors; /* by `since` */
};

static void note_visitor(void *context, struct MHD_Connection *connection, void **own,
                         enum MHD_ConnectionNotificationCode what)
{
    struct http *http = context;
    struct visitor *visitor = *own;
    if (what == MHD_CONNECTION_NOTIFY_CLOSED) {
        DL_DELETE(http->visitors, visitor);
        free(visitor);
        return;
    }
    visitor = *own = must_allocate(1, sizeof *visitor);
    visitor->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    visitor->since = clock_monotonic();
    DL_APPEND(http->visitors, visitor);
}

static enum MHD_Result add_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    (void)kind;
    struct web_request *request = context;
    LIST_ADD(request->arena, request->parameters, (struct parameter){name, value ? value : ""});
    return MHD_YES;
}

/* A browser can only give it as a password. */
static const char *token_of(struct arena *arena, struct MHD_Connection *connection)
{
    static const char scheme[] = "Bearer ";
    const char *header =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_AUTHORIZATION);
    if (header && strncasecmp(header, scheme, strlen(scheme)) == 0)
        return header + strlen(scheme);
    char *password = NULL;
    MHD_free(MHD_basic_auth_get_username_password(connection, &password));
    const char *token = password ? arena_strdup(arena, password) : NULL;
    MHD_free(password);
    return token;
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, struct web_reply reply)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(reply.body), (void *)reply.body, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply.type);
    for (size_t i = 0; i < COUNT_OF(usual_headers); i++)
        MHD_add_response_header(response, usual_headers[i][0], usual_headers[i][1]);
    if (reply.header)
        MHD_add_response_header(response, reply.header, reply.value);
    enum MHD_Result result = MHD_queue_response(connection, reply.status, response);
    MHD_destroy_response(response);
    return result;
}

static bool has_body(struct MHD_Connection *connection)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_LENGTH) ||
           MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_TRANSFER_ENCODING);
}

/* It is called once for the headers and once more at the request's end. An answer to the first closes the
 * connection, which is right for a request with a body: that is never read. */
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **has_begun)
{
    (void)version, (void)upload, (void)upload_size;
    struct http *http = context;
    if (!*has_begun && !has_body(connection)) {
        *has_begun = http;
        return MHD_YES;
    }
    AUTO_ARENA struct arena arena = {0};
    struct web_request request = {
        .arena = &arena,
        .method = method,
        .path = path,
        .host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST),
        .token = token_of(&arena, connection)};
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_parameter, &request);
    struct web_reply reply = http->answer(http->context, &request);
    struct visitor *visitor =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (reply.status == MHD_HTTP_OK) {
        visitor->since = clock_monotonic();
        DL_DELETE(http->visitors, visitor);
        DL_APPEND(http->visitors, visitor);
    }
    return send_reply(connection, reply);
}

int http_open(int socket, http_answerer *answer, void *context, struct http **opened)
{
    struct http *http = must_allocate(1, sizeof *http);
    http->answer = answer;
    http->context = context;
    // clang-format off
    http->daemon = MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, handle, http,
                                    MHD_OPTION_LISTEN_SOCKET, socket,
                                    MHD_OPTION_NOTIFY_CONNECTION, note_visitor, http,
                                    MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                                    MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
                                    MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                                    MHD_OPTION_END);
    // clang-format on
    if (!http->daemon) {
        free(http);
        return errorf(-EIO, "cannot start the HTTP server: %s", strerror(errno));
    }
    *opened = http;
    return 0;
}

void http_close(struct http **http)
{
    if (*http)
        MHD_stop_daemon((*http)->daemon);
    free(*http);
    *http = NULL;
}

/* In a crowd those who have waited longest go, so that there is always room for a newcomer. */
static void send_idlers_away(const struct http *http)
{
    const struct visitor *visitor;
    int count;
    DL_COUNT(http->visitors, visitor, count);
    int64_t now = clock_monotonic();
    for (visitor = http->visitors; visitor; visitor = visitor->next, count--)
        if (count > COMFORTABLE_CONNECTIONS || now - visitor->since > LONGEST_EXCHANGE)
            shutdown(visitor->socket, SHUT_RDWR);
}

void http_serve(struct http *http, int interruption, int64_t longest_wait)
{
    MHD_UNSIGNED_LONG_LONG patience;
    if (MHD_get_timeout(http->daemon, &patience) != MHD_YES || patience > (uint64_t)longest_wait)
        patience = (uint64_t)longest_wait;
    struct pollfd watched[] = {
        {MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0},
        {interruption, POLLIN, 0}};
    poll(watched, COUNT_OF(watched), (int)patience);
    MHD_run(http->daemon);
    send_idlers_away(http);
}
