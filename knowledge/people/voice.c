#include "knowledge/people/voice.h"

#include "knowledge/language/genders.h"
#include "knowledge/people/relations.h"
#include "knowledge/world/peoples.h"
#include "pipeline/command.h"

int speakers_load(struct db *db, struct arena *arena, character_list bots, const struct character *human,
                  speaker_list *speakers)
{
    id_list personas = {0};
    struct sql pairs = sql_new(db, arena);
    struct map overrides, likings = {0};
    *speakers = (speaker_list){0};
    FOR_EACH (bot, bots) {
        LIST_ADD(arena, personas, persona_of(bot));
        gender_note(bot->name, bot->gender);
        sql_add_item(&pairs, "(?,?)", persona_of(bot), persona_of(human));
    }
    if (!bots.count)
        return 0;
    TRY(overrides_load(db, arena, &personas, &overrides));
    TRY(likings_load(db, arena, pairs, &likings));
    FOR_EACH (bot, bots)
        if (bot->bot)
            LIST_ADD(arena, *speakers,
                     (struct speaker){*bot, identity_with(&overrides, bot),
                                      liking_in(&likings, persona_of(bot), persona_of(human))});
    return 0;
}

static void add_people(struct arena *arena, string_list *conditions, const char *prefix,
                       const struct character *who)
{
    LIST_ADD(arena, *conditions, arena_printf(arena, "%s%s", prefix, text_key(arena, race_name(who->race))));
    LIST_ADD(arena, *conditions,
             arena_printf(arena, "%s%s", prefix, text_key(arena, class_name(who->class_id))));
}

string_list conditions_of(struct arena *arena, const struct speaker *speaker, const struct character *human,
                          const struct place *place)
{
    string_list conditions = {0};
    add_people(arena, &conditions, "your:", human);
    LIST_ADD(arena, conditions,
             faction_of(speaker ? speaker->who.race : human->race) == HORDE ? "horde" : "alliance");
    if (place && !place->battleground)
        LIST_ADD(arena, conditions, place->instance ? "dungeon" : "outdoors");
    if (place && place->name)
        LIST_ADD(arena, conditions, arena_printf(arena, "zone:%s", text_key(arena, place->name)));
    if (!speaker)
        return conditions;
    add_people(arena, &conditions, "", &speaker->who);
    for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++)
        LIST_ADD(arena, conditions,
                 arena_printf(arena, "%s:%s", trait_kind_names[kind], speaker->identity.traits[kind]->key));
    if (regard_of(speaker->liking) != INDIFFERENT)
        LIST_ADD(arena, conditions, speaker->liking > 0 ? "friend" : "cold");
    return conditions;
}

const char *voice_topic(struct arena *arena, struct identity speaker, const char *topic)
{
    const char *own = arena_printf(arena, "voice.%s.%s", speaker.traits[VOICE]->key, topic);
    return topic_named(own) ? own : arena_printf(arena, "voice.plain.%s", topic);
}

const char *voice_line(struct arena *arena, struct identity speaker, const char *topic, struct choice choice,
                       const struct slot *slots)
{
    return line_for(arena, voice_topic(arena, speaker, topic), choice, slots);
}

const char *voice_around(struct arena *arena, struct identity speaker, const char *topic,
                         struct choice choice, struct slot slot)
{
    const char *line =
        voice_line(arena, speaker, topic, choice, SLOTS({slot.name, line_sentence(arena, slot.value)}));
    return strlen(line) <= LONGEST_LINE * language_now()->room ? line : slot.value;
}
