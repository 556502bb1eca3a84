/* The commands, options and settings as roff, for packaging/hearsay.1.in. */
#pragma once

#include "sidecar/cli/cli.h"

int print_man_sections(struct invocation *call);
