#include "knowledge/language/proviso.h"

#include "core/error.h"
#include "core/text.h"
#include "knowledge/language/traits.h"

static const char opening[] = "{if ";

/* What stands between the opening and the brace; empty if there is no proviso. */
static size_t conditions_in(const char *wording, const char **conditions)
{
    bool has_proviso = strncmp(wording, opening, strlen(opening)) == 0 && strchr(wording, '}');
    *conditions = has_proviso ? wording + strlen(opening) : wording;
    return has_proviso ? strcspn(*conditions, "}") : 0;
}

const char *after_proviso(const char *wording)
{
    const char *conditions;
    size_t length = conditions_in(wording, &conditions);
    return length ? conditions + length + 1 + strspn(conditions + length + 1, " ") : wording;
}

static bool is_held(const char *condition, size_t length, string_list holding)
{
    FOR_EACH (held, holding)
        if (strlen(*held) == length && strncmp(*held, condition, length) == 0)
            return true;
    return false;
}

bool proviso_holds(const char *wording, string_list holding)
{
    const char *at;
    size_t all = conditions_in(wording, &at);
    bool has_one = false;
    for (const char *end = at + all; at < end;) {
        size_t length = strcspn(at, " /}");
        has_one |= !length || is_held(at, length, holding);
        at += length;
        if (*at != '/' && !has_one)
            return false;
        has_one &= *at++ == '/';
    }
    return true;
}

bool proviso_has_role(const char *wording)
{
    const char *conditions;
    size_t length = conditions_in(wording, &conditions);
    return memmem(conditions, length, "as:", strlen("as:"));
}

bool proviso_is_fleeting(const char *wording)
{
    static const char *fleeting[] = {"friend", "cold", "triumph", "mishap"};
    const char *at;
    size_t all = conditions_in(wording, &at);
    for (const char *end = at + all; at < end; at += strcspn(at, " /}") + 1)
        if (after_prefix(at, "zone:") ||
            is_held(at, strcspn(at, " /}"), (string_list){fleeting, COUNT_OF(fleeting)}))
            return true;
    return false;
}

static bool is_race_or_class(const char *key)
{
    return IS_ONE_OF(key, "human", "orc", "dwarf", "nightelf", "undead", "tauren", "gnome", "troll",
                     "bloodelf", "draenei", "stranger", "warrior", "paladin", "hunter", "rogue", "priest",
                     "deathknight", "shaman", "mage", "warlock", "druid", "adventurer");
}

static bool is_condition(struct arena *arena, const char *word, struct known_conditions known)
{
    const char *role = after_prefix(word, "as:"), *listener = after_prefix(word, "your:"),
               *zone = after_prefix(word, "zone:");
    if (role)
        return known.has_roles &&
               IS_ONE_OF(role, "i", "you", "me", "at-you", "i-you", "you-me", "we", "with");
    if (zone)
        return *zone && text_equal(zone, text_key(arena, zone));
    for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++) {
        const char *key = after_prefix(word, arena_printf(arena, "%s:", trait_kind_names[kind]));
        if (key)
            return known.has_own_traits || trait_with_key(kind, key);
    }
    return is_race_or_class(listener ? listener : word) ||
           IS_ONE_OF(word, "alliance", "horde", "friend", "cold", "dungeon", "outdoors", "triumph", "mishap");
}

int proviso_check(struct arena *arena, const char *wording, struct known_conditions known)
{
    const char *conditions;
    size_t length = conditions_in(wording, &conditions);
    if (memmem(conditions, length, " /", 2) || memmem(conditions, length, "/ ", 2))
        return errorf(-EBADMSG, "a / between conditions takes no space beside it");
    for (char *rest = length ? arena_copy(arena, conditions, length) : NULL; rest;) {
        const char *word = strsep(&rest, " /");
        if (*word && !is_condition(arena, word, known))
            return errorf(
                -EBADMSG,
                "there is no condition '%s' here; they are in lower case, like dwarf, priest or voice:gruff",
                word);
    }
    return *after_proviso(wording) ? 0 : errorf(-EBADMSG, "a wording has only its conditions");
}
