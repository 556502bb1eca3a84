/* Being a daemon: stop signals, sleeping, and systemd's readiness and watchdog. */
#pragma once

#include "core/base.h"

/* From here on SIGTERM and SIGINT only ask us to stop, and never interrupt a statement. */
void service_start(void);

/* Tells systemd that we are up, and what we are doing. */
void service_report(const char *status);

/* Sleeps, feeds the watchdog, and returns false as soon as we have been asked to stop. */
bool service_wait(int64_t milliseconds);
