/* A payload, read as each kind of event and as a scene of hearsay_presence. */
#include "pipeline/event.h"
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

static void check_death(const struct death *death)
{
    check_character(&death->victim);
    EXPECT(death->party.size >= 0 && death->party.size <= LARGEST_PARTY);
    if (death->by_creature)
        check_creature(death->by_creature);
    if (death->by_character) {
        check_character(death->by_character);
        EXPECT(!death->by_creature && death->by_character->guid != death->victim.guid);
    }
}

static void check_event(const struct event *event)
{
    const struct place *place = &event->place;
    EXPECT(place->map <= UINT16_MAX && place->zone <= UINT16_MAX);
    EXPECT(fabs(place->x) <= 1e5 && fabs(place->y) <= 1e5 && fabs(place->z) <= 1e5);
    if (place->name)
        check_text(place->name, 1, LONGEST_NAME);
    FOR_EACH (who, event->near)
        check_character(who);

    if (event->kind == EVENT_KILL) {
        check_character(&event->kill.killer);
        check_creature(&event->kill.victim);
        if (event->kill.credit)
            check_character(event->kill.credit);
    } else if (event->kind == EVENT_DEATH) {
        check_death(&event->death);
    } else if (event->kind == EVENT_CITY) {
        check_text(event->city, 1, LONGEST_NAME);
    } else {
        check_character(&event->act.who);
    }
    if (event->kind == EVENT_CHAT || event->kind == EVENT_COMMAND)
        check_text(event->act.text, 0, LONGEST_TEXT);
}

/* A cause that its column refused would fail the whole batch. */
static void check_outcome(struct arena *arena, int outcome, const struct event *event)
{
    if (is_refusal(outcome))
        EXPECT(is_plain_line(event_error_text(arena, error_message()), 255));
    else
        check_event(event);
}

void fuzz_begin(void)
{
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    struct event event;
    for (size_t kind = 0; event_kind_name(kind); kind++)
        check_outcome(arena, event_parse(arena, event_kind_name(kind), bytes, length, &event), &event);
    check_outcome(arena, event_parse_presence(arena, bytes, &event), &event);
}
