/* Whether it is time for a companion to speak, and which. */
#include "core/random.h"
#include "handlers/companion/reaction.h"
#include "knowledge/answers/conversation.h"
#include "knowledge/helpers/remark.h"
#include "knowledge/language/proviso.h"
#include "knowledge/people/heard.h"
#include "knowledge/people/presence.h"
#include "knowledge/people/relations.h"
#include "knowledge/world/cache.h"
#include "pipeline/values.h"

#define TIME_TO_NOTICE (3 * SECOND / 2)
/* The script reports a fight every 2 s. */
#define FIGHT_IS_OVER (4 * SECOND)
#define STILL_WORTH_SAYING (30 * SECOND)

/* Two humans of one party have the same bots, so the first of those stands for it. */
static uint64_t party_in(const struct event *event)
{
    uint64_t first = event->companions.count ? UINT64_MAX : persona_of(event_human(event));
    FOR_EACH (companion, event->companions)
        first = MIN(first, persona_of(companion));
    return first;
}

/* Unlike batch_rested it only looks, since the rest begins when a line is really said. */
static bool has_rested(struct batch *batch, const char *name, uint64_t persona, int64_t at, int64_t gap)
{
    return llabs(at - value_get(batch, name, persona).number) >= gap;
}

static const char *rest_name(struct batch *batch, const char *occasion)
{
    return arena_printf(batch->arena, "said %s", occasion);
}

/* A quest handed in must not take the turn of the level that it gives. */
static bool caps_a_lesser_line(struct batch *batch, const struct event *event,
                               const struct reaction *reaction)
{
    struct value last = value_get(batch, "spoke", persona_of(event_human(event)));
    return reaction->urge == ALWAYS && last.text && llabs(event->at - last.number) < 2 * SECOND;
}

/* Each line uses up companion.gap. The greater the urge, the further ahead of that a line may be. */
static int is_time_for(struct batch *batch, const struct event *event, const struct reaction *reaction)
{
    static const int64_t percent_ahead[] = {[RARELY] = -35, [SOMETIMES] = 60, [OFTEN] = 250};
    int64_t gap = batch->settings->companion_gap, silence = batch->settings->companion_silence;
    uint64_t human = persona_of(event_human(event));
    if (caps_a_lesser_line(batch, event, reaction))
        return 1;
    if (!has_rested(batch, "spoke", human, event->at, silence) ||
        !has_rested(batch, "spoke", party_in(event), event->at, silence))
        return 0;
    if (reaction->urge == ALWAYS)
        return 1;
    if (!has_rested(batch, rest_name(batch, reaction->occasion), human, event->at,
                    reaction->urge == OFTEN ? gap : 3 * gap / 2))
        return 0;

    struct pace_so_far pace;
    id_list talking;
    TRY(heard_pace(batch->db, batch->arena, human, event->at, gap, &pace));
    TRY(conversations_since(batch->db, batch->arena, (id_list){&human, 1, 1}, event->at - silence, &talking));
    /* Tighter than heard_pace's own cap, which suits scenes: a lively few minutes must not silence a party
     * for the next quarter of an hour. */
    pace.due_at = MIN(pace.due_at, pace.last_at + 7 * gap / 2);
    return !talking.count &&
           pace.last_at <= event->at - (reaction->urge == OFTEN ? silence : MAX(silence, gap / 4)) &&
           pace.due_at <= event->at + gap * percent_ahead[reaction->urge] / 100;
}

/* Who cares comes first. Then a friend is likelier than another, and whoever spoke last is least so. */
static int eagerness_of(struct batch *batch, const struct event *event, const char *cares,
                        const struct speaker *speaker)
{
    const struct character *human = event_human(event);
    uint64_t seed = random_mix(event->id, speaker->who.guid);
    int eagerness = (int)random_below(&seed, 6) + (int)regard_of(speaker->liking);
    if ((uint64_t)value_get(batch, "speaker", persona_of(human)).number == persona_of(&speaker->who))
        eagerness -= 3;
    string_list conditions = conditions_of(batch->arena, speaker, human, NULL);
    int keenness = 200;
    for (char *rest = cares ? arena_strdup(batch->arena, cares) : NULL; rest; keenness -= 20)
        if (proviso_holds(arena_printf(batch->arena, "{if %s}", strsep(&rest, " ")), conditions))
            return eagerness + keenness;
    return eagerness;
}

