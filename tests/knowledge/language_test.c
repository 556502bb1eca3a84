/* A realm, or one player, in another language. */
#include "knowledge/answers/orders.h"
#include "knowledge/language/gaps.h"
#include "knowledge/language/genders.h"
#include "knowledge/language/glossary.h"
#include "knowledge/language/lines.h"
#include "knowledge/language/script_words.h"
#include "knowledge/language/texts.h"
#include "knowledge/world/cache.h"
#include "knowledge/world/locale.h"
#include "tests/fixtures/asking.h"
#include "tests/fixtures/dbc_files.h"
#include "tests/fixtures/typing.h"

#include <stdio.h>
#include <sys/stat.h>

static const struct tongue {
    const char *name, *client;
    const char *zone, *creature, *item; /* as locale_world.sql and given_a_realm_in() have them */
    const char *where, *who_sells;      /* questions, with %s for the name */
    const char *hello, *small_talk;
} tongues[] = {
    {"German", "deDE", "Distelwolltal", "Alter Knorpelkiefer", "Talgkerze", "wo finde ich %s",
     "wer verkauft %s", "hallo", "Schönes Wetter heute."},
    {"French", "frFR", "Val du Chardon", "Vieux Croquecartilage", "Chandelle de suif", "où est %s",
     "qui vend %s", "salut", "Il fait beau aujourd'hui."},
    {"Spanish", "esES", "Valle del Vilano", "Viejo Quijadura", "Vela de sebo", "dónde está %s",
     "quién vende %s", "hola", "Hoy hace buen tiempo."},
    {"Russian", "ruRU", "Долина Чертополоха", "Старый Хрящегрыз", "Сальная свеча", "где найти %s",
     "кто продает %s", "привет", "Хорошая сегодня погода."},
    {"Chinese", "zhCN", "蓟绒谷", "老软骨颚", "牛油蜡烛", "%s在哪", "谁卖%s", "你好", "今天天气不错。"},
};

static const char *with_name(const char *question, const char *name)
{
    const char *at = strstr(question, "%s");
    return format("%.*s%s%s", (int)(at - question), question, name, at + 2);
}

static void given_dbc(const char *path, uint32_t width, uint32_t field, struct record record)
{
    struct text file = dbc_of(width, field, &record, 1);
    file_with(format("local/dbc/%s.dbc", path), file.bytes, file.length);
}

static void given_a_realm_in(const struct tongue *tongue)
{
    const char *folder = format("%s/local", getenv("SCRATCH_DB"));
    mkdir(folder, 0700);
    mkdir(format("%s/dbc", folder), 0700);
    mkdir(format("%s/dbc/%s", folder, tongue->client), 0700);
    given_dbc("Map", 66, 5, (struct record){{0}, "Hither"});
    given_dbc("WorldMapArea", 11, 0, (struct record){{1, 0, 9001}});
    given_dbc("AreaTable", 36, 11, (struct record){{9001}, "Thistledown Vale"});
    given_dbc(format("%s/AreaTable", tongue->client), 36, 13, (struct record){{9001}, tongue->zone});
    AUTO_DB struct db *world = given_the_invented_world();
    run_sql_file(INVENTED_WORLD, "tests/knowledge/locale_world.sql");
    set_language(tongue->name);
    load_world(folder);
    locale_load(&settings, realm_language());
    asker_spot.zone = 9001;
}

TEST_EACH(a_shipped_language_lacks_nothing, COUNT_OF(tongues))
{
    needs_handler("bounty");
    gap_list gaps = gaps_in_language(&test_arena, language_named(tongues[_i].name));
    FOR_EACH (gap, gaps)
        ck_abort_msg("%s %s: %s", gap->part, gap->what, gap->problem);
    ck_assert_uint_eq(languages().count, COUNT_OF(tongues) + 1);
}

TEST(the_check_of_a_folder_names_what_it_lacks)
{
    const char *folder =
        text_folder_with("lines/a.txt", "[console.language.set]\nKlaar.\n[script.letter]\nEen brief\n");
    struct text found = {.arena = &test_arena};
    gap_list gaps;
    must(gaps_in_folder(&test_arena, folder, &gaps));
    FOR_EACH (gap, gaps)
        text_addf(&found, "%s: %s\n", gap->what, gap->problem);
    expect_in(found.bytes, "console.language.set: {language} is left out of: Klaar.");
    expect_in(found.bytes, "script.silent: missing");
    expect_in(found.bytes, "[compass]: missing");
    expect_not_in(found.bytes, "script.letter");
}

TEST_EACH(either_name_is_understood_in_either_language_and_the_local_one_is_said, COUNT_OF(tongues))
{
    const struct tongue *tongue = &tongues[_i];
    given_a_realm_in(tongue);
    const char *questions[] = {tongue->where, "where is %s"}, *names[] = {tongue->creature, "Old Gristlejaw"};
    for (int i = 0; i < 4; i++) {
        const char *question = with_name(questions[i / 2], names[i % 2]), *reply = ask(question).text;
        ck_assert_msg(strstr(reply, tongue->creature) && !strstr(reply, "yards"), "%s: %s", question, reply);
    }
    const char *reply = ask(with_name(tongue->who_sells, tongue->item)).text;
    expect_in(reply, tongue->item);
    expect_in(reply, "Barnaby Tuck");
    expect_in(ask("where are we").text, tongue->zone);
}

TEST(a_deed_is_found_by_the_local_name_of_its_creature)
{
    needs_handler("memory");
    given_a_realm_in(tongues);
    static struct world_cache *world_cache;
    feed.world_cache = world_cache = world_cache_new(&settings);
    given(NOON, "kill",
          with(kill_json(player("Ann"), creature(80013, "Old Gristlejaw", RANK_RARE, 20), HERE),
               format("\"near\":[%s]", bot("Grub"))));
    expect_in(whisper("Grub", "haben wir Old Gristlejaw schon gelegt"), tongues->creature);
}

