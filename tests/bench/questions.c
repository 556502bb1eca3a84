/* How many of a set of players' questions are answered right, on the real game data, and what that costs.
 *
 *     bench-questions [SET.jsonl]    VERBOSE=1 lists the misses, and VERBOSE=2 every turn
 *
 * The sets in tests/bench/questions/ are held out: whoever looks at one's misses has to write a new one.
 *
 * A set has one conversation a line: an `asker`, perhaps a `bot`, and `turns`. A reply is right if it has one
 * string of each group in the turn's `all`, and none of its `none`. An `unknown` turn is right if it gets "I
 * don't know". A first line with a `realm` gives its language, and in `names` the translations that its
 * tables have. The replies are in English all the same, so that one key serves every language. */
#include <ctype.h>
#include <math.h>
#include <sys/resource.h>

#include "core/file.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/language/dictionary.h"
#include "knowledge/language/glossary.h"
#include "knowledge/language/texts.h"
#include "knowledge/world/locale.h"
#include "pipeline/lookup.h"
#include "tests/bench/lib/realm.h"
#include "tests/bench/lib/samples.h"
#include "tests/support/support.h"

enum verdict { RIGHT, DECLINED, WRONG, REFUSED, SHRUGGED, ANSWERED, VERDICTS };

struct score {
    int counts[VERDICTS];
    samples times;
};

/* As whole words or a whole number, in any letter case, singular or plural. */
static bool holds(const char *reply, const char *wanted)
{
    size_t length = strlen(wanted);
    for (const char *at = reply; length && (at = strcasestr(at, wanted)); at++) {
        const char *end = at + length;
        bool is_number = isdigit((unsigned char)wanted[length - 1]);
        int (*joins)(int) = isdigit((unsigned char)*wanted) ? isdigit : isalpha;
        bool runs_in = at > reply && (joins((unsigned char)at[-1]) ||
                                      (at > reply + 1 && strchr(joins == isdigit ? ".," : "-", at[-1]) &&
                                       joins((unsigned char)at[-2])));
        end += !is_number && *end == 's' && !isalpha((unsigned char)end[1]);
        end += *end && strchr(is_number ? ".," : "-", *end);
        if (!runs_in && !(is_number ? isdigit : isalpha)((unsigned char)*end))
            return true;
    }
    return false;
}

static bool holds_any(const char *reply, const json_t *group)
{
    for (size_t i = 0; i < json_array_size(group); i++)
        if (holds(reply, json_string_value(json_array_get(group, i))))
            return true;
    return false;
}

static enum verdict verdict_of(const json_t *turn, const struct question *question,
                               const struct answer *answer)
{
    if (json_is_true(json_object_get(turn, "unknown")))
        return answer->rows.count                           ? ANSWERED
               : question->aim == CHATS && !question->doubt ? SHRUGGED
                                                            : REFUSED;
    const json_t *groups = json_object_get(turn, "all");
    bool is_right = !holds_any(answer->text, json_object_get(turn, "none"));
    for (size_t i = 0; i < json_array_size(groups); i++)
        is_right &= holds_any(answer->text, json_array_get(groups, i));
    return is_right ? RIGHT : answer->rows.count ? WRONG : DECLINED;
}

static float coordinate(const json_t *asker, const char *key)
{
    return (float)json_number_value(json_object_get(asker, key));
}

static void give_quests(struct db *db, uint32_t guid, const json_t *asker)
{
    static const char *const lists[][2] = {
        {"log", "REPLACE INTO character_queststatus VALUES (?, ?, 3)"},
        {"complete", "REPLACE INTO character_queststatus VALUES (?, ?, 1)"},
        {"done", "REPLACE INTO character_queststatus_rewarded VALUES (?, ?, 1)"}};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        size_t i;
        const json_t *quest;
        json_array_foreach (json_object_get(asker, lists[list][0]), i, quest)
            must(db_exec(db, lists[list][1], guid, (int64_t)json_integer_value(quest)));
    }
}

static void show(const struct inquiry *inquiry, const json_t *turn, const struct answer *answer,
                 enum verdict verdict)
{
    static const char *const names[VERDICTS] = {"right",   "DECLINED", "WRONG",
                                                "refused", "SHRUGGED", "ANSWERED"};
    const char *verbose = getenv("VERBOSE");
    if (!verbose || (*verbose != '2' && (verdict == RIGHT || verdict == REFUSED)))
        return;
    AUTO_JSON json_t *reading = question_json(inquiry->arena, &inquiry->question);
    printf("%s (level %d): %s\n    [%s] %.2f %s; %s\n    %s\n", names[verdict], inquiry->asker.level,
           member_text(turn, "text"), member_text(reading, "intent"), inquiry->question.confidence,
           member_text(reading, "reading"), inquiry->question.doubt ? inquiry->question.doubt : "",
           answer->text);
    if (verdict == WRONG || verdict == DECLINED)
        printf("    wanted %.110s\n", json_text(inquiry->arena, json_object_get(turn, "all")));
}

/* The time is the least of a few tries, so that the slowest is a slow question and not a busy machine. */
static struct answer timed_answer(struct inquiry *inquiry, const char *line, samples *times)
{
    struct answer answer;
    double least = INFINITY;
    for (int try = 0; try < 3; try++) {
        double start = milliseconds_now();
        must(question_read(inquiry, line));
        SPEAKING(english());
        must(answer_inquiry(inquiry, &answer));
        least = fmin(least, milliseconds_now() - start);
    }
    samples_add(times, least);
    return answer;
}

