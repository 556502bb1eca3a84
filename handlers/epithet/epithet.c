/* Deeds earn a human an epithet, and a Nemesis earns one from the kill that makes it so. */
#include "handlers/handler.h"
#include "knowledge/people/readers.h"
#include "knowledge/world/peoples.h"

#define AT_THE_CORPSE (10 * MINUTE)

enum { FAR_ABOVE = 8, WELL_BELOW = 3, A_PACK = 3 };

static const struct fact_kind facts[] = {{"epithet", .importance = 6, .head_start = 6 * HOUR}, {0}};

/* A later one takes the place of an earlier, and never the other way round. The topic is epithet.KIND. */
static const struct {
    const char *kind;
    enum { AS_DOER, AS_OBJECT, AS_ONE_OF_ITS_HUMANS } part;
    int64_t times;
} deeds[] = {
    {"slain", AS_OBJECT, 10},
    {"wipe", AS_ONE_OF_ITS_HUMANS, 4},
    {"duel", AS_DOER, 5},
    {"bounty", AS_DOER, 8},
    {"kill", AS_DOER, 30},
    {"pvp", AS_DOER, 20},
    {"race_won", AS_DOER, 2},
    {"ambush_won", AS_DOER, 1},
    {"raid_avenged", AS_ONE_OF_ITS_HUMANS, 1},
    {"raid_held", AS_ONE_OF_ITS_HUMANS, 1},
};

struct reputations {
    struct map humans;         /* by persona: a row of it, the name, and whether they want quiet */
    const struct event *death; /* the latest of a human by a bot */
    bool is_repeated;          /* it came soon after one by the same bot */
};

static int load(struct batch *batch, void *state)
{
    struct reputations *known = state;
    struct rows rows = {0};
    bool is_wanted = false;
    FOR_EACH (fact, batch->facts)
        is_wanted |= fact->concern == OF_HUMANS;
    if (is_wanted)
        TRY(db_query(batch->db, batch->arena, &rows,
                     "SELECT persona, name, quiet OR peace FROM hearsay_characters"
                     " LEFT JOIN hearsay_players USING (persona) WHERE bot = FALSE"));
    FOR_EACH (row, rows)
        map_put(batch->arena, &known->humans, KEY(row_uint(row, 0)), row);
    return 0;
}

/* `reader` is the row of the human who is told. */
static void bestow(struct batch *batch, const struct fact *cause, struct named bearer, struct value epithet,
                   const struct row *reader)
{
    value_set(batch, "epithet", bearer.persona, epithet);
    bool is_own = row_uint(reader, 0) == bearer.persona;
    WRITING_TO(batch, row_uint(reader, 0), row_text(reader, 1));
    if (!row_int(reader, 2))
        batch_notify(batch, &(struct event){.id = cause->event_id, .at = cause->at},
                     guid_of_persona(row_uint(reader, 0)),
                     line_for(batch->arena, is_own ? "epithet.earned" : "epithet.nemesis_named",
                              (struct choice){bearer.persona, (uint64_t)epithet.number},
                              SLOTS({"name", bearer.name}, {"epithet", epithet.text})));
    batch_add_fact(batch, (struct fact){.kind = facts,
                                        .at = cause->at,
                                        .concern = is_own ? OF_HUMANS : OF_THEIR_CIRCLE,
                                        .event_id = cause->event_id,
                                        .story.doer = bearer,
                                        .text = epithet.text,
                                        .witnesses = cause->witnesses});
}

static void count_deed(struct batch *batch, const struct reputations *known, const struct fact *fact,
                       size_t deed, uint64_t persona)
{
    const struct row *row = map_get(&known->humans, KEY(persona));
    if (!row)
        return;
    struct character human = character_of_persona(persona, row_text(row, 1));
    if (batch_count(batch, deeds[deed].kind, &human, 1) < deeds[deed].times ||
        value_get(batch, "epithet", persona).number > (int64_t)deed)
        return;
    const char *words =
        line_for(batch->arena, arena_printf(batch->arena, "epithet.%s", deeds[deed].kind),
                 (struct choice){persona}, SLOTS({"who", human.name}, {"object", fact->object.name}));
    bestow(batch, fact, named(&human), (struct value){(int64_t)deed + 1, words}, row);
}

