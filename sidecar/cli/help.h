/* The tables of commands, options and examples, from which all help is made. */
#pragma once

#include "sidecar/cli/cli.h"

struct option_text {
    const char *name, *value, *help;
};

extern const struct option_text option_texts[OPTION_COUNT];

struct noun {
    const char *name, *help;
    const char *section; /* set on the first noun of each */
};

struct example {
    const char *line, *help;
};

typedef LIST_OF(const struct cli_command *) cli_command_list;
typedef LIST_OF(struct noun) noun_list;
typedef LIST_OF(struct example) example_list;

/* The commands whose name starts with the word `noun`, or with NULL all but the hidden ones. */
cli_command_list commands_of(struct arena *arena, const char *noun);

/* In reading order. */
noun_list all_nouns(struct arena *arena);
example_list examples_of(struct arena *arena, const struct cli_command *command);

const char *noun_of(struct arena *arena, const struct cli_command *command);
const char *verb_of(const struct cli_command *command); /* or NULL */

bool goes_with_any_command(enum cli_option option);
bool command_takes(const struct cli_command *command, enum cli_option option);

/* "--limit N" */
const char *spelling_of(struct arena *arena, enum cli_option option);

/* "bounty list [--all]" */
const char *usage_of(struct arena *arena, const struct cli_command *command);
