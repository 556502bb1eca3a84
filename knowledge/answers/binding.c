#include "knowledge/answers/binding.h"

#include "knowledge/answers/conditions.h"
#include "knowledge/language/glossary.h"

struct part {
    struct mention mention;
    bool is_origin;   /* "from Goldshire" */
    bool is_aside;    /* "or Hogger", or something in another clause that need not bear on the question */
    bool is_joined;   /* the former */
    bool is_excluded; /* "not in Elwynn" */
};

struct parts {
    LIST_OF(struct part) named;
    unsigned referred; /* the kinds that a word such as "he" can stand for */
    unsigned favoured; /* the kind that it likeliest does, or 0 */
    bool may_be_now;   /* it has a word such as "this" */
};

static struct mention mention_of(struct arena *arena, struct thing thing)
{
    struct mention mention = {.kind = thing.kind};
    LIST_ADD(arena, mention.things, thing);
    return mention;
}

static struct parts parts_of(struct arena *arena, const struct question *question)
{
    const struct language *language = question->book->language;
    struct parts parts = {.may_be_now = question_has(question, "present")};
    FOR_EACH (token, question->tokens) {
        const struct token *before = token;
        while (before > question->tokens.items && is_listed((--before)->word, language, language->the))
            continue;
        bool is_outside = !is_in_clause(question, token),
             is_where = token->kind & (THING_PLACE | THING_DUNGEON);
        if (!token->kind || (is_outside && (token->kind == THING_EARLIER || token->kind == THING_NUMBER)))
            continue;
        bool is_joined = !is_outside && parts.named.count &&
                         LIST_LAST(parts.named).mention.kind == token->kind &&
                         has_role(question->book, before->word, "joining");
        if (is_where && parts.named.count && before > question->tokens.items &&
            has_role(question->book, before->word, "goal") &&
            (before[-1].kind & (THING_PLACE | THING_DUNGEON) ||
             (language->is_unspaced && LIST_LAST(parts.named).mention.kind & (THING_PLACE | THING_DUNGEON))))
            LIST_LAST(parts.named).is_origin = true; /* "Telredor to Shattrath" */
        if (token->kind == THING_EARLIER)
            parts.referred |= token->mention->things.items->id;
        else
            LIST_ADD(arena, parts.named,
                     (struct part){*token->mention,
                                   is_where && has_role(question->book, before->word, "origin"),
                                   is_outside ? token->mention->is_loose || !is_where : is_joined, is_joined,
                                   token->kind != THING_NUMBER && is_excluded(question, token)});
    }
    if (question_has(question, "somebody") || (parts.referred && !(parts.referred & THING_PLACE)))
        parts.favoured = THING_CREATURE;
    if (question_has(question, "errand"))
        parts.favoured = THING_QUEST;
    return parts;
}

/* "I am a level 20 mage in Westfall" narrows nothing, and nor does the name of a listener. A number is how
 * many the asker wants or has, wherever it could not be a level. */
static bool goes_without_saying(const struct inquiry *inquiry, const struct mention *mention,
                                const struct part *subject)
{
    const struct thing *thing = mention->things.items;
    switch (thing ? thing->kind : 0) {
    case THING_CLASS:
        return (int)thing->id == inquiry->asker.class_id;
    case THING_NUMBER:
        return true;
    case THING_PLACE:
        return inquiry->spot && is_in_site(&inquiry->world->geography, *inquiry->spot, thing->site);
    case THING_DUNGEON:
        return inquiry->spot && inquiry->spot->map == thing->id;
    case THING_QUEST:
        return subject && is_wanted(&inquiry->log, *thing) &&
               (!subject->mention.is_part || !subject->mention.things.count ||
                is_wanted(&inquiry->log, subject->mention.things.items[0]));
    default:
        return mention->kind == THING_CHARACTER;
    }
}