static void see_death(struct batch *batch, void *state, const struct event *death)
{
    struct reputations *known = state;
    if (!is_open_world_pvp(death) || death->target->bot || !death->actor->bot)
        return;
    struct value last = value_get(batch, "felled", persona_of(death->target));
    known->death = death;
    known->is_repeated = text_equal(last.text, death->actor->name) && death->at - last.number < AT_THE_CORPSE;
    value_set(batch, "felled", persona_of(death->target), (struct value){death->at, death->actor->name});
}

static void name_nemesis(struct batch *batch, const struct reputations *known, const struct fact *promotion)
{
    const struct event *death = known->death;
    const struct row *victim = map_get(&known->humans, KEY(promotion->object.persona));
    if (!victim || !death || death->id != promotion->event_id ||
        value_get(batch, "epithet", persona_of(death->actor)).text)
        return;
    int above = death->actor->level - death->target->level, allies = 0;
    FOR_EACH (onlooker, death->near)
        allies += same_faction(persona_of(onlooker), persona_of(death->actor));
    const char *manner = known->is_repeated     ? "camping"
                         : above >= FAR_ABOVE   ? "bullying"
                         : above <= -WELL_BELOW ? "daring"
                         : allies + 1 >= A_PACK ? "ganging"
                                                : class_name(death->actor->class_id);
    const char *topic = arena_printf(batch->arena, "epithet.nemesis.%s", text_key(batch->arena, manner));
    const char *words = line_for(batch->arena, topic_named(topic) ? topic : "epithet.nemesis.other",
                                 (struct choice){persona_of(death->actor)},
                                 SLOTS({"who", death->actor->name}, {"place", death->place.name}));
    bestow(batch, promotion, named(death->actor), (struct value){1, words}, victim);
}

static void see_fact(struct batch *batch, void *state, const struct fact *fact)
{
    if (fact->secret || fact->concern != OF_HUMANS)
        return;
    if (fact_is(fact, "promotion") && text_equal(fact->text, "Nemesis"))
        name_nemesis(batch, state, fact);
    for (size_t deed = 0; deed < COUNT_OF(deeds); deed++) {
        uint64_t one = deeds[deed].part == AS_DOER ? fact->story.doer.persona : fact->object.persona;
        id_list earners = deeds[deed].part == AS_ONE_OF_ITS_HUMANS ? fact->humans : (id_list){&one, 1, 1};
        FOR_EACH (earner, earners)
            if (fact_is(fact, deeds[deed].kind))
                count_deed(batch, state, fact, deed, *earner);
    }
}

static int offer(struct occasion *occasion)
{
    if (occasion->kind != FOR_NAME && occasion->kind != FOR_WHO && occasion->kind != FOR_CARD)
        return 0;
    const char *epithet = value_get(occasion->batch, "epithet", persona_of(occasion->about)).text;
    occasion->epithet = epithet;
    if (occasion->kind == FOR_CARD)
        json_object_set_new(occasion->card, "epithet", json_pack("s?", epithet));
    if (occasion->kind == FOR_WHO && epithet) {
        occasion->notice->rank = 5;
        notice_add(occasion->notice, "console.who.epithet",
                   SLOTS({"name", occasion->about->name}, {"epithet", epithet}));
    }
    return values_outcome(occasion->batch, 0);
}

HANDLER(epithet, .stage = STAGE_LATE_EVENTS, .facts = facts,
        .on = HOOKS({"death", see_death}, {"fact:*", .fold_fact = see_fact}),
        .state_size = sizeof(struct reputations), .load = load, .offer = offer, .erase = values_erase);
