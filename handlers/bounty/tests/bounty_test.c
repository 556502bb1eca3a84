#include "tests/fixtures/typing.h"

#define RARE creature(100, "Gor'mak", RANK_RARE, 20) /* 5c x 20 x 20 x 300% */
#define DUNGEON place_json(36, 7, 0, 0)
#define BOARD "SELECT state, copper, collected_by, paid FROM hearsay_bounties ORDER BY id"
#define MAIL "SELECT target_guid, copper FROM hearsay_commands WHERE kind = 'mail' ORDER BY id"

static void kills(int64_t at, const char *killer, const char *victim)
{
    given(at, "kill", kill_json(killer, victim, HERE));
}

TEST(the_first_kill_posts_and_the_next_pays_a_human_by_mail)
{
    kills(NOON, bot("Grub"), RARE);
    run_at(NOON);
    ck_assert_str_eq(listed("bounty list", "entry,creature,state,copper,collected_by"),
                     "100|Gor'mak|open|6000|null");

    kills(NOON + MINUTE, human("Ann"), RARE);
    run_at(NOON + MINUTE);
    ck_assert_str_eq(listed("bounty list", "entry"), "");
    ck_assert_str_eq(listed("bounty list --all", "state,copper,collected_by"), "collected|6000|Ann");
    expect_sql(
        format("%u|6000|2|NULL|pending", guid_of("Ann")),
        "SELECT target_guid, copper, event_id, expires_at, state FROM hearsay_commands WHERE kind = 'mail'");
    const char *body = query_text(db, "SELECT text FROM hearsay_commands WHERE kind = 'mail'");
    expect_in(body, "Gor'mak");
    expect_in(body, "60s");
    ck_assert_str_eq(listed("bounty show \"gor'MAK\"", "paid"), "6000");
    ck_assert_str_eq(listed("bounty show 100", "first_killer"), "Grub");
}

TEST(a_bot_collects_in_name_only)
{
    kills(NOON, human("Ann"), RARE);
    kills(NOON, bot("Grub"), RARE);
    run_at(NOON);
    expect_sql("collected|6000|Grub|0", BOARD);
    expect_sql("", MAIL);
}

TEST(a_bot_in_a_humans_party_collects_for_the_human)
{
    kills(NOON, bot("Grub"), RARE);
    given(NOON, "kill", with(kill_json(bot("Grub"), RARE, HERE), format("\"credit\":%s", human("Ann"))));
    run_at(NOON);
    expect_sql("collected|6000|Ann|6000", BOARD);
    expect_sql(format("%u|6000", guid_of("Ann")), MAIL);
}

static const struct {
    int rank;
    bool boss, in_instance;
    const char *posted, *announcements;
} grades[] = {
    {RANK_NORMAL, false, false, "", "0"},        {RANK_ELITE, false, false, "elite|500", "0"},
    {RANK_ELITE, false, true, "", "0"},          {RANK_ELITE, true, true, "boss|2500", "1"},
    {RANK_NORMAL, true, true, "boss|2500", "1"}, {RANK_BOSS, false, true, "boss|2500", "1"},
    {RANK_RARE, false, true, "rare|1500", "1"},  {RANK_RARE_ELITE, false, true, "rare elite|2000", "1"},
};

TEST_EACH(rank_decides_reward_and_announcement, COUNT_OF(grades))
{
    const char *victim =
        with(creature(7, "Thing", grades[_i].rank, 10), grades[_i].boss ? "\"boss\":true" : "\"boss\":false");
    given(NOON, "kill", kill_json(human("Ann"), victim, grades[_i].in_instance ? DUNGEON : HERE));
    run_at(NOON);
    expect_sql(grades[_i].posted, "SELECT grade, copper FROM hearsay_bounties");
    expect_sql(grades[_i].announcements, "SELECT COUNT(*) FROM hearsay_commands");
}

TEST(a_creature_rests_for_an_hour_after_a_collection)
{
    kills(NOON, bot("Grub"), RARE);
    kills(NOON, bot("Grub"), RARE);
    kills(NOON + HOUR - 1, bot("Grub"), RARE);
    run_at(NOON + HOUR);
    expect_sql("collected|6000|Grub|0", BOARD);
    kills(NOON + HOUR, bot("Grub"), RARE);
    run_at(NOON + HOUR);
    expect_sql("collected|6000|Grub|0\nopen|6000|NULL|0", BOARD);
}

TEST(a_kill_whose_row_comes_late_does_not_shorten_the_rest)
{
    kills(NOON, bot("Grub"), RARE);
    kills(NOON - 3 * DAY, bot("Grub"), RARE);
    kills(NOON + SECOND, bot("Grub"), RARE);
    drain_feed();
    expect_sql("collected|6000|Grub|0", BOARD);
}

