/* The service's effective settings. A key in the wrong section is ignored with no more than a warning, so
 * only reading them back shows what holds. */
#include "core/clock.h"
#include "sidecar/doctor/exam.h"
#include "sidecar/doctor/unit.h"
#include "sidecar/install/paths.h"

/* The sidecar waits 20 s for a silent database, and the client library tries up to three times. */
#define SHORTEST_WATCHDOG MINUTE

/* A row that crashes the sidecar takes a start to find, and there may be several such rows. */
enum { FEWEST_STARTS = 5 };

static const char *property(const struct exam *exam, const char *name)
{
    return unit_property(exam->unit, name);
}

static const char *unit_word(struct exam *exam)
{
    return shell_word(exam->arena, exam->settings.install_unit);
}

static const char *fix_by_running(struct exam *exam, const char *verb)
{
    return words(exam, "run `sudo systemctl %s %s`", verb, unit_word(exam));
}

static const char *fix_by_editing(struct exam *exam, const char *section, const char *lines)
{
    return words(exam, "%s, put %s under [%s], and restart it", fix_by_running(exam, "edit"), lines, section);
}

struct finding check_unit(struct exam *exam)
{
    const char *name = exam->settings.install_unit;
    if (!*name)
        return skipped(exam, "install.unit is not set");
    const struct unit *unit;
    int r = unit_read(exam->arena, name, &unit);
    if (r == -ENOSYS)
        return skipped(exam, "%s", error_message());
    if (r < 0)
        return failed(exam, words(exam, "see what `systemctl status %s` says", unit_word(exam)), "%s",
                      error_message());

    const char *state = unit_property(unit, "LoadState");
    if (text_equal(state, "loaded")) {
        exam->unit = unit;
        return passed(exam, "%s", name);
    }
    const char *fix = words(exam, "see what `systemd-analyze verify %s` says", unit_word(exam));
    if (text_equal(state, "masked"))
        fix = fix_by_running(exam, "unmask");
    else if (text_equal(state, "not-found"))
        fix = "install hearsay's package or run `sudo make install`, then run `sudo systemctl daemon-reload`";
    return failed(exam, fix, "%s is not loaded: %s", name, state);
}

struct finding check_unit_reloaded(struct exam *exam)
{
    if (!text_equal(property(exam, "NeedDaemonReload"), "yes"))
        return passed(exam, "systemd has read its files");
    return failed(
        exam, words(exam, "run `sudo systemctl daemon-reload && sudo systemctl restart %s`", unit_word(exam)),
        "the unit's files have changed since systemd read them");
}

/* From "{ path=... ; argv[]=hearsay --config FILE run ; ... }", in which nothing is quoted. */
static const char *settings_file_of(struct exam *exam)
{
    char *option = strstr(arena_strdup(exam->arena, property(exam, "ExecStart")), " --config");
    if (!option || !option[strlen(" --config")])
        return "/etc/hearsay/hearsay.conf";
    char *path = option + strlen(" --config=");
    static const char *const endings[] = {" ; ", " run "};
    char *end = path + strlen(path);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        char *found = strstr(path, endings[i]);
        end = found && found < end ? found : end;
    }
    *end = '\0';
    return path;
}

struct finding check_unit_settings_file(struct exam *exam)
{
    const char *its = settings_file_of(exam), *ours = exam->settings_file;
    if (!ours)
        return skipped(exam, "none of these settings come from a file");
    if (path_is_same(its, ours))
        return passed(exam, "%s", its);
    return failed(exam,
                  words(exam, "run `hearsay doctor --config %s`, or correct install.unit (%s)",
                        shell_word(exam->arena, its), place_of(exam, SETTING_NAMED(install, unit))),
                  "the service reads %s, and these checks are of %s", its, ours);
}

struct finding check_unit_user(struct exam *exam)
{
    const char *name = property(exam, "User");
    const struct passwd *user = unit_user(exam->unit);
    if (!user)
        return failed(exam,
                      words(exam, "run `sudo useradd --system --no-create-home --shell /usr/sbin/nologin %s`",
                            shell_word(exam->arena, name)),
                      "the service's user %s does not exist", name);
    if (user->pw_uid == 0)
        return advised(exam, fix_by_editing(exam, "Service", "`User=hearsay`"), "the service runs as root");
    return passed(exam, "%s", name);
}

struct finding check_unit_type(struct exam *exam)
{
    const char *type = property(exam, "Type");
    if (text_equal(type, "notify") || text_equal(type, "notify-reload"))
        return passed(exam, "%s", type);
    return failed(exam, fix_by_editing(exam, "Service", "`Type=notify`"),
                  "Type is %s, so systemd cannot tell whether the sidecar has started", type);
}

struct finding check_unit_start_limit(struct exam *exam)
{
    const char *fix = fix_by_editing(exam, "Unit", "`StartLimitIntervalSec=300` and `StartLimitBurst=10`");
    const char *limit = words(exam, "%s starts in %s", property(exam, "StartLimitBurst"),
                              property(exam, "StartLimitIntervalUSec"));
    int64_t burst = 0, interval = unit_duration(exam->unit, "StartLimitIntervalUSec");
    if (!text_to_integer(property(exam, "StartLimitBurst"), &burst) || burst <= 0 ||
        interval / burst <= unit_duration(exam->unit, "RestartUSec"))
        return failed(exam, fix, "a limit of %s never stops a crash loop with %s between starts", limit,
                      property(exam, "RestartUSec"));
    if (burst < FEWEST_STARTS)
        return failed(exam, fix, "a limit of %s leaves no room to get past rows that crash the sidecar",
                      limit);
    return passed(exam, "%s", limit);
}

struct finding check_unit_enabled(struct exam *exam)
{
    const char *state = property(exam, "UnitFileState");
    if (text_equal(state, "enabled"))
        return passed(exam, "it starts at boot");
    return failed(exam, fix_by_running(exam, "enable --now"), "it does not start at boot: %s", state);
}

struct finding check_unit_active(struct exam *exam)
{
    const char *state = property(exam, "ActiveState"), *unit = unit_word(exam);
    if (text_equal(state, "active") || text_equal(state, "reloading"))
        return passed(exam, "%s", property(exam, "SubState"));
    if (!text_equal(state, "inactive"))
        return failed(
            exam,
            words(
                exam,
                "read `journalctl -eu %s`, then run `sudo systemctl reset-failed %s && sudo systemctl restart %s`",
                unit, unit, unit),
            "it is %s (%s)", state, property(exam, "Result"));
    return failed(exam, fix_by_running(exam, has_failed(exam, CHECK_unit_enabled) ? "enable --now" : "start"),
                  "it is not running");
}

/* Only a running service shows its watchdog. */
struct finding check_unit_watchdog(struct exam *exam)
{
    const char *fix = fix_by_editing(exam, "Service", "`WatchdogSec=90`"),
               *shown = property(exam, "WatchdogUSec");
    int64_t watchdog = unit_duration(exam->unit, "WatchdogUSec");
    if (watchdog == 0 || watchdog == INT64_MAX)
        return failed(exam, fix, "there is none, so a sidecar that hangs is not restarted");
    if (watchdog < SHORTEST_WATCHDOG)
        return failed(exam, fix, "%s is less than the sidecar may wait for its database", shown);
    return passed(exam, "%s", shown);
}
