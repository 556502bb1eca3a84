#include "pool/tests/listening.h"

#include "tests/support/visitor.h"

#include <unistd.h>

struct hub *hub;
const char *tcp_address, *token_file;
struct told told;

pb_to_worker *to_worker(Communication__ToWorker__MessageCase kind, void *body)
{
    pb_to_worker *message = PB_NEW(&test_arena, communication__to_worker);
    message->message_case = kind;
    message->welcome = body;
    return message;
}

static void note_heard(void *context, uint64_t connection, const pb_from_worker *message)
{
    (void)context;
    told.counts[message->message_case]++;
    told.last[message->message_case] = pb_copy(&test_arena, message);
    if (message->message_case != FROM_WORKER(HELLO))
        return;
    told.newest = connection;
    static uint32_t pauses[] = {10, 10, 10};
    pb_welcome *welcome = PB_NEW(&test_arena, communication__welcome);
    welcome->heartbeat_ms = 100;
    welcome->lease_ms = 10 * MINUTE;
    welcome->reconnect_ms = pauses;
    welcome->n_reconnect_ms = COUNT_OF(pauses);
    hub_send(hub, connection, to_worker(TO_WORKER(WELCOME), welcome));
}

static void note_left(void *context, uint64_t connection)
{
    (void)context;
    told.departures++;
    told.last_to_leave = connection;
}

void pump_for(int64_t milliseconds)
{
    hub_wait(hub, milliseconds, &(struct hub_listener){note_heard, note_left, NULL});
}

const pb_from_worker *next_heard(Communication__FromWorker__MessageCase kind)
{
    size_t before = told.counts[kind];
    PUMP_UNTIL(told.counts[kind] > before);
    return told.last[kind];
}

const char *socket_path(void)
{
    return format("%s/hub-%d.sock", getenv("SCRATCH_DB"), getpid());
}

void use_tcp(void)
{
    tcp_address = format("127.0.0.1:%d", free_port(NULL));
    token_file = file_with("pool.token", TOKEN "\n", sizeof TOKEN);
    set_setting("pool.socket", socket_path());
    set_setting("pool.listen", tcp_address);
    set_setting("pool.token_file", token_file);
}

void open_hub(void)
{
    use_tcp();
    must(hub_open(&settings, &hub));
}

pb_ping *ping(uint64_t stamp)
{
    pb_ping *body = PB_NEW(&test_arena, communication__ping);
    body->stamp = stamp;
    return body;
}
