#include "knowledge/answers/answer.h"

#include "knowledge/answers/subjects.h"
#include "knowledge/people/characters.h"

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

/* A story may have gained a full stop. */
static bool is_the_name(const char *value, const char *name)
{
    return name && strncmp(value, name, strlen(name)) == 0 && strlen(value) <= strlen(name) + 1;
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
            if (slot->value && !is_the_name(slot->value, name) &&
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

enum { MOST_KINDS = 3 };

/* "Where can I find" and "where do I get" are asked of more than one kind of thing. */
static const enum kind_of_name kinds_asked_of[INTENTS][MOST_KINDS] = {
    [ASKS_GIVER] = {QUEST_NAME},
    [ASKS_TAKER] = {QUEST_NAME},
    [ASKS_WHEREABOUTS] = {NPC_NAME, ITEM_NAME, QUEST_NAME},
    [ASKS_SELLER] = {ITEM_NAME},
    [ASKS_DROPPER] = {ITEM_NAME},
    [ASKS_SUPPLIER] = {ITEM_NAME, QUEST_NAME},
};

/* If anything has the very name, a character included, what is only like it is not considered. */
static int answer_about_name(const struct inquiry *inquiry, struct answer *answer)
{
    const enum kind_of_name *kind = kinds_asked_of[inquiry->question.intent];
    struct name_matches found[MOST_KINDS] = {0};
    bool exists = false, is_like = false;
    for (size_t i = 0; i < MOST_KINDS && kind[i] && !answer->text; i++) {
        found[i] = look_up_subject(inquiry, kind[i], i == 0);
        exists |= found[i].likeness >= FORM;
        is_like |= found[i].likeness != UNLIKE;
        if (found[i].likeness >= FORM)
            TRY(answer_about(inquiry, kind[i], found[i], answer));
    }
    if (exists || !is_like)
        return 0;
    int is_somebody =
        *kind == NPC_NAME ? is_a_character(inquiry->db, inquiry->arena, inquiry->question.subject) : 0;
    TRY(is_somebody);
    for (size_t i = 0; i < MOST_KINDS && !is_somebody && !answer->text; i++)
        TRY(answer_about(inquiry, kind[i], found[i], answer));
    return 0;
}

static struct area area_meant(const struct inquiry *inquiry, const char *words)
{
    const struct geography *geography = &inquiry->world->geography;
    return area_named(inquiry->arena, geography, words,
                      inquiry->spot ? zone_at(geography, *inquiry->spot) : NULL);
}

/* The next way to read a subject that named nothing: "5 Tough Jerky", then "Tough Jerky in Westfall". False
 * if there is none. */
static bool pare_subject(struct inquiry *inquiry)
{
    struct question *question = &inquiry->question;
    if (question->intent == ASKS_GIVER || question->intent == ASKS_TAKER)
        return false;
    const char *subject = question->subject, *in = NULL, *pared = without_count(inquiry->arena, subject);
    for (const char *at = subject; (at = strstr(at, " in ")); at++)
        in = at;
    if (!pared && in && !inquiry->within.zone &&
        (inquiry->within = area_meant(inquiry, in + strlen(" in "))).zone)
        pared = arena_copy(inquiry->arena, subject, (size_t)(in - subject));
    if (pared)
        question->subject = question->subject_and_rest = pared;
    return pared;
}

struct question question_settled(const struct inquiry *inquiry)
{
    if (!inquiry->question.is_loose)
        return inquiry->question;
    const enum kind_of_name *kind = kinds_asked_of[inquiry->question.intent];
    struct inquiry pared = *inquiry;
    for (bool goes_on = inquiry->world; goes_on; goes_on = pare_subject(&pared))
        for (size_t i = 0; i < MOST_KINDS && kind[i]; i++)
            if (is_surely_meant(&pared, kind[i], look_up_subject(&pared, kind[i], i == 0)))
                return inquiry->question;
    return (struct question){
        .subject = "", .subject_and_rest = "", .seeks_facts = inquiry->question.seeks_facts};
}

static int answer_as_asked(struct inquiry inquiry, struct answer *answer)
{
    enum intent intent = inquiry.question.intent;
    if (intent == ASKS_DUNGEON) {
        advise_on_dungeons(&inquiry, answer);
        return 0;
    }
    if (intent != ASKS_ADVICE && intent != ASKS_SERVICE) {
        do
            TRY(answer_about_name(&inquiry, answer));
        while (!answer->text && pare_subject(&inquiry));
        return 0;
    }
    if (*inquiry.question.subject && !(inquiry.within = area_meant(&inquiry, inquiry.question.subject)).zone)
        return 0;
    if (intent == ASKS_ADVICE)
        return advise_on_quests(&inquiry, answer);
    locate_service(&inquiry, answer);
    return 0;
}

int answer_from_world(const struct inquiry *inquiry, struct answer *answer)
{
    if (!inquiry->world || !is_about_the_world(inquiry->question.intent))
        return 0;
    TRY(answer_as_asked(*inquiry, answer));

    /* "Where is the inn Calla", although it is not she who is asked. */
    const char *subject = inquiry->question.subject, *space = strrchr(subject, ' ');
    int ends_in_somebody =
        !answer->text && space ? is_a_character(inquiry->db, inquiry->arena, space + 1) : 0;
    if (ends_in_somebody <= 0)
        return ends_in_somebody;
    struct inquiry shorter = *inquiry;
    shorter.question = question_about(inquiry->arena, inquiry->question,
                                      arena_copy(inquiry->arena, subject, (size_t)(space - subject)));
    return answer_as_asked(shorter, answer);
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
                     "question", question_name(inquiry->question), "rows", rows);
}
