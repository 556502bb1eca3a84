#include "core/expiring/redis_url.h"

#include "core/error.h"
#include "core/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>

enum { DEFAULT_PORT = 6379 };

static int malformed(const char *why)
{
    return errorf(-EBADMSG, "redis.url %s; write redis://[[user]:password@]host[:port][/db] or unix:///path",
                  why);
}

/* In place. A % that starts no escape stands for itself. NULL for nothing. */
static const char *percent_decoded(char *text)
{
    char *end = text;
    for (const char *c = text; *c; c++) {
        if (*c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            *end++ = (char)strtol((char[]){c[1], c[2], '\0'}, NULL, 16);
            c += 2;
        } else {
            *end++ = *c;
        }
    }
    *end = '\0';
    return *text ? text : NULL;
}

/* Returns what follows them. The last @ counts, so that a password needs no escaping. */
static char *read_credentials(char *text, struct redis_url *url)
{
    char *at = strrchr(text, '@');
    if (!at)
        return text;
    *at = '\0';
    char *password = text;
    if (strchr(text, ':'))
        url->user = percent_decoded(strsep(&password, ":"));
    url->password = percent_decoded(password);
    return at + 1;
}

static bool read_number(const char *text, int least, int most, int *number)
{
    int64_t value;
    if (!text || !*text)
        return true;
    if (!text_to_integer(text, &value) || value < least || value > most)
        return false;
    *number = (int)value;
    return true;
}

static int read_address(struct arena *arena, char *text, struct redis_url *url)
{
    char *host = strsep(&text, "/");
    if (!read_number(text, 0, INT_MAX, &url->database))
        return malformed("has a database that is not a number");

    char *bracket = *host == '[' ? strchr(host, ']') : NULL;
    char *port = bracket ? bracket : host;
    strsep(&port, ":");
    if (!read_number(port, 1, UINT16_MAX, &url->port))
        return malformed("has a port that is not a number from 1 to 65535");

    url->shown = arena_printf(arena, "%s:%d", host, url->port);
    url->host = bracket ? arena_copy(arena, host + 1, (size_t)(bracket - host - 1)) : host;
    if (!*url->host || strpbrk(url->host, " []?#") || (bracket && bracket[1]))
        return malformed("names no host");
    return 0;
}

int redis_url_parse(struct arena *arena, const char *text, struct redis_url *url)
{
    *url = (struct redis_url){.port = DEFAULT_PORT};
    char *rest = text_trim(arena_strdup(arena, text));
    if (strncasecmp(rest, "redis://", strlen("redis://")) == 0)
        return read_address(arena, read_credentials(rest + strlen("redis://"), url), url);
    if (strncasecmp(rest, "rediss://", strlen("rediss://")) == 0)
        return malformed("asks for TLS, which is not supported");
    if (strncasecmp(rest, "unix:///", strlen("unix:///")) != 0)
        return malformed("is not a Redis URL");

    url->shown = url->socket = rest + strlen("unix://");
    if (strchr(url->socket, '?'))
        return malformed("has options, which are not supported");
    if (strlen(url->socket) >= sizeof((struct sockaddr_un){0}).sun_path)
        return malformed("has a path that is too long for a socket");
    return 0;
}
