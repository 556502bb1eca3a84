#include "core/file.h"
#include "knowledge/language/texts.h"
#include "knowledge/people/identity.h"
#include "tests/fixtures/society.h"

#define TRAITS "archetype,voice,temperament,motivation,habit"

static struct character numbered(uint32_t number)
{
    return (struct character){.guid = number,
                              .name = format("Bot%u", number),
                              .race = 1 + (int)(number % 8),
                              .class_id = 1 + (int)(number % 9)};
}

static const char *keys_of(const struct character *who)
{
    struct identity identity = identity_of(who);
    struct text keys = {.arena = &test_arena};
    for (size_t kind = 0; kind < TRAIT_KINDS; kind++)
        text_addf(&keys, "%s%s", kind ? " " : "", identity.traits[kind]->key);
    return keys.bytes;
}

TEST(four_hundred_characters_are_who_they_always_were)
{
    char *rest;
    must(file_read_text(&test_arena, "tests/knowledge/identities.golden", 1 << 20, &rest));
    int count = 0;
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        if (*line == '#')
            continue;
        struct character who;
        who.guid = (uint32_t)strtoul(strsep(&line, " "), NULL, 10);
        who.name = strsep(&line, " ");
        who.race = (int)strtol(strsep(&line, " "), NULL, 10);
        who.class_id = (int)strtol(strsep(&line, " "), NULL, 10);
        ck_assert_str_eq(keys_of(&who), line);
        count++;
    }
    ck_assert_int_eq(count, 400);
}

TEST(the_shipped_set_is_frozen_and_every_pair_turns_up_in_a_realm)
{
    static const size_t sizes[TRAIT_KINDS] = {14, 12, 14, 28, 129};
    for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++)
        ck_assert_uint_eq(traits_of_kind(kind)->count, sizes[kind]);

    struct map seen = {0};
    int pairs = 0, habits = 0;
    for (uint32_t number = 1; number <= 2785; number++) {
        struct character who = numbered(number);
        struct identity identity = identity_of(&who);
        pairs += !(*(int *)map_ensure(
            &test_arena, &seen,
            PAIR_KEY((uintptr_t)identity.traits[ARCHETYPE], (uintptr_t)identity.traits[VOICE]),
            sizeof(int)))++;
        habits +=
            !(*(int *)map_ensure(&test_arena, &seen, KEY((uintptr_t)identity.traits[HABIT]), sizeof(int)))++;
    }
    ck_assert_int_eq(pairs, 168);
    ck_assert_int_eq(habits, 129);
}

TEST(the_longest_possible_card_has_at_most_120_words)
{
    struct trait wordy = {.card = "a b c d e f g h i j k l m n o p q r s t"};
    struct identity identity = {{&wordy, &wordy, &wordy, &wordy, &wordy}, {0}};
    struct character who = {
        .name = "Of Many Many Many Many Many Many Many Many Many Many Words", .race = 4, .class_id = 6};
    ck_assert_uint_le(text_words(identity_card(&test_arena, &who, identity)), 120);
}

TEST(a_translation_changes_nobody_and_a_new_trait_moves_only_those_who_get_it)
{
    enum { PEOPLE = 1500 };
    const char *before[PEOPLE];
    for (uint32_t i = 0; i < PEOPLE; i++)
        before[i] = keys_of(&(struct character[]){numbered(i + 1)}[0]);

    must(texts_load(
        text_folder_with(
            "traits/voice.txt",
            "\xef\xbb\xbf# Deutsch\r\nDRY | Trocken | Du untertreibst.\r\nterse|Knapp\r\nsquawk | Squawking\r\n"),
        "character", "English"));
    ck_assert_str_eq(trait_with_key(VOICE, "dry")->label, "Trocken");
    int moved = 0;
    for (uint32_t i = 0; i < PEOPLE; i++) {
        struct character who = numbered(i + 1);
        if (text_equal(identity_of(&who).traits[VOICE]->key, "squawk"))
            moved++;
        else
            ck_assert_str_eq(keys_of(&who), before[i]);
    }
    ck_assert(moved > PEOPLE / 20 && moved < PEOPLE / 9);
}

