/* What a script can ask of hearsay. prelude.lua has checked the types of the arguments. */
#include "core/log.h"
#include "handlers/lua/script.h"
#include "knowledge/helpers/purse.h"
#include "knowledge/language/lines.h"
#include "knowledge/people/characters.h"
#include "pipeline/settings/load.h"

#include <inttypes.h>

json_t *character_json_of(const struct character *who)
{
    return json_pack("{s:I, s:s, s:i, s:i, s:i, s:b}", "guid", (json_int_t)who->guid, "name", who->name,
                     "race", who->race, "class", who->class_id, "level", who->level, "bot", who->bot);
}

/* The registry and the purse are shared, and hold what later events of the batch have done. A script that
 * turns out to use them has the batch begun again, and from then on gets each event by itself, which is
 * several times slower. */
static int need_solitude(const struct visit *visit)
{
    if (visit->batch->events.count < 2)
        return 0;
    visit->script->takes_events_alone = true;
    return errorf(-ERESTART, "it needs each event by itself");
}

/* Someone whom neither the event nor the realm knows has a guid, and no name. */
static int find_character(const struct visit *visit, const json_t *arguments, const char *key,
                          struct character *who)
{
    struct batch *batch = visit->batch;
    *who = (struct character){.guid = (uint32_t)member_number(arguments, key)};
    character_pointers cast = event_cast(batch->arena, visit->cause);
    FOR_EACH (member, cast)
        *who = (*member)->guid == who->guid ? **member : *who;

    struct rows rows;
    if (!who->guid || who->name)
        return 0;
    TRY(need_solitude(visit));
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT guid, name, race, class, level, bot FROM hearsay_characters WHERE guid = ?",
                 who->guid));
    FOR_EACH (row, rows)
        *who = character_from_row(row);
    return 0;
}

static int find_known(const struct visit *visit, const json_t *arguments, const char *key,
                      struct character *who)
{
    TRY(find_character(visit, arguments, key, who));
    return who->name ? 0 : errorf(-EINVAL, "no character has the guid %" PRIu32, who->guid);
}

/* A number is in the unit given, and a text has its own. */
static int read_amount(const json_t *arguments, const char *key,
                       int (*parse)(const char *text, int64_t *amount), int64_t unit, int64_t *amount)
{
    *amount = member_number(arguments, key) * unit;
    return member_text(arguments, key) && parse(member_text(arguments, key), amount) < 0 ? -EINVAL : 0;
}

/* The text with its line breaks, and nothing else that could steer the game's client. */
static const char *plain_lines(struct arena *arena, const json_t *arguments, const char *key)
{
    struct text lines = {.arena = arena};
    for (char *rest = arena_strdup(arena, member_text(arguments, key)); rest;) {
        text_add(&lines, line_plain(arena, strsep(&rest, "\n")));
        text_add(&lines, rest ? "\n" : "");
    }
    return text_string(&lines);
}

static int announce(struct visit *visit, const json_t *arguments, json_t **result)
{
    (void)result;
    batch_announce(visit->batch, visit->cause, 0,
                   line_plain(visit->batch->arena, member_text(arguments, "text")));
    return 0;
}

static int notice(struct visit *visit, const json_t *arguments, json_t **result)
{
    (void)result;
    if (!member_number(arguments, "guid"))
        return errorf(-EINVAL, "no character has the guid 0");
    batch_notify(visit->batch, visit->cause, (uint32_t)member_number(arguments, "guid"),
                 plain_lines(visit->batch->arena, arguments, "text"));
    return 0;
}

static int say_to(struct visit *visit, const json_t *arguments, json_t **result)
{
    const json_t *options = json_object_get(arguments, "options");
    const char *channel = member_text(options, "channel");
    struct arena *arena = visit->batch->arena;
    struct character bot, to;
    TRY(find_known(visit, arguments, "bot", &bot));
    TRY(find_known(visit, arguments, "to", &to));
    struct saying saying = {&bot, &to, line_plain(arena, member_text(arguments, "text")),
                            channel ? command_kind_named(channel) : COMMAND_SAY};
    saying.gist = member_text(options, "keep") ? arena_strdup(arena, member_text(options, "keep")) : NULL;
    TRY(read_amount(options, "cooldown", duration_parse, SECOND, &saying.cooldown));
    if (!bot.bot)
        return errorf(-EINVAL, "%s is no bot, and nobody speaks for a player", bot.name);
    if (saying.channel != COMMAND_SAY && saying.channel != COMMAND_WHISPER && saying.channel != COMMAND_PARTY)
        return errorf(-EINVAL, "the channel is say, whisper or party");
    *result = json_boolean(!to.bot && say(visit->batch, visit->cause, saying));
    return 0;
}

