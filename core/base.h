#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> /* MIN and MAX */

#define HEARSAY_VERSION "0.1.0"

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at, values_at) __attribute__((__format__(printf, format_at, values_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A three-way comparison for qsort that cannot overflow. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
