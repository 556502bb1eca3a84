/* One line a message, on standard error. Players' text cannot break the line or steer a terminal. */
#pragma once

#include "core/base.h"

void log_error(const char *format, ...) PRINTF_LIKE(1, 2);
void log_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void log_info(const char *format, ...) PRINTF_LIKE(1, 2);
