#include "sidecar/talk/model/endpoint.h"

#include "core/error.h"
#include "core/file.h"
#include "core/string_list.h"
#include "core/text.h"
#include "core/url.h"
#include "sidecar/talk/model/wire.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum { LARGEST_KEY_FILE = 16 * 1024, LONGEST_QUOTE = 200 };

static int malformed(const char *why)
{
    return errorf(-EBADMSG, "model.url %s; write it like http://127.0.0.1:11434 or https://host/v1", why);
}

static bool cut_ending(char *text, const char *ending)
{
    size_t length = strlen(text), cut = strlen(ending);
    if (length < cut || strcasecmp(text + length - cut, ending) != 0)
        return false;
    text[length - cut] = '\0';
    return true;
}

/* Takes off the name of a call that was pasted with the URL. Returns whether the API is OpenAI's. */
static bool cut_to_base(char *path)
{
    static const char *const ollama_calls[] = {"/api/chat", "/api/generate", "/api/embed", "/api/tags",
                                               "/api"};
    while (cut_ending(path, "/"))
        continue;
    if (cut_ending(path, "/chat/completions") || strstr(path, "/v1"))
        return true;
    for (size_t i = 0; i < COUNT_OF(ollama_calls) && !cut_ending(path, ollama_calls[i]); i++)
        continue;
    return false;
}

/* 0.0.0.0 is what people copy from OLLAMA_HOST, and it leads to this machine too. */
static bool is_loopback(char *host)
{
    struct in_addr v4;
    struct in6_addr v6;
    if (cut_ending(host, "]") && inet_pton(AF_INET6, host + 1, &v6) == 1)
        return IN6_IS_ADDR_LOOPBACK(&v6) || IN6_IS_ADDR_UNSPECIFIED(&v6) ||
               (IN6_IS_ADDR_V4MAPPED(&v6) && v6.s6_addr[12] == IN_LOOPBACKNET);
    if (inet_aton(host, &v4))
        return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET || v4.s_addr == INADDR_ANY;
    cut_ending(host, ".");
    return strcasecmp(host, "localhost") == 0 || cut_ending(host, ".localhost");
}

/* Goes by the address or the name alone, since a name server may hang. A name without a dot is a container's
 * or a neighbour's. */
static bool is_private(char *host)
{
    static const struct {
        uint32_t start, bits;
    } networks[] = {{0x0a000000, 8}, {0xac100000, 12}, {0xc0a80000, 16}, {0xa9fe0000, 16}, {0x64400000, 10}};
    static const char *const endings[] = {".local", ".localdomain", ".internal", ".lan",
                                          ".home",  ".home.arpa",   ".ts.net"};
    struct in_addr v4;
    struct in6_addr v6;
    if (cut_ending(host, "]"))
        return inet_pton(AF_INET6, host + 1, &v6) == 1 &&
               (IN6_IS_ADDR_LINKLOCAL(&v6) || (v6.s6_addr[0] & 0xfe) == 0xfc);
    bool is_address = inet_aton(host, &v4), found = !is_address && !strchr(host, '.');
    for (size_t i = 0; is_address && i < COUNT_OF(networks); i++)
        found |= (ntohl(v4.s_addr) ^ networks[i].start) >> (32 - networks[i].bits) == 0;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        found |= cut_ending(host, endings[i]);
    return found;
}

static const char *url_of(struct arena *arena, CURLU *url, const char *base, const char *call)
{
    curl_url_set(url, CURLUPART_PATH, arena_printf(arena, "%s%s", base, call), 0);
    return url_part(arena, url, CURLUPART_URL, 0);
}

