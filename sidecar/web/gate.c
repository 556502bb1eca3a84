#include "sidecar/web/gate.h"

#include "core/error.h"
#include "core/text.h"
#include "core/token.h"

#include <arpa/inet.h>
#include <microhttpd.h>

static bool is_loopback(int family, const void *address)
{
    if (family == AF_INET)
        return ntohl(((const struct in_addr *)address)->s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return memcmp(address, &in6addr_loopback, sizeof in6addr_loopback) == 0;
}

/* A name may stand for an address of each kind, and browsers fall back to IPv4. */
static int read_address(struct arena *arena, const char *text, struct gate *gate)
{
    struct address address;
    socket_address_list found;
    TRY(address_parse(arena, text, &address));
    TRY(address_resolve(arena, &address, &found));
    gate->address = found.items[0];
    FOR_EACH (each, found)
        if (each->bytes.ss_family == AF_INET && gate->address.bytes.ss_family != AF_INET)
            gate->address = *each;
    const struct sockaddr_storage *bytes = &gate->address.bytes;
    gate->is_loopback = bytes->ss_family == AF_INET
                            ? is_loopback(AF_INET, &((const struct sockaddr_in *)bytes)->sin_addr)
                            : is_loopback(AF_INET6, &((const struct sockaddr_in6 *)bytes)->sin6_addr);
    if (!strchr(address.host, ':') && address.host[strspn(address.host, "0123456789.")])
        LIST_ADD(arena, gate->hosts, address.host);
    return 0;
}

static int refuse(const struct settings *settings, const struct setting *setting)
{
    return errorf(-EBADMSG, "%s: web.%s: %s", settings_origin(settings, setting)->where, setting->key,
                  error_message());
}

int gate_from_settings(struct arena *arena, const struct settings *settings, struct gate *gate)
{
    *gate = (struct gate){0};
    if (!*settings->web_listen)
        return 0;
    if (read_address(arena, settings->web_listen, gate) < 0)
        return refuse(settings, SETTING_NAMED(web, listen));
    if (*settings->web_token_file && token_read(arena, settings->web_token_file, &gate->token) < 0)
        return refuse(settings, SETTING_NAMED(web, token_file));
    if (!gate->is_loopback && !gate->token) {
        error_set("%s is beyond loopback, which needs a token in web.token_file", settings->web_listen);
        return refuse(settings, SETTING_NAMED(web, listen));
    }
    LIST_ADD(arena, gate->hosts, "localhost");
    FOR_EACH (name, settings->web_hosts)
        LIST_ADD(arena, gate->hosts, *name);
    return 0;
}

int gate_check_settings(const struct settings *settings)
{
    AUTO_ARENA struct arena arena = {0};
    struct gate gate;
    return gate_from_settings(&arena, settings, &gate);
}

/* A page elsewhere can point a name of its own at us, and then read what we answer. It cannot with an
 * address. */
static bool is_our_host(const struct gate *gate, struct arena *arena, const char *header)
{
    bool is_bracketed = *header == '[';
    size_t length = strcspn(header + is_bracketed, is_bracketed ? "]" : ":");
    const char *host = arena_copy(arena, header + is_bracketed, length),
               *port = header + is_bracketed + length;
    if (is_bracketed && *port++ != ']')
        return false;
    if (*port && (*port != ':' || port[1 + strspn(port + 1, "0123456789")]))
        return false;
    FOR_EACH (known, gate->hosts)
        if (strcasecmp(*known, host) == 0)
            return true;
    struct in6_addr address;
    int family = is_bracketed ? AF_INET6 : AF_INET;
    return inet_pton(family, host, &address) == 1 && (!gate->is_loopback || is_loopback(family, &address));
}

bool gate_admits(const struct gate *gate, const struct web_request *request, struct web_reply *reply)
{
    struct arena *arena = request->arena;
    if (!request->host || !is_our_host(gate, arena, request->host))
        *reply = refusal(arena, MHD_HTTP_FORBIDDEN,
                         "this is not one of the dashboard's names; web.hosts adds one");
    else if (!text_equal(request->method, "GET") && !text_equal(request->method, "HEAD"))
        *reply = with_header(refusal(arena, MHD_HTTP_METHOD_NOT_ALLOWED, "the dashboard only reads"), "Allow",
                             "GET, HEAD");
    else if (gate->token && !(request->token && token_matches(gate->token, request->token)))
        *reply = with_header(
            refusal(arena, MHD_HTTP_UNAUTHORIZED, "give the token as the password, with any user name"),
            "WWW-Authenticate", "Basic realm=\"hearsay\"");
    else
        return true;
    return false;
}
