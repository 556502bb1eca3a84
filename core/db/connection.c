#include "core/db/connection.h"

#include "core/error.h"
#include "core/text.h"

#include <string.h>

int connection_parse(struct arena *arena, const char *text, struct connection *connection)
{
    *connection = (struct connection){0};
    if (!*text)
        return 0;

    enum { HOST, PORT, USER, PASSWORD, DATABASE, TLS, MOST };
    char *parts[MOST] = {0};
    size_t count = 0;
    char *rest = arena_strdup(arena, text);
    while (rest && count < MOST)
        parts[count++] = strsep(&rest, ";");
    if (rest || count <= DATABASE)
        return errorf(-EBADMSG,
                      "expected host;port;user;password;database or .;socket;user;password;database");

    /* Otherwise the end of such a password would be shown as the database's name. */
    const char *option = parts[TLS] ? text_trim(parts[TLS]) : "";
    if (*option && !text_equal(option, "ssl"))
        return errorf(-EBADMSG,
                      "only `ssl` may follow the database's name; a password cannot hold a semicolon");

    const char *host = text_trim(parts[HOST]);
    const char *port = text_trim(parts[PORT]);
    int64_t number;
    if (text_equal(host, ".")) {
        connection->socket = port;
    } else if (text_to_integer(port, &number) && number >= 1 && number <= UINT16_MAX) {
        connection->host = host;
        connection->port = (unsigned)number;
    } else {
        return errorf(-EBADMSG, "the port is not a number from 1 to 65535 (for a socket, the host is a dot)");
    }
    connection->user = text_trim(parts[USER]);
    connection->password = parts[PASSWORD];
    connection->database = text_trim(parts[DATABASE]);
    connection->tls = *option != '\0';
    if (!*host || !*port || !*connection->database)
        return errorf(-EBADMSG, "the host, the socket and the database's name cannot be empty");
    return 0;
}

const char *connection_describe(struct arena *arena, const struct connection *connection)
{
    if (!connection->database)
        return "";
    const char *server = connection->socket
                             ? connection->socket
                             : arena_printf(arena, "%s:%u", connection->host, connection->port);
    return arena_printf(arena, "%s on %s as %s", connection->database, server, connection->user);
}

static bool has_same_server(const struct connection *a, const struct connection *b)
{
    return text_equal(a->host, b->host) && text_equal(a->socket, b->socket) && a->port == b->port;
}

bool connection_has_same_account(const struct connection *a, const struct connection *b)
{
    return has_same_server(a, b) && text_equal(a->user, b->user) && text_equal(a->password, b->password);
}

bool connection_has_same_database(const struct connection *a, const struct connection *b)
{
    return has_same_server(a, b) && text_equal(a->database, b->database);
}
