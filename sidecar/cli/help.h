/* The list of commands and options, and help made from it. */
#pragma once

#include "sidecar/cli/cli.h"

struct option_text {
    const char *name, *value, *help;
};

extern const struct option_text option_texts[OPTION_COUNT];

typedef LIST_OF(const struct cli_command *) cli_command_list;

/* The commands whose name starts with the word `noun`, or with NULL all of them. */
cli_command_list commands_of(struct arena *arena, const char *noun);

/* "bounty list [--all]" */
const char *usage_of(struct arena *arena, const struct cli_command *command);

void print_help(struct arena *arena, cli_command_list commands);