/* "Thelsamar in Loch Modan", or one name twice. */
static bool repeats(const struct mention *mention, const struct part *subject)
{
    const struct thing *thing = mention->things.items,
                       *meant = subject ? subject->mention.things.items : NULL;
    if (!thing || !meant || thing->kind != meant->kind)
        return false;
    return text_equal(thing->name, meant->name) ||
           (thing->kind == THING_PLACE && meant->site->zone && meant->site->zone->site == thing->site);
}

/* "It" is what was asked of rather than what the answer brought up, unless it is being looked for. */
static const struct thing *earlier_thing(const struct thread *thread, const struct ability *ability,
                                         unsigned kinds)
{
    const struct thing *asked = ability->flags & POINTS ? NULL : first_thing(thread->asked, kinds);
    const struct thing *latest = first_thing(thread->about, kinds);
    return asked && latest && asked->kind != latest->kind ? first_thing(thread->about, asked->kind) : latest;
}

/* Only a list of zones or of dungeons can leave one out, and only a route can do without a flight. */
static bool can_exclude(const struct ability *ability, const struct mention *mention)
{
    if (!mention->things.count)
        return false;
    if (text_equal(ability->intent, "route"))
        return mention->kind == THING_SERVICE && text_equal(mention->things.items->name, "flight");
    return mention->kind == THING_PLACE
               ? text_equal(ability->intent, "zone")
               : mention->kind == THING_DUNGEON && IS_ONE_OF(ability->intent, "dungeon", "heroics", "raids");
}

static bool bind_to(const struct inquiry *inquiry, struct question *question, const struct ability *ability,
                    struct parts parts, const struct part *subject)
{
    mention_list qualifiers = {0};
    thing_list passed_over = question->passed_over;
    const struct mention *second = NULL;
    unsigned given = 0;
    FOR_EACH (part, parts.named) {
        enum thing_kind kind = part->mention.kind;
        if (part->is_excluded && can_exclude(ability, &part->mention)) {
            LIST_ADD(inquiry->arena, passed_over, part->mention.things.items[0]);
            continue;
        }
        if (part->is_excluded && (!part->is_aside || part == subject))
            return false;
        if (part->is_joined && part - 1 == subject && !repeats(&part->mention, subject))
            second = (void *)arena_copy(inquiry->arena, &part->mention, sizeof part->mention);

        if (part == subject || repeats(&part->mention, subject) ||
            (part->is_aside &&
             (part->mention.is_loose || kind & given || (subject && kind == subject->mention.kind))))
            continue;
        if (kind & ability->qualifiers && !(kind & given & WORLD_THINGS))
            LIST_ADD(inquiry->arena, qualifiers, part->mention);
        else if (!part->is_aside && !goes_without_saying(inquiry, &part->mention, subject))
            return false;
        given |= kind;
    }

    /* "Any inn there", "what do you think of him". */
    unsigned open =
        parts.referred & ability->qualifiers & ~given &
        (parts.referred & THING_ITEM && ability->subject ? 0 : THING_PLACE | THING_DUNGEON | THING_CHARACTER);
    const struct thing *earlier =
        !subject || subject->mention.to ? first_thing(inquiry->thread.about, open) : NULL;
    if (earlier && (!parts.may_be_now || !(parts.referred & THING_ITEM)))
        LIST_ADD(inquiry->arena, qualifiers, mention_of(inquiry->arena, *earlier));
    else if (!subject && parts.referred &&
             (!(parts.referred & THING_ITEM) || (!parts.may_be_now && question_has(question, "distant") &&
                                                 IS_ONE_OF(ability->intent, "level", "after", "about"))))

        return false;
    question->follows_thread = earlier || (subject && !subject->mention.to);
    question->ability = ability;
    question->qualifiers = qualifiers;
    question->passed_over = passed_over;
    question->second = second;

    question->subject =
        subject ? (void *)arena_copy(inquiry->arena, &subject->mention, sizeof subject->mention) : NULL;
    return true;
}

