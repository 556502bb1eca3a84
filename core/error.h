/* Whatever can fail returns an int: zero or more is success, a negative errno is failure, and the
 * thread's message says why. It is logged once, by whoever gives up. These codes carry a meaning:
 *   -EBADMSG   the data is at fault, and trying again cannot help
 *   -EAGAIN    a deadlock or a lock wait: roll back and try again
 *   -ESTALE    what we were working on has been replaced under us
 *   -ENOTCONN  the database cannot be reached, for now
 *   -EINVAL    wrong usage of the command line */
#pragma once

#include "core/base.h"

#include <errno.h>

/* Sets the message. The values may include error_message() itself, to add context. */
void error_set(const char *format, ...) PRINTF_LIKE(1, 2);
const char *error_message(void);

/* Sets the message and yields the code. A macro, so that the analyzer can see which code. */
#define errorf(code, ...) (error_set(__VA_ARGS__), (code))

/* For a slip in code that returns no error, such as a mistyped topic: the thread keeps the first, until
 * whoever called that code asks. error_deferred() then returns it as -EIO, or else `outcome`. */
void error_defer(const char *format, ...) PRINTF_LIKE(1, 2);
MUST_CHECK int error_deferred(int outcome);

/* Passes a failure on to the caller. */
#define TRY(call)            \
    do {                     \
        int tried_ = (call); \
        if (tried_ < 0)      \
            return tried_;   \
    } while (0)
