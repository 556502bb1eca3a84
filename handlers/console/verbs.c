#include "handlers/console/verbs.h"

#include "knowledge/helpers/erasure.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/presence.h"
#include "knowledge/people/readers.h"
#include "knowledge/people/voice.h"
#include "knowledge/world/peoples.h"
#include "pipeline/rewrite.h"

#include <strings.h>

static int add_traits(struct notice *notice, const struct character *bot)
{
    struct identity identity;
    TRY(identity_load(notice->batch->db, notice->batch->arena, bot, &identity));
    const char *labels[TRAIT_KINDS];
    for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++)
        labels[kind] = trait_label(notice->batch->arena, kind, identity.traits[kind], bot->name);
    notice_add(notice, "console.who.nature",
               SLOTS({"archetype", labels[ARCHETYPE]}, {"temperament", labels[TEMPERAMENT]},
                     {"voice", labels[VOICE]}));
    notice_add(notice, "console.who.ways",
               SLOTS({"motivation", labels[MOTIVATION]}, {"habit", labels[HABIT]}));
    return 0;
}

/* It reads no belief or memory, so it has no secret to give away. */
static int tell_who(struct notice *notice, const struct asking *asking)
{
    struct batch *batch = notice->batch;
    if (!*asking->argument)
        return notice_only(notice, "console.help.who");
    struct character who;
    int found = character_named(batch->db, batch->arena, asking->argument, &who);
    if (found == -ESRCH)
        return notice_only(notice, "console.who.nobody");
    TRY(found);
    notice_add(notice, who.bot ? "console.who" : "console.who.human",
               SLOTS({"name", who.name}, {"level", notice_number(notice, who.level)},
                     {"race", line_word_for(batch->arena, race_name(who.race), who.name)},
                     {"class", line_word_for(batch->arena, class_name(who.class_id), who.name)}));
    if (who.bot)
        TRY(add_traits(notice, &who));
    return occasion_gather(&(struct occasion){FOR_WHO, batch, notice->cause->actor, &who, .notice = notice});
}

static int set_quiet(struct notice *notice, const struct asking *asking)
{
    const char *word = text_fold(notice->batch->arena, asking->argument);
    bool *quiet = &notice->reader->quiet;
    if (*word && !text_equal(word, "on") && !text_equal(word, "off")) {
        notice_add(notice, "console.help.quiet", NO_SLOTS);
        return 0;
    }
    *quiet = *word ? text_equal(word, "on") : !*quiet;
    notice_add(notice, *quiet ? "console.quiet.on" : "console.quiet.off", NO_SLOTS);
    return *quiet ? erasure_silence(notice->batch, notice->cause->actor->guid) : 0;
}

static int set_language(struct notice *notice, const struct asking *asking)
{
    struct arena *arena = notice->batch->arena;
    const struct language *wanted = language_named(asking->argument);
    if (!wanted && !IS_ONE_OF(text_fold(arena, asking->argument), "realm", "default", "off")) {
        struct text names = {.arena = arena};
        language_list all = languages();
        FOR_EACH (language, all)
            text_addf(&names, "%s%s", names.length ? ", " : "", language->own_name);
        notice_add(notice, *asking->argument ? "console.language.unknown" : "console.language",
                   SLOTS({"language", language_now()->own_name}, {"choices", text_string(&names)}));
        return 0;
    }
    notice->reader->language = wanted ? wanted->folder : NULL;
    SPEAKING(language_chosen(notice->batch, notice->reader->language));
    notice_add(notice, wanted ? "console.language.set" : "console.language.realm",
               SLOTS({"language", language_now()->own_name}));
    return 0;
}

/* Each handler drops what it has of them, even while it is off. erasure.c does the script's tables. */
static int forget_reader(struct notice *notice, const struct asking *asking)
{
    /* "forget help" or "forget Borin" must not cost them everything. */
    if (*asking->argument && strcasecmp(asking->argument, "me") != 0)
        return notice_only(notice, "console.help.forget");
    TRY(handlers_erase(notice->batch, notice->reader->persona, notice->cause->actor->name));
    TRY(erasure_order(notice->batch, notice->reader, notice->cause->id));
    notice_add(notice, "console.forget", NO_SLOTS);
    return notice_only(notice, "console.forget.kept");
}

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
                 notice->cause->actor->guid));
    const char *model = row_int(rows.items, 0) ? "console.status.model.down" : "console.status.model";
    notice_add(notice, *settings->model_url ? model : "console.status.model.none",
               SLOTS({"model", settings->model_name}));
    if (!settings->director_enabled)
        notice_add(notice, "console.status.scenes.off", NO_SLOTS);
    else if (row_text(rows.items, 1))
        notice_add(notice, "console.status.scenes", SLOTS({"gate", row_text(rows.items, 1)}));
    return 0;
}

static int show_status(struct notice *notice, const struct asking *asking)
{
    (void)asking;
    TRY(add_feed(notice));
    TRY(add_script(notice));
    return add_dialogue(notice);
}

/* From a template, so that it waits for nothing. */
static int make_speak(struct notice *notice, const struct character *bot)
{
    struct batch *batch = notice->batch;
    const struct event *cause = notice->cause;
    struct identity identity;
    TRY(identity_load(batch->db, batch->arena, bot, &identity));
    ADDRESSING((struct addressing){realm_language(), bot->name});
    struct choice choice = {persona_of(bot), notice->reader->notices};
    LIST_ADD(batch->arena, batch->commands,
             (struct command){.kind = COMMAND_SAY,
                              .speaker_guid = bot->guid,
                              .target_guid = cause->actor->guid,
                              .text = voice_line(batch->arena, identity, "greeting", choice,
                                                 SLOTS({"player", cause->actor->name})),
                              .event_id = cause->id,
                              .expires_at = cause->at + batch->settings->feed_speech_expiry});
    return 0;
}

static int test_speech(struct notice *notice, const struct asking *asking)
{
    (void)asking;
    struct event scene = *notice->cause;
    int is_known = scene.lists_near ? 1
                                    : presence_of(notice->batch->db, notice->batch->arena, scene.actor->guid,
                                                  scene.at, &scene);
    TRY(is_known);
    FOR_EACH (bystander, scene.near)
        if (bystander->bot) {
            notice_add(notice, "console.test", SLOTS({"name", bystander->name}));
            return make_speak(notice, bystander);
        }
    notice_add(notice, is_known ? "console.test.nobody" : "console.test.unplaced", NO_SLOTS);
    return 0;
}

const struct lookup console_verbs[] = {
    {"who", .verb = "who", .tell = tell_who},
    {"quiet", .reach = NEVER_LOST, .verb = "quiet", .tell = set_quiet},
    {"language", .verb = "language", .tell = set_language},
    {"forget", .reach = NEVER_LOST, .verb = "forget", .tell = forget_reader},
    {"status", .reach = FOR_GMS, .verb = "status", .tell = show_status},
    {"test", .reach = FOR_GMS, .verb = "test", .tell = test_speech},
    {0},
};
