/* What is in a frame, read as something that a stranger wrote. */
#pragma once

#include "pool/common/protocol.h"

enum { LONGEST_REMARK = 255 };

/* One of the two is set. */
struct envelope {
    void *message;
    const Communication__ControlMessage *control;
};

/* -EBADMSG unless the frame holds a ControlMessage, or a message of this type. It takes a bounded amount of
 * memory. A control's description and a decision's reason become one line of valid UTF-8, of at most
 * LONGEST_REMARK bytes. */
MUST_CHECK int envelope_open(struct arena *arena, pb_bytes frame, const ProtobufCMessageDescriptor *type,
                             struct envelope *envelope);

/* -EBADMSG if a Hello may not have this identity. The message does not repeat it. */
MUST_CHECK int worker_identity_check(const char *identity);
