#include "knowledge/language/gaps.h"

#include "core/embedded.h"
#include "core/error.h"
#include "core/file.h"
#include "core/text.h"
#include "knowledge/language/phrasebook_files.h"
#include "knowledge/language/proviso.h"
#include "knowledge/language/topic_files.h"
#include "knowledge/language/traits.h"
#include "knowledge/language/wording.h"

#include <fnmatch.h>

enum { FEWEST_EXAMPLES = 5, LARGEST_FILE = 4 * 1024 * 1024 };

struct file {
    const char *name, *text; /* the name is within the folder */
};

struct survey {
    struct arena *arena;
    LIST_OF(struct file) files;
    gap_list gaps;
};

static void add_gap(struct survey *survey, const char *part, const char *what, const char *problem)
{
    LIST_ADD(survey->arena, survey->gaps, (struct lack){part, what, arena_strdup(survey->arena, problem)});
}

static bool is_named(const struct file *file, const char *pattern)
{
    return fnmatch(pattern, file->name, FNM_EXTMATCH) == 0;
}

static bool uses_slot(const char *wording, const char *slot)
{
    for (struct brace brace; next_brace(wording, &brace); wording = brace.end)
        if (!brace.forms && strlen(slot) == brace.slot_length && after_prefix(brace.slot, slot))
            return true;
    return false;
}

/* A slot that every English wording has is the point of the topic, unless it is all of a label on the site.
 */
static void check_point(struct survey *survey, const struct topic *model, const struct topic *own)
{
    FOR_EACH (declared, model->slots) {
        const char *slot = arena_copy(survey->arena, *declared, strcspn(*declared, "?"));
        bool is_written_out =
            STARTS_WITH(model->name, "site.") && text_equal(model->templates.items[0], "{name}");
        bool is_the_point = !text_equal(slot, "player") && !is_written_out;
        FOR_EACH (wording, model->templates)
            is_the_point &= proviso_has_role(*wording) || uses_slot(*wording, slot);
        FOR_EACH (wording, own->templates)
            if (is_the_point && !proviso_has_role(*wording) && !uses_slot(*wording, slot))
                add_gap(survey, "lines", own->name,
                        arena_printf(survey->arena, "{%s} is left out of: %s", slot, *wording));
    }
}

static void check_lines(struct survey *survey)
{
    topic_list models = shipped_topics(survey->arena, english()), own = {0};
    FOR_EACH (file, survey->files)
        if (is_named(file, "lines/*") &&
            topics_parse(survey->arena, models, file->name, file->text, &own) < 0)
            add_gap(survey, "lines", file->name, error_message());
    FOR_EACH (model, models) {
        const struct topic *topic = topic_among(own, model->name);
        if (topic && topic->is_own)
            check_point(survey, model, topic);
        else if (!is_optional_topic(survey->arena, model->name))
            add_gap(survey, "lines", model->name, "missing");
    }
}

static void check_traits(struct survey *survey)
{
    for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++) {
        const char *name = arena_printf(survey->arena, "traits/%s.txt", trait_kind_names[kind]);
        trait_list table = {0}, models = {0}, own = {0};
        int r = traits_parse(survey->arena, name, language_file(english(), name), kind, &table, &models);
        FOR_EACH (file, survey->files)
            r = is_named(file, name) ? traits_parse(survey->arena, name, file->text, kind, &table, &own) : r;
        if (r < 0)
            add_gap(survey, "traits", name, error_message());
        FOR_EACH (model, models) {
            bool is_there = false;
            FOR_EACH (trait, own)
                is_there |= text_equal(trait->key, model->key);
            if (!is_there)
                add_gap(survey, "traits",
                        arena_printf(survey->arena, "%s %s", trait_kind_names[kind], model->key), "missing");
        }
    }
}

static book_lines lines_of(const struct survey *survey, const char *pattern)
{
    book_lines lines = {0};
    FOR_EACH (file, survey->files)
        if (is_named(file, pattern))
            book_lines_add(survey->arena, file->text, &lines);
    return lines;
}

/* With a NULL key, of any. */
static size_t count_of(book_lines lines, const char *section, const char *key)
{
    size_t count = 0;
    FOR_EACH (line, lines)
        count += text_equal(line->section, section) && (!key || text_equal(line->text, key));
    return count;
}

