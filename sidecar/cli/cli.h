/* The command line. */
#pragma once

#include "pipeline/cli/invocation.h"

/* The program's own commands; the handlers bring theirs. Each table ends with a NULL name. */
extern const struct cli_command install_commands[], service_commands[], status_commands[], doctor_commands[],
    feed_commands[], replay_commands[], ask_commands[], chat_commands[], model_commands[],
    settings_commands[], lines_commands[], help_commands[];

/* What only the build runs, which no help shows. */
extern const struct cli_command hidden_commands[];

/* The `run` of a command that is made from a look-up. */
MUST_CHECK int run_lookup(struct invocation *call);

/* Returns the exit status. */
int cli_main(int argc, char **argv);
