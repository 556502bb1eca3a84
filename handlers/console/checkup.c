/* The verbs for GMs: status and test. */
#include "core/units.h"
#include "handlers/console/verbs.h"
#include "knowledge/people/voice.h"

/* The script renews its row of hearsay_presence more often than this. */
#define STALE_PRESENCE (10 * SECOND)

static int add_feed(struct notice *notice)
{
    struct batch *batch = notice->batch;
    struct rows counts;
    TRY(db_query(batch->db, batch->arena, &counts,
                 "SELECT (SELECT COUNT(*) FROM hearsay_events WHERE state = 'pending' AND id > ?),"
                 " (SELECT COUNT(*) FROM hearsay_events WHERE state = 'failed'),"
                 " (SELECT COUNT(*) FROM hearsay_commands WHERE state = 'doubt')",
                 notice->cause->id));
    notice_add(notice, "console.status",
               SLOTS({"version", HEARSAY_VERSION},
                     {"lag", notice_number(notice, MAX(batch->now - notice->cause->at, 0))}));
    notice_add(notice, "console.status.feed",
               SLOTS({"pending", row_text(counts.items, 0)}, {"failed", row_text(counts.items, 1)},
                     {"doubt", row_text(counts.items, 2)}));
    return 0;
}

static int add_script(struct notice *notice)
{
    struct rows beat;
    TRY(db_query(notice->batch->db, notice->batch->arena, &beat,
                 "SELECT version, beat_at, humans FROM hearsay_heartbeat WHERE id = 1"));
    if (beat.count)
        notice_add(notice, "console.status.script",
                   SLOTS({"version", row_text(beat.items, 0)},
                         {"time", notice_time_since(notice, row_time(beat.items, 1))},
                         {"humans", row_text(beat.items, 2)}));
    else
        notice_add(notice, "console.status.script.unheard", NO_SLOTS);
    return 0;
}

/* The outage's cause may name a host, so it is left to `hearsay status`. */
static int add_dialogue(struct notice *notice)
{
    const struct settings *settings = notice->batch->settings;
    struct rows rows;
    TRY(db_query(notice->batch->db, notice->batch->arena, &rows,
                 "SELECT (SELECT value <> '' FROM hearsay_control WHERE name = 'model_outage'),"
                 " (SELECT gate FROM hearsay_gates WHERE guid = ?)",
                 notice->cause->act.who.guid));
    const char *model = row_int(rows.items, 0) ? "console.status.model.down" : "console.status.model";
    notice_add(notice, *settings->model_url ? model : "console.status.model.none",
               SLOTS({"model", settings->model_name}));
    if (!settings->director_enabled)
        notice_add(notice, "console.status.scenes.off", NO_SLOTS);
    else if (row_text(rows.items, 1))
        notice_add(notice, "console.status.scenes", SLOTS({"gate", row_text(rows.items, 1)}));
    return 0;
}

int show_status(struct notice *notice, const char *argument)
{
    (void)argument;
    TRY(add_feed(notice));
    TRY(add_script(notice));
    return add_dialogue(notice);
}

/* Returns 0 if neither the event nor the presence says who is near. */
static int find_near(struct notice *notice, character_list *near)
{
    *near = notice->cause->near;
    if (notice->cause->act.lists_near)
        return 1;
    struct rows rows;
    struct event scene;
    TRY(db_query(notice->batch->db, notice->batch->arena, &rows,
                 "SELECT scene FROM hearsay_presence WHERE guid = ? AND seen_at >= ?",
                 notice->cause->act.who.guid, db_time(notice->cause->at - STALE_PRESENCE)));
    if (!rows.count || event_parse_presence(notice->batch->arena, row_text(rows.items, 0), &scene) < 0)
        return 0;
    *near = scene.near;
    return 1;
}

/* From a template, so that it waits for nothing. */
static int make_speak(struct notice *notice, const struct character *bot)
{
    struct batch *batch = notice->batch;
    const struct event *cause = notice->cause;
    struct identity identity;
    TRY(identity_load(batch->db, batch->arena, bot, &identity));
    struct choice choice = {persona_of(bot), notice->reader->notices};
    LIST_ADD(batch->arena, batch->commands,
             (struct command){.kind = COMMAND_SAY,
                              .speaker_guid = bot->guid,
                              .target_guid = cause->act.who.guid,
                              .text = voice_line(batch->arena, identity, "greeting", choice,
                                                 SLOTS({"player", cause->act.who.name})),
                              .event_id = cause->id,
                              .expires_at = cause->at + batch->settings->feed_speech_expiry});
    notice_add(notice, "console.test", SLOTS({"name", bot->name}));
    return 0;
}

int test_speech(struct notice *notice, const char *argument)
{
    (void)argument;
    character_list near;
    int is_known = find_near(notice, &near);
    TRY(is_known);
    FOR_EACH (bystander, near)
        if (bystander->bot)
            return make_speak(notice, bystander);
    notice_add(notice, is_known ? "console.test.nobody" : "console.test.unplaced", NO_SLOTS);
    return 0;
}