static void check_questions(struct survey *survey)
{
    struct arena *arena = survey->arena;
    book_lines models = shipped_book_lines(arena, english()),
               own = lines_of(survey, "@(examples/*|questions/*|terms.txt|nicknames.txt|lore.txt)");
    FOR_EACH (line, own)
        if (book_line_check(arena, models, line) < 0)
            add_gap(survey, "questions", line->text, error_message());
    FOR_EACH (model, models) {
        bool is_new = model == models.items || !text_equal(model->section, model[-1].section);
        bool has_fixed_keys =
            model->value && !IS_ONE_OF(model->section, "nicknames", "rulers", "spellings", "referring");
        size_t fewest = text_equal(model->section, "referring") ? 1 : FEWEST_EXAMPLES;
        if (has_fixed_keys && (is_new || !text_equal(model->text, model[-1].text)) &&
            !count_of(own, model->section, model->text))
            add_gap(survey, "questions", arena_printf(arena, "[%s] %s", model->section, model->text),
                    "missing");
        else if (!has_fixed_keys && is_new && count_of(own, model->section, NULL) < fewest)
            add_gap(survey, "questions", arena_printf(arena, "[%s]", model->section),
                    arena_printf(arena, "has fewer than %zu lines", fewest));
    }
}

/* The other lists serve only checks that need English. */
static void check_lists(struct survey *survey)
{
    static const char *const needed[][2] = {
        {"language.txt", "language"},   {"vocabulary.txt", "common"}, {"vocabulary.txt", "small"},
        {"vocabulary.txt", "harmless"}, {"vocabulary.txt", "famous"}, {"vocabulary.txt", "titles"},
        {"vocabulary.txt", "counted"},  {"vocabulary.txt", "slang"},  {"vocabulary.txt", "stop_words"},
        {"vocabulary.txt", "numbers"},  {"vocabulary.txt", "units"},  {"vocabulary.txt", "compass"},
        {"phrases.txt", "idioms"},      {"phrases.txt", "assistant"}, {"phrases.txt", "bearings"},
        {"phrases.txt", "guidance"},    {"phrases.txt", "naming"},    {"phrases.txt", "asking"},
        {"phrases.txt", "seeking"},     {"manners.txt", "speech"},    {"manners.txt", "narration"},
        {"manners.txt", "reasoning"},   {"prompts/rules.txt", NULL},  {"prompts/player_rules.txt", NULL}};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!count_of(lines_of(survey, needed[i][0]), needed[i][1], NULL))
            add_gap(survey, needed[i][0],
                    needed[i][1] ? arena_printf(survey->arena, "[%s]", needed[i][1]) : "its text", "missing");
}

static gap_list gaps_in(struct survey *survey)
{
    check_lines(survey);
    check_traits(survey);
    check_questions(survey);
    check_lists(survey);
    return survey->gaps;
}

gap_list gaps_in_language(struct arena *arena, const struct language *language)
{
    if (is_like_english(language))
        return (gap_list){0};
    struct survey survey = {arena};
    const char *folder = arena_printf(arena, "knowledge/language/%s/", language->folder);
    FOR_EACH_UNTIL (file, embedded_files, path)
        if (after_prefix(file->path, folder))
            LIST_ADD(arena, survey.files, (struct file){file->path + strlen(folder), file->text});
    return gaps_in(&survey);
}

int gaps_in_folder(struct arena *arena, const char *folder, gap_list *gaps)
{
    static const char *const parts[] = {"", "/lines", "/traits", "/examples", "/questions", "/prompts"};
    struct survey survey = {arena};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        string_list paths;
        int r = folder_files(arena, arena_printf(arena, "%s%s", folder, parts[i]), ".txt", &paths);
        TRY(i ? 0 : r);
        FOR_EACH (path, paths) {
            char *text;
            TRY(file_read_text(arena, *path, LARGEST_FILE, &text));
            LIST_ADD(arena, survey.files,
                     (struct file){*path + strlen(folder) + strspn(*path + strlen(folder), "/"), text});
        }
    }
    *gaps = gaps_in(&survey);
    return 0;
}
