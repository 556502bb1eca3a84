/* Being a daemon: stop signals, sleeping, and systemd's readiness and watchdog. */
#pragma once

#include "core/base.h"

/* From here on SIGTERM and SIGINT only ask us to stop and SIGHUP to reload, and none interrupts a statement.
 */
void service_start(void);

/* Tells systemd that we are up, and what we are doing. */
void service_report(const char *status);

/* Sleeps, feeds the watchdog, and returns false as soon as we have been asked to stop. */
bool service_wait(int64_t milliseconds);

/* True once for the SIGHUPs that service_wait has seen. */
bool service_take_reload(void);