static int mail(struct visit *visit, const json_t *arguments, json_t **result)
{
    struct arena *arena = visit->batch->arena;
    struct character to;
    int64_t copper;
    TRY(find_character(visit, arguments, "guid", &to));
    TRY(read_amount(arguments, "copper", money_parse, 1, &copper));
    if (!to.guid)
        return errorf(-EINVAL, "no character has the guid 0");
    if (copper && !to.bot) {
        TRY(need_solitude(visit));
        TRY(purse_take(visit->batch, &to, visit->cause->at, &copper));
    }
    if (!to.bot)
        batch_mail(visit->batch, visit->cause->id, to.guid,
                   line_plain(arena, member_text(arguments, "subject")),
                   plain_lines(arena, arguments, "body"), copper);
    *result = json_integer(to.bot ? 0 : copper);
    return 0;
}

static int plant(struct visit *visit, const json_t *arguments, json_t **result)
{
    (void)result;
    struct batch *batch = visit->batch;
    struct character holder;
    TRY(find_known(visit, arguments, "guid", &holder));
    struct fact fact = {.kind = fact_kind_named("planted"),
                        .at = visit->cause->at,
                        .event_id = visit->cause->id,
                        .secret = visit->cause->audience != AUDIENCE_PUBLIC,
                        .text = line_plain(batch->arena, member_text(arguments, "text"))};
    if (text_characters(fact.text) > LONGEST_TEXT)
        return errorf(-EINVAL, "a rumor has at most %d characters", LONGEST_TEXT);
    /* Else a hook on facts could feed itself. */
    if (text_equal(visit->cause->kind, fact.kind->name))
        return 0;
    LIST_ADD(batch->arena, fact.witnesses, persona_of(&holder));
    batch_add_fact(batch, fact);
    return 0;
}

static int total(struct visit *visit, const json_t *arguments, json_t **result)
{
    struct character who;
    TRY(find_character(visit, arguments, "guid", &who));
    *result = json_integer(
        batch_count(visit->batch, member_text(arguments, "name"), &who, member_number(arguments, "by")));
    return 0;
}

static int count(struct visit *visit, const json_t *arguments, json_t **result)
{
    AUTO_JSON json_t *with_default = json_pack("{s:i}", "by", 1);
    json_object_update(with_default, (json_t *)arguments);
    return total(visit, with_default, result);
}

static int top(struct visit *visit, const json_t *arguments, json_t **result)
{
    enum { USUAL = 10, MOST = 1000 };
    int64_t limit = member_number(arguments, "limit");
    if (limit < 0 || limit > MOST)
        return errorf(-EINVAL, "the limit is from 1 to %d", MOST);
    TRY(need_solitude(visit));
    return values_top(visit->batch, member_text(arguments, "name"), limit ? limit : USUAL, result);
}

static int get(struct visit *visit, const json_t *arguments, json_t **result)
{
    struct character who;
    TRY(find_character(visit, arguments, "guid", &who));
    const char *text = value_get(visit->batch, member_text(arguments, "name"), persona_of(&who)).text;
    *result = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return 0;
}

static int set(struct visit *visit, const json_t *arguments, json_t **result)
{
    (void)result;
    struct character who;
    TRY(find_character(visit, arguments, "guid", &who));
    const json_t *given = json_object_get(arguments, "value");
    struct value value = value_get(visit->batch, member_text(arguments, "name"), persona_of(&who));
    value.text = given ? json_text(visit->batch->arena, given) : NULL;
    if (value.text && strlen(value.text) > LONGEST_VALUE_TEXT)
        return errorf(-EINVAL, "a value has at most %d bytes", LONGEST_VALUE_TEXT);
    value_set(visit->batch, member_text(arguments, "name"), persona_of(&who), value);
    return 0;
}

static int character(struct visit *visit, const json_t *arguments, json_t **result)
{
    struct character who;
    TRY(find_character(visit, arguments, "guid", &who));
    *result = who.name ? character_json_of(&who) : NULL;
    return 0;
}

static int money(struct visit *visit, const json_t *arguments, json_t **result)
{
    (void)visit;
    AUTO_ARENA struct arena arena = {0};
    *result = json_string(line_money(&arena, MAX(member_number(arguments, "copper"), 0)));
    return 0;
}

static int print(struct visit *visit, const json_t *arguments, json_t **result)
{
    (void)result;
    AUTO_ARENA struct arena arena = {0};
    log_info("%s: %s", visit->script->handler.name,
             text_cut(text_plain(&arena, member_text(arguments, "text")), LONGEST_TEXT));
    return 0;
}

