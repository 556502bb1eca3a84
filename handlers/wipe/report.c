#include "handlers/wipe/report.h"

#include "core/units.h"
#include "knowledge/language/lines.h"

#include <assert.h>
#include <inttypes.h>

enum { NAMES_LISTED = 10 };
enum { QUICK_SECONDS = 5, SLOW_SECONDS = 45 };

struct blame {
    const struct casualty *example;
    int64_t deaths;
};

/* On a tie, whoever struck first. */
static struct blame assign_blame(casualty_list deaths)
{
    struct blame most = {.example = deaths.items[0]};
    for (size_t i = 0; i + (size_t)most.deaths < deaths.count; i++) {
        struct blame suspect = {.example = deaths.items[i]};
        for (size_t j = i; j < deaths.count; j++)
            suspect.deaths += text_equal(deaths.items[j]->killer, suspect.example->killer);
        if (suspect.deaths > most.deaths)
            most = suspect;
    }
    return most;
}

static int64_t seconds_between(const struct casualty *first, const struct casualty *later)
{
    return (later->at - first->at + SECOND / 2) / SECOND;
}

struct past_wipe summarize_wipe(casualty_list deaths)
{
    return (struct past_wipe){seconds_between(deaths.items[0], LIST_LAST(deaths)),
                              assign_blame(deaths).example->killer};
}

static casualty_list first_deaths(struct arena *arena, casualty_list deaths)
{
    casualty_list firsts = {0};
    FOR_EACH (death, deaths) {
        bool again = false;
        FOR_EACH (earlier, firsts)
            again |= (*earlier)->persona == (*death)->persona;
        if (!again)
            LIST_ADD(arena, firsts, *death);
    }
    return firsts;
}

const struct fact_kind wipe_facts[] = {
    {"wipe", .importance = 9, .head_start = 6 * HOUR, .approval = 6, .outrage = -12, .keep = 30 * DAY}, {0}};

struct fact wipe_as_fact(struct arena *arena, casualty_list deaths)
{
    const struct casualty *first = deaths.items[0], *blamed = assign_blame(deaths).example;
    casualty_list victims = first_deaths(arena, deaths);
    struct fact fact = {
        .kind = wipe_facts,
        .at = LIST_LAST(deaths)->at,
        .event_id = LIST_LAST(deaths)->event_id,
        .story = {{blamed->culprit, blamed->killer}, first->place.name, (int64_t)victims.count},
        .object = {first->persona, first->victim},
        .where = first->place};
    fact.where.is_given = true;
    FOR_EACH (victim, victims) {
        LIST_ADD(arena, fact.fallen, (*victim)->persona);
        if ((*victim)->bot)
            continue;
        if (!fact.humans.count) {
            fact.object = (struct named){(*victim)->persona, (*victim)->victim};
            fact.text = WITH_PARTY;
        }
        LIST_ADD(arena, fact.humans, (*victim)->persona);
    }
    FOR_EACH (death, deaths) {
        id_list onlookers = ids_from_text(arena, (*death)->onlookers);
        FOR_EACH (onlooker, onlookers)
            ids_add_once(arena, &fact.witnesses, *onlooker);
    }
    return fact;
}

static const char *order_of_deaths(struct arena *arena, casualty_list victims, struct choice choice)
{
    struct text order = {.arena = arena};
    text_add(&order, victims.items[0]->victim);
    for (size_t i = 1; i < MIN(victims.count, (size_t)NAMES_LISTED); i++)
        text_addf(
            &order, ", %s",
            line_for(arena, "wipe.order.next", choice,
                     SLOTS({"name", victims.items[i]->victim},
                           {"number", arena_printf(arena, "%" PRId64,
                                                   seconds_between(victims.items[0], victims.items[i]))})));
    if (victims.count > NAMES_LISTED)
        text_addf(&order, ", %s",
                  line_for(arena, "wipe.order.more", choice,
                           SLOTS({"more", arena_printf(arena, "%zu", victims.count - NAMES_LISTED)})));
    return text_string(&order);
}

static const char *pace_topic(int64_t seconds)
{
    if (seconds <= QUICK_SECONDS)
        return "wipe.pace.quick";
    return seconds < SLOW_SECONDS ? "wipe.pace.steady" : "wipe.pace.slow";
}

static const char *role_topic(casualty_list deaths, casualty_list victims, const struct casualty *reader)
{
    size_t own_deaths = 0;
    FOR_EACH (death, deaths)
        own_deaths += (*death)->persona == reader->persona;
    if (own_deaths > 1)
        return "wipe.role.again";
    if (reader == victims.items[0])
        return "wipe.role.first";
    return reader == LIST_LAST(deaths) ? "wipe.role.last" : "wipe.role.middle";
}

static const char *trend_topic(const struct record *record, int64_t seconds)
{
    if (!record->wipes)
        return "wipe.trend.first";
    if (seconds == record->last_seconds)
        return "wipe.trend.same";
    return seconds < record->last_seconds ? "wipe.trend.faster" : "wipe.trend.slower";
}

struct report write_report(struct arena *arena, casualty_list deaths, const struct casualty *reader,
                           const struct record *record)
{
    struct choice choice = {.seed = reader->persona, .turn = (uint64_t)record->reports};
    casualty_list victims = first_deaths(arena, deaths);
    assert(victims.count > 0);
    struct blame blame = assign_blame(deaths);
    const char *killer = blame.example->killer;
    int64_t seconds = seconds_between(deaths.items[0], LIST_LAST(deaths));

    const struct slot *slots = SLOTS({"reader", reader->victim}, {"place", deaths.items[0]->place.name},
                                     {"killer", killer}, {"order", order_of_deaths(arena, victims, choice)},
                                     {"dead", arena_printf(arena, "%zu", victims.count)},
                                     {"share", arena_printf(arena, "%" PRId64, blame.deaths)},
                                     {"deaths", arena_printf(arena, "%zu", deaths.count)},
                                     {"seconds", line_count(arena, seconds, "second")},
                                     {"previous", line_count(arena, record->last_seconds, "second")},
                                     {"number", arena_printf(arena, "%" PRId64, record->wipes + 1)},
                                     {"rematches", line_count(arena, record->rematches, "earlier wipe")},
                                     {"skipped", line_count(arena, record->skipped, "wipe")});

    const struct {
        const char *separator, *topic;
        bool applies;
    } parts[] = {
        {"", "wipe.opening", true},
        {"\n\n", "wipe.order", true},
        {"\n", arena_printf(arena, "wipe.cause.%s", cause_name(blame.example->cause)), true},
        {" ", "wipe.cause.shared", (size_t)blame.deaths < deaths.count},
        {"\n", pace_topic(seconds), true},
        {" ", role_topic(deaths, victims, reader), true},
        {"\n\n", trend_topic(record, seconds), true},
        {" ", "wipe.trend.rematch", record->rematches > 0},
        {" ", "wipe.trend.skipped", record->skipped > 0},
        {"\n\n", "wipe.action", true},
    };
    struct text body = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].applies)
            text_addf(&body, "%s%s", parts[i].separator, line_for(arena, parts[i].topic, choice, slots));
    return (struct report){line_for(arena, "wipe.subject", choice, slots), text_string(&body)};
}