static const struct {
    const char *file, *text, *error;
} bad_files[] = {
    {"habit.txt", "\nno label here\n", "habit.txt:2: expected key | label"},
    {"habit.txt", "two words | x\n", "habit.txt:1: the key 'two words' is not"},
    {"habit.txt", "a | x\nA | y\n", "habit.txt:2: the key 'a' comes twice"},
    {"habit.txt", "a | caf\xe9\n", "habit.txt:1: the line is not UTF-8"},
    {"habit.txt", "a | a b c d e f g h i j k l m n o p q r s t u\n", "at most 20 words"},
    {"temperament.txt", "a | x | y | 50 50 50 0\n", "three chances that add up to 100 at most"},
    {"temperament.txt", "a | x | y | 1 2 3\n", "three chances"},
    {"habits.txt", "a | x\n", "habits.txt is none of"},
};

TEST_EACH(a_bad_trait_file_is_named_with_its_line, COUNT_OF(bad_files))
{
    setenv("HEARSAY_TEXT_FOLDER",
           text_folder_with(format("traits/%s", bad_files[_i].file), bad_files[_i].text), 1);
    struct outcome outcome = shell("hearsay identity 1 Ann 1 1");
    ck_assert_int_eq(outcome.status, 1);
    expect_in(outcome.err, bad_files[_i].error);
}

TEST(identity_needs_no_database_and_agrees_with_whois)
{
    must(db_exec(db, "INSERT INTO characters (guid, name, race, class) VALUES (7, 'Élune', 4, 6)"));
    const char *stored = listed("whois éLUNE", TRAITS ",card");
    expect_in(stored, "You are Élune, the night elf death knight.");
    ck_assert_str_eq(listed("identity export", TRAITS ",card"), stored);

    unsetenv("AC_CHARACTER_DATABASE_INFO");
    ck_assert_str_eq(listed("identity 7 Élune 4 6", TRAITS ",card"), stored);
    ck_assert_str_eq(listed("identity 7 élune 'Night Elf' death-knight", TRAITS),
                     listed("identity 7 Élune 4 6", TRAITS));
    struct outcome unknown = shell("hearsay identity 7 Élune murloc 6");
    ck_assert_int_eq(unknown.status, 2);
    expect_in(unknown.err, "'murloc' is no race");
}

TEST(an_override_changes_one_trait_everywhere_until_it_is_reset)
{
    given_bot("Grub");
    const char *natural = listed("whois grub", "keys.voice"), *habit = listed("whois grub", "habit");
    const char *other = text_equal(natural, "dry") ? "terse" : "dry";
    ck_assert_str_eq(listed(format("identity set grub voice %s", other), "keys.voice,habit,overridden"),
                     format("%s|%s|[\"voice\"]", other, habit));
    pass_time(1);
    expect_sql(other, "SELECT voice FROM hearsay_characters");
    ck_assert_str_eq(listed("identity export", "keys.voice"), other);
    expect_in(shell("hearsay identity set grub voice loud").err, "no voice has the key 'loud'");
    ck_assert_str_eq(listed("identity reset grub voice", "keys.voice"), natural);
    expect_sql(natural, "SELECT voice FROM hearsay_characters");
}

#define REGISTRY "SELECT name, race, bot FROM hearsay_characters ORDER BY name"

TEST(the_registry_follows_new_renamed_and_deleted_characters)
{
    given_bots(3);
    given(NOON, "death", death_json(human("Unlisted"), bot("A"), HERE));
    pass_time(1);
    expect_sql("A|2|1\nB|2|1\nC|2|1\nUnlisted|1|0", REGISTRY);

    given_bot("D");
    must(db_exec(db, "UPDATE characters SET name = 'Bee' WHERE name = 'B'"));
    must(db_exec(db, "DELETE FROM characters WHERE name = 'C'"));
    must(db_exec(db, "UPDATE characters SET name = '' WHERE name = 'A'"));
    pass_time(1);
    expect_sql("Bee|2|1\nD|2|1\nUnlisted|1|0", REGISTRY);
    ck_assert_str_eq(listed("grudge list", "killer"), "");

    must(db_exec(db, "UPDATE characters SET name = 'A' WHERE name = ''"));
    run_at(NOON + 2 * DAY);
    ck_assert_str_eq(listed("grudge list", "killer"), "A");
    must(db_exec(db, "DELETE FROM characters WHERE name = 'A'"));
    run_at(NOON + 3 * DAY);
    run_at(NOON + 5 * DAY);
    expect_sql("0|0",
               "SELECT (SELECT COUNT(*) FROM hearsay_grudges), (SELECT COUNT(*) FROM hearsay_departed)");
}

