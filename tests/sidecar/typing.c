#include "tests/sidecar/typing.h"

#include "core/control.h"

uint64_t given_command(int64_t at, const char *who, const char *text, bool gm)
{
    AUTO_JSON json_t *string = json_string(text);
    return given(at, "command",
                 format("{\"who\":%s,\"text\":%s,\"gm\":%s}", player(who), json_text(&test_arena, string),
                        gm ? "true" : "false"));
}

uint64_t given_visit(int64_t at, const char *kind, const char *who)
{
    return given(at, kind, format("{\"who\":%s,\"place\":%s}", player(who), HERE));
}

static const char *notice_for(const char *text, bool gm)
{
    int64_t now;
    must(control_now(db, &now));
    uint64_t id = given_command(now, "Ann", text, gm);
    drain_feed();
    return query_text(
        db, "SELECT text FROM hearsay_commands WHERE event_id = ? AND kind = 'notice' AND target_guid = ?",
        id, guid_of("Ann"));
}

const char *typed(const char *text)
{
    return notice_for(text, false);
}

const char *typed_as_gm(const char *text)
{
    return notice_for(text, true);
}

size_t lines_in(const char *text)
{
    size_t lines = *text != '\0';
    for (; (text = strchr(text, '\n')); text++)
        lines++;
    return lines;
}