int endpoint_parse(struct arena *arena, const char *url, struct endpoint *endpoint)
{
    *endpoint = (struct endpoint){0};
    const char *text = text_trim(arena_strdup(arena, url));
    const char *scheme_end = strstr(text, "://"), *rest = scheme_end ? scheme_end + strlen("://") : text;
    if (scheme_end && !STARTS_WITH(text, "http://", "https://"))
        return malformed("must start with http:// or https://");
    /* Half of such a password would be taken for the host, and shown. */
    if (strchr(rest + strcspn(rest, "/?#"), '@'))
        return malformed("has a password with / ? or # in it, which must be percent-encoded");

    AUTO_URL CURLU *parts = curl_url();
    const char *whole = scheme_end ? text : arena_printf(arena, "http://%s", text);
    bool is_read = *rest != '/' && curl_url_set(parts, CURLUPART_URL, whole, 0) == CURLUE_OK;
    char *host = url_part(arena, parts, CURLUPART_HOST, 0), *base = url_part(arena, parts, CURLUPART_PATH, 0);
    if (!is_read || !host || !base)
        return malformed("is not a URL");
    endpoint->is_loopback = is_loopback(arena_strdup(arena, host));
    endpoint->is_private = endpoint->is_loopback || is_private(host);
    endpoint->is_openai = cut_to_base(base);

    /* A bare host has Ollama's own port; a bare hosted service is not sent a key in the clear. */
    if (!scheme_end && !url_part(arena, parts, CURLUPART_PORT, 0)) {
        if (!endpoint->is_openai)
            curl_url_set(parts, CURLUPART_PORT, "11434", 0);
        else if (!endpoint->is_loopback)
            curl_url_set(parts, CURLUPART_SCHEME, "https", 0);
    }
    curl_url_set(parts, CURLUPART_FRAGMENT, NULL, 0);
    endpoint->chat_url = url_of(arena, parts, base, endpoint->is_openai ? "/chat/completions" : "/api/chat");
    endpoint->embed_url = url_of(arena, parts, base, endpoint->is_openai ? "/embeddings" : "/api/embed");

    static const CURLUPart secret_parts[] = {CURLUPART_QUERY, CURLUPART_PASSWORD, CURLUPART_USER};
    for (size_t i = 0; i < COUNT_OF(secret_parts); i++) {
        endpoint->secrets[i + 1] = url_part(arena, parts, secret_parts[i], CURLU_URLDECODE);
        curl_url_set(parts, secret_parts[i], NULL, 0);
    }
    char *shown = arena_strdup(arena, url_of(arena, parts, base, "/"));
    cut_ending(shown, "/");
    endpoint->shown = shown;
    return 0;
}

static int read_key(struct arena *arena, const char *path, const char **key)
{
    char *text;
    int r = file_read_text(arena, path, LARGEST_KEY_FILE, &text);
    /* The setting may hold the key itself, to which the settings file's folder has been added. */
    enum { SHORTEST_KEY = 20 };
    if (r < 0 && (!strchr(path, '/') || strlen(strrchr(path, '/')) > SHORTEST_KEY))
        return errorf(
            r, "model.key_file names no file that can be read; give the path of a file that holds the key");
    if (r < 0)
        return errorf(r, "model.key_file: %s", error_message());

    *key = text_trim(text);
    if (!**key)
        return errorf(-EBADMSG, "model.key_file: %s is empty", path);
    for (const char *c = *key; *c; c++)
        if (!isascii(*c) || !isgraph(*c))
            return errorf(-EBADMSG, "model.key_file: %s must hold the key and nothing else", path);
    return 0;
}

int endpoint_load(struct arena *arena, const struct settings *settings, struct endpoint *endpoint)
{
    TRY(endpoint_parse(arena, settings->model_url, endpoint));
    if (*settings->model_key_file)
        TRY(read_key(arena, settings->model_key_file, &endpoint->key));
    endpoint->secrets[0] = endpoint->key;
    return extra_body_check(settings->model_extra_body);
}

const char *endpoint_quote(struct arena *arena, const struct endpoint *endpoint, const char *words)
{
    char *quote = arena_strdup(arena, words);
    for (size_t i = 0; i < COUNT_OF(endpoint->secrets); i++) {
        const char *secret = endpoint->secrets[i];
        for (char *at = quote; secret && *secret && (at = strstr(at, secret)); at += strlen(secret))
            memset(at, '*', strlen(secret));
    }
    return text_trim(text_cut(text_plain(arena, quote), LONGEST_QUOTE));
}

const char *hosting_evidence(const struct endpoint *endpoint, const char *model_name,
                             enum reply_origin origin)
{
    if (origin == ORIGIN_CLOUD || fnmatch("*:cloud", model_name, FNM_CASEFOLD) == 0 ||
        fnmatch("*:*-cloud", model_name, FNM_CASEFOLD) == 0)
        return "it is one of Ollama's cloud models";
    /* An Ollama that wants no key is the admin's own, whatever its name. */
    if (!endpoint->is_private && (endpoint->is_openai || endpoint->key))
        return "its address is on no private network";
    if (endpoint->is_openai && endpoint->key && origin != ORIGIN_LLAMA_CPP)
        return "it takes a key, as a gateway to a paid service does";
    return NULL;
}