static int duration(struct visit *visit, const json_t *arguments, json_t **result)
{
    (void)visit;
    int64_t interval;
    TRY(read_amount(arguments, "interval", duration_parse, SECOND, &interval));
    *result = json_integer(interval);
    return interval < SECOND || interval > 365 * DAY ? errorf(-EINVAL, "the interval is from 1s to 365d") : 0;
}

/* The default's type is the setting's, unless there is a unit. */
static int describe_setting(struct arena *arena, const json_t *arguments, struct setting *setting)
{
    const json_t *fallback = json_object_get(arguments, "default");
    const char *unit = member_text(arguments, "unit"),
               *text = member_words(arena, arguments, "default", AS_IS);
    if (text_equal(unit, "money"))
        *setting = (struct setting){.type = SETTING_MONEY, text, "0", "200000g"};
    else if (text_equal(unit, "duration"))
        *setting = (struct setting){.type = SETTING_DURATION, text, "0", "365d"};
    else if (unit)
        return errorf(-EINVAL, "the unit is money or duration");
    else if (json_is_number(fallback))
        *setting = (struct setting){.type = SETTING_NUMBER, text, "-1000000000", "1000000000"};
    else if (json_is_boolean(fallback))
        *setting = (struct setting){.type = SETTING_SWITCH, json_is_true(fallback) ? "on" : "off", "", ""};
    else if (json_is_string(fallback))
        *setting = (struct setting){.type = SETTING_TEXT, text, "", ""};
    else
        return errorf(-EINVAL, "the default is a whole number, a text, true or false");
    setting->key = arena_strdup(arena, member_text(arguments, "key"));
    setting->help = member_words(arena, arguments, "help", AS_IS);
    return 0;
}

/* The script has its value at once. A reload runs it anew, so that stays true. */
static int setting(struct visit *visit, const json_t *arguments, json_t **result)
{
    const char *section = visit->script->handler.name;
    struct setting described;
    TRY(describe_setting(visit->arena, arguments, &described));
    if (setting_in(visit->settings, section, described.key) || text_equal(described.key, "enabled"))
        return errorf(-EINVAL, "%s.%s is there already", section, described.key);
    if (settings_add(visit->arena, visit->settings, section, described) < 0)
        return -EINVAL;

    const struct setting *added = setting_in(visit->settings, section, described.key);
    const struct ini_entry *entry = entry_for_setting(visit->entries, section, described.key);
    /* A bad value is the settings' fault, not the script's. It is refused when they are all checked. */
    if (entry &&
        settings_assign(visit->arena, visit->settings, added, entry->value, FROM_FILE, entry->where) < 0)
        TRY(settings_assign(visit->arena, visit->settings, added, added->fallback, FROM_DEFAULT, "default"));
    union setting_value value = settings_value(visit->settings, added);
    *result = added->type == SETTING_TEXT ? json_string(text_plain(visit->arena, value.text))
              : added->type == SETTING_SWITCH
                  ? json_boolean(value.is_on)
                  : json_integer(value.amount / (added->type == SETTING_DURATION ? SECOND : 1));
    return 0;
}

int script_host(void *context, const char *call, const json_t *arguments, json_t **result)
{
    static const struct {
        const char *name;
        int (*run)(struct visit *visit, const json_t *arguments, json_t **result);
        enum { ANY_TIME, READS, CHANGES } need;
    } calls[] = {
        {"announce", announce, CHANGES},
        {"notice", notice, CHANGES},
        {"say", say_to, CHANGES},
        {"mail", mail, CHANGES},
        {"plant", plant, CHANGES},
        {"count", count, CHANGES},
        {"set", set, CHANGES},
        {"total", total, READS},
        {"top", top, READS},
        {"get", get, READS},
        {"character", character, READS},
        {"money", money},
        {"print", print},
        {"duration", duration},
        {"setting", setting},
    };
    struct visit *visit = context;
    size_t i = 0;
    while (i + 1 < COUNT_OF(calls) && !text_equal(calls[i].name, call))
        i++;
    int r = calls[i].need && !visit->batch ? errorf(-EINVAL, "it belongs inside a hook, a timer or a verb")
            : calls[i].need == CHANGES && !visit->may_change ? errorf(-EINVAL, "a look-up changes nothing")
                                                             : calls[i].run(visit, arguments, result);
    return r == -EINVAL
               ? errorf(r, "hearsay.%s: %s", calls[i].run == duration ? "every" : call, error_message())
               : r;
}
