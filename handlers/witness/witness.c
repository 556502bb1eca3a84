/* The events that are facts as they stand: notable kills, PvP deaths, and whispers to a bot. */
#include "handlers/handler.h"
#include "knowledge/answers/conversation.h"

static void fold(struct batch *batch, void *state, const struct event *event)
{
    (void)state;
    struct fact fact;
    if (is_notable_kill(event)) {
        fact = fact_at(batch->arena, FACT_KILL, event, &event->kill.killer, event->kill.victim.level);
        fact.object.name = event->kill.victim.name;
    } else if (event->kind == EVENT_DEATH && event->death.by_character) {
        fact = fact_at(batch->arena, FACT_PVP, event, event->death.by_character, 1);
        fact.object = named(&event->death.victim);
    } else if (event->kind == EVENT_CHAT && text_equal(event->act.channel, "whisper") &&
               is_conversation(batch->settings, event)) {
        fact = fact_at(batch->arena, FACT_WHISPER, event, &event->act.who, 0);
        fact.text = event->act.text;
        fact.secret = true;
    } else {
        return;
    }
    batch_add_fact(batch, fact);
}

const struct handler witness_handler = {.name = "witness", .fold = fold};
