/* The table that the completions in packaging/ look words up in. A row is `context|word|description`:
 *
 *   hearsay city #0       the first word after these; #* is any word after them
 *   hearsay city diff -   the options there. Each noun and command has some, which is how the shells know it
 *   --state               the option's value. Only options that take one have such rows
 *
 * The word may be empty, or @file or @folder. Rows are escaped to stand between single quotes. */
#pragma once

#include "sidecar/cli/cli.h"

int print_completions(struct invocation *call);
