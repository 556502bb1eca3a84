#include "tests/sidecar/asking.h"

struct spot asker_spot = {.x = 1000};
struct inquiry inquiry = {.arena = &test_arena,
                          .settings = &settings,
                          .asker = {.guid = 7, .name = "Wren", .race = 3, .class_id = 3, .level = 34},
                          .spot = &asker_spot};

static struct world loaded;

struct db *given_the_invented_world(void)
{
    struct db *world = fresh_database(INVENTED_WORLD);
    run_sql_file(INVENTED_WORLD, "tests/realm/world.sql");
    use_world_database(INVENTED_WORLD);
    return world;
}

void load_world(const char *data_dir)
{
    world_free(&loaded);
    settings.realm_data_dir = data_dir;
    must(world_load(&settings, &loaded));
    inquiry.world = &loaded;
}

struct db *load_the_real_world(const char *what)
{
    struct db *world = real_world(what);
    if (world) {
        use_world_database(REAL_WORLD);
        load_world(getenv("WORLD_DATA"));
    }
    return world;
}

void given_quest(uint32_t guid, uint32_t quest, bool is_rewarded)
{
    must(db_exec(db, "REPLACE INTO ? (guid, quest) VALUES (?, ?)",
                 db_name(is_rewarded ? "character_queststatus_rewarded" : "character_queststatus"), guid,
                 quest));
}

struct answer ask(const char *line)
{
    struct answer answer;
    inquiry.db = feed.db;
    inquiry.question = question_parse(inquiry.arena, line);
    inquiry.choice.turn++;
    must(answer_inquiry(&inquiry, &answer));
    ck_assert_msg(strlen(answer.text) <= 255 && text_is_utf8(answer.text) && !strpbrk(answer.text, "|\n") &&
                      (!answer.rows.count || strstr(answer.text, answer.rows.items[0].name)) &&
                      (!answer.gist || strstr(answer.text, answer.gist)),
                  "%s: %s", line, answer.text);
    return answer;
}

const char *names_for(const char *line)
{
    struct answer answer = ask(line);
    struct text names = {.arena = &test_arena};
    FOR_EACH (row, answer.rows)
        text_addf(&names, "%s%s", names.length ? "," : "", row->name);
    bool asks_back = !answer.rows.count && !strstr(answer.text, "don't know") &&
                     is_about_the_world(inquiry.question.intent);
    return asks_back ? "?" : text_string(&names);
}

void expect_exchanges(const struct exchange *exchanges, size_t count)
{
    struct text faults = {.arena = &test_arena};
    for (size_t i = 0; i < count; i++) {
        const char *names = names_for(exchanges[i].line), *wanted = exchanges[i].names;
        size_t length = strlen(wanted);
        bool is_right = length && wanted[length - 1] == ','
                            ? strncmp(format("%s,", names), wanted, length) == 0
                            : text_equal(names, wanted);
        if (!is_right || inquiry.question.intent == NO_QUESTION)
            text_addf(&faults, "\n%s (%s): '%s', not '%s'", exchanges[i].line,
                      intent_name(inquiry.question.intent), names, wanted);
    }
    ck_assert_msg(!faults.length, "%s", faults.bytes);
}
