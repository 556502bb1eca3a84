/* The commands, with their options and examples, from which all help is made. The `help` suite fails if one
 * has no example, or an example is wrong usage. */
#pragma once

#include "sidecar/cli/cli.h"

struct noun {
    const char *name, *help;
    const char *section; /* set on the first noun of each */
};

typedef LIST_OF(const struct cli_command *) cli_command_list;
typedef LIST_OF(struct noun) noun_list;
typedef LIST_OF(const struct param *) option_list;

/* The commands whose name starts with the word `noun`, or with NULL all but the hidden ones. */
cli_command_list commands_of(const struct invocation *call, const char *noun);

/* In reading order. */
noun_list all_nouns(const struct invocation *call);

/* Those that go with any command, and then these commands' own, each name once. */
option_list options_of(struct arena *arena, cli_command_list commands);
option_list options_of_one(struct arena *arena, const struct cli_command *command); /* which may be NULL */
bool goes_with_any_command(const struct param *option);

const char *noun_of(struct arena *arena, const struct cli_command *command);
const char *verb_of(const struct cli_command *command); /* or NULL */

/* "--limit N" */
const char *spelling_of(struct arena *arena, const struct param *option);

/* "feed list [--all]" */
const char *usage_of(struct arena *arena, const struct cli_command *command);

/* "hearsay feed list --all" */
const char *example_line(struct arena *arena, const struct cli_command *command,
                         const struct example *example);
