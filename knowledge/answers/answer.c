#include "knowledge/answers/answer.h"

#include "knowledge/answers/subjects.h"

enum { LONGEST_ANSWER = 255, SHORTEST_CUT = 30 };

typedef LIST_OF(struct slot) slot_list;

static const char *cut(struct arena *arena, const char *text, size_t limit)
{
    if (strlen(text) <= limit)
        return text;
    return arena_printf(arena, "%s...", text_cut(arena_strdup(arena, text), limit - strlen("...")));
}

/* As line_for would put it in. */
static const char *as_said(struct arena *arena, const char *name)
{
    return line_for(arena, "answer.bare", (struct choice){0}, SLOTS({"name", name}));
}

static bool is_optional(const struct topic *topic, const char *slot)
{
    FOR_EACH (declared, topic->slots)
        if (strncmp(*declared, slot, strlen(slot)) == 0 && (*declared)[strlen(slot)] == '?')
            return true;
    return false;
}

static const char *shortest_wording(struct arena *arena, const struct topic *topic, const struct slot *slots)
{
    const char *shortest = line_for(arena, topic->name, (struct choice){0}, slots);
    for (uint64_t turn = 1; turn < topic->templates.count; turn++) {
        const char *line = line_for(arena, topic->name, (struct choice){.turn = turn}, slots);
        if (strlen(line) < strlen(shortest))
            shortest = line;
    }
    return shortest;
}

/* Without the optional slots; then with the longest of the others cut; then nothing but the name. */
static const char *shortened(struct arena *arena, const struct topic *topic, const struct slot *given,
                             const char *name)
{
    slot_list slots = {0};
    for (; given->name; given++) {
        bool stays = given->value && !is_optional(topic, given->name);
        LIST_ADD(arena, slots, (struct slot){given->name, stays ? as_said(arena, given->value) : NULL});
    }
    LIST_ADD(arena, slots, (struct slot){0});

    const char *line;
    while (strlen(line = shortest_wording(arena, topic, slots.items)) > LONGEST_ANSWER) {
        struct slot *longest = NULL;
        FOR_EACH (slot, slots)
            if (slot->value && !text_equal(slot->value, name) &&
                strlen(slot->value) > (longest ? strlen(longest->value) : SHORTEST_CUT))
                longest = slot;
        if (!longest)
            return name ? name : cut(arena, line, LONGEST_ANSWER);
        size_t length = strlen(longest->value), excess = strlen(line) - LONGEST_ANSWER;
        longest->value = cut(arena, longest->value, length - MIN(excess, length - SHORTEST_CUT));
    }
    return line;
}

void answer_say(const struct inquiry *inquiry, struct answer *answer, const char *topic,
                const struct slot *slots)
{
    struct arena *arena = inquiry->arena;
    const char *name = answer->rows.count ? as_said(arena, answer->rows.items[0].name) : NULL;
    answer->text = line_for(arena, topic, inquiry->choice, slots);
    if (strlen(answer->text) > LONGEST_ANSWER)
        answer->text = shortened(arena, topic_named(topic), slots, name);
    if (name && strlen(name) > LONGEST_ANSWER)
        answer->text = name = cut(arena, name, LONGEST_ANSWER);
    if (name)
        answer->rows.items[0].name = name;
    answer->gist = name;
}

const char *answer_join(const struct inquiry *inquiry, const char *list, const char *item, size_t place,
                        size_t count)
{
    if (place == 0)
        return item;
    return line_for(inquiry->arena, place + 1 == count ? "answer.and" : "answer.comma", inquiry->choice,
                    SLOTS({"list", list}, {"item", item}));
}

const char *answer_others(const struct inquiry *inquiry, const struct answer *answer)
{
    const char *others = NULL;
    for (size_t i = 1; i < answer->rows.count; i++)
        others = answer_join(inquiry, others, answer->rows.items[i].name, i - 1, answer->rows.count - 1);
    return others;
}

static int answer_about(const struct inquiry *inquiry, enum kind_of_name kind, struct name_matches found,
                        struct answer *answer)
{
    if (!found.likeness || ask_which(inquiry, kind, found, answer))
        return 0;
    if (kind == QUEST_NAME)
        return name_quest_contact(inquiry, found.entries, answer);
    (kind == NPC_NAME ? locate_npc : name_suppliers)(inquiry, found.entries, answer);
    return 0;
}

