#include "tests/fixtures/town.h"

#include <locale.h>
#include <pty.h>
#include <signal.h>
#include <unistd.h>
#include <wchar.h>

#define ERASE "\r\033[K"

struct screen {
    struct process process;
    int device;
    struct text shown;
};

/* Starts the command with both outputs on a new terminal. */
static struct screen screen_start(const char *command, unsigned short columns)
{
    struct screen screen = {.shown.arena = &test_arena};
    int other_end;
    ck_assert_int_eq(openpty(&screen.device, &other_end, NULL, NULL, &(struct winsize){24, columns, 0, 0}),
                     0);
    setenv("TERM", "xterm", 1);
    unsetenv("NO_COLOR");
    /* Our copy of the other end closes once the shell has opened its own. */
    screen.process =
        process_start(format("exec 3>&2 >%s 2>&1; echo open >&3; %s", ttyname(other_end), command));
    WAIT_UNTIL(*process_errors_so_far(screen.process));
    close(other_end);
    return screen;
}

static bool screen_read(struct screen *screen)
{
    char bytes[4096];
    ssize_t length = read(screen->device, bytes, sizeof bytes);
    if (length > 0)
        text_add_bytes(&screen->shown, bytes, (size_t)length);
    return length > 0;
}

static const char *screen_finish(struct screen *screen)
{
    while (screen_read(screen))
        continue;
    close(screen->device);
    process_finish(screen->process);
    return text_string(&screen->shown);
}

static const char *on_terminal(const char *command)
{
    struct screen screen = screen_start(command, 80);
    return screen_finish(&screen);
}

static const char *without_colour(const char *shown)
{
    struct text plain = {.arena = &test_arena};
    for (const char *c = shown; *c; c++) {
        if (*c == '\033')
            c = strchr(c, 'm');
        else if (*c != '\r')
            text_add_bytes(&plain, c, 1);
    }
    return text_string(&plain);
}

static void given_events_in_each_state(void)
{
    given(NOON, "death", death_json(bot("Moo"), bot("Grub"), HERE));
    given(NOON, "death", "{}");
    drain_feed();
    given(NOON, "death", death_json(bot("failed"), bot("Grub"), HERE));
}

TEST(a_terminal_gets_colour_and_the_same_layout)
{
    given_events_in_each_state();
    const char *shown = on_terminal("hearsay feed list");
    expect_in(shown, "\033[1mID\033[0m");
    expect_in(shown, "\033[32mdone\033[0m");
    expect_in(shown, "\033[31mfailed");
    expect_in(shown, "\033[33mpending\033[0m");
    expect_in(shown, " failed  "); /* a name is not a state */
    ck_assert_str_eq(without_colour(shown), shell("hearsay feed list").out);

    expect_in(on_terminal("hearsay status"), "\033[31mNOT RUNNING\033[0m");
    expect_in(on_terminal("hearsay doctor --config /no/such/file"), "\033[31mfailed\033[0m");
    expect_in(on_terminal("hearsay dance >/dev/null"), "hearsay: \033[31merror: \033[0munknown");
    expect_in(on_terminal("NO_COLOR= hearsay --help"), "\033[1mUsage:");
}

static const char *const plain_ways[] = {"NO_COLOR=1 hearsay %s", "TERM=dumb hearsay %s",
                                         "env -u TERM hearsay %s", "hearsay %s --json",
                                         "hearsay %s 2>&1 | cat"};

TEST_EACH(there_is_no_colour_where_it_is_not_wanted, COUNT_OF(plain_ways))
{
    given_events_in_each_state();
    const char *way = plain_ways[_i], *gap = strstr(way, "%s");
    static const char *const commands[][2] = {
        {"feed list", "pending"}, {"status", "sidecar"}, {"--help", "status"}, {"--loud", "error"}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *shown = on_terminal(format("%.*s%s%s", (int)(gap - way), way, commands[i][0], gap + 2));
        expect_in(shown, commands[i][1]);
        ck_assert_msg(!strchr(shown, '\033'), "%s", shown);
    }
}

/* In batches of 5. */
static void given_a_backlog(int events)
{
    setenv("HEARSAY_FEED_BATCH_SIZE", "5", 1);
    while (events--)
        given(NOON, "death", death_json(bot("Moo"), bot("Grub"), HERE));
}

TEST(a_long_catch_up_shows_a_bar_that_makes_way_for_logs_and_the_result)
{
    given_a_backlog(22);
    given(NOON, "death", "{}");
    given_a_backlog(27);
    const char *shown = on_terminal("NO_COLOR=1 hearsay run --once");
    expect_in(shown, ERASE "[###...........................]  10%  5 of 50 events");
    expect_in(shown, "events" ERASE "hearsay: warning: event 23");
    expect_in(shown, " 50%  25 of 50 events");
    expect_in(shown, "events" ERASE "Events: 49 done, 1 failed.");
}

TEST(the_daemon_takes_its_bar_away_when_it_has_caught_up)
{
    given_a_backlog(50);
    struct screen screen = screen_start("exec hearsay run", 30);
    wait_for_sql("0", "SELECT COUNT(*) FROM hearsay_events WHERE state = 'pending'");
    while (screen.shown.length < strlen(ERASE) ||
           !text_equal(screen.shown.bytes + screen.shown.length - strlen(ERASE), ERASE))
        ck_assert(screen_read(&screen));
    kill(screen.process.pid, SIGTERM);
    expect_in(screen_finish(&screen), ERASE "[......]  10%  5 of 50 events" ERASE); /* 29 columns */
}

static const struct {
    int events;
    const char *command;
} barless[] = {{20, "hearsay run --once"},
               {50, "hearsay run --once 2>&1 | cat"},
               {50, "TERM=dumb hearsay run --once"},
               {50, "hearsay run --once --json"}};

TEST_EACH(a_short_catch_up_or_an_unwatched_one_has_no_bar, COUNT_OF(barless))
{
    given_a_backlog(barless[_i].events);
    const char *shown = on_terminal(barless[_i].command);
    expect_in(shown, "done");
    ck_assert_msg(!strchr(shown, '\033'), "%s", shown);
}

TEST(an_import_of_cities_shows_a_bar_on_standard_error)
{
    given_a_baseline();
    const char *file = format("%s/watched.baseline", getenv("SCRATCH_DB"));
    city(format("export Tallowmere %s --force", file), 0, "spawns");
    const char *shown = on_terminal(format("hearsay city import --force %s %s >/dev/null", file, file));
    expect_in(shown, "0 of 2 files" ERASE);
    expect_in(shown, "1 of 2 files" ERASE);
}

/* By the C library's widths, which are not the ones that the program uses. */
static int columns_before(const char *line, const char *part)
{
    wchar_t wide[200];
    size_t length = mbstowcs(wide, format("%.*s", (int)(strstr(line, part) - line), line), COUNT_OF(wide));
    ck_assert_uint_lt(length, COUNT_OF(wide));
    return wcswidth(wide, length);
}

TEST(columns_line_up_after_wide_and_combining_characters)
{
    static const char *const names[] = {"Plain", "Zoë",   "Zoe\u0308y",   "影武者の影",
                                        "전사",  "Тралл", "Rex\U0001F996"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        given(NOON, "death", death_json(bot("Moo"), bot(names[i]), HERE));
    drain_feed();
    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    char *rest = arena_strdup(&test_arena, shell("hearsay grudge list").out);
    ck_assert_int_eq(columns_before(strsep(&rest, "\n"), "VICTIM"), 12);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_int_eq(columns_before(strsep(&rest, "\n"), "Moo"), 12);
}
