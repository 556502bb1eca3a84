#include "pool/wire/envelope.h"

#include "core/error.h"
#include "core/text.h"

#include <string.h>

/* Two bytes on the wire can unpack into a hundred. The leases of 10,000 bots take a third of this. */
enum { UNPACKED_LIMIT = 4 << 20 };

static void tame(struct arena *arena, char **remark)
{
    enum { LONGEST_CHARACTER = 4 };
    const char *start = arena_copy(arena, *remark, strnlen(*remark, LONGEST_REMARK + LONGEST_CHARACTER));
    *remark = text_cut(text_plain(arena, start), LONGEST_REMARK);
}

int envelope_open(struct arena *arena, pb_bytes frame, const ProtobufCMessageDescriptor *type,
                  struct envelope *envelope)
{
    *envelope = (struct envelope){0};
    Communication__UniversalMessage *outer =
        pb_unpack(arena, &communication__universal_message__descriptor, frame, UNPACKED_LIMIT);
    if (outer && outer->message_case == COMMUNICATION__UNIVERSAL_MESSAGE__MESSAGE_CONTROL) {
        tame(arena, &outer->control->error_description);
        envelope->control = outer->control;
        return 0;
    }
    if (!outer || outer->message_case != COMMUNICATION__UNIVERSAL_MESSAGE__MESSAGE_DATA)
        return errorf(-EBADMSG, "a frame is no UniversalMessage with data or control");

    envelope->message = pb_unpack(arena, type, outer->data->payload, UNPACKED_LIMIT);
    if (!envelope->message)
        return errorf(-EBADMSG, "a payload is no %s, or has too many fields", type->short_name);
    pb_from_worker *from_worker = type == &communication__from_worker__descriptor ? envelope->message : NULL;
    if (from_worker && from_worker->message_case == FROM_WORKER(DECISION))
        tame(arena, &from_worker->decision->reason);
    return 0;
}

int worker_identity_check(const char *identity)
{
    size_t length = strspn(identity, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-@");
    if (!length || length > LONGEST_IDENTITY || identity[length])
        return errorf(-EBADMSG, "an identity is 1 to %d letters, digits and . _ - @", LONGEST_IDENTITY);
    return 0;
}
