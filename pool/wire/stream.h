/* A connected socket, with its frames each way. Nothing blocks, and nothing raises SIGPIPE. */
#pragma once

#include "pool/wire/frame.h"

enum { STREAM_CHUNK = 16 * 1024 };

struct stream {
    int socket;
    struct frame_reader reader;
    struct frame_writer writer;
};

/* Takes over a socket that does not block. */
struct stream stream_on(int socket);

void stream_close(struct stream *stream);

/* What has arrived, which may be nothing. -ECONNRESET at the end of the stream. */
MUST_CHECK int stream_receive(struct stream *stream, uint8_t chunk[STREAM_CHUNK], pb_bytes *input);

/* Fails as frame_write_data does, but first tries to make room. */
MUST_CHECK int stream_queue(struct stream *stream, const void *message);

/* Sends what the socket will take, and returns whether that was all. A broken connection takes everything:
 * its end is found by receiving, so that the other side's last frame is not missed. */
bool stream_flush(struct stream *stream);
