/* What a bot knows of itself, and of whoever asks. Gear, pets and guilds are as the game last saved them. */
#include "knowledge/answers/guide.h"

#include "knowledge/people/characters.h"
#include "knowledge/people/voice.h"
#include "knowledge/world/goods.h"
#include "knowledge/world/services.h"

static const char *add_row(const struct inquiry *inquiry, struct answer *answer, const char *name)
{
    LIST_ADD(inquiry->arena, answer->rows, (struct answer_row){name});
    return name;
}

static void describe_character(const struct inquiry *inquiry, struct answer *answer, const char *topic,
                               const struct character *who)
{
    SAY(topic, {"name", add_row(inquiry, answer, who->name)}, {"level", figure(inquiry, who->level)},
        {"race", line_word_for(inquiry->arena, race_name(who->race), who->name)},
        {"class", line_word_for(inquiry->arena, class_name(who->class_id), who->name)});
}

int tell_character(const struct inquiry *inquiry, struct answer *answer)
{
    struct character who;
    int found =
        character_named(inquiry->db, inquiry->arena, inquiry->question.subject->things.items[0].name, &who);
    if (found >= 0)
        describe_character(inquiry, answer, "answer.character", &who);
    return found == -ESRCH ? 0 : found;
}

int tell_self(const struct inquiry *inquiry, struct answer *answer)
{
    const struct character *bot = inquiry->bot;
    if (!bot || question_has(&inquiry->question, "level"))
        return tell_own_level(inquiry, answer);
    struct identity identity;
    TRY(identity_load(inquiry->db, inquiry->arena, bot, &identity));
    answer->text =
        voice_line(inquiry->arena, identity, "self", inquiry->choice,
                   SLOTS({"player", inquiry->asker.name}, {"name", add_row(inquiry, answer, bot->name)},
                         {"race", line_word_for(inquiry->arena, race_name(bot->race), bot->name)},
                         {"class", line_word_for(inquiry->arena, class_name(bot->class_id), bot->name)}));
    answer->is_voiced = true;
    return 0;
}

int tell_own_level(const struct inquiry *inquiry, struct answer *answer)
{
    if (inquiry->bot)
        describe_character(inquiry, answer, "answer.self.level", inquiry->bot);
    return 0;
}

int tell_asker(const struct inquiry *inquiry, struct answer *answer)
{
    describe_character(inquiry, answer, "answer.asker", &inquiry->asker);
    return 0;
}

/* Returns 1 and sets the site if the game has saved one that we can name. */
static int hearth_of(const struct inquiry *inquiry, uint32_t guid, const struct site **site)
{
    int64_t area = 0;
    TRY(if_readable(
        db_query_int(inquiry->db, &area, "SELECT zoneId FROM character_homebind WHERE guid = ?", guid)));
    *site =
        inquiry->world && area ? map_get(&inquiry->world->geography.sites_by_id, KEY((uint64_t)area)) : NULL;
    return *site != NULL;
}

int tell_home(const struct inquiry *inquiry, struct answer *answer)
{
    if (!inquiry->bot)
        return 0;
    const struct site *hearth;
    TRY(hearth_of(inquiry, inquiry->bot->guid, &hearth));
    const struct capital *capital = &capitals[capital_of(inquiry->bot->race)];
    answer_mention(inquiry, answer, world_thing(inquiry->world, THING_PLACE, capital->zone));
    SAY(hearth ? "answer.self.home.hearth" : "answer.self.home",
        {"city", add_row(inquiry, answer, capital->name)}, {"place", hearth ? hearth->name : NULL});
    return 0;
}

int tell_hearth(const struct inquiry *inquiry, struct answer *answer)
{
    const struct site *hearth;
    TRY(hearth_of(inquiry, inquiry->asker.guid, &hearth));
    if (hearth)
        SAY("answer.hearth", {"place", answer_name(inquiry, answer, site_thing(hearth))});
    return 0;
}

