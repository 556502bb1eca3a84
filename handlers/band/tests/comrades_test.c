#include "tests/fixtures/talk.h"

static int64_t now = NOON;

static void kill_before(const char *killer, const char *onlookers)
{
    given(now, "kill",
          with(kill_json(bot(killer), creature(1, "Boar", 0, 5), HERE),
               format("\"near\":[%s]", bots_json(onlookers))));
}

/* C only looks on. */
static void fight_together(int sittings)
{
    while (sittings-- > 0) {
        kill_before("A", "B,C");
        kill_before("B", "A,C");
        run_at(now += MINUTE);
        run_at(now += 20 * MINUTE);
    }
}

TEST_EACH(bots_who_keep_fighting_side_by_side_become_a_band_and_found_a_guild_only_if_allowed, 2)
{
    set_setting("band.found_guilds", _i ? "on" : "off");
    given_bots(3);
    fight_together(2);
    ck_assert_str_eq(listed("band list", "members"), "");
    fight_together(3);
    expect_in(listed("band list", "members"), "\"B\"");
    expect_not_in(listed("band list", "members"), "\"C\"");
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'charter'");
    fight_together(2);
    expect_sql(_i ? "1" : "0", "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'charter'");
}

TEST(a_bands_guild_is_news_and_is_not_founded_twice)
{
    set_setting("band.found_guilds", "on");
    given_bots(3);
    fight_together(6);
    const char *guild = query_text(db, "SELECT text FROM hearsay_commands WHERE kind = 'charter'");
    given_guild(9, guild, now, "A,B");
    run_at(now += MINUTE);
    expect_sql(guild, "SELECT object FROM hearsay_facts WHERE kind = 'guild'");
    must(db_exec(db, "DELETE FROM guild_member"));
    now += 2 * DAY;
    fight_together(1);
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'charter'");
}
