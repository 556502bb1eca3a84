#include "sidecar/talk/model/transport.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/heap.h"

#include <curl/curl.h>
#include <pthread.h>

#define CONNECT_TIMEOUT (5 * SECOND)
#define LONGEST_RETRY_AFTER DAY

static void start_libcurl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

static void add_header(struct transport *transport, const char *header)
{
    transport->headers = must_have(curl_slist_append(transport->headers, header));
}

int transport_open(struct transport *transport, const struct endpoint *endpoint)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libcurl);
    *transport = (struct transport){.multi = curl_multi_init(), .avoids_proxy = endpoint->is_loopback};
    if (!transport->multi)
        return errorf(-EIO, "cannot start libcurl");

    AUTO_ARENA struct arena arena = {0};
    add_header(transport, "Content-Type: application/json");
    add_header(transport, "Expect:"); /* or a long prompt waits for a 100 Continue that may never come */
    if (endpoint->key)
        add_header(transport, arena_printf(&arena, "Authorization: Bearer %s", endpoint->key));
    return 0;
}

void transport_close(struct transport *transport)
{
    if (transport->multi)
        curl_multi_cleanup(transport->multi);
    curl_slist_free_all(transport->headers);
    *transport = (struct transport){0};
}

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    struct http_call *call = context;
    if (call->body.length + size * count > call->request.largest_reply)
        return 0;
    text_add_bytes(&call->body, bytes, size * count);
    return size * count;
}

int transport_start(struct transport *transport, struct http_call *call)
{
    CURL *handle = curl_easy_init();
    if (!handle)
        return errorf(-ENOMEM, "libcurl cannot start a call");
    curl_easy_setopt(handle, CURLOPT_URL, call->request.url);
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, call->request.body);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, transport->headers);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "hearsay/" HEARSAY_VERSION);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)call->request.timeout);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, call);
    curl_easy_setopt(handle, CURLOPT_PRIVATE, call);
    /* One call to a connection, so that stopping the call closes it. */
    curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* stopping does not wait for a slow name server */
#endif
    if (transport->avoids_proxy)
        curl_easy_setopt(handle, CURLOPT_PROXY, "");

    CURLMcode code = curl_multi_add_handle(transport->multi, handle);
    if (code != CURLM_OK) {
        curl_easy_cleanup(handle);
        return errorf(-EIO, "libcurl cannot start a call: %s", curl_multi_strerror(code));
    }
    call->handle = handle;
    return 0;
}

void transport_stop(struct transport *transport, struct http_call *call)
{
    if (!call->handle)
        return;
    curl_multi_remove_handle(transport->multi, call->handle);
    curl_easy_cleanup(call->handle);
    call->handle = NULL;
}

static enum http_end end_of(CURL *handle, CURLcode code)
{
    long bytes_sent = 0;
    curl_easy_getinfo(handle, CURLINFO_REQUEST_SIZE, &bytes_sent);
    if (code == CURLE_OK)
        return HTTP_ANSWERED;
    if (code == CURLE_WRITE_ERROR)
        return HTTP_TOO_LARGE;
    if (bytes_sent == 0 || code == CURLE_COULDNT_CONNECT)
        return HTTP_UNREACHABLE;
    return code == CURLE_OPERATION_TIMEDOUT ? HTTP_TIMED_OUT : HTTP_BROKEN;
}

struct http_call *transport_advance(struct transport *transport)
{
    int ignored;
    curl_multi_perform(transport->multi, &ignored);
    const CURLMsg *done = curl_multi_info_read(transport->multi, &ignored);
    if (!done)
        return NULL;

    char *context;
    curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &context);
    struct http_call *call = (struct http_call *)context;
    curl_easy_getinfo(call->handle, CURLINFO_RESPONSE_CODE, &call->status);
    curl_off_t seconds = 0;
    curl_easy_getinfo(call->handle, CURLINFO_RETRY_AFTER, &seconds);
    call->retry_after = MIN(MAX(seconds, 0), LONGEST_RETRY_AFTER / SECOND) * SECOND;
    call->end = end_of(call->handle, done->data.result);
    call->trouble = curl_easy_strerror(done->data.result);
    transport_stop(transport, call);
    return call;
}

void transport_wait(struct transport *transport, int64_t milliseconds)
{
    curl_multi_poll(transport->multi, NULL, 0, (int)MIN(MAX(milliseconds, 0), INT_MAX), NULL);
}

void transport_wake(struct transport *transport)
{
    curl_multi_wakeup(transport->multi);
}