/* "Where can I find" and "where do I get" are asked of more than one kind of thing. If anything has the very
 * name, what is only like it is not considered. */
static int answer_about_name(const struct inquiry *inquiry, struct answer *answer)
{
    static const enum kind_of_name kinds[INTENTS][3] = {
        [ASKS_GIVER] = {QUEST_NAME},
        [ASKS_TAKER] = {QUEST_NAME},
        [ASKS_WHEREABOUTS] = {NPC_NAME, ITEM_NAME, QUEST_NAME},
        [ASKS_SELLER] = {ITEM_NAME},
        [ASKS_DROPPER] = {ITEM_NAME},
        [ASKS_SUPPLIER] = {ITEM_NAME, QUEST_NAME},
    };
    const enum kind_of_name *kind = kinds[inquiry->question.intent];
    struct name_matches found[COUNT_OF(*kinds)] = {0};
    bool exists = false;
    for (size_t i = 0; i < COUNT_OF(found) && kind[i] && !answer->text; i++) {
        found[i] = look_up_subject(inquiry, kind[i], i == 0);
        exists |= found[i].likeness >= FORM;
        if (found[i].likeness >= FORM)
            TRY(answer_about(inquiry, kind[i], found[i], answer));
    }
    for (size_t i = 0; i < COUNT_OF(found) && !exists && !answer->text; i++)
        TRY(answer_about(inquiry, kind[i], found[i], answer));
    return 0;
}

/* "Tough Jerky in Westfall", if that is not itself a name. */
static int answer_within_zone(struct inquiry *inquiry, struct answer *answer)
{
    const char *subject = inquiry->question.subject, *in = NULL;
    for (const char *at = subject; (at = strstr(at, " in ")); at++)
        in = at;
    inquiry->within = in ? zone_named(inquiry->arena, &inquiry->world->geography, in + strlen(" in ")) : NULL;
    if (!inquiry->within)
        return 0;
    inquiry->question.subject = arena_copy(inquiry->arena, subject, (size_t)(in - subject));
    inquiry->question.subject_and_rest = inquiry->question.subject;
    return answer_about_name(inquiry, answer);
}

int answer_from_world(const struct inquiry *inquiry, struct answer *answer)
{
    const struct question *question = &inquiry->question;
    struct inquiry narrowed = *inquiry;
    if (!inquiry->world || !is_about_the_world(question->intent))
        return 0;
    if (question->intent == ASKS_DUNGEON) {
        advise_on_dungeons(inquiry, answer);
        return 0;
    }
    if (question->intent != ASKS_ADVICE && question->intent != ASKS_SERVICE) {
        TRY(answer_about_name(inquiry, answer));
        return answer->text || question->intent == ASKS_GIVER || question->intent == ASKS_TAKER
                   ? 0
                   : answer_within_zone(&narrowed, answer);
    }

    narrowed.within = zone_named(inquiry->arena, &inquiry->world->geography, question->subject);
    if (*question->subject && !narrowed.within)
        return 0;
    if (question->intent == ASKS_ADVICE)
        return advise_on_quests(&narrowed, answer);
    locate_service(&narrowed, answer);
    return 0;
}

static json_t *id_json(uint64_t id)
{
    return id ? json_integer((json_int_t)id) : NULL;
}

static json_t *text_json(struct arena *arena, const char *text)
{
    return text ? json_string(text_plain(arena, text)) : NULL;
}

json_t *answer_json(const struct inquiry *inquiry, const struct answer *answer)
{
    struct arena *arena = inquiry->arena;
    json_t *rows = json_array();
    FOR_EACH (row, answer->rows)
        json_array_append_new(rows,
                              json_pack("{s:o, s:o*, s:o*, s:o*, s:o*, s:o*, s:o*, s:o*, s:o*, s:o*}", "name",
                                        text_json(arena, row->name), "zone", text_json(arena, row->zone),
                                        "quest", id_json(row->quest), "title", text_json(arena, row->title),
                                        "entry", id_json(row->entry), "giver", text_json(arena, row->giver),
                                        "object", id_json(row->object), "item", id_json(row->item), "map",
                                        id_json(row->map), "fact", id_json(row->fact)));
    return json_pack("{s:b, s:s, s:s, s:o}", "known", answer->rows.count > 0, "answer", answer->text,
                     "question", intent_name(inquiry->question.intent), "rows", rows);
}