TEST_EACH(a_guid_that_comes_back_as_another_race_inherits_nothing_at_all, 2)
{
    given_bots(3);
    for (int sitting = 0; sitting < 3; sitting++) {
        must(db_exec(db, "DELETE FROM group_member"));
        pass_time(1);
        given_party(1, "A,B");
        pass_time(1);
    }
    given(NOON + HOUR, "death", death_json(bot("A"), bot("C"), HERE));
    plant("A", "a secret", true);
    drain_feed();
    listed("identity set A voice dry", "name");
    ck_assert_str_ne(listed("whois A", "bands"), "[]");
    uint64_t old = persona_of(&(struct character[]){somebody("A")}[0]);

    /* It shows first in an event, or first in the game's table. */
    if (_i)
        must(db_exec(
            db,
            "UPDATE characters SET name = 'New', race = 6, creation_date = '2030-01-02' WHERE name = 'A'"));
    else
        given(NOON + HOUR, "login",
              format("{\"who\":%s,\"place\":%s}", character_json(guid_of("A"), "New", 6, true), HERE));
    set_setting("rumor.gossip_budget", "0");
    must(db_exec(db, "DELETE FROM group_member"));
    pass_time(1);

    ck_assert_str_eq(listed("whois New", "race,overridden,bands"), "6|[]|[]");
    ck_assert_str_eq(listed("beliefs New", "text"), "");
    ck_assert_str_eq(listed("relations New", "name"), "");
    ck_assert_str_eq(listed("grudge list", "killer"), "");
    ck_assert_str_eq(listed("band list", "members"), "[\"B\"]");
    expect_sql(
        "0",
        "SELECT (SELECT COUNT(*) FROM hearsay_beliefs WHERE holder = ?) + (SELECT COUNT(*) FROM hearsay_grudges)"
        " + (SELECT COUNT(*) FROM hearsay_relations) + (SELECT COUNT(*) FROM hearsay_trait_overrides)",
        old);

    given(NOON, "death",
          death_json(bot("A"), "null", HERE)); /* old news does not bring the old holder back */
    pass_time(1);
    expect_sql("New", "SELECT name FROM hearsay_characters WHERE guid = ?", guid_of("A"));
}

static void logs_in(int64_t at, const char *who)
{
    given(at, "login", format("{\"who\":%s,\"place\":%s}", who, HERE));
}

TEST_EACH(old_news_of_another_holder_evicts_nobody, 3)
{
    set_setting("feed.batch_size", _i == 1 ? "1" : "500");
    given(NOON, "death", death_json(bot("B"), bot("A"), HERE));
    if (_i == 2) { /* a census has confirmed them since, or an event */
        given_bots(2);
        run_at(NOON);
        run_at(NOON + 2 * HOUR);
    } else {
        logs_in(NOON + 2 * HOUR, bot("A"));
    }
    logs_in(NOON - HOUR, character_json(guid_of("A"), "Former", 6, true));
    logs_in(NOON + HOUR, character_json(guid_of("A"), "Former", 6, true));
    logs_in(NOON + HOUR, character_json(guid_of("A"), "Maiden", 2, true));
    run_at(NOON + 3 * HOUR);
    expect_sql("A|2|1\nB|2|1", REGISTRY);
    ck_assert_str_eq(listed("grudge list", "killer"), "A");
}

TEST(someone_known_from_events_alone_goes_after_a_month_without_one)
{
    given_bot("Listed");
    given(NOON - 100 * DAY, "death", death_json(bot("Brief"), bot("Regular"), HERE));
    run_at(NOON);
    logs_in(NOON + 20 * DAY, bot("Regular"));
    run_at(NOON + 29 * DAY);
    ck_assert_str_eq(listed("grudge list", "victim"), "Brief");
    run_at(NOON + 31 * DAY);
    run_at(NOON + 33 * DAY);
    expect_sql("Listed|2|1\nRegular|2|1", REGISTRY);
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_grudges");
}
