#include "core/clock.h"

#include <ctype.h>
#include <stdio.h>
#include <time.h>

struct datetime clock_to_datetime(int64_t instant)
{
    int64_t milliseconds = (instant % SECOND + SECOND) % SECOND;
    time_t seconds = (instant - milliseconds) / SECOND;
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);

    struct datetime result;
    size_t length = strftime(result.text, sizeof result.text, "%Y-%m-%d %H:%M:%S", &parts);
    snprintf(result.text + length, sizeof result.text - length, ".%03d", (int)milliseconds);
    return result;
}

int64_t clock_from_datetime(const char *text)
{
    struct tm parts = {0};
    const char *rest = strptime(text, "%Y-%m-%d %H:%M:%S", &parts);
    if (!rest)
        return NEVER;
    int64_t instant = timegm(&parts) * SECOND;
    if (*rest == '.')
        for (int64_t weight = 100; weight > 0 && isdigit((unsigned char)*++rest); weight /= 10)
            instant += weight * (*rest - '0');
    return instant;
}

int64_t clock_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000;
}

int64_t clock_monotonic(void)
{
    return clock_microseconds() / 1000;
}
