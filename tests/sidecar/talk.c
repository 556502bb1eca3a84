#include "tests/sidecar/talk.h"

#include "core/control.h"
#include "sidecar/dialogue/desk.h"
#include "sidecar/dialogue/dialogue.h"
#include "sidecar/dialogue/director.h"

const char *bots_json(const char *names_with_commas)
{
    struct text bots = {.arena = &test_arena};
    for (char *rest = *names_with_commas ? format("%s", names_with_commas) : NULL; rest;)
        text_addf(&bots, "%s%s", bots.length ? "," : "", bot(strsep(&rest, ",")));
    return text_string(&bots);
}

uint64_t given_chat(int64_t at, const char *who, const char *channel, const char *text, const char *hearers)
{
    AUTO_JSON json_t *string = json_string(text);
    return given(at, "chat",
                 format("{\"who\":%s,\"channel\":\"%s\",\"text\":%s,\"to\":[%s],\"place\":%s}", player(who),
                        channel, json_text(&test_arena, string), bots_json(hearers), HERE));
}

void converse_at(int64_t instant)
{
    set_clock(instant);
    drain_feed();
    must(dialogue_finish_pending(db, &settings, feed.keeper));
}

const char *reply_to(uint64_t event_id)
{
    return query_text(db, "SELECT text FROM hearsay_commands WHERE event_id = ?", event_id);
}

const char *whisper(const char *bot_name, const char *text)
{
    int64_t now;
    must(control_now(db, &now));
    uint64_t id = given_chat(now + SECOND, "Ann", "whisper", text, bot_name);
    converse_at(now + SECOND);
    return reply_to(id);
}

struct model_server *given_model(void)
{
    static struct model_server *model; /* it lasts as long as the test's process */
    model = model_server_start();
    set_setting("model.url", model_server_url(model));
    setenv("HEARSAY_MODEL_URL", model_server_url(model), 1);
    return model;
}

const char *last_prompt(struct model_server *model)
{
    const struct seen_request *call =
        model_server_chat(model, model_server_counts(model).of_kind[CHAT_CALL] - 1);
    ck_assert_ptr_nonnull(call);
    return format("%s\n%s", call->system, call->user);
}

void given_presence(int64_t at, const char *who, const char *near)
{
    must(db_exec(db,
                 "INSERT INTO hearsay_presence (guid, seen_at, scene) VALUES (?, ?, ?)"
                 " ON DUPLICATE KEY UPDATE seen_at = VALUES(seen_at), scene = VALUES(scene)",
                 guid_of(who), db_time(at),
                 format("{\"who\":%s,\"place\":%s,\"near\":[%s]}", player(who), HERE, near)));
}

void begin_scene(struct desk *desk)
{
    presence_list presences;
    given_presence(NOON, "Ann", bots_json("A,B,C"));
    must(writer_open(&settings, NULL, &desk->writer));
    must(presences_load(db, &test_arena, &settings, NOON, &presences));
    must(director_round(&(struct cooldowns){db, desk->writer.hot, &settings, NOON}, presences, false));
    must(desk_collect(desk, db, NOON));
    must(desk_deliver(desk, db, 0));
}
