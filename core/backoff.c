#include "core/backoff.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/log.h"
#include "core/text.h"

#include <stdio.h>
#include <string.h>

#define FIRST_PAUSE SECOND
#define LONGEST_PAUSE (30 * SECOND)

bool backoff_fail(struct backoff *backoff, int64_t started, const char *cause)
{
    int64_t now = clock_monotonic();
    bool was_up = backoff->pause == 0;

    /* Attempts that were under way together fail together, and count once. */
    if (was_up || started > backoff->failed_at)
        backoff->pause = backoff_longer(backoff->pause, FIRST_PAUSE, LONGEST_PAUSE);
    /* A service that hangs costs its callers that wait each time, so it is left for at least as long. */
    backoff->pause = MAX(backoff->pause, MIN(now - started, LONGEST_PAUSE));
    backoff->failed_at = now;

    AUTO_ARENA struct arena arena = {0};
    snprintf(backoff->cause, sizeof backoff->cause, "%s",
             text_cut(text_plain(&arena, cause), sizeof backoff->cause - 1));
    return was_up;
}

bool backoff_succeed(struct backoff *backoff)
{
    bool was_down = backoff->pause > 0;
    backoff->pause = 0;
    return was_down;
}

bool backoff_holds(const struct backoff *backoff)
{
    return backoff->pause > 0 && clock_monotonic() < backoff->failed_at + backoff->pause;
}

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
