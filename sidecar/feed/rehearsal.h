/* Runs something in a child process to see whether it crashes. Only a crash that we have watched is ever
 * blamed on a row: how the last process died is not evidence, since anyone can kill a process. */
#pragma once

#include "core/base.h"

/* Returns 0 if `attempt` came back, whatever it did. Returns 1 if it crashed or spun, and says how in
 * the error message. -EAGAIN if the child was ended from outside. */
MUST_CHECK int rehearse(void (*attempt)(void *context), void *context);
