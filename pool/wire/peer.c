#include "pool/wire/peer.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/log.h"
#include "core/token.h"
#include "pool/wire/envelope.h"

#include <stdio.h>

#define PARTING_TIME (5 * SECOND)
#define LOG_PAUSE (10 * SECOND)
enum { COST_OF_A_FRAME = 64 };

void peers_warn(struct peer_group *group, const char *format, ...)
{
    if (clock_monotonic() < group->quiet_until) {
        group->unlogged++;
        return;
    }
    AUTO_ARENA struct arena arena = {0};
    va_list values;
    va_start(values, format);
    const char *warning = arena_vprintf(&arena, format, values);
    va_end(values);
    log_warning("pool: %s%s", warning,
                group->unlogged
                    ? arena_printf(&arena, " (after %zu more that were not logged)", group->unlogged)
                    : "");
    group->quiet_until = clock_monotonic() + LOG_PAUSE;
    group->unlogged = 0;
}

static const char *name_of(const struct peer *peer)
{
    if (*peer->identity)
        return peer->identity;
    return *peer->host ? peer->host : "a local process";
}

static void become(struct peer *peer, enum peer_state state)
{
    peer->group->workers -= peer->state == PEER_WORKER;
    peer->group->workers += state == PEER_WORKER;
    peer->state = state;
}

void peer_part(struct peer *peer, Communication__ErrorCode code, const char *description)
{
    if (peer->state >= PEER_PARTING)
        return;
    if (code != WIRE_ERROR(NO_ERROR))
        frame_write_control(&peer->stream.writer, code, description ? description : "");
    peer->deadline = clock_monotonic() + PARTING_TIME;
    become(peer, PEER_PARTING);
}

void peer_refuse(struct peer *peer, Communication__ErrorCode code, const char *description)
{
    if (peer->state < PEER_PARTING)
        peers_warn(peer->group, "refused %s: %s", name_of(peer), description);
    peer_part(peer, code, description);
}

bool peer_flush(struct peer *peer)
{
    bool is_all_sent = stream_flush(&peer->stream);
    if (is_all_sent && peer->state == PEER_PARTING && !peer->is_shut) {
        shutdown(peer->stream.socket, SHUT_WR);
        peer->is_shut = true;
    }
    return is_all_sent;
}

void peer_drop(struct peer *peer)
{
    stream_flush(&peer->stream);
    /* Input that is left unread would turn the close into a reset. */
    uint8_t unread[STREAM_CHUNK];
    recv(peer->stream.socket, unread, sizeof unread, 0);
    become(peer, PEER_GONE);
}

void peer_send(struct peer *peer, const pb_to_worker *message)
{
    int r = peer->state == PEER_WORKER ? stream_queue(&peer->stream, message) : 0;
    if (r == -ENOBUFS)
        peer_refuse(peer, WIRE_ERROR(TOO_BUSY), error_message());
    else if (r < 0)
        peers_warn(peer->group, "%s to %s", error_message(), name_of(peer));
}

static void greet(struct peer *peer, pb_from_worker *message)
{
    const struct peer_group *group = peer->group;
    if (message->message_case != FROM_WORKER(HELLO)) {
        peer_refuse(peer, WIRE_ERROR(BAD_FRAME), "the first message must be a Hello");
    } else if (*peer->host && !token_matches(group->token, message->hello->token)) {
        peer_refuse(peer, WIRE_ERROR(BAD_TOKEN), "the token is missing, or is not that of pool.token_file");
    } else if (worker_identity_check(message->hello->identity) < 0) {
        peer_refuse(peer, WIRE_ERROR(BAD_FRAME), error_message());
    } else if (!message->hello->session) {
        peer_refuse(peer, WIRE_ERROR(BAD_FRAME), "a Hello needs a session that is not 0");
    } else if (group->workers >= group->most_workers) {
        peer_refuse(peer, WIRE_ERROR(TOO_BUSY), "there are too many workers");
    } else {
        snprintf(peer->identity, sizeof peer->identity, "%s", message->hello->identity);
        message->hello->token = (char *)protobuf_c_empty_string;
        peer->is_known = true;
        become(peer, PEER_WORKER);
    }
}

static void take_frame(struct peer *peer, pb_bytes frame, const struct hub_listener *listener)
{
    AUTO_ARENA struct arena arena = {0};
    struct envelope envelope;
    int r = envelope_open(&arena, frame, &communication__from_worker__descriptor, &envelope);
    pb_from_worker *message = envelope.message;
    if (r < 0) {
        peer_refuse(peer, WIRE_ERROR(BAD_FRAME), error_message());
        return;
    }
    if (peer->state == PEER_STRANGER) {
        greet(peer, message ? message : PB_NEW(&arena, communication__from_worker));
    } else if (!message) {
        if (envelope.control->error_code)
            peers_warn(peer->group, "%s has left, saying: %s", name_of(peer),
                       envelope.control->error_description);
        peer_part(peer, WIRE_ERROR(NO_ERROR), NULL);
    } else if (message->message_case == FROM_WORKER(HELLO)) {
        peer_refuse(peer, WIRE_ERROR(BAD_FRAME), "a connection has only one Hello");
    }
    if (peer->state == PEER_WORKER && message && message->message_case != FROM_WORKER(_NOT_SET))
        listener->heard(listener->context, peer->id, message);
}

void peer_read(struct peer *peer, const struct hub_listener *listener)
{
    uint8_t chunk[STREAM_CHUNK];
    pb_bytes input, frame;
    struct frame_reader *reader = &peer->stream.reader;
    if (stream_receive(&peer->stream, chunk, &input) < 0) {
        if (reader->taken)
            peer_part(peer, WIRE_ERROR(BAD_FRAME), "the last frame was cut short");
        peer_drop(peer);
        return;
    }
    peer->spent += input.len;
    while (peer->state < PEER_PARTING) {
        int r =
            frame_read(reader, &input, peer->state == PEER_WORKER ? LARGEST_FRAME : LARGEST_HELLO, &frame);
        if (r == 0)
            return;
        peer->spent += COST_OF_A_FRAME;
        if (r > 0)
            take_frame(peer, frame, listener);
        else if (reader->length > LARGEST_FRAME)
            peer_refuse(peer, WIRE_ERROR(FRAME_TOO_LARGE), "a frame has 1 MiB at most");
        else
            peer_refuse(peer, WIRE_ERROR(BAD_FRAME), "the first message must be a Hello, of 4 KiB at most");
    }
    frame_reader_close(reader);
}
