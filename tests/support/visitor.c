#include "tests/support/visitor.h"

#include <arpa/inet.h>
#include <unistd.h>

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int free_port(int *holder)
{
    struct sockaddr_in address = loopback(0);
    socklen_t length = sizeof address;
    int opened = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(opened, (struct sockaddr *)&address, length) < 0 || listen(opened, 1) < 0 ||
        getsockname(opened, (struct sockaddr *)&address, &length) < 0)
        give_up("no free port: %s", strerror(errno));
    if (holder)
        *holder = opened;
    else
        close(opened);
    return ntohs(address.sin_port);
}

int visit(int port)
{
    struct sockaddr_in address = loopback(port);
    int opened = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connect(opened, (struct sockaddr *)&address, sizeof address) == 0)
        return opened;
    close(opened);
    return -1;
}

struct http_answer http_exchange(int port, const char *request)
{
    enum { CHUNK = 65536 };
    struct text all = {.arena = &test_arena};
    int connection = visit(port);
    if (connection >= 0 && send(connection, request, strlen(request), MSG_NOSIGNAL) > 0) {
        char chunk[CHUNK];
        for (ssize_t length; (length = read(connection, chunk, sizeof chunk)) > 0;)
            text_add_bytes(&all, chunk, (size_t)length);
    }
    if (connection >= 0)
        close(connection);
    const char *text = text_string(&all), *end = strstr(text, "\r\n\r\n");
    if (!end)
        return (struct http_answer){0, "", ""};
    return (struct http_answer){(int)strtol(strchr(text, ' '), NULL, 10),
                                format("%.*s", (int)(end - text), text), end + 4};
}

struct http_answer http_get(int port, const char *path, const char *headers)
{
    return http_exchange(port, format("GET %s HTTP/1.1\r\nHost: localhost:%d\r\nConnection: close\r\n%s\r\n",
                                      path, port, headers));
}
