/* A question that a handler answers with rows. One declaration gives the command, the route, the plain table
 * on the site, the `.hs` verb and the question to a bot. A look-up changes nothing. */
#pragma once

#include "core/db/catalog.h"
#include "pipeline/event.h"
#include "pipeline/settings/settings.h"

struct answer; /* these three are in knowledge/ */
struct inquiry;
struct notice;
struct handler;
struct invocation;

enum param_type { PARAM_SWITCH, PARAM_TEXT, PARAM_NUMBER, PARAM_CHARACTER };

/* An option, or with no `help` the argument. In a route, both go by their names. */
struct param {
    const char *name;
    enum param_type type;
    const char *shown; /* its value in the help: "NAME"; for an argument also "[ID]" or "CREATURE..." */
    const char *help;
};
#define PARAMS(...) ARRAY_OF(struct param, __VA_ARGS__)
#define CHARACTER_ARGUMENT              \
    {                                   \
        "name", PARAM_CHARACTER, "NAME" \
    }
#define ALL_OPTION                               \
    {                                            \
        "all", PARAM_SWITCH, NULL, "all of them" \
    }
#define YES_OPTION                              \
    {                                           \
        "yes", PARAM_SWITCH, NULL, "do not ask" \
    }
#define LIMIT_OPTION                                    \
    {                                                   \
        "limit", PARAM_NUMBER, "N", "at most this many" \
    }

enum cell_style {
    AS_IS,
    AS_MONEY,
    AS_PERCENT,
    AS_TIME,
    AS_STATE, /* coloured by its first word, such as done, pending or failed */
};

struct column {
    const char *title, *key;
    enum cell_style style;
};
#define TABLE_COLUMNS(...) ARRAY_OF(struct column, __VA_ARGS__)

struct example {
    const char *rest, *help; /* what follows the command's name, and what that does */
};
#define EXAMPLES(...) ARRAY_OF(struct example, __VA_ARGS__)

struct given {
    const char *name, *text;
};
typedef LIST_OF(struct given) given_list;

struct asking {
    struct db *db;
    struct arena *arena;
    const struct settings *settings;
    int64_t now;
    struct view view; /* which rows, and whether for the public */
    given_list given; /* a switch that is on has "" */
    /* The character argument; in the game, the player who asks, unless they name another. Else NULL. */
    const struct character *who;
    const char *argument;          /* as it was typed, or "" */
    const struct handler *handler; /* these two are what is asked */
    const struct lookup *lookup;
};

enum reach {
    ON_COMMAND_LINE = 1,
    ON_SITE = 2,
    FOR_GMS = 4,           /* only a GM may use its verb */
    NEVER_LOST = 8,        /* its verb is obeyed over the rate limit, and after an outage */
    ASKED_OF_ONE_BOT = 16, /* its question is not answered by a bot who merely overhears it */
};

struct lookup {
    const char *name; /* "feed list" is the command, and feed/list the route */
    const char *help;
    unsigned reach;
    const struct param *params;
    int64_t usual_limit; /* on the command line, which then takes --limit. 0 for all rows */
    const struct column *columns;
    const char *if_empty;

    /* One of these gives the rows: an array of objects or one object; or a catalog, if they may be very many.
     * -ESRCH is "there is no such thing", and -EINVAL wrong usage. */
    int (*run)(const struct asking *asking, json_t **rows);
    int (*list)(const struct asking *asking, struct catalog *catalog);

    const char *about,
        *section; /* for `hearsay help`: a few words on the name's first word, and its heading */
    const struct example *examples;
    int (*print)(const struct invocation *call, json_t *rows); /* for people, if a table will not do */

    /* `.hs VERB`. Without `tell`, the rows are read out by their columns. */
    const char *verb;
    int (*tell)(struct notice *notice, const struct asking *asking);

    /* What a player asks a bot: a few words that their line holds, or the heading of examples in the
     * handler's questions.txt. Without `answer`, the bot says the first rows. */
    const char *question;
    int (*answer)(const struct inquiry *inquiry, struct answer *answer);
    /* The kinds of thing that `answer` asks thing_asked for. A line with others is not answered. */
    unsigned heeds;
};
#define LOOKUPS(...) ARRAY_OF(struct lookup, __VA_ARGS__)

/* NULL or 0 if it was not given. */
const char *given_text(given_list given, const char *name);
int64_t given_number(given_list given, const char *name);

/* Every handler's look-ups, each with its handler. */
struct offered_lookup {
    const struct handler *handler;
    const struct lookup *lookup;
};
typedef LIST_OF(struct offered_lookup) lookup_list;
lookup_list lookups_of(struct arena *arena, const struct handler *const *handlers);

/* NULL if it takes none. */
const struct param *argument_of(const struct lookup *lookup);

/* "feed/list", and the name of the argument if that must be given, or NULL. */
const char *route_of(struct arena *arena, const struct lookup *lookup);
const char *needed_by(const struct lookup *lookup);

/* Runs asking->lookup, and gives all its rows. */
MUST_CHECK int lookup_rows(const struct asking *asking, json_t **rows);

/* How one handler reads what another keeps. -ESRCH if no handler has a look-up of that name. */
MUST_CHECK int lookup_by_name(struct asking asking, const char *name, json_t **rows);

/* A member of a row: as it is, and in words that are safe for a terminal or for chat. */
const char *member_text(const json_t *object, const char *key);
int64_t member_number(const json_t *object, const char *key);
const char *member_words(struct arena *arena, const json_t *object, const char *key, enum cell_style style);
