#include "knowledge/people/relations.h"
#include "tests/fixtures/society.h"
#include "tests/fixtures/talk.h"

#define FEELINGS(name) listed("relations " name, "name,liking,their_liking")

static void feel(const char *holder, const char *other, enum reason reason, int amount)
{
    struct character one = somebody(holder), two = somebody(other);
    struct feelings feelings = {0};
    feelings_move(&test_arena, &feelings, persona_of(&one), persona_of(&two), reason, amount);
    must(feelings_store(db, &test_arena, &settings, &feelings));
}

TEST(one_can_like_another_who_loathes_them)
{
    given_bots(2);
    given_party(1, "A,B");
    pass_time(5);
    for (int i = 0; i < 4; i++)
        given(NOON + i * MINUTE, "death", death_json(bot("B"), bot("A"), HERE));
    given(NOON, "death", death_json(bot("A"), bot("B"), with(HERE, "\"battleground\":true")));
    drain_feed();
    ck_assert_str_eq(listed("relations a", "name,liking,feeling,their_liking,their_feeling"),
                     "B|10|likes|-70|loathes");
    ck_assert_str_eq(listed("relations b", "from_kills,from_party"), "-80|10");
}

TEST(a_party_warms_only_those_who_are_online_and_only_so_far)
{
    given_bots(3);
    given_party(1, "A,B,C");
    must(db_exec(db, "UPDATE characters SET online = 0 WHERE name = 'C'"));
    pass_time(35);
    ck_assert_str_eq(FEELINGS("A"), "B|60|60");
}

TEST(a_shared_wipe_bonds_or_embitters_by_temperament)
{
    given_bots(3);
    listed("identity set A temperament tender", "name");
    listed("identity set B temperament hotheaded", "name");
    for (int i = 0; i < 3; i++)
        given(NOON, "death", death_json(bot(format("%c", 'A' + i)), "null", HERE));
    run_at(NOON + MINUTE);
    expect_in(FEELINGS("A"), "B|12|-10");
}

TEST(what_one_hears_of_a_killer_depends_on_whose_side_the_victim_was)
{
    set_setting("rumor.distort", "off");
    set_setting("grudge.enabled", "off");
    given_bots(2);
    given(NOON, "death", death_json(bot("A"), human("Foe"), HERE));
    given(NOON + HOUR, "death", death_json(human("Foe"), bot("A"), HERE));
    drain_feed();
    tell("A", "B");
    tell("A", "B");
    ck_assert_str_eq(listed("relations B", "name,from_talk"), "A|4\nFoe|-7");
}

TEST(liking_decides_who_is_told)
{
    set_setting("rumor.most_beliefs", "1000");
    given_bot("Teller");
    static const char *const listeners[] = {"Friend", "Bore", "Loathed", "Loathing"};
    for (size_t i = 0; i < COUNT_OF(listeners); i++)
        given_bot(listeners[i]);
    feel("Teller", "Friend", FOR_PARTY, 60);
    feel("Teller", "Bore", FOR_TALK, -40);
    feel("Teller", "Loathed", FOR_KILLS, -100);
    feel("Loathing", "Teller", FOR_KILLS, -100);
    for (int round = 0; round < 100; round++) {
        plant("Teller", "news", false);
        pass_time(1);
    }
    expect_sql("Friend\nBore",
               "SELECT name FROM hearsay_beliefs JOIN hearsay_characters ON persona = holder WHERE hops = 1"
               " GROUP BY name ORDER BY COUNT(*) DESC");
}

TEST(feelings_halve_in_a_week_and_only_the_strongest_are_kept)
{
    set_setting("relation.most", "2");
    given_bots(5);
    run_at(NOON);
    feel("A", "B", FOR_KILLS, -80);
    feel("A", "C", FOR_PARTY, 40);
    feel("A", "D", FOR_TALK, 5);
    feel("E", "A", FOR_TALK, 1);
    run_at(NOON + HOUR);
    ck_assert_str_eq(FEELINGS("A"), "C|40|0\nE|0|1\nB|-80|0");
    run_at(NOON + 7 * DAY + HOUR);
    run_at(NOON + 7 * DAY + 2 * HOUR);
    ck_assert_str_eq(FEELINGS("A"), "C|20|0\nB|-40|0");
}

TEST_EACH(daily_fading_keeps_to_the_half_life_however_small_the_feeling, 2)
{
    int days = _i ? 30 : 7;
    set_setting("relation.half_life", format("%dd", days));
    given_bots(3);
    run_at(NOON);
    feel("A", "B", FOR_KILLS, -20);
    feel("A", "C", FOR_TALK, 4);
    for (int day = 1; day <= days; day++)
        run_at(NOON + day * DAY);
    ck_assert_str_eq(listed("relations A", "name,liking,from_kills,from_talk"), "C|2|0|2\nB|-10|-10|0");
    run_at(NOON + DAY * 6 * days);
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_relations");
}

TEST(a_bot_says_what_it_thinks_of_someone_or_of_whoever_asks)
{
    given(NOON, "login", format("{\"who\":%s,\"place\":%s}", bot("Snik"), HERE));
    given_bots(1);
    drain_feed();
    feel("A", "Snik", FOR_KILLS, -80);
    const char *reply = whisper("A", "what do you think of snik");
    ck_assert_msg(strstr(reply, "abide Snik") || strstr(reply, "loathe Snik"), "%s", reply);
    reply = whisper("A", "do you like me");
    ck_assert_msg(strstr(reply, "against you") || strstr(reply, "mind about you"), "%s", reply);
}
