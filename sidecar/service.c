#include "sidecar/service.h"

#include "core/clock.h"

#include <signal.h>
#include <systemd/sd-daemon.h>
#include <time.h>

static sigset_t stop_signals;
static bool stopping;
static int64_t watchdog_interval, watchdog_due;

void service_start(void)
{
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGTERM);
    sigaddset(&stop_signals, SIGINT);
    sigprocmask(SIG_BLOCK, &stop_signals, NULL);
    signal(SIGPIPE, SIG_IGN);

    uint64_t microseconds;
    if (sd_watchdog_enabled(0, &microseconds) > 0)
        watchdog_interval = MAX(MIN((int64_t)microseconds / 4000, 5 * SECOND), 1);
}

void service_report(const char *status)
{
    sd_notifyf(0, "READY=1\nSTATUS=%s", status);
}

bool service_wait(int64_t milliseconds)
{
    if (watchdog_interval && clock_monotonic() >= watchdog_due) {
        sd_notify(0, "WATCHDOG=1");
        watchdog_due = clock_monotonic() + watchdog_interval;
    }
    struct timespec pause = {milliseconds / SECOND, milliseconds % SECOND * 1000000};
    if (!stopping && sigtimedwait(&stop_signals, NULL, &pause) > 0) {
        stopping = true;
        sd_notify(0, "STOPPING=1");
    }
    return !stopping;
}
