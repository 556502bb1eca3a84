#include "knowledge/answers/thread.h"

#include "knowledge/answers/answer.h"

enum { MOST_TOLD = 30 };

static void add_if_first_of_its_kind(struct arena *arena, thing_list *about, thing_list things)
{
    FOR_EACH (thing, things)
        if (thing->kind & (WORLD_THINGS | THING_CHARACTER) && !first_thing(*about, thing->kind))
            LIST_ADD(arena, *about, *thing);
}

void thread_advance(struct arena *arena, struct thread *thread, const struct question *question,
                    const struct answer *answer)
{
    struct thread next = {.choices = answer->choices};
    if (question->aim == ASKS) {
        next = (struct thread){.intent = question->intent,
                               question->term,
                               things_asked(arena, question),
                               .told = question->passed_over,
                               .choices = answer->choices};
        add_if_first_of_its_kind(arena, &next.about, answer->spoken_of);
        add_if_first_of_its_kind(arena, &next.about, answer->choices.count ? (thing_list){0} : next.asked);
        add_if_first_of_its_kind(arena, &next.about, answer->setting);
        FOR_EACH (thing, answer->spoken_of)
            if (next.told.count < MOST_TOLD && !things_have(next.asked, thing->kind, thing->id))
                LIST_ADD(arena, next.told, *thing);
    } else if (question->aim == CHATS) {
        next = (struct thread){.intent = thread->intent, thread->term, thread->asked, .told = thread->told};
    }

    /* "I hate Hogger" and "how much health has Hogger" bring him up as well as a question that we answer. */
    FOR_EACH (token, question->tokens)
        if (question->aim != ASKS && token->mention && !token->mention->is_unclear &&
            !token->mention->is_part)
            add_if_first_of_its_kind(arena, &next.about, token->mention->things);

    /* After a question that got no answer, "he" is not whoever came before. */
    if (question->aim == CHATS ? !question->doubt
                               : answer->text && (answer->rows.count || answer->choices.count))
        add_if_first_of_its_kind(arena, &next.about, thread->about);
    *thread = next;
}

static json_t *things_json(thing_list things)
{
    json_t *array = json_array();
    FOR_EACH (thing, things)
        json_array_append_new(array,
                              json_pack("[s, I, s*]", thing_kind_name(thing->kind), (json_int_t)thing->id,
                                        thing->kind & WORLD_THINGS ? NULL : thing->name));
    return array;
}

const char *thread_to_text(struct arena *arena, const struct thread *thread)
{
    AUTO_JSON json_t *json = json_pack(
        "{s:I, s:s*, s:s*, s:o, s:o, s:o, s:o}", "at", (json_int_t)thread->at, "intent", thread->intent,
        "term", thread->term, "asked", things_json(thread->asked), "about", things_json(thread->about),
        "told", things_json(thread->told), "choices", things_json(thread->choices));
    return json_text(arena, json);
}

static const char *text_in(struct arena *arena, const json_t *value)
{
    return json_is_string(value) ? arena_strdup(arena, json_string_value(value)) : NULL;
}

static thing_list things_in(struct arena *arena, const struct world *world, const json_t *array)
{
    thing_list things = {0};
    size_t i;
    const json_t *item;
    json_array_foreach (array, i, item) {
        struct thing thing = {thing_kind_named(json_string_value(json_array_get(item, 0))),
                              (uint32_t)json_integer_value(json_array_get(item, 1)),
                              text_in(arena, json_array_get(item, 2))};
        if (thing.kind & WORLD_THINGS)
            thing = world_thing(world, thing.kind, thing.id);
        if (thing.kind && thing.name)
            LIST_ADD(arena, things, thing);
    }
    return things;
}

struct thread thread_from_text(struct arena *arena, const struct world *world, const char *text)
{
    AUTO_JSON json_t *json = text ? json_loads(text, 0, NULL) : NULL;
    return (struct thread){json_integer_value(json_object_get(json, "at")),
                           text_in(arena, json_object_get(json, "intent")),
                           text_in(arena, json_object_get(json, "term")),
                           things_in(arena, world, json_object_get(json, "asked")),
                           things_in(arena, world, json_object_get(json, "about")),
                           things_in(arena, world, json_object_get(json, "told")),
                           things_in(arena, world, json_object_get(json, "choices"))};
}
