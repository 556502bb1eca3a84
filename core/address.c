#include "core/address.h"

#include "core/error.h"
#include "core/string_list.h"
#include "core/text.h"

#include <netdb.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

_Static_assert(LONGEST_SOCKET_PATH < sizeof((struct sockaddr_un){0}.sun_path), "a path and its NUL fit");

int address_parse(struct arena *arena, const char *text, struct address *address)
{
    *address = (struct address){0};
    if (after_prefix(text, "unix:")) {
        address->path = arena_strdup(arena, text + strlen("unix:"));
        if (!*address->path || strlen(address->path) > LONGEST_SOCKET_PATH)
            return errorf(-EBADMSG, "a socket's path has 1 to %d bytes, unlike '%s'", LONGEST_SOCKET_PATH,
                          address->path);
        return 0;
    }
    bool is_bracketed = *text == '[';
    const char *host = text + is_bracketed, *separator = is_bracketed ? "]:" : ":";
    size_t length = strcspn(host, is_bracketed ? "[]/ " : "[]/ :");
    int64_t port;
    if (!length || strncmp(host + length, separator, strlen(separator)) != 0 ||
        !text_to_integer(host + length + strlen(separator), &port) || port < 1 || port > UINT16_MAX)
        return errorf(-EBADMSG, "'%s' is not HOST:PORT or [IPV6]:PORT, with a port from 1 to 65535", text);
    address->host = arena_copy(arena, host, length);
    address->port = arena_printf(arena, "%d", (int)port);
    return 0;
}

static void add_once(struct arena *arena, socket_address_list *found, const void *bytes, socklen_t length)
{
    FOR_EACH (known, *found)
        if (known->length == length && memcmp((const char *)&known->bytes, bytes, length) == 0)
            return;
    LIST_ADD(arena, *found, (struct socket_address){.length = length});
    memcpy(&LIST_LAST(*found).bytes, bytes, length);
}

int address_resolve(struct arena *arena, const struct address *address, socket_address_list *found)
{
    *found = (socket_address_list){0};
    if (address->path) {
        struct sockaddr_un local = {.sun_family = AF_UNIX};
        memcpy(local.sun_path, address->path, strnlen(address->path, LONGEST_SOCKET_PATH));
        add_once(arena, found, &local, sizeof local);
        return 0;
    }
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *answers;
    int failure = getaddrinfo(address->host, address->port, &wanted, &answers);
    if (failure)
        return errorf(-EHOSTUNREACH, "cannot find the host %s: %s", address->host, gai_strerror(failure));
    for (const struct addrinfo *answer = answers; answer; answer = answer->ai_next)
        add_once(arena, found, answer->ai_addr, answer->ai_addrlen);
    freeaddrinfo(answers);
    return 0;
}

/* Returns 0, or a positive errno. */
static int try_connecting(int socket, const struct socket_address *to, int64_t patience, int interruption)
{
    if (connect(socket, (const struct sockaddr *)&to->bytes, to->length) == 0)
        return 0;
    if (errno != EINPROGRESS)
        return errno;
    struct pollfd watched[] = {{.fd = socket, .events = POLLOUT}, {.fd = interruption, .events = POLLIN}};
    int failure = ETIMEDOUT;
    if (poll(watched, COUNT_OF(watched), (int)patience) > 0 && watched[0].revents)
        getsockopt(socket, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof failure});
    return failure;
}

int address_connect(const struct address *address, int64_t patience, int interruption)
{
    AUTO_ARENA struct arena arena = {0};
    socket_address_list candidates;
    TRY(address_resolve(&arena, address, &candidates));
    int failure = 0;
    FOR_EACH (to, candidates) {
        int opened = socket(to->bytes.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        failure = opened < 0 ? errno : try_connecting(opened, to, patience, interruption);
        if (opened >= 0 && !failure)
            return opened;
        if (opened >= 0)
            close(opened);
    }
    return errorf(-ECONNREFUSED, "%s", strerror(failure));
}

int address_listen(const struct socket_address *address, const char *name)
{
    int family = address->bytes.ss_family;
    int opened = socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    /* Linux gives the file the mode of the socket, so that it is never open to others. */
    if (opened >= 0 &&
        (family == AF_UNIX ? fchmod(opened, S_IRUSR | S_IWUSR)
                           : setsockopt(opened, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int))) == 0 &&
        bind(opened, (const struct sockaddr *)&address->bytes, address->length) == 0 &&
        listen(opened, SOMAXCONN) == 0)
        return opened;
    error_set("cannot listen on %s: %s", name, strerror(errno));
    if (opened >= 0)
        close(opened);
    return -EIO;
}
