/* A payload, read as each kind of event and as a scene of hearsay_presence. */
#include "pipeline/handler.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static void check_text(const char *text, size_t least, size_t most)
{
    EXPECT(text && text_is_utf8(text) && text_characters(text) >= least && text_characters(text) <= most);
}

/* The race and the class are bits of masks, and digits of the persona. */
static void check_character(const struct character *who)
{
    check_text(who->name, 1, LONGEST_NAME);
    struct character filed = character_of_persona(persona_of(who), who->name);
    EXPECT(who->guid && filed.guid == who->guid && filed.race == who->race &&
           filed.class_id == who->class_id);
    EXPECT(MIN(who->race, who->class_id) >= 1 && MAX(who->race, who->class_id) <= LAST_RACE_OR_CLASS);
    EXPECT(who->level >= 1 && who->level <= UINT8_MAX && who->gender >= -1 && who->gender <= 2);
}

static void check_creature(const struct creature *creature)
{
    check_text(creature->name, 1, LONGEST_NAME);
    EXPECT(creature->entry && creature->rank <= RANK_RARE && (creature->boss || creature->rank != RANK_BOSS));
    EXPECT(creature->level >= 1 && creature->level <= UINT8_MAX);
}

static void check_event(struct arena *arena, const struct event *event)
{
    const struct place *place = &event->place;
    EXPECT(place->map <= UINT16_MAX && place->zone <= UINT16_MAX);
    EXPECT(fabs(place->x) <= 1e5 && fabs(place->y) <= 1e5 && fabs(place->z) <= 1e5);
    if (place->name)
        check_text(place->name, 1, LONGEST_NAME);

    character_pointers cast = event_cast(arena, event);
    FOR_EACH (who, cast)
        check_character(*who);
    if (event->creature)
        check_creature(event->creature);
    if (event->text)
        check_text(event->text, 0, LONGEST_TEXT);
    FOR_EACH (value, event->values)
        if (value->text)
            check_text(value->text, 1, LONGEST_NAME);
    EXPECT(!event_is(event, "death") || !event->actor || event->actor->guid != event->target->guid);
}

/* A cause that its column refused would fail the whole batch. */
static void check_outcome(struct arena *arena, int outcome, const struct event *event)
{
    if (is_refusal(outcome))
        EXPECT(is_plain_line(event_error_text(arena, error_message()), 255));
    else
        check_event(arena, event);
}

void fuzz_begin(void)
{
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    struct event event;
    event_kind_list kinds = event_kinds(arena, built_in_handlers());
    LIST_ADD(arena, kinds, &undeclared_event_kind);
    FOR_EACH (kind, kinds)
        check_outcome(arena, event_read(arena, *kind, (struct cell){bytes, length}, &event), &event);
    check_outcome(arena, event_parse_presence(arena, bytes, &event), &event);
}
