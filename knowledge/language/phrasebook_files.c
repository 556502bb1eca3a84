#include "knowledge/language/phrasebook_files.h"

#include "core/error.h"
#include "core/file.h"
#include "core/text.h"
#include "knowledge/language/things.h"
#include "knowledge/language/words.h"

#include <errno.h>

enum { LARGEST_FILE = 1024 * 1024, LONGEST_BOOK_LINE = 400, MOST_OWN_LINES = 5000 };

#define ENGLISH_FILES \
    "@(knowledge/language/english/@(examples/*|terms|nicknames|lore)|handlers/*/questions).txt"

book_lines shipped_book_lines(struct arena *arena, const struct language *language)
{
    return embedded_book_lines(
        arena, is_like_english(language)
                   ? ENGLISH_FILES
                   : arena_printf(arena, "knowledge/language/%s/@(examples/*|terms|nicknames|lore).txt",
                                  language->folder));
}

static int check_slots(struct arena *arena, book_lines shipped, const char *example)
{
    for (const char *brace = example; (brace = strchr(brace, '{')); brace++) {
        if (!strchr(brace, '}'))
            return errorf(-EBADMSG, "a { lacks its }");
        const char *slot = text_fold(arena, arena_copy(arena, brace, strcspn(brace, "}") + 1));
        bool is_known = false;
        FOR_EACH (line, shipped)
            is_known = is_known || (!line->value && strstr(line->text, slot));
        if (!is_known)
            return errorf(
                -EBADMSG,
                "there is no slot %s; try {place}, {dungeon}, {creature}, {item}, {quest} or {service}",
                slot);
    }
    return 0;
}

static bool are_kinds(struct arena *arena, const char *names)
{
    word_row words = words_in(arena, names);
    FOR_EACH (word, words)
        if (!thing_kind_named(word->stem))
            return false;
    return true;
}

int book_line_check(struct arena *arena, book_lines shipped, const struct book_line *line)
{
    if (!line->section)
        return errorf(-EBADMSG, "the line comes before the first [heading]");
    const struct book_line *model = NULL;
    struct guess guess = {.typed = line->section};
    bool has_key = false;
    FOR_EACH (other, shipped) {
        if (other == shipped.items || other->section != other[-1].section)
            guess_offer(&guess, other->section, other->section);
        if (text_equal(other->section, line->section)) {
            model = other;
            has_key |= text_equal(other->text, line->text);
        }
    }
    if (!model && guess.meant)
        return errorf(-EBADMSG, "there is no heading [%s]; did you mean [%s]?", line->section, guess.meant);
    if (!model)
        return errorf(-EBADMSG, "there is no heading [%s]", line->section);
    if (!words_in(arena, line->text).count)
        return errorf(-EBADMSG, "the line begins with no word");
    if (!model->value)
        return line->value ? errorf(-EBADMSG, "[%s] takes examples, which have no =", line->section)
                           : check_slots(arena, shipped, line->text);
    if (!line->value || !*line->value)
        return errorf(-EBADMSG, "[%s] takes lines like \"%s = %s\"", line->section, model->text,
                      model->value);
    if (text_equal(line->section, "referring"))
        has_key = are_kinds(arena, line->text);
    if (!has_key && !IS_ONE_OF(line->section, "nicknames", "lore", "rulers", "spellings"))
        return errorf(-EBADMSG, "[%s] has no '%s' to add words to", line->section, line->text);
    return 0;
}

static int read_own_file(struct arena *arena, book_lines shipped, const char *path, book_lines *lines)
{
    char *rest;
    TRY(file_read_text(arena, path, LARGEST_FILE, &rest));
    struct book_line line = {0};
    for (int number = 1; rest; number++) {
        const char *raw = strsep(&rest, "\n");
        if (!book_line_read(arena, text_plain(arena, raw), &line))
            continue;
        line.where = arena_printf(arena, "%s:%d", path, number);
        int r = !text_is_utf8(raw) ? errorf(-EBADMSG, "the line is not UTF-8; save the file as UTF-8")
                : strlen(raw) > LONGEST_BOOK_LINE
                    ? errorf(-EBADMSG, "a line has at most %d bytes", LONGEST_BOOK_LINE)
                : lines->count == MOST_OWN_LINES
                    ? errorf(-EBADMSG, "the files have at most %d lines together", MOST_OWN_LINES)
                    : book_line_check(arena, shipped, &line);
        if (r < 0)
            return errorf(r, "%s: %s", line.where, error_message());
        LIST_ADD(arena, *lines, line);
    }
    return 0;
}

int own_book_lines(struct arena *arena, const char *folder, book_lines *lines)
{
    *lines = (book_lines){0};
    if (!*folder)
        return 0;
    AUTO_ARENA struct arena scratch = {0};
    book_lines shipped = shipped_book_lines(&scratch, english());
    string_list paths;
    TRY(folder_files(arena, folder, ".txt", &paths));
    FOR_EACH (path, paths)
        TRY(read_own_file(arena, shipped, *path, lines));
    return 0;
}