TEST(the_realms_names_are_understood_in_a_players_own_language)
{
    given_a_realm_in(&tongues[0]);
    SPEAKING(language_named("French"));
    locale_load(&settings, language_now());
    expect_in(ask("où est Alter Knorpelkiefer").text, "Vieux Croquecartilage");
}

TEST(files_without_english_and_a_damaged_one_lose_no_other_name)
{
    given_a_realm_in(&tongues[0]);
    locales_drop();
    given_dbc("AreaTable", 36, 14, (struct record){{9001}, "Wald von Elwynn"});
    ck_assert_int_eq(remove(format("%s/local/dbc/deDE/AreaTable.dbc", getenv("SCRATCH_DB"))), 0);
    const char *damaged = file_with("local/dbc/deDE/Spell.dbc", "", 0);
    load_world(settings.realm_data_dir);
    locale_load(&settings, realm_language());
    ck_assert_int_eq(remove(damaged), 0);
    ck_assert_str_eq(local_name("Elwynn Forest"), "Wald von Elwynn");
    ck_assert_str_eq(local_name("Tallow Candle"), "Talgkerze");
    expect_in(ask("where is elwynn forest").text, "Wald von Elwynn");
}

TEST(wordings_agree_with_genders_and_numbers)
{
    set_language("Russian");
    gender_note("Ann", FEMALE);
    gender_note("Grub", MALE);
    ADDRESSING((struct addressing){realm_language(), "Ann", "Grub"});
    ck_assert_str_eq(line_fill(&test_arena, "{me:пришёл/пришла}, {you:ушёл/ушла}, {a:пал/пала}, {b:пал/пала}",
                               SLOTS({"a", "Ann"}, {"b", "Old Gristlejaw"})),
                     "пришла, ушёл, пала, пал");
    const char *const days[][2] = {
        {"1", "день"}, {"3", "дня"}, {"11", "дней"}, {"21", "день"}, {"0", "дней"}};
    for (size_t i = 0; i < COUNT_OF(days); i++)
        ck_assert_str_eq(line_fill(&test_arena, "{n:день/дня/дней}", SLOTS({"n", days[i][0]})), days[i][1]);
}

TEST(a_realms_own_translation_wins_over_the_shipped_one)
{
    must(texts_load(text_folder_with("lines/de.txt", "[console.language]\nUnsere Sprache ist {language}.\n"),
                    "character", "German"));
    ck_assert_str_eq(typed(".hs language"), "Unsere Sprache ist Deutsch.");
    expect_in(typed(".hs language Klingon"), "Zur Wahl");
}

static bool has_cyrillic(const char *text)
{
    return strpbrk(text, "\xd0\xd1");
}

TEST(a_players_language_is_for_what_only_they_read)
{
    given_bot("Grub");
    expect_in(typed(".hs language nonsense"), "Français");
    expect_in(typed(".hs language РУССКИЙ"), "Русский");
    ck_assert(has_cyrillic(typed(".hs")));
    ck_assert(has_cyrillic(whisper("Grub", "hello")));
    uint64_t aloud = given_chat(NOON + MINUTE, "Ann", "say", "hello Grub", "Grub"),
             others = given_chat(NOON + MINUTE, "Bob", "whisper", "hello", "Gnash");
    converse_at(NOON + MINUTE);
    ck_assert(*reply_to(aloud) && !has_cyrillic(reply_to(aloud)));
    ck_assert(*reply_to(others) && !has_cyrillic(reply_to(others)));
    typed(".hs language realm");
    ck_assert(!has_cyrillic(typed(".hs")));
}

TEST_EACH(a_model_makes_small_talk_and_answers_nothing, COUNT_OF(tongues))
{
    const struct tongue *tongue = &tongues[_i];
    set_language(tongue->name);
    struct model_server *model = given_model();
    model_will(model, .content = "What lovely weather we are having.");
    model_always(model, .content = tongue->small_talk);
    expect_not_in(whisper("Grub", tongue->hello), "weather");
    ck_assert_str_eq(whisper("Grub", tongue->hello), tongue->small_talk);
    const char *reply = whisper("Gnash", with_name(tongue->where, "Zorblax"));
    ck_assert_str_ne(reply, "");
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_commands WHERE text = ?", tongue->small_talk);
}

TEST(an_order_that_is_a_word_of_the_language_may_begin_talk)
{
    ck_assert_int_eq(line_kind_of("c quoi cette zone", (string_list){0}), LINE_ORDER);
    set_language("French");
    ck_assert_int_eq(line_kind_of("c quoi cette zone", (string_list){0}), LINE_TALK);
    ck_assert_int_eq(line_kind_of("de rien", (string_list){0}), LINE_TALK);
    ck_assert_int_eq(line_kind_of("c [Etoffe de lin]", (string_list){0}), LINE_ORDER);
    ck_assert_int_eq(line_kind_of("de -stay", (string_list){0}), LINE_ORDER);
    must(script_words_publish(db, NOON));
    expect_in(query_text(db, "SELECT value FROM hearsay_control WHERE name = 'script.words.also_words'"),
              "c t ");
}

TEST(the_script_is_given_its_words)
{
    set_language("German");
    must(script_words_publish(db, NOON));
    expect_sql("Ein Brief", "SELECT value FROM hearsay_control WHERE name = 'script.words.letter'");
    expect_in(query_text(db, "SELECT value FROM hearsay_control WHERE name = 'script.words.prefix'"),
              "{prefix}follow");
}
