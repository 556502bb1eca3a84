#include "core/process/service.h"

#include "core/clock.h"

#include <signal.h>
#include <systemd/sd-daemon.h>
#include <time.h>

static sigset_t our_signals;
static bool stopping, is_reload_asked;
static int64_t watchdog_interval, watchdog_due;

void service_start(void)
{
    sigemptyset(&our_signals);
    sigaddset(&our_signals, SIGTERM);
    sigaddset(&our_signals, SIGINT);
    sigaddset(&our_signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &our_signals, NULL);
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
    int received = stopping ? -1 : sigtimedwait(&our_signals, NULL, &pause);
    if (received == SIGHUP) {
        is_reload_asked = true;
    } else if (received > 0) {
        stopping = true;
        sd_notify(0, "STOPPING=1");
    }
    return !stopping;
}

bool service_take_reload(void)
{
    bool was_asked = is_reload_asked;
    is_reload_asked = false;
    return was_asked;
}
