#include "sidecar/doctor/exam.h"

#include "sidecar/install/paths.h"

struct finding finding_of(struct exam *exam, enum finding_state state, const char *fix, const char *format,
                          ...)
{
    va_list values;
    va_start(values, format);
    const char *detail = arena_vprintf(exam->arena, format, values);
    va_end(values);
    return (struct finding){.state = state,
                            .detail = text_plain(exam->arena, detail),
                            .fix = fix ? text_plain(exam->arena, fix) : NULL};
}

struct finding database_trouble(struct exam *exam)
{
    if (has_failed(exam, CHECK_grants) && strstr(error_message(), "command denied"))
        return blocked_by(exam, CHECK_grants);
    return failed(exam, "look for a lock or a long query with `SHOW PROCESSLIST;`, and read the server's log",
                  "%s", error_message());
}

struct finding blocked_by(struct exam *exam, enum check_id cause)
{
    const struct finding *earlier = &exam->findings.items[cause];
    if (earlier->state == FINDING_BLOCKED)
        return *earlier;
    return finding_of(exam, FINDING_BLOCKED, NULL, "needs: %s", earlier->check);
}

bool has_failed(const struct exam *exam, enum check_id check)
{
    return check < exam->findings.count && exam->findings.items[check].state == FINDING_FAILED;
}

const char *own_command(struct exam *exam, const char *arguments)
{
    return exam->config
               ? words(exam, "`hearsay %s --config %s`", arguments, shell_word(exam->arena, exam->config))
               : words(exam, "`hearsay %s`", arguments);
}

const char *fix_by_sudo(struct exam *exam, const char *arguments)
{
    return words(exam, "run %s with sudo", own_command(exam, arguments));
}

const char *fix_by_service(struct exam *exam, const char *verb)
{
    const char *unit = exam->settings.install_unit;
    if (!exam->unit)
        return words(exam, "%s the sidecar: its service or container, or %s", verb, own_command(exam, "run"));
    return words(exam, "run `sudo systemctl %s %s`, and read `journalctl -eu %s`", verb,
                 shell_word(exam->arena, unit), shell_word(exam->arena, unit));
}

const char *fix_by_setting(struct exam *exam, const char *key, const char *wanted)
{
    struct game_value now = game_conf_get(exam->game, key);
    return words(exam, "set `%s = %s` (%s), and restart the game", key, wanted,
                 now.text ? now.where : "in the module's .conf");
}

const char *place_of(struct exam *exam, const struct setting *setting)
{
    const struct setting_origin *origin = settings_origin(&exam->settings, setting);
    if (origin->source != FROM_DEFAULT)
        return origin->where;
    return exam->settings_file ? exam->settings_file : "hearsay.conf";
}

const char *file_of(struct exam *exam, const struct setting *setting)
{
    const struct setting_origin *origin = settings_origin(&exam->settings, setting);
    const char *colon = origin->source == FROM_FILE ? strrchr(origin->where, ':') : NULL;
    return colon ? arena_copy(exam->arena, origin->where, (size_t)(colon - origin->where)) : NULL;
}

const json_t *status_member(const struct exam *exam, const char *path)
{
    const json_t *member = json_at(exam->status, path);
    return json_is_null(member) ? NULL : member;
}

int64_t status_number(const struct exam *exam, const char *path)
{
    return json_integer_value(status_member(exam, path));
}

const char *status_text(const struct exam *exam, const char *path)
{
    return json_string_value(status_member(exam, path));
}
