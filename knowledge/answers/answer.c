#include "knowledge/answers/answer.h"

#include "knowledge/answers/subjects.h"

void answer_say(const struct inquiry *inquiry, struct answer *answer, const char *topic,
                const struct slot *slots)
{
    answer->text = line_for(inquiry->arena, topic, inquiry->choice, slots);
}

const char *answer_join(const struct inquiry *inquiry, const char *list, const char *item, size_t place,
                        size_t count)
{
    if (place == 0)
        return item;
    return line_for(inquiry->arena, place + 1 == count ? "answer.and" : "answer.comma", inquiry->choice,
                    SLOTS({"list", list}, {"item", item}));
}

int answer_from_world(const struct inquiry *inquiry, struct answer *answer)
{
    switch (inquiry->question.intent) {
    case ASKS_ADVICE:
        return advise_on_quests(inquiry, answer);
    case ASKS_GIVER:
    case ASKS_TAKER:
        return name_quest_contact(inquiry, answer);
    case ASKS_WHEREABOUTS:
        locate_npc(inquiry, answer);
        return 0;
    case ASKS_SERVICE:
        locate_service(inquiry, answer);
        return 0;
    case ASKS_DUNGEON:
        advise_on_dungeons(inquiry, answer);
        return 0;
    default:
        name_suppliers(inquiry, answer);
        return answer->text || inquiry->question.intent != ASKS_SUPPLIER
                   ? 0
                   : name_quest_contact(inquiry, answer);
    }
}

static json_t *id_json(uint64_t id)
{
    return id ? json_integer((json_int_t)id) : NULL;
}

json_t *answer_json(const struct inquiry *inquiry, const struct answer *answer)
{
    json_t *rows = json_array();
    FOR_EACH (row, answer->rows)
        json_array_append_new(rows, json_pack("{s:s, s:s*, s:o*, s:o*, s:o*, s:o*, s:o*, s:o*}", "name",
                                              text_plain(inquiry->arena, row->name), "zone", row->zone,
                                              "quest", id_json(row->quest), "entry", id_json(row->entry),
                                              "object", id_json(row->object), "item", id_json(row->item),
                                              "map", id_json(row->map), "fact", id_json(row->fact)));
    return json_pack("{s:b, s:s, s:s, s:o}", "known", answer->rows.count > 0, "answer", answer->text,
                     "question", intent_name(inquiry->question.intent), "rows", rows);
}
