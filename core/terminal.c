#include "core/terminal.h"

#include "core/clock.h"
#include "core/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80, LONGEST_BAR = 30, REDRAW_INTERVAL = 100 };

#define ERASE_LINE "\r\033[K"

static bool is_kept_plain;

/* Guarded by the lock of stderr, since any thread may log. */
static bool has_bar;
static int64_t drawn_at;

void terminal_keep_plain(void)
{
    is_kept_plain = true;
}

static bool takes_escapes(FILE *stream)
{
    const char *kind = getenv("TERM");
    return !is_kept_plain && kind && *kind && !text_equal(kind, "dumb") && isatty(fileno(stream));
}

const char *terminal_paint(struct arena *arena, FILE *stream, enum tone tone, const char *text)
{
    static const int codes[] = {[TONE_HEADING] = 1, [TONE_GOOD] = 32, [TONE_NOTABLE] = 33, [TONE_BAD] = 31};
    const char *refusal = getenv("NO_COLOR");
    if (tone == TONE_PLAIN || (refusal && *refusal) || !takes_escapes(stream))
        return text;
    return arena_printf(arena, "\033[%dm%s\033[0m", codes[tone], text);
}

bool progress_is_visible(void)
{
    if (!takes_escapes(stderr))
        return false;
    /* A job in the background would draw over what its owner is typing. */
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground <= 0 || foreground == getpgrp();
}

static void draw_bar(const char *what, int64_t done, int64_t total)
{
    AUTO_ARENA struct arena arena = {0};
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    /* A line that wraps cannot be erased, and some terminals wrap on reaching the last column. */
    int room = (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1;

    const char *counts = arena_printf(&arena, "%3" PRId64 "%%  %" PRId64 " of %" PRId64 " %s",
                                      100 * done / total, done, total, what);
    int length = MIN(room - (int)strlen(counts) - (int)strlen("[] "), LONGEST_BAR);
    struct text line = {.arena = &arena};
    for (int i = 0; i < length; i++)
        text_addf(&line, "%s%c%s", i ? "" : "[", i < length * done / total ? '#' : '.',
                  i + 1 < length ? "" : "] ");
    text_add(&line, counts);
    fprintf(stderr, ERASE_LINE "%.*s", room, text_string(&line));
}

void progress_show(const char *what, int64_t done, int64_t total)
{
    if (total <= 0 || !progress_is_visible())
        return;
    flockfile(stderr);
    if (!has_bar || clock_monotonic() - drawn_at >= REDRAW_INTERVAL) {
        draw_bar(what, MIN(done, total), total);
        has_bar = true;
        drawn_at = clock_monotonic();
    }
    funlockfile(stderr);
}

void progress_clear(void)
{
    flockfile(stderr);
    if (has_bar)
        fputs(ERASE_LINE, stderr);
    has_bar = false;
    funlockfile(stderr);
}
