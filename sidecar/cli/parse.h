/* From the words of a command line to a command, or to an error that says what was probably meant. */
#pragma once

#include "sidecar/cli/help.h"

/* Fills in the call's command, arguments and options, and checks them against each other. Runs nothing.
 * --help and --version choose commands of their own. */
MUST_CHECK int parse_line(int argc, char **argv, struct invocation *call);

/* The one command that the call's arguments name, or failing that all those of their first word. */
MUST_CHECK int parse_topic(const struct invocation *call, cli_command_list *commands);
