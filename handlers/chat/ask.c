#include "handlers/chat/ask.h"

#include "knowledge/answers/conversation.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/people/characters.h"

int tell_answer(struct notice *notice, const struct asking *asking)
{
    struct batch *batch = notice->batch;
    if (!*asking->argument)
        return notice_only(notice, "console.help.ask");
    uint64_t human = persona_of(notice->cause->actor);
    conversation_list all;
    TRY(conversations_load(batch->db, batch->arena, (id_list){&human, 1, 1}, &all));
    struct conversation fresh = conversation_new(human, 0), *conversation = &fresh;
    FOR_EACH (item, all)
        conversation = (*item)->bot ? conversation : *item;

    struct inquiry inquiry = inquiry_for(batch, notice->cause);
    struct place place;
    if (!inquiry.spot) {
        TRY(last_known_place(batch->db, batch->arena, inquiry.asker.guid, &place));
        inquiry.spot = spot_of(batch->arena, &place);
    }
    inquiry.choice = (struct choice){human, (uint64_t)conversation->replies++};
    conversation_recall(conversation, &inquiry);
    TRY(question_read(&inquiry, asking->argument));
    struct answer answer;
    int has_words = answer_inquiry(&inquiry, &answer);
    TRY(has_words);
    notice_add_text(notice, has_words ? answer.text : notice_words(notice, "console.ask.unknown", NO_SLOTS));
    notice->links = answer_links(&inquiry, &answer);

    conversation->spoke_at = inquiry.now;
    conversation_advance(conversation, &inquiry, &answer);
    return conversations_store(batch->db, batch->arena, (conversation_list){&conversation, 1, 1});
}