TEST(the_daily_cap_pays_what_is_left_then_nothing_until_midnight)
{
    set_setting("bounty.daily_cap", "1g");
    const int64_t times[] = {NOON, NOON + 2 * HOUR, NOON + 12 * HOUR - 1, NOON + 12 * HOUR};
    for (uint32_t i = 0; i < COUNT_OF(times); i++) {
        kills(times[i], bot("Grub"), creature(i + 1, "Thing", RANK_RARE, 20));
        kills(times[i], human("Ann"), creature(i + 1, "Thing", RANK_RARE, 20));
        run_at(times[i]);
    }
    expect_sql(
        "collected|6000|Ann|6000\ncollected|6000|Ann|4000\ncollected|6000|Ann|0\ncollected|6000|Ann|6000",
        BOARD);
    expect_sql("6000\n4000\n6000", "SELECT copper FROM hearsay_commands WHERE kind = 'mail' ORDER BY id");
    expect_sql("6000\n4000\n6000", "SELECT number FROM hearsay_facts WHERE kind = 'bounty' ORDER BY id");
}

TEST(a_bounty_expires_after_seven_days)
{
    kills(NOON, bot("Grub"), RARE);
    run_at(NOON + 7 * DAY);
    expect_sql("open|6000|NULL|0", BOARD);
    run_at(NOON + 7 * DAY + 5 * SECOND);
    expect_sql("expired|6000|NULL|0", BOARD);
}

TEST(a_kill_after_the_deadline_posts_anew_without_waiting_for_the_job)
{
    kills(NOON, bot("Grub"), RARE);
    kills(NOON + 7 * DAY, human("Ann"), RARE);
    drain_feed();
    expect_sql("expired|6000|NULL|0\nopen|6000|NULL|0", BOARD);
}

TEST(a_kill_in_time_is_paid_even_if_the_sidecar_was_away_past_the_deadline)
{
    kills(NOON, bot("Grub"), RARE);
    run_at(NOON);
    kills(NOON + DAY, human("Ann"), RARE);
    set_clock(NOON + 10 * DAY);
    run_jobs();
    drain_feed();
    expect_sql("collected|6000|Ann|6000", BOARD);
}

TEST(the_table_refuses_a_second_open_bounty)
{
    kills(NOON, bot("Grub"), RARE);
    drain_feed();
    int r = db_exec(
        db,
        "INSERT INTO hearsay_bounties (id, entry, creature, level, grade, state, copper, posted_at,"
        " first_killer, expires_at, open_entry) VALUES (9, 100, 'x', 1, 'rare', 'open', 1, NOW(), 'y', NOW(), 100)");
    ck_assert_int_lt(r, 0);
    expect_in(error_message(), "one_open_bounty");
}

TEST(bots_cannot_use_up_the_humans_announcements)
{
    for (uint32_t minute = 0; minute <= 10; minute++)
        kills(NOON + minute * MINUTE, bot("Grub"), creature(minute + 1, "Thing", RANK_RARE, 20));
    kills(NOON + 10 * MINUTE, human("Ann"), RARE);
    kills(NOON + 11 * MINUTE - 1, human("Ann"), creature(101, "Other", RANK_RARE, 20));
    drain_feed();
    expect_sql("1|2030-01-01 12:01:00.000\n11|2030-01-01 12:11:00.000\n12|2030-01-01 12:11:00.000",
               "SELECT event_id, expires_at FROM hearsay_commands WHERE kind = 'announce' ORDER BY id");
}

TEST(a_name_stays_text_in_the_table_and_in_chat)
{
    const char *name = "O'x\\'); --|cffff0000{reward}\n?";
    kills(NOON, bot("Grub"), creature(5, name, RANK_RARE, 20));
    drain_feed();
    expect_sql(name, "SELECT creature FROM hearsay_bounties");
    expect_in(query_text(db, "SELECT text FROM hearsay_commands"), "O'x\\'); --cffff0000{reward} ?");
}

TEST(a_creature_far_above_the_collector_pays_as_one_five_levels_above)
{
    const char *giant = creature(9, "Giant", RANK_ELITE, 80);
    kills(NOON, bot("Grub"), giant);
    given(NOON, "kill", with(kill_json(bot("Grub"), giant, HERE), format("\"credit\":%s", human("Ann"))));
    drain_feed();
    expect_sql("collected|32000|Ann|3125", BOARD); /* 5c x 25 x 25, as she is level 20 */
    expect_in(query_text(db, "SELECT text FROM hearsay_commands WHERE kind = 'mail'"), "31s 25c");
}