/* What is named in the question's own clause comes first, and a town before its zone. */
static bool bind_named_subject(const struct inquiry *inquiry, struct question *question,
                               ability_list abilities, struct parts parts, bool is_aside)
{
    for (int is_origin = 0; is_origin <= 1; is_origin++) {
        FOR_EACH (ability, abilities) {
            FOR_EACH (part, parts.named) {
                bool is_wider = false;
                FOR_EACH (other, parts.named)
                    is_wider |= other > part && repeats(&part->mention, other);
                if (part->is_aside == is_aside && part->is_origin == is_origin && !is_wider &&
                    part->mention.kind & (*ability)->subject &&
                    bind_to(inquiry, question, *ability, parts, part))
                    return true;
            }
        }
    }
    return false;
}

static bool bind_earlier_subject(const struct inquiry *inquiry, struct question *question,
                                 ability_list abilities, struct parts parts)
{
    unsigned kinds = 0;
    bool needs_subject = true;
    FOR_EACH (ability, abilities) {
        kinds |= (*ability)->subject;
        if (!(*ability)->subject) {
            needs_subject = false;
            kinds |= parts.referred ? (*ability)->qualifiers & THING_PLACE : 0;
        }
    }
    /* A bare "quests?" after a place is about that place, but "what should we do" is not. */
    bool is_bare = question->tokens.count <= 2 && text_equal(question->intent, "advice") &&
                   first_thing(inquiry->thread.asked, THING_PLACE | THING_DUNGEON);
    parts.referred |= is_bare ? THING_PLACE | THING_DUNGEON : 0;
    bool is_optional = IS_ONE_OF(question->intent, "advice", "service", "ruler") || question->term;
    if (!abilities.count || (!parts.referred && !needs_subject && (parts.may_be_now || is_optional)))
        return false;
    FOR_EACH (part, parts.named)
        if (part->mention.kind & (THING_CHARACTER | kinds) && !part->is_origin && !part->is_aside)
            return false;
    kinds &= parts.referred ? parts.referred : ~0U;
    if (parts.referred & THING_PLACE && !(parts.referred & THING_ITEM) &&
        !(abilities.items[0]->flags & POINTS))
        kinds &= THING_PLACE | THING_DUNGEON; /* "there" is a creature only when it is looked for */
    parts.favoured &= kinds;

    const struct thing *thing = first_thing(inquiry->thread.about, kinds & parts.favoured);
    const struct thing *latest = first_thing(inquiry->thread.about, kinds);
    thing = !thing && !parts.referred && latest && latest->kind == THING_CREATURE && latest->npc->boss_of
                ? latest
                : thing;
    thing = thing ? thing : earlier_thing(&inquiry->thread, abilities.items[0], kinds);
    if (is_bare && first_thing(inquiry->thread.asked, THING_PLACE))
        return bind_to(inquiry, question, LIST_LAST(abilities), parts, NULL);
    FOR_EACH (ability, abilities)
        if (thing && thing->kind & (*ability)->subject &&
            bind_to(inquiry, question, *ability, parts, &(struct part){mention_of(inquiry->arena, *thing)}))
            return true;
    return false;
}

static bool bind(const struct inquiry *inquiry, struct question *question, struct parts parts)
{
    ability_list abilities = abilities_for(inquiry, question->intent);
    bool needs_subject = abilities.count && LIST_LAST(abilities)->subject;
    if (bind_named_subject(inquiry, question, abilities, parts, false) ||
        ((needs_subject || parts.referred) &&
         bind_named_subject(inquiry, question, abilities, parts, true)) ||
        bind_earlier_subject(inquiry, question, abilities, parts))
        return true;
    FOR_EACH (ability, abilities)
        if (!(*ability)->subject && bind_to(inquiry, question, *ability, parts, NULL))
            return true;
    return false;
}

