/* What a question's subject names, and the question back when that is unclear. */
#include "knowledge/answers/subjects.h"

#include "knowledge/answers/directions.h"
#include "knowledge/answers/spelling.h"
#include "knowledge/world/quests.h"

enum { MOST_CHOICES = 3, NEARBY_YARDS = 300 };

static struct name_matches follow_link(const struct inquiry *inquiry, enum kind_of_name kind)
{
    const struct question *question = &inquiry->question;
    const struct world *world = inquiry->world;
    const void *thing = NULL;
    if (kind == ITEM_NAME && question->linked_item)
        thing = map_get(&world->items_by_entry, KEY(question->linked_item));
    if (kind == QUEST_NAME && question->linked_quest)
        thing = map_get(&world->quests_by_id, KEY(question->linked_quest));
    struct name_matches found = {.likeness = thing ? EXACT : UNLIKE};
    if (thing)
        LIST_ADD(inquiry->arena, found.entries, (struct name_entry){.words = "", .thing = thing});
    return found;
}

/* "Where is Ratchet" is not about a Ratchet Bruiser, nor "the Fargodeep Mine" about the quest of that name.
 */
static bool is_a_place(const struct inquiry *inquiry, enum kind_of_name kind, enum likeness likeness)
{
    if (inquiry->question.intent != ASKS_WHEREABOUTS || (kind == NPC_NAME && likeness >= FORM))
        return false;
    enum likeness as_a_place =
        names_find_whole(inquiry->arena, &inquiry->world->geography.area_names, inquiry->question.subject)
            .likeness;
    return as_a_place >= FORM || (kind != NPC_NAME && as_a_place >= likeness);
}

/* "Narnia" is a word of its own, and no typo of Narina. */
static bool is_another_word(const struct inquiry *inquiry, enum likeness likeness)
{
    return likeness < PART &&
           is_english_or_famous(inquiry->arena, without_article(inquiry->question.subject));
}

struct name_matches look_up_subject(const struct inquiry *inquiry, enum kind_of_name kind, bool is_likeliest)
{
    const struct question *question = &inquiry->question;
    const struct world *world = inquiry->world;
    if (question->linked_item || question->linked_quest)
        return follow_link(inquiry, kind);

    const name_index *index = kind == NPC_NAME    ? &world->npc_names
                              : kind == ITEM_NAME ? &world->item_names
                                                  : &world->quest_names;
    struct name_matches found = {0};
    if (question->subject_and_rest && !text_equal(question->subject_and_rest, question->subject))
        found = names_opening(inquiry->arena, index, question->subject_and_rest, strlen(question->subject));
    if (!found.likeness)
        found = (is_likeliest ? names_find : names_find_whole)(inquiry->arena, index, question->subject);
    bool is_mistaken = found.likeness && (is_another_word(inquiry, found.likeness) ||
                                          is_a_place(inquiry, kind, found.likeness));
    return is_mistaken ? (struct name_matches){0} : found;
}

struct candidate {
    const struct name_entry *entry;
    double effort;
};

static int by_nearness(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return a->effort != b->effort ? COMPARE(a->effort, b->effort) : COMPARE(a->entry, b->entry);
}

static bool is_stocked(const struct inquiry *inquiry, const struct item *item)
{
    const struct world *world = inquiry->world;
    enum intent intent = inquiry->question.intent;
    int32_t entry = (int32_t)item->entry;
    return (intent != ASKS_DROPPER && stock_with(world->wares, entry).count) ||
           (intent != ASKS_SELLER &&
            (stock_with(world->loot, entry).count || stock_with(world->shared_loot, entry).count));
}

