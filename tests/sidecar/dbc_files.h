/* Small DBC files, made to order. */
#pragma once

#include "tests/sidecar/fixture.h"

enum { WIDEST_RECORD = 69 };

struct record {
    uint32_t fields[WIDEST_RECORD];
    const char *name;
};

/* The file's bytes. A record's `name`, if it has one, takes the place of `name_field`. */
struct text dbc_of(uint32_t width, uint32_t name_field, const struct record *records, uint32_t count);
