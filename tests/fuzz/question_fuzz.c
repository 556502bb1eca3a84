/* A player's line, read as a question, as an answer to one, and as an order; and the names that it means. */
#include "knowledge/answers/answer.h"
#include "knowledge/answers/orders.h"
#include "knowledge/language/phrases.h"
#include "pipeline/command.h"
#include "tests/fuzz/fuzz.h"

static void check_question(struct arena *arena, struct thread thread, const char *line)
{
    struct inquiry inquiry = {.arena = arena,
                              .settings = &fuzz_settings,
                              .world = fuzz_world(),
                              .bot = &(struct character){.name = "Brom"},
                              .thread = thread};
    EXPECT(question_read(&inquiry, line) == 0);
    const struct question *question = &inquiry.question;
    EXPECT(question->intent && (question->aim != ASKS || question->ability));
    EXPECT(strlen(line) <= LONGEST_QUESTION || question->aim == CHATS);
    AUTO_JSON json_t *explanation = question_json(arena, question);
    EXPECT(explanation);
    thread_advance(arena, &thread, question, &(struct answer){0});
    EXPECT(thread_from_text(arena, fuzz_world(), thread_to_text(arena, &thread)).about.count ==
           thread.about.count);
}

void fuzz_begin(void)
{
    phrasebook();
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    (void)length;
    check_question(arena, (struct thread){0}, bytes);
    check_question(arena,
                   thread_from_text(arena, fuzz_world(),
                                    "{\"intent\":\"seller\",\"asked\":[[\"item\",1]],"
                                    "\"about\":[[\"creature\",1]],\"choices\":[[\"item\",2]]}"),
                   bytes);
    thread_from_text(arena, fuzz_world(), bytes);
    /* An admin's pattern that is the line itself matches it, unless it has a link or spaces to trim. */
    const char *itself = bytes;
    bool is_plain = *bytes && strlen(bytes) <= LONGEST_LINE && !strpbrk(bytes, "| ");
    EXPECT(line_kind_of(bytes, (string_list){&itself, 1, 1}) == LINE_REPORT || !is_plain);
    line_kind_of(bytes, (string_list){0});
    is_inquiring(arena, bytes);
}
