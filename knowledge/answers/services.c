/* Where to find a service or a trainer, and what trainers have next. */
#include "knowledge/answers/guide.h"

#include "knowledge/world/goods.h"
#include "knowledge/world/services.h"
#include <math.h>

/* In yards: how much further one would walk to keep out of a zone so far above one's level. */
static double danger_at(const struct inquiry *inquiry, struct spot spot)
{
    enum { SAFE_LEVELS_ABOVE = 10, YARDS_A_LEVEL = 200 };
    const struct geography *geography = &inquiry->world->geography;
    const struct zone *zone = zone_at(geography, spot);
    int excess = zone ? (zone->level + zone->top_level) / 2 - inquiry->asker.level - SAFE_LEVELS_ABOVE : 0;
    return excess <= 0 || (inquiry->spot && zone_at(geography, *inquiry->spot) == zone)
               ? 0
               : excess * YARDS_A_LEVEL;
}

struct need {
    const char *key; /* of a service or a profession */
    int class_id;    /* for a class trainer */
    int32_t lesson;  /* that they have to teach, or 0 */
};

/* "Mining trainer" names a profession and a service, and "where do I repair" implies one. */
static struct need need_of(const struct inquiry *inquiry)
{
    const struct question *question = &inquiry->question;
    const struct thing *class = thing_asked(question, THING_CLASS),
                       *goods = thing_asked(question, THING_GOODS);
    const struct thing *service = thing_asked(question, THING_SERVICE),
                       *trade = thing_asked(question, THING_PROFESSION);
    FOR_EACH (mention, question->qualifiers)
        if (mention->kind == THING_SERVICE && IS_ONE_OF(service->name, "trainer", "vendor"))
            service = mention->things.items;
    struct need need = {question->term, class ? (int)class->id : inquiry->asker.class_id};
    if (service && (!need.key || !IS_ONE_OF(service->name, "trainer", "vendor")))
        need.key = service->name;
    if (IS_ONE_OF(need.key, "portal", "flight") && question_has(question, "learning"))
        need.key = text_equal(need.key, "portal") ? "portals" : "flying";
    if (trade)
        need.key = !service || text_equal(service->name, "trainer") ? trade->name : NULL;
    else if (!need.key && class)
        need.key = "trainer";
    need.lesson = goods ? goods_named(goods->name)->lesson : 0;
    if (goods && IS_ONE_OF(need.key, "trainer", "weapons"))
        need.key = need.lesson || text_equal(goods->name, "weapons") ? "weapons"
                   : text_equal(goods->name, "mounts")               ? "riding"
                                                                     : NULL;
    need.lesson = text_equal(need.key, "weapons") ? need.lesson : 0;
    return need;
}

static bool serves(const struct inquiry *inquiry, const struct npc *npc, struct need need)
{
    return (!text_equal(need.key, "trainer") || npc->trains_class == need.class_id) &&
           (!npc->trains_race || npc->trains_race == inquiry->asker.race) &&
           (!need.lesson || lesson_of(npc, need.lesson));
}

/* 0 if it is not known. */
static int last_lesson(const struct npc *trainer)
{
    int level = 0;
    FOR_EACH (lesson, trainer->lessons)
        level = MAX(level, lesson->level);
    return level;
}

/* Whoever is past every lesson gets one of those who teach the last. */
static struct sighting best_servant(const struct inquiry *inquiry, struct need need, bool *is_nearest)
{
    struct sighting best = {0}, outgrown = {0};
    double least_yards = INFINITY;
    npc_list servants = need.key ? world_servants(inquiry->world, need.key) : (npc_list){0};
    FOR_EACH (npc, servants) {
        struct sighting sighting =
            serves(inquiry, *npc, need) ? sight(inquiry, *npc, true) : (struct sighting){0};
        if (!sighting.npc || !is_within_reach(inquiry, sighting.spot))
            continue;
        int last = text_equal(need.key, "trainer") && need.class_id == inquiry->asker.class_id
                       ? last_lesson(*npc)
                       : 0;
        if (last && last < inquiry->asker.level) {
            if (!outgrown.npc || last > last_lesson(outgrown.npc) ||
                (last == last_lesson(outgrown.npc) && is_nearer(sighting, outgrown)))
                outgrown = sighting;
            continue;
        }
        least_yards = fmin(least_yards, sighting.yards);
        if (is_nearer(sighting, best))
            sighting.effort += danger_at(inquiry, sighting.spot);
        keep_nearer(&best, sighting);
    }

    /* On another map, in a zone that was asked for, or if a nearer was passed over, "nearest" would not do.
     */
    *is_nearest = best.npc && isfinite(best.yards) && best.yards <= least_yards && !inquiry->within &&
                  !inquiry->question.passed_over.count;
    return best.npc ? best : outgrown;
}

/* A town stands for its zone, so the nearest to it may be a long way off. */
static bool is_out_of_town(const struct inquiry *inquiry, struct spot spot)
{
    enum { OUTSKIRTS = 500 };
    const struct site *town =
        inquiry->within && inquiry->within->kind == THING_PLACE ? inquiry->within->site : NULL;
    return town && town->zone && town->is_placed && !is_zone(town) &&
           spot_distance(town->spot, spot) > OUTSKIRTS;
}