TEST_EACH(the_cap_is_an_accounts, 2)
{
    set_setting("feed.batch_size", _i ? "1" : "500");
    set_setting("bounty.daily_cap", "1g");
    const char *const names[] = {"Ann", "Alt", "Bob"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        must(db_exec(
            db, "INSERT INTO characters (guid, name, race, class, level, account) VALUES (?, ?, 1, 1, 20, ?)",
            guid_of(names[i]), names[i], 1 + i / 2));
        kills(NOON, bot("Grub"), creature(1 + i, "Rare", RANK_RARE, 20));
        kills(NOON, human(names[i]), creature(1 + i, "Rare", RANK_RARE, 20));
    }
    drain_feed();
    expect_sql("Ann|6000\nAlt|4000\nBob|6000", "SELECT collected_by, paid FROM hearsay_bounties ORDER BY id");
}

#define TOLD "SELECT kind, target_guid FROM hearsay_commands WHERE event_id = ?"

TEST(an_announcement_passes_over_whoever_has_asked_for_quiet)
{
    given_visit(NOON, "login", "Bob");
    given_visit(NOON, "login", "Cid");
    given_visit(NOON + 1, "logout", "Cid");
    typed("quiet");
    uint64_t posting = given(NOON + SECOND, "kill", kill_json(bot("Grub"), RARE, HERE));
    drain_feed();
    expect_sql(format("notice|%u", guid_of("Bob")), TOLD, posting);
    typed("quiet off");
    posting = given(NOON + SECOND, "kill", kill_json(player("Bob"), RARE, HERE));
    drain_feed();
    expect_sql("announce|NULL", TOLD " AND kind <> 'mail'", posting);
}

/* Without the DBC files, only the killer's side tells whose king he is. */
TEST_EACH(in_the_real_world_a_bounty_is_only_for_those_who_can_attack_it, 2)
{
    enum {
        VARIAN = 29611,
        GRYPHON_MASTER = 352,
        ROYAL_GUARD = 1756,
        AREA_52_BRUISER = 20485,
        VAZRUDEN = 17537,
        HOGGER = 448,
        SYLVANAS = 10181,
        VAELASTRASZ = 13020
    };
    AUTO_DB struct db *world = real_world("bounties by faction");
    if (!world)
        return;
    use_world_database(REAL_WORLD);
    set_setting("realm.data_dir", _i ? "" : getenv("WORLD_DATA"));
    AUTO_WORLD_CACHE struct world_cache *world_cache = feed.world_cache = world_cache_new(&settings);
    given(NOON, "login", format("{\"who\":%s,\"place\":%s}", human("Eve"), HERE));
    given_visit(NOON, "login", "Ann"); /* an orc */
    uint64_t regicide =
        given(NOON, "kill", kill_json(bot("Grub"), creature(VARIAN, "Varian", RANK_BOSS, 83), HERE));
    kills(NOON, bot("Grub"), creature(GRYPHON_MASTER, "Dungar", RANK_ELITE, 65));
    kills(NOON, bot("Grub"), creature(ROYAL_GUARD, "Guard", RANK_ELITE, 80));
    kills(NOON, bot("Grub"), creature(AREA_52_BRUISER, "Bruiser", RANK_ELITE, 70));
    kills(NOON, bot("Grub"), creature(HOGGER, "Hogger", RANK_ELITE, 11));
    drain_feed();
    ck_assert_str_eq(listed("bounty list", "creature"), "Varian\nHogger");
    expect_sql(format("notice|%u", guid_of("Ann")), TOLD, regicide);
    expect_in(typed("bounties"), "Varian");
    uint64_t asked =
        given(NOON, "command", format("{\"who\":%s,\"text\":\"bounties\",\"gm\":false}", human("Eve")));
    drain_feed();
    expect_in(reply_to(asked), "Hogger");
    expect_not_in(reply_to(asked), "Varian");

    /* One that was posted before the world could be asked. */
    must(db_exec(db, "UPDATE hearsay_bounties SET entry = ?, closed_to = NULL WHERE entry = ?",
                 (int)GRYPHON_MASTER, (int)HOGGER));
    run_at(NOON + MINUTE);
    ck_assert_str_eq(listed("bounty list", "creature"), "Varian");

    /* She has a guard's flag, and he is everyone's friend until he is spoken to. */
    kills(NOON, human("Eve"), creature(SYLVANAS, "Sylvanas", RANK_BOSS, 83));
    kills(NOON, human("Eve"), creature(VAELASTRASZ, "Vaelastrasz", RANK_BOSS, 63));
    drain_feed();
    ck_assert_str_eq(listed("bounty list", "creature"), "Varian\nSylvanas\nVaelastrasz");

    /* He is as alert as a guard, but attacks everyone. */
    kills(NOON, human("Eve"), creature(VAZRUDEN, "Vazruden", RANK_ELITE, 62));
    drain_feed();
    if (!_i)
        expect_in(listed("bounty list", "creature"), "Vazruden");
}
