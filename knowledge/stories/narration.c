#include "knowledge/stories/narration.h"

#include "knowledge/helpers/purse.h"
#include "knowledge/helpers/remark.h"
#include "knowledge/language/glossary.h"
#include "knowledge/people/readers.h"
#include "pipeline/links.h"

static const char *words_for(struct arena *arena, const struct episode *episode,
                             const struct character *reader, const char *topic, const struct slot *slots)
{
    return line_for(arena, topic, (struct choice){persona_of(reader), episode->id},
                    slots_joined(arena, slots, SLOTS({"player", reader->name})));
}

void narrate(struct batch *batch, const struct episode *episode, const struct character *reader,
             const char *topic, const struct slot *slots, const struct spot *pin)
{
    WRITING_TO(batch, persona_of(reader), reader->name);
    struct text links = {.arena = batch->arena};
    if (pin)
        links_add_pin(&links, pin->map, pin->x, pin->y, local_name(slots->value));
    batch_speak(batch, &(struct event){.at = batch->now},
                (struct command){COMMAND_NOTICE, .target_guid = reader->guid,
                                 .text = words_for(batch->arena, episode, reader, topic, slots),
                                 .links = links.bytes});
}

int narrate_as(struct batch *batch, const struct episode *episode, struct character bot,
               struct command channel, const char *topic, const struct slot *slots)
{
    struct event now = {.at = batch->now, .kind = "story", .place.name = note_text(episode, "place")};
    struct remark remark = {&now,           &episode->human, .channel = channel, .topic = topic,
                            .slots = slots, .is_owed = true, .is_verbatim = true};
    TRY(speakers_load(batch->db, batch->arena, (character_list){&bot, 1, 1}, &episode->human,
                      &remark.speakers));
    return remark_make(batch, remark);
}

int reward(struct batch *batch, const struct episode *episode, const struct character *human,
           const char *topic, const struct slot *slots, int64_t copper)
{
    struct arena *arena = batch->arena;
    WRITING_TO(batch, persona_of(human), human->name);
    int64_t paid = copper;
    TRY(purse_take(batch, human, batch->now, &paid));
    const char *closing = words_for(arena, episode, human, paid < copper ? "story.capped" : "story.paid",
                                    SLOTS(MONEY_SLOT("paid", paid)));
    batch_mail(batch, 0, human->guid,
               words_for(arena, episode, human, arena_printf(arena, "%s.subject", topic), slots),
               arena_printf(arena, "%s\n\n%s", words_for(arena, episode, human, topic, slots),
                            copper ? closing : ""),
               paid);
    return 0;
}

struct fact fact_of_story(struct batch *batch, const struct episode *episode, const struct fact_kind *kind,
                          struct named doer, struct named object)
{
    struct fact fact = {.kind = kind,
                        .at = batch->now,
                        .concern = OF_HUMANS,
                        .story = {doer, note_text(episode, "place"), 1},
                        .object = object};
    LIST_ADD(batch->arena, fact.humans, persona_of(&episode->human));
    return fact;
}

void add_witnesses(struct arena *arena, struct fact *fact, const struct character *bot,
                   const struct event *seen)
{
    id_list onlookers = bots_present(arena, seen);
    fact->where = seen->place;
    LIST_ADD(arena, fact->witnesses, persona_of(bot));
    FOR_EACH (onlooker, onlookers)
        ids_add_once(arena, &fact->witnesses, *onlooker);
}
