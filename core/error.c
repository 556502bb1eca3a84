#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[8192];

void error_set(const char *format, ...)
{
    char next[sizeof message];
    va_list values;
    va_start(values, format);
    vsnprintf(next, sizeof next, format, values);
    va_end(values);
    memcpy(message, next, sizeof message);
}

const char *error_message(void)
{
    return message;
}

static _Thread_local char deferred[512];

void error_defer(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (!*deferred)
        vsnprintf(deferred, sizeof deferred, format, values);
    va_end(values);
}

int error_deferred(int outcome)
{
    if (*deferred && outcome >= 0)
        outcome = errorf(-EIO, "%s", deferred);
    *deferred = '\0';
    return outcome;
}