/* False if there would be nothing to say about it. */
static bool weigh(const struct inquiry *inquiry, enum kind_of_name kind, struct candidate *candidate)
{
    const void *thing = candidate->entry->thing;
    if (kind == ITEM_NAME)
        return is_stocked(inquiry, thing);
    struct sighting sighting = {0};
    if (kind == NPC_NAME)
        sighting = sight(inquiry, thing, false);
    else if (!((const struct quest *)thing)->is_defunct)
        sighting = sight_nearest(inquiry, contacts_for(inquiry, thing), false);
    candidate->effort = sighting.effort;
    return sighting.npc;
}

static bool is_nearby(const struct inquiry *inquiry, const struct npc *npc)
{
    struct sighting sighting = sight(inquiry, npc, false);
    return sighting.npc && sighting.yards <= NEARBY_YARDS;
}

/* The end of the name, in a word that nobody would use for anything else. */
static bool is_surname(const struct inquiry *inquiry, const struct name_entry *entry)
{
    const char *typed = without_article(inquiry->question.subject), *last = strrchr(entry->words, ' ');
    const char *last_typed = strrchr(typed, ' ') ? strrchr(typed, ' ') + 1 : typed;
    return last && text_equal(last + 1, last_typed) && !is_english_or_famous(inquiry->arena, last_typed);
}

/* "Dughan" will do for Marshal Dughan, who is one of a kind, and "Mike" for a Mike Miller who is nearby.
 * "Hedge" will not for a Hedge Bandit, nor any one word for a quest or an item. */
static bool is_enough(const struct inquiry *inquiry, enum kind_of_name kind, const struct name_entry *entry)
{
    if (kind != NPC_NAME)
        return text_words(without_article(inquiry->question.subject)) > 1;
    const struct npc *npc = entry->thing;
    return npc->spots.count == 1 && (is_nearby(inquiry, npc) || is_surname(inquiry, entry));
}

/* A creature that stands nowhere is no rival for part of a name. */
static bool is_clear(const struct inquiry *inquiry, enum kind_of_name kind, struct name_matches found)
{
    const char *words = NULL;
    FOR_EACH (entry, found.entries) {
        if (kind == NPC_NAME && found.likeness == PART && !((const struct npc *)entry->thing)->spots.count)
            continue;
        if ((words && !text_equal(entry->words, words)) ||
            (found.likeness == PART && !is_enough(inquiry, kind, entry)))
            return false;
        words = entry->words;
    }
    return true;
}

bool is_surely_meant(const struct inquiry *inquiry, enum kind_of_name kind, struct name_matches found)
{
    if (found.likeness != PART)
        return found.likeness != UNLIKE;
    if (kind != NPC_NAME)
        return is_clear(inquiry, kind, found);
    FOR_EACH (entry, found.entries)
        if (is_nearby(inquiry, entry->thing) || is_surname(inquiry, entry))
            return true;
    return false;
}

bool ask_which(const struct inquiry *inquiry, enum kind_of_name kind, struct name_matches found,
               struct answer *answer)
{
    if (is_clear(inquiry, kind, found))
        return false;
    LIST_OF(struct candidate) candidates = {0};
    FOR_EACH (entry, found.entries) {
        struct candidate candidate = {.entry = entry};
        if (weigh(inquiry, kind, &candidate))
            LIST_ADD(inquiry->arena, candidates, candidate);
    }
    LIST_SORT(candidates, by_nearness);

    const char *names[MOST_CHOICES], *choices = NULL;
    size_t count = 0;
    FOR_EACH (candidate, candidates) {
        bool is_new = count < MOST_CHOICES;
        for (size_t i = 0; is_new && i < count; i++)
            is_new = !text_equal(names[i], candidate->entry->name);
        if (is_new)
            names[count++] = candidate->entry->name;
    }
    for (size_t i = 0; i < count; i++)
        choices = answer_join(inquiry, choices, names[i], i, count);
    answer->asks_back = count > 0;
    answer->offered = count == 1 ? names[0] : NULL;
    if (count)
        answer_say(inquiry, answer, count == 1 ? "answer.which.one" : "answer.which",
                   SLOTS({"name", choices}, {"choices", choices}));
    return true;
}