int locate_service(const struct inquiry *inquiry, struct answer *answer)
{
    struct need need = need_of(inquiry);
    if (IS_ONE_OF(need.key, "boat", "zeppelin", "tram", "portal"))
        return locate_crossing(inquiry, answer, need.key);
    if (text_equal(need.key, "vendor") && thing_asked(&inquiry->question, THING_GOODS) &&
        !inquiry->question.term)
        return name_sellers(inquiry, answer);
    bool is_nearest;
    struct sighting best = best_servant(inquiry, need, &is_nearest);
    bool is_elsewhere = best.npc && is_out_of_town(inquiry, best.spot);
    if (best.npc && !is_elsewhere) {
        const char *name = answer_sighting(inquiry, answer, best)->name;
        SAY(best.npc->is_object ? "answer.service.object"
            : is_nearest        ? "answer.service.nearest"
                                : "answer.service.any",
            {"npc", name}, {"way", answer_way(inquiry, answer, name, best.spot)});
        return 0;
    }

    /* With no row, since it is not what was asked for. */
    struct inquiry anywhere = *inquiry;
    anywhere.within = NULL;
    bool is_there = inquiry->within && inquiry->spot && is_within(inquiry, *inquiry->spot);
    if (is_elsewhere || (is_there && (best = best_servant(&anywhere, need, &is_nearest)).npc))
        SAY("answer.service.elsewhere", {"place", inquiry->within->name},
            {"npc", answer_mention(inquiry, answer, npc_thing(best.npc))},
            {"way", answer_way(&anywhere, answer, best.npc->name, best.spot)});
    return 0;
}

static const struct npc *fullest_trainer(const struct world *world, int class_id)
{
    const struct npc *fullest = NULL;
    npc_list trainers = world_servants(world, "trainer");
    FOR_EACH (npc, trainers)
        if ((*npc)->trains_class == class_id &&
            (*npc)->lessons.count > (fullest ? fullest->lessons.count : 0))
            fullest = *npc;
    return fullest;
}

int tell_lessons(const struct inquiry *inquiry, struct answer *answer)
{
    enum { MOST_NAMED = 5 };
    const struct thing *class = thing_asked(&inquiry->question, THING_CLASS);
    int class_id = class ? (int)class->id : inquiry->asker.class_id, next = INT32_MAX;
    const struct npc *trainer = fullest_trainer(inquiry->world, class_id);
    if (!trainer)
        return 0;
    int after = inquiry->asker.level - (thing_asked(&inquiry->question, THING_NUMBER) != NULL);
    FOR_EACH (lesson, trainer->lessons)
        next = lesson->level > after ? MIN(next, lesson->level) : next;
    int64_t count = 0, cost = 0;
    string_list names = {0};
    FOR_EACH (lesson, trainer->lessons) {
        const char *name = lesson->level == next
                               ? map_get(&inquiry->world->spell_names, KEY((uint64_t)lesson->spell))
                               : NULL;
        count += lesson->level == next;
        cost += lesson->level == next ? lesson->cost : 0;
        if (name && names.count < MOST_NAMED && !strings_have(names, name))
            LIST_ADD(inquiry->arena, names, name);
    }
    const char *calling = line_word(inquiry->arena, class_name(class_id));
    LIST_ADD(inquiry->arena, answer->rows, (struct answer_row){calling});
    SAY(!count        ? "answer.lessons.none"
        : names.count ? "answer.lessons.named"
                      : "answer.lessons",
        {"class", calling}, {"level", figure(inquiry, count ? next : last_lesson(trainer))},
        {"lessons", line_count(inquiry->arena, count, "lesson")}, {"cost", line_money(inquiry->arena, cost)},
        {"spells", answer_list(inquiry, names, "answer.and")});
    return 0;
}

int tell_riding(const struct inquiry *inquiry, struct answer *answer)
{
    enum { NORTHREND = 571 };
    static const struct {
        const char *term, *service;
        int32_t spell;
    } skills[] = {{"riding", "riding", RIDING},
                  {"fast", "riding", FAST_RIDING},
                  {"flying", "flying", FLYING},
                  {"swift", "flying", SWIFT_FLYING},
                  {"cold", "cold flying", COLD_FLYING}};
    const struct thing *place = inquiry->within, *service = thing_asked(&inquiry->question, THING_SERVICE);
    const char *term = inquiry->question.term ? inquiry->question.term : "riding";
    if (question_has(&inquiry->question, "fast") && IS_ONE_OF(term, "riding", "flying"))
        term = text_equal(term, "riding") ? "fast" : "swift";
    if ((place && place->site->spot.map == NORTHREND && text_equal(term, "flying")) ||
        (service && text_equal(service->name, "cold flying")))
        term = "cold";
    struct inquiry anywhere = *inquiry;
    anywhere.within = NULL;
    for (size_t i = 0; i < COUNT_OF(skills); i++) {
        bool is_nearest;
        struct sighting trainer =
            text_equal(skills[i].term, term)
                ? best_servant(&anywhere, (struct need){skills[i].service, .lesson = skills[i].spell},
                               &is_nearest)
                : (struct sighting){0};
        if (!trainer.npc)
            continue;
        const struct lesson *lesson = lesson_of(trainer.npc, skills[i].spell);
        const char *name = answer_sighting(inquiry, answer, trainer)->name;
        SAY("answer.riding", {"skill", WORDS(arena_printf(inquiry->arena, "answer.riding.%s", term), {0})},
            {"level", figure(inquiry, lesson->level)}, {"cost", line_money(inquiry->arena, lesson->cost)},
            {"npc", name}, {"way", answer_way(&anywhere, answer, name, trainer.spot)});
    }
    return 0;
}
