#include "pool/wire/stream.h"

#include "core/error.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct stream stream_on(int socket)
{
    /* A Unix socket refuses this, and has no need of it. */
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return (struct stream){.socket = socket};
}

void stream_close(struct stream *stream)
{
    if (stream->socket >= 0)
        close(stream->socket);
    stream->socket = -1;
    frame_reader_close(&stream->reader);
    frame_writer_close(&stream->writer);
}

int stream_receive(struct stream *stream, uint8_t chunk[STREAM_CHUNK], pb_bytes *input)
{
    ssize_t length = recv(stream->socket, chunk, STREAM_CHUNK, 0);
    *input = (pb_bytes){length > 0 ? (size_t)length : 0, chunk};
    if (length > 0 || (length < 0 && (errno == EAGAIN || errno == EINTR)))
        return 0;
    return errorf(-ECONNRESET, "%s", length ? strerror(errno) : "the connection was closed");
}

int stream_queue(struct stream *stream, const void *message)
{
    int r = frame_write_data(&stream->writer, message);
    if (r != -ENOBUFS)
        return r;
    stream_flush(stream);
    return frame_write_data(&stream->writer, message);
}

bool stream_flush(struct stream *stream)
{
    pb_bytes backlog = frame_backlog(&stream->writer);
    if (!backlog.len)
        return true;
    ssize_t sent = send(stream->socket, backlog.data, backlog.len, MSG_NOSIGNAL);
    if (sent < 0 && (errno == EAGAIN || errno == EINTR || errno == ENOBUFS || errno == ENOMEM))
        return false;
    frame_mark_sent(&stream->writer, sent < 0 ? backlog.len : (size_t)sent);
    return !frame_backlog(&stream->writer).len;
}
