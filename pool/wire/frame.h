/* Cutting a stream of bytes into frames, and queueing frames to be sent. No socket is touched here. */
#pragma once

#include "pool/common/protocol.h"

enum { FRAME_HEADER = 4, LARGEST_FRAME = 1 << 20, LARGEST_BACKLOG = 4 * LARGEST_FRAME };

/* Zeroed, it is at the start of a stream. */
struct frame_reader {
    struct arena arena; /* of a frame that comes in pieces */
    uint8_t *body;
    size_t length; /* as the header announces it */
    size_t taken;  /* of this frame, header included */
};

/* Takes bytes off the front of `input`. Returns 1 with a frame, which lasts until the next call and no longer
 * than the input; 0 once the input is used up; or -EMSGSIZE if the header announces more than `limit`. */
MUST_CHECK int frame_read(struct frame_reader *reader, pb_bytes *input, size_t limit, pb_bytes *frame);
void frame_reader_close(struct frame_reader *reader);

/* Zeroed, it is empty. */
struct frame_writer {
    uint8_t *bytes;
    size_t start, end, capacity;
};

/* Queues a FromWorker or a ToWorker. -EMSGSIZE if no frame can hold it; -ENOBUFS if the backlog cannot. */
MUST_CHECK int frame_write_data(struct frame_writer *writer, const void *message);

/* The last frame, for which there is always room. */
void frame_write_control(struct frame_writer *writer, Communication__ErrorCode code, const char *description);

pb_bytes frame_backlog(const struct frame_writer *writer);
void frame_mark_sent(struct frame_writer *writer, size_t length);
void frame_writer_close(struct frame_writer *writer);
