/* A player's line, read as a question, as an answer to one, and as an order; and the names that it means. */
#include "knowledge/answers/answer.h"
#include "knowledge/answers/orders.h"
#include "knowledge/language/phrases.h"
#include "pipeline/command.h"
#include "tests/fuzz/fuzz.h"

static void check_matches(struct name_matches found)
{
    EXPECT(!found.likeness == !found.entries.count);
}

static void check_question(struct arena *arena, struct question question)
{
    EXPECT(question.intent < INTENTS && question.subject && question.subject_and_rest);
    EXPECT(is_plain_line(question.subject, SIZE_MAX) && !strchr(question.subject, '|'));
    EXPECT((question.intent == ASKS_SERVICE) == (question.service != 0));
    EXPECT(question.trainer_class >= 0 && question.trainer_class <= LAST_RACE_OR_CLASS);
    if (!question.intent)
        return;
    /* Those who pare a subject go on until there is nothing more to take off. */
    const char *pared = without_count(arena, question.subject);
    EXPECT(!pared || strlen(pared) < strlen(question.subject));

    const struct world *world = fuzz_world();
    check_matches(names_find(arena, &world->npc_names, question.subject));
    check_matches(names_find_whole(arena, &world->item_names, question.subject));
    check_matches(names_opening(arena, &world->quest_names, question.subject_and_rest, 0));
    struct inquiry inquiry = {
        .arena = arena, .settings = &fuzz_settings, .world = world, .question = question};
    enum intent settled = question_settled(&inquiry).intent;
    EXPECT(settled == question.intent || (question.is_loose && settled == NO_QUESTION));
}

void fuzz_begin(void)
{
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    (void)length;
    struct question question = question_parse_to(arena, bytes, "Brom");
    EXPECT(strlen(bytes) <= LONGEST_QUESTION || !question.intent);
    check_question(arena, question);
    check_question(arena, question_about(arena, question, question.subject_and_rest));
    check_question(arena, question_resumed(arena, bytes, "Brom", ASKS_SELLER, "Linen Cloth"));
    /* An admin's pattern that is the line itself matches it, unless it has a link or spaces to trim. */
    const char *itself = bytes;
    bool is_plain = *bytes && strlen(bytes) <= LONGEST_LINE && !strpbrk(bytes, "| ");
    EXPECT(line_kind_of(bytes, (string_list){&itself, 1, 1}) == LINE_REPORT || !is_plain);
    line_kind_of(bytes, (string_list){0});
    is_inquiring(arena, bytes);
}
