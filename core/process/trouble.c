#include "core/process/trouble.h"

#include "core/backoff.h"
#include "core/clock.h"
#include "core/error.h"
#include "core/log.h"

#include <stdio.h>
#include <string.h>

int64_t note_trouble(struct trouble *trouble)
{
    bool same = strncmp(trouble->message, error_message(), sizeof trouble->message - 1) == 0;
    if (!same || clock_monotonic() - trouble->logged_at >= MINUTE) {
        log_error("%s; trying again", error_message());
        snprintf(trouble->message, sizeof trouble->message, "%s", error_message());
        trouble->logged_at = clock_monotonic();
    }
    trouble->backoff = backoff_longer(trouble->backoff, SECOND / 10, 2 * SECOND);
    return trouble->backoff;
}
