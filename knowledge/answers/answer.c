#include "knowledge/answers/answer.h"
#include "knowledge/language/glossary.h"
#include "pipeline/command.h"
#include "pipeline/links.h"
#include <inttypes.h>

enum { SHORTEST_CUT = 30 };

/* A second line starts at a word, so it cannot be filled to the brim. */
#define LONGEST_ANSWER (LONGEST_LINE + (language_now()->room - 1) * 200)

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
    answer->gist = name && strstr(answer->text, name) ? name : NULL;
}

bool answer_both(const struct inquiry *inquiry, struct answer *answer, const char *first, const char *second)
{
    const char *both = first && second ? WORDS("answer.both", {"first", first}, {"second", second}) : NULL;
    bool fits = both && strlen(both) <= LONGEST_ANSWER;
    SAY("answer.bare", {"name", fits ? both : first ? first : second});
    return fits;
}

const char *figure(const struct inquiry *inquiry, int64_t number)
{
    return arena_printf(inquiry->arena, "%" PRId64, number);
}

const char *answer_mention(const struct inquiry *inquiry, struct answer *answer, struct thing thing)
{
    if (thing.kind && !things_have(answer->spoken_of, thing.kind, thing.id))
        LIST_ADD(inquiry->arena, answer->spoken_of, thing);
    return thing.name;
}

const char *answer_name(const struct inquiry *inquiry, struct answer *answer, struct thing thing)
{
    struct answer_row row = {thing.name};
    if (thing.kind == THING_CREATURE)
        *(thing.npc->is_object ? &row.object : &row.entry) = thing.npc->entry;
    row.zone = thing.kind == THING_PLACE && thing.site->zone ? thing.site->zone->name : NULL;
    row.quest = thing.kind == THING_QUEST ? thing.id : 0;
    row.item = thing.kind == THING_ITEM ? thing.id : 0;
    row.map = thing.kind == THING_DUNGEON ? thing.id : 0;
    LIST_ADD(inquiry->arena, answer->rows, row);
    return answer_mention(inquiry, answer, thing);
}

const char *answer_list(const struct inquiry *inquiry, string_list items, const char *last_topic)
{
    const char *list = NULL;
    FOR_EACH (item, items)
        list = !list ? *item
                     : WORDS(item == &LIST_LAST(items) ? last_topic : "answer.comma", {"list", list},
                             {"item", *item});
    return list;
}

const char *answer_names(const struct inquiry *inquiry, struct answer *answer, thing_list things, size_t most)
{
    enum { ROOM = 170 };
    string_list names = {0};
    size_t length = 0;
    FOR_EACH (thing, things) {
        const char *name =
            thing->kind == THING_QUEST ? WORDS("answer.title", {"quest", thing->name}) : thing->name;
        if (strings_have(names, name) || was_told(inquiry, *thing))
            continue;
        length += strlen(name) + strlen(", ");
        if (names.count == most || (names.count && length > ROOM * language_now()->room))
            break;
        answer_name(inquiry, answer, *thing);
        LIST_ADD(inquiry->arena, names, name);
    }
    return answer_list(inquiry, names, "answer.and");
}

const char *answer_others(const struct inquiry *inquiry, const struct answer *answer)
{
    string_list names = {0};
    for (size_t i = 1; i < answer->rows.count; i++)
        LIST_ADD(inquiry->arena, names, answer->rows.items[i].name);
    return answer_list(inquiry, names, "answer.and");
}

bool was_told(const struct inquiry *inquiry, struct thing thing)
{
    FOR_EACH (told, inquiry->question.passed_over)
        if (told->kind == thing.kind && text_equal(told->name, thing.name))
            return true;
    return false;
}

const char *answer_links(const struct inquiry *inquiry, const struct answer *answer)
{
    struct text links = {.arena = inquiry->arena};
    thing_list things = answer->choices.count ? answer->choices : answer->spoken_of;
    FOR_EACH (thing, things) {
        if (!strstr(answer->text, as_said(inquiry->arena, thing->name)) ||
            !is_safe_to_link(thing->kind, thing->name))
            continue;
        if (thing->kind == THING_ITEM)
            links_add_item(&links, thing->id, thing->item->quality, local_name(thing->name));
        else if (thing->kind == THING_QUEST)
            links_add_quest(&links, thing->id, MAX(thing->quest->level, -1), local_name(thing->name));
    }
    if (answer->pin_label)
        links_add_pin(&links, answer->pin.map, answer->pin.x, answer->pin.y, local_name(answer->pin_label));
    return links.length ? links.bytes : NULL;
}

static json_t *id_json(uint64_t id)
{
    return id ? json_integer((json_int_t)id) : NULL;
}

static json_t *text_json(struct arena *arena, const char *text)
{
    return text ? json_string(text_plain(arena, local_name(text))) : NULL;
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
                     "question", question_name(&inquiry->question), "rows", rows);
}