static int cast_for(struct batch *batch, const struct event *event, const struct reaction *reaction,
                    speaker_list *cast)
{
    character_list bots = {0};
    if (reaction->speaker)
        LIST_ADD(batch->arena, bots, *reaction->speaker);
    FOR_EACH (companion, event->companions)
        if (reaction->channel == IN_PARTY &&
            (!reaction->speaker || companion->guid != reaction->speaker->guid) &&
            (!event->target || companion->guid != event->target->guid))
            LIST_ADD(batch->arena, bots, *companion);
    TRY(speakers_load(batch->db, batch->arena, bots, event_human(event), cast));
    /* Or the priest would have every death to themselves. */
    bool is_anyones = reaction->cares && batch_count(batch, "cared", event_human(event), 1) % 3 == 0;
    for (size_t place = reaction->speaker ? 1 : 0; place < MIN(cast->count, 2U); place++) {
        const char *cares = place || is_anyones ? NULL : reaction->cares;
        int most = eagerness_of(batch, event, cares, &cast->items[place]);
        for (struct speaker *rival = cast->items + place + 1; rival < cast->items + cast->count; rival++) {
            int eagerness = eagerness_of(batch, event, cares, rival);
            if (eagerness > most) {
                struct speaker holder = cast->items[place];
                cast->items[place] = *rival;
                *rival = holder;
                most = eagerness;
            }
        }
    }
    return 0;
}

static int speak(struct batch *batch, const struct event *event, const struct reaction *reaction)
{
    static const enum command_kind kinds[] = {
        [IN_PARTY] = COMMAND_PARTY, [ALOUD] = COMMAND_SAY, [IN_A_WHISPER] = COMMAND_WHISPER};
    uint64_t human = persona_of(event_human(event));
    struct remark remark = {
        event, event_human(event), .channel = {kinds[reaction->channel], .links = reaction->links},
        .delay = reaction->delay ? reaction->delay : TIME_TO_NOTICE, .slots = reaction->slots};
    TRY(cast_for(batch, event, reaction, &remark.speakers));
    if (!remark.speakers.count)
        return 0;

    if (caps_a_lesser_line(batch, event, reaction)) {
        remark.speakers.count = 1;
        remark.delay += 4 * SECOND;
    }

    /* The particular would be said of every boar after the one that killed them. */
    int is_said = 0;
    if (reaction->particular &&
        (reaction->urge == ALWAYS ||
         batch_rested(batch, rest_name(batch, reaction->particular), human, event->at, HOUR))) {
        remark.topic = arena_printf(batch->arena, "react.%s", reaction->particular);
        is_said = remark_make(batch, remark);
    }
    remark.topic = arena_printf(batch->arena, "react.%s", reaction->occasion);
    remark.is_owed = reaction->urge == ALWAYS;
    is_said = is_said ? is_said : remark_make(batch, remark);
    if (is_said <= 0)
        return is_said;
    value_set(batch, "spoke", party_in(event), (struct value){event->at});
    value_set(batch, "spoke", human,
              (struct value){event->at, reaction->urge == ALWAYS ? NULL : "of a lesser thing"});
    value_set(batch, rest_name(batch, reaction->occasion), human, (struct value){event->at});
    value_set(batch, "speaker", human, (struct value){(int64_t)persona_of(&remark.speakers.items[0].who)});
    return 0;
}

/* One value holds the event that waits for the end of the fight, and its urge. */
static const char held[] = "held";
enum { URGES = ALWAYS + 1 };

int reaction_offer(struct batch *batch, const struct event *event, struct reaction reaction)
{
    int is_time = is_time_for(batch, event, &reaction);
    if (is_time <= 0)
        return is_time;
    presence_rows presence = {0};
    const struct character *human = event_human(event);
    if (reaction.urge != ALWAYS)
        TRY(presence_rows_load(batch->db, batch->arena, human->guid, batch->now, &presence));
    if (!presence.count || presence.items[0].combat_at <= batch->now - FIGHT_IS_OVER)
        return speak(batch, event, &reaction);
    if (reaction.urge >= value_get(batch, held, persona_of(human)).number % URGES)
        value_set(batch, held, persona_of(human), (struct value){(int64_t)event->id * URGES + reaction.urge});
    return 0;
}

static int take_up(struct batch *batch, uint64_t event_id)
{
    struct rows rows;
    struct event event;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT kind, payload FROM hearsay_events WHERE id = ? AND happened_at > ?", event_id,
                 db_time(batch->now - STILL_WORTH_SAYING)));
    if (!rows.count || event_parse(batch->arena, batch->settings->handlers, row_text(rows.items, 0),
                                   rows.items[0].cells[1], &event) < 0)
        return 0;
    event.id = event_id;
    event.at = batch->now;
    struct reaction reaction = event_human(&event) ? reaction_to(batch, &event) : (struct reaction){0};
    return reaction.occasion ? reaction_offer(batch, &event, reaction) : 0;
}

int reactions_after_fights(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    presence_rows presences;
    TRY(presence_rows_load(batch->db, batch->arena, 0, batch->now, &presences));
    FOR_EACH (presence, presences) {
        uint64_t human = persona_of(presence->scene.actor);
        bool is_just_over = presence->combat_at <= batch->now - FIGHT_IS_OVER &&
                            presence->combat_at > batch->now - STILL_WORTH_SAYING;
        int64_t waiting = is_just_over ? value_get(batch, held, human).number : 0;
        if (!waiting)
            continue;
        value_set(batch, held, human, (struct value){0});
        batch->world = batch->world_cache ? world_cache_peek(batch->world_cache) : NULL;
        TRY(take_up(batch, (uint64_t)(waiting / URGES)));
    }
    return 0;
}
