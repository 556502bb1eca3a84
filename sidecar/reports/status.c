#include "sidecar/reports/status.h"

#include "core/clock.h"
#include "core/expiring/expiring.h"
#include "core/units.h"
#include "knowledge/world/world.h"
#include "sidecar/talk/views.h"

static json_t *zones(struct arena *arena, const struct settings *settings, struct view view)
{
    int r = world_check_files(settings->realm_data_dir);
    const char *note = "no DBC files under realm.data_dir, so answers leave zones out";
    if (r < 0)
        note = view.is_public ? "the game's DBC files cannot be read" : text_plain(arena, error_message());
    else if (r)
        note = "named from the game's DBC files";
    return json_pack("{s:b, s:s}", "named", r > 0, "note", note);
}

static json_t *redis(const struct settings *settings)
{
    if (!*settings->redis_url)
        return json_null();
    __attribute__((cleanup(expiring_close))) struct expiring *expiring = NULL;
    return json_pack("{s:b}", "ok",
                     expiring_open(settings->redis_url, &expiring) >= 0 && expiring_check(expiring) >= 0);
}

json_t *status_probes(const struct settings *settings, struct view view)
{
    AUTO_ARENA struct arena arena = {0};
    return json_pack("{s:o, s:o}", "zones", zones(&arena, settings, view), "redis", redis(settings));
}

static void hide_private(json_t *dialogue)
{
    if (json_is_string(json_at(dialogue, "model.outage")))
        json_object_set_new(json_at(dialogue, "model"), "outage", json_string("it does not answer"));
    size_t i;
    json_t *human;
    json_array_foreach (json_object_get(dialogue, "humans"), i, human)
        json_object_update_new(human, json_pack("{s:n, s:n}", "gate", "reason"));
}

static int64_t number_at(const json_t *status, const char *path)
{
    return json_integer_value(json_at(status, path));
}

const char *clock_fault(struct arena *arena, const struct settings *settings, const json_t *status)
{
    int64_t ahead = number_at(status, "script.clock_ahead_seconds") * SECOND;
    if (llabs(ahead) <= MAX(settings->feed_settle_time, 5 * SECOND))
        return NULL;
    return arena_printf(arena, "the game's clock is %s %s", duration_words(arena, llabs(ahead)),
                        ahead > 0 ? "ahead of the database's"
                                  : "behind the database's, or its writes wait that long");
}

static void add_cause(json_t *causes, const char *cause, const char *words)
{
    json_array_append_new(causes, json_pack("{s:s, s:s}", "cause", cause, "words", words));
}

static json_t *causes_of_quiet(struct arena *arena, const struct settings *settings, const json_t *status)
{
    json_t *causes = json_array();
    int64_t silence = number_at(status, "script.silent_seconds"),
            lag = number_at(status, "events.lag_seconds") * SECOND;
    int64_t budget = number_at(status, "script.counters.budget"),
            used = number_at(status, "script.counters.budget_used");
    if (!json_is_true(json_at(status, "sidecar.running")))
        add_cause(causes, "sidecar", "No sidecar is handling events.");
    if (json_is_null(json_at(status, "script")))
        add_cause(causes, "script", "The game's script has never been heard from.");
    else if (silence > SILENT_SECONDS)
        add_cause(
            causes, "script",
            arena_printf(arena, "The game has been silent for %s.", duration_words(arena, silence * SECOND)));
    else if (!number_at(status, "script.humans"))
        add_cause(causes, "nobody",
                  "No human is online, so bots say nothing and only notable deeds are recorded.");
    else if (budget && used >= budget)
        add_cause(causes, "cap", "The write cap is reached, so the script is leaving events out.");
    if (lag > settings->feed_speech_expiry)
        add_cause(causes, "lag",
                  arena_printf(arena, "The feed is %s behind, and lines that late are dropped.",
                               duration_words(arena, lag)));
    if (json_array_size(json_at(status, "faults")))
        add_cause(causes, "handler",
                  arena_printf(arena, "The handler %s is failing.",
                               member_text(json_array_get(json_at(status, "faults"), 0), "handler")));
    if (!settings->chat_enabled)
        add_cause(causes, "chat", "chat.enabled is off, so bots do not answer.");
    if (!settings->director_enabled)
        add_cause(causes, "director", "director.enabled is off, so bots do not talk to each other.");
    return causes;
}

int realm_status(struct db *db, const struct settings *settings, struct view view, struct tally tally,
                 json_t *probes, json_t **status)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_JSON json_t *dialogue = NULL;
    TRY(feed_status(db, settings, tally, status));
    TRY(dialogue_status(db, settings, &dialogue));
    if (view.is_public)
        hide_private(dialogue);
    for (size_t i = 0; view.is_public && i < json_array_size(json_at(*status, "faults")); i++)
        json_object_set_new(json_array_get(json_at(*status, "faults"), i), "error", json_null());
    json_object_update(*status, probes);
    json_object_set(*status, "dialogue", dialogue);
    return json_object_set_new(*status, "quiet", causes_of_quiet(&arena, settings, *status));
}
