/* A launched worker's process: started with nothing of ours but standard output and error, within limits, and
 * in a process group of its own. It outlives us, so that a standby can adopt it. */
#pragma once

#include "pool/worker/command_line.h"

#include <sys/types.h>

struct child_limits {
    int64_t memory_mib, cpus; /* 0 for no limit */
};

/* A process; zeroed, there is none. */
struct child {
    pid_t pid;
    struct start_error *start_error; /* memory that it shares with us until it has become the program */
};

/* Children with different `number`s get different CPUs, as far as those go. */
MUST_CHECK int child_start(struct child *child, const struct command_line *line, struct child_limits limits,
                           size_t number);

/* Signals the child's whole process group. */
void child_signal(const struct child *child, int signal);

/* Returns how the child ended, and kills what is left of its group. NULL while the child runs, unless
 * `waits`. */
const char *child_reap(struct child *child, struct arena *arena, bool waits);