/* With the things of the last question, from `first` on, unless the line has another of their kind. */
static bool bind_as_before(const struct inquiry *inquiry, struct question *question, struct parts parts,
                           size_t first)
{
    const struct thread *thread = &inquiry->thread;
    struct parts all = {0};
    unsigned kinds = 0;
    FOR_EACH (part, parts.named) {
        LIST_ADD(inquiry->arena, all.named, *part);
        kinds |= part->mention.kind;
    }
    for (size_t i = first; i < thread->asked.count; i++)
        if (!(thread->asked.items[i].kind & kinds))
            LIST_ADD(inquiry->arena, all.named,
                     (struct part){mention_of(inquiry->arena, thread->asked.items[i]), i > 0});
    struct question again = *question;
    again.intent = thread->intent;
    again.term = kinds & (THING_SERVICE | THING_PROFESSION) ? NULL : thread->term;
    if (!thread->intent || !bind(inquiry, &again, all))
        return false;
    *question = again;
    question->follows_thread = true;
    return true;
}

static bool bind_again(const struct inquiry *inquiry, struct question *question, struct parts parts)
{
    const struct part *new = parts.named.items;
    if (!new || !inquiry->thread.intent)
        return false;
    ability_list abilities = abilities_for(inquiry, inquiry->thread.intent);
    bool replaces_subject = false;
    FOR_EACH (ability, abilities)
        replaces_subject |=
            (*ability)->subject & new->mention.kind && !new->is_origin && !(new->mention.kind == THING_CLASS);
    if (bind_as_before(inquiry, question, parts, replaces_subject) ||
        bind_as_before(inquiry, question, parts, SIZE_MAX))
        return true;
    question->intent = "whereabouts";
    return bind(inquiry, question, parts);
}

bool question_bind(const struct inquiry *inquiry, struct question *question)
{
    struct parts parts = parts_of(inquiry->arena, question);
    bool is_just_a_name = question->tokens.count == 1 && parts.named.count && inquiry->thread.asked.count &&
                          inquiry->thread.asked.items->kind == parts.named.items->mention.kind;
    if (text_equal(question->intent, "again") ||
        (is_just_a_name && text_equal(question->intent, "whereabouts")))
        return bind_again(inquiry, question, parts);
    if (!text_equal(question->intent, "more"))
        return bind(inquiry, question, parts);
    question->passed_over = inquiry->thread.told;
    return bind_as_before(inquiry, question, parts, 0);
}

/* The one choice that has the most of the line's words, or NULL. */
static const struct thing *choice_named(const struct inquiry *inquiry, const struct question *question)
{
    const struct thing *best = NULL;
    size_t most = 0;
    FOR_EACH (choice, inquiry->thread.choices) {
        static const char *const ordinals[] = {"first", "second", "third"};
        word_row name = words_in(
            inquiry->arena, arena_printf(inquiry->arena, "%s %s", choice->name, local_name(choice->name)));
        size_t place = (size_t)(choice - inquiry->thread.choices.items), count = 0;
        FOR_EACH (word, question->words)
            count += (word->length > 2 && !is_listed(word->plain, language_now(), language_now()->the) &&
                      row_holds(name, word, 1)) ||
                     (place < COUNT_OF(ordinals) && has_role(question->book, word->plain, ordinals[place]));
        best = count > most ? choice : count == most ? NULL : best;
        most = MAX(most, count);
    }
    return best;
}

bool question_resume(const struct inquiry *inquiry, struct question *question)
{
    thing_list choices = inquiry->thread.choices;
    bool is_another_question = question->aim == ASKS && question->subject && question->tokens.count > 2;
    if (!choices.items || !choices.count || is_another_question)
        return false;
    const struct thing *chosen = choices.count == 1 && text_equal(question->intent, "talk.yes")
                                     ? choices.items
                                     : choice_named(inquiry, question);
    struct parts parts = {0};
    if (chosen)
        LIST_ADD(inquiry->arena, parts.named, (struct part){mention_of(inquiry->arena, *chosen)});
    else if (question->tokens.items && question->tokens.count == 1 &&
             question->tokens.items->kind == choices.items->kind)
        parts = parts_of(inquiry->arena, question);
    return parts.named.count && bind_as_before(inquiry, question, parts, 1);
}