/* Returns 1 if the table could be read, so that no row means that there is none. */
static int read_own(const struct inquiry *inquiry, struct rows *rows, const char *query)
{
    int count =
        inquiry->bot ? db_query(inquiry->db, inquiry->arena, rows, query, inquiry->bot->guid) : -ENOENT;
    return count < 0 ? if_readable(count) : 1;
}

int tell_pet(const struct inquiry *inquiry, struct answer *answer)
{
    struct rows rows = {0};

    int is_read = read_own(inquiry, &rows,
                           "SELECT name, entry FROM character_pet WHERE owner = ? ORDER BY slot LIMIT 1");
    if (is_read <= 0)
        return is_read;
    const char *sort =
        rows.count ? world_thing(inquiry->world, THING_CREATURE, (uint32_t)row_uint(rows.items, 1)).name
                   : NULL;
    const char *name = add_row(inquiry, answer, rows.count ? row_text(rows.items, 0) : inquiry->bot->name);
    SAY(!rows.count                       ? "answer.self.pet.none"
        : sort && !text_equal(sort, name) ? "answer.self.pet"
                                          : "answer.self.pet.bare",
        {"name", name}, {"creature", sort});
    return 0;
}

int tell_guild(const struct inquiry *inquiry, struct answer *answer)
{
    struct rows rows = {0};

    int is_read =
        read_own(inquiry, &rows, "SELECT name FROM guild_member JOIN guild USING (guildid) WHERE guid = ?");
    if (is_read > 0)
        SAY(rows.count ? "answer.self.guild" : "answer.self.guild.none",
            {"guild", add_row(inquiry, answer, rows.count ? row_text(rows.items, 0) : inquiry->bot->name)});
    return MIN(is_read, 0);
}

/* Weapons first, and then the best of the rest. */
static int by_pride(const void *left, const void *right)
{
    enum { WEAPON = 2 };
    const struct item *a = ((const struct thing *)left)->item, *b = ((const struct thing *)right)->item;
    if ((a->class_id == WEAPON) != (b->class_id == WEAPON))
        return a->class_id == WEAPON ? -1 : 1;
    return a->level != b->level ? COMPARE(b->level, a->level) : COMPARE(a->entry, b->entry);
}

int tell_gear(const struct inquiry *inquiry, struct answer *answer)
{
    struct rows rows = {0};
    TRY(read_own(
        inquiry, &rows,
        "SELECT itemEntry FROM character_inventory worn JOIN item_instance i ON i.guid = worn.item WHERE worn.guid = ? AND bag = 0 AND slot < 19"));
    const struct thing *goods = thing_asked(&inquiry->question, THING_GOODS);
    thing_list gear = {0};
    FOR_EACH (row, rows) {
        struct thing item = world_thing(inquiry->world, THING_ITEM, (uint32_t)row_uint(row, 0));
        if (item.kind && (!goods || is_among_goods(item.item, goods_named(goods->name))))
            LIST_ADD(inquiry->arena, gear, item);
    }
    LIST_SORT(gear, by_pride);
    const char *items = answer_names(inquiry, answer, gear, 3);
    if (items)
        SAY("answer.self.gear", {"items", items});
    return 0;
}

int tell_trades(const struct inquiry *inquiry, struct answer *answer)
{
    struct rows rows = {0};
    TRY(read_own(inquiry, &rows,
                 "SELECT skill, value FROM character_skills WHERE guid = ? ORDER BY value DESC, skill"));
    string_list trades = {0};
    FOR_EACH (row, rows)
        for (const struct profession *trade = professions; trade->key; trade++)
            if (trade->skill == row_int(row, 0))
                LIST_ADD(inquiry->arena, trades,
                         WORDS("answer.self.trade",
                               {"trade", add_row(inquiry, answer, line_word(inquiry->arena, trade->key))},
                               {"number", row_text(row, 1)}));
    if (rows.count)
        SAY(trades.count ? "answer.self.trades" : "answer.self.trades.none",
            {"trades", answer_list(inquiry, trades, "answer.and")});
    return 0;
}
