/* The results of the city commands, for people. */
#pragma once

#include "pipeline/cli/output.h"

void print_new_baseline(const struct invocation *call, const json_t *result);
void print_differences(const struct invocation *call, const json_t *result);
void print_restoration(const struct invocation *call, const json_t *result);
void print_export(const struct invocation *call, const json_t *result);

/* The rows that an exact restore is about to overwrite or delete, if any. */
void print_overwrites(const struct invocation *call, FILE *to, const json_t *result);
