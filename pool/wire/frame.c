#include "pool/wire/frame.h"

#include "core/error.h"
#include "core/heap.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_CAPACITY = 64 * 1024 };

static uint8_t *take(pb_bytes *input, size_t length)
{
    input->len -= length;
    input->data += length;
    return input->data - length;
}

int frame_read(struct frame_reader *reader, pb_bytes *input, size_t limit, pb_bytes *frame)
{
    if (!reader->taken)
        frame_reader_close(reader);
    for (; reader->taken < FRAME_HEADER && input->len; reader->taken++)
        reader->length = reader->length << 8 | *take(input, 1);
    if (reader->taken < FRAME_HEADER)
        return 0;
    if (reader->length > limit)
        return errorf(-EMSGSIZE, "a frame of %zu bytes is over the limit of %zu", reader->length, limit);

    if (!reader->body && input->len >= reader->length) {
        *frame = (pb_bytes){reader->length, take(input, reader->length)};
    } else {
        if (!reader->body)
            reader->body = arena_alloc(&reader->arena, reader->length);
        size_t filled = reader->taken - FRAME_HEADER, more = MIN(input->len, reader->length - filled);
        if (more)
            memcpy(reader->body + filled, take(input, more), more);
        reader->taken += more;
        if (filled + more < reader->length)
            return 0;
        *frame = (pb_bytes){reader->length, reader->body};
    }
    reader->taken = 0;
    return 1;
}

void frame_reader_close(struct frame_reader *reader)
{
    arena_reset(&reader->arena);
    *reader = (struct frame_reader){0};
}

static uint8_t *extend(struct frame_writer *writer, size_t length)
{
    if (writer->start && writer->end + length > writer->capacity) {
        memmove(writer->bytes, writer->bytes + writer->start, writer->end - writer->start);
        writer->end -= writer->start;
        writer->start = 0;
    }
    if (!writer->bytes || writer->end + length > writer->capacity) {
        size_t capacity = MAX(writer->end + length, MIN(2 * writer->capacity, (size_t)LARGEST_BACKLOG));
        writer->bytes = must_have(realloc(writer->bytes, capacity));
        writer->capacity = capacity;
    }
    writer->end += length;
    return writer->bytes + writer->end - length;
}

static void add_frame(struct frame_writer *writer, const Communication__UniversalMessage *envelope)
{
    size_t length = communication__universal_message__get_packed_size(envelope);
    uint32_t header = htonl((uint32_t)length);
    uint8_t *frame = extend(writer, FRAME_HEADER + length);
    memcpy(frame, &header, FRAME_HEADER);
    communication__universal_message__pack(envelope, frame + FRAME_HEADER);
}

int frame_write_data(struct frame_writer *writer, const void *message)
{
    AUTO_ARENA struct arena arena = {0};
    Communication__DataMessage data = COMMUNICATION__DATA_MESSAGE__INIT;
    data.payload = pb_pack(&arena, message);
    Communication__UniversalMessage envelope = COMMUNICATION__UNIVERSAL_MESSAGE__INIT;
    envelope.message_case = COMMUNICATION__UNIVERSAL_MESSAGE__MESSAGE_DATA;
    envelope.data = &data;

    size_t length = communication__universal_message__get_packed_size(&envelope);
    if (length > LARGEST_FRAME)
        return errorf(-EMSGSIZE, "a message of %zu bytes is too large to send", length);
    if (frame_backlog(writer).len + FRAME_HEADER + length > LARGEST_BACKLOG)
        return errorf(-ENOBUFS, "%d MiB of messages have not been read", LARGEST_BACKLOG >> 20);
    add_frame(writer, &envelope);
    return 0;
}

void frame_write_control(struct frame_writer *writer, Communication__ErrorCode code, const char *description)
{
    Communication__ControlMessage control = COMMUNICATION__CONTROL_MESSAGE__INIT;
    control.error_code = (int32_t)code;
    control.error_description = (char *)description;
    Communication__UniversalMessage envelope = COMMUNICATION__UNIVERSAL_MESSAGE__INIT;
    envelope.message_case = COMMUNICATION__UNIVERSAL_MESSAGE__MESSAGE_CONTROL;
    envelope.control = &control;
    add_frame(writer, &envelope);
}

pb_bytes frame_backlog(const struct frame_writer *writer)
{
    return (pb_bytes){writer->end - writer->start, writer->bytes ? writer->bytes + writer->start : NULL};
}

void frame_mark_sent(struct frame_writer *writer, size_t length)
{
    writer->start += length;
    if (writer->start < writer->end)
        return;
    writer->start = writer->end = 0;
    if (writer->capacity > KEPT_CAPACITY)
        frame_writer_close(writer);
}

void frame_writer_close(struct frame_writer *writer)
{
    free(writer->bytes);
    *writer = (struct frame_writer){0};
}