static void converse(struct inquiry inquiry, const json_t *talk, struct score *score)
{
    enum { PRIEST = 5 };
    static uint32_t guid;
    AUTO_ARENA struct arena arena = {0};
    const json_t *asker = json_object_get(talk, "asker"), *other = json_object_get(talk, "bot"), *turn;
    struct spot spot = {coordinate(asker, "x"), coordinate(asker, "y"), coordinate(asker, "z"),
                        (uint16_t)member_number(asker, "map"), (uint16_t)member_number(asker, "zone")};
    inquiry.asker =
        (struct character){++guid, "Zask", (int)member_number(asker, "race"),
                           (int)member_number(asker, "class"), (int)member_number(asker, "level")};
    struct character bot = {++guid,
                            "Zbot",
                            (int)member_number(member_number(other, "race") ? other : asker, "race"),
                            member_number(other, "class") ? (int)member_number(other, "class") : PRIEST,
                            (int)member_number(member_number(other, "level") ? other : asker, "level"),
                            .bot = true};
    inquiry.arena = &arena;
    inquiry.spot = &spot;
    inquiry.bot = &bot;
    give_quests(inquiry.db, inquiry.asker.guid, asker);
    size_t i;
    json_array_foreach (json_object_get(talk, "turns"), i, turn) {
        inquiry.choice = (struct choice){guid, i};
        struct answer answer = timed_answer(&inquiry, member_text(turn, "text"), &score->times);
        enum verdict verdict = verdict_of(turn, &inquiry.question, &answer);
        score->counts[verdict]++;
        show(&inquiry, turn, &answer, verdict);
        thread_advance(&arena, &inquiry.thread, &inquiry.question, &answer);
    }
}

static void score_set(struct inquiry inquiry, const char *path, char *rest)
{
    struct score score = {0};
    while (rest) {
        AUTO_JSON json_t *talk = json_loads(strsep(&rest, "\n"), 0, NULL);
        if (json_object_get(talk, "turns") && !json_object_get(talk, "language"))
            converse(inquiry, talk, &score);
    }
    const int *n = score.counts;
    int answerable = n[RIGHT] + n[DECLINED] + n[WRONG], unanswerable = n[REFUSED] + n[SHRUGGED] + n[ANSWERED];
    printf(
        "%s: of %d answerable, %d right (%.1f%%), %d declined, %d wrong (%.1f%%); of %d unanswerable, %d refused (%.1f%%), %d taken for small talk, %d answered\n",
        path, answerable, n[RIGHT], 100.0 * n[RIGHT] / answerable, n[DECLINED], n[WRONG],
        100.0 * n[WRONG] / answerable, unanswerable, n[REFUSED], 100.0 * n[REFUSED] / unanswerable,
        n[SHRUGGED], n[ANSWERED]);
    printf("  an answer takes %.2f ms at the median, and %.2f ms at most\n", percentile(score.times, 50),
           percentile(score.times, 100));
}

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static void set_up_realm(const char *set)
{
    AUTO_JSON json_t *first = json_loads(set, JSON_DISABLE_EOF_CHECK, NULL);
    must(texts_load("", "character", member_text(first, "realm") ? member_text(first, "realm") : "English"));
    struct glossary glossary = {0};
    const char *name;
    json_t *local;
    json_object_foreach (json_object_get(first, "names"), name, local)
        glossary_add(&glossary, THING_CREATURE, name, json_string_value(local));
    if (realm_language() != english())
        glossary_use(realm_language(), &glossary);
}

/* A realm with whole locale tables: here each name gets a made-up twin, with other words of the same length.
 */
static void translate_every_name(struct world *world)
{
    double start = milliseconds_now(), before = megabytes_in_use();
    struct glossary glossary = {0};
    glossaries_drop();
    FOR_EACH (name, world->names.all) {
        AUTO_ARENA struct arena scratch = {0};
        char *twin = arena_strdup(&scratch, (*name)->thing.name ? (*name)->thing.name : "");
        for (char *letter = twin; *letter; letter++)
            *letter = (char)(*letter + (*letter >= 'a' && *letter < 'z'));
        glossary_add(&glossary, (*name)->thing.kind, (*name)->thing.name, twin);
    }
    glossary_use(realm_language(), &glossary);
    world->local_names[realm_language()->index].names = NULL;
    size_t count = world_local_names(world)->all.count;
    printf("  %zu local names would add %.2f s and %.0f MB\n", count, (milliseconds_now() - start) / 1000,
           megabytes_in_use() - before);
}

int main(int count, char **paths)
{
    const char *path = count > 1 ? paths[1] : "tests/bench/questions/english.jsonl";
    char *set;
    isolate_from_real_settings();
    must(file_read_text(&test_arena, path, 16 << 20, &set));
    set_up_realm(set);
    AUTO_DB struct db *source = real_world_if_given();
    if (!source) {
        puts("skipped, since WORLD_DATA is not set: questions about the world");
        return 0;
    }
    struct settings settings = real_world_settings();

    AUTO_WORLD struct world world = {0};
    double start = milliseconds_now();
    size_t labels = phrasebook()->labels.count;
    is_ordinary(words_in(&test_arena, "x").items);
    double trained = milliseconds_now();
    must(world_load(&settings, &world));
    world_local_names(&world);
    printf(
        "Preparing %s, with %zu intents: %.2f s. Loading %zu creatures, %zu items and %zu quests: %.2f s. The process's peak: %.0f MB\n",
        realm_language()->name, labels, (trained - start) / 1000, world.npcs.count, world.items.count,
        world.quests.count, (milliseconds_now() - trained) / 1000, peak_megabytes());

    AUTO_DB struct db *db = fresh_characters();
    score_set((struct inquiry){db, .settings = &settings, .world = &world}, path, set);
    if (realm_language() != english())
        translate_every_name(&world);
    return 0;
}
