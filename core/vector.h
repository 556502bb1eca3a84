/* An embedding. */
#pragma once

#include "core/base.h"

struct vector {
    const float *values;
    size_t count;
};
