/* One run of a story: a row of hearsay_stories. Its handler says what should be in the game, as directions
 * for the script and a profile for the pool. Both undo their part once the row is no longer live. */
#pragma once

#include "knowledge/world/geography.h"
#include "pipeline/batch.h"

/* Of all live episodes together. The script holds the limit on creatures too. */
enum { MOST_STORY_BOTS = 10, MOST_STORY_CREATURES = 30 };

#define FIRST_STEP "beginning"

/* What has come of its profile. */
enum troupe { TROUPE_NONE, TROUPE_WANTED, TROUPE_COMING, TROUPE_READY, TROUPE_GONE };

struct note {
    const char *key, *text;
};

struct episode {
    uint64_t id;
    const char *kind;
    struct character human; /* whom it is for. The name is NULL if they have been deleted */
    const char *town;       /* where it does damage, or NULL */
    bool is_live;
    const char *state, *reason; /* the reason may be NULL */
    int64_t started_at, stepped_at, tended_at;
    LIST_OF(struct note) notes;
    const char *directions; /* docs/reference/stories.md has the format; NULL for none */

    const char *profile; /* see episode_hire */
    int bots;            /* that it has, or will ask for */
    enum troupe troupe;
    const char *troupe_note; /* why it is gone */

    const char *as_loaded;
};

typedef LIST_OF(struct episode) episode_list;

/* Those of one kind, or with NULL all. With `locks`, inside a transaction that may store them. */
MUST_CHECK int episodes_live(struct db *db, struct arena *arena, const char *kind, bool locks,
                             episode_list *episodes);

/* Writes it if it is new or has changed. */
MUST_CHECK int episode_store(struct batch *batch, struct episode *episode);

/* When the human's last of this kind began, or NEVER. With `note`, only those that have that note count. */
MUST_CHECK int episode_last_began(struct batch *batch, const struct character *human, const char *kind,
                                  const char *note, int64_t *at);

static inline bool episode_is(const struct episode *episode, const char *state)
{
    return text_equal(episode->state, state);
}

void episode_step(struct episode *episode, const char *state, int64_t at);
void episode_end(struct episode *episode, const char *outcome, const char *reason, int64_t at);

/* Asks the pool for a match, or with NULL gives its bots back. Takes the profile's reference. */
void episode_hire(struct arena *arena, struct episode *episode, json_t *profile);
json_t *profile_point(struct spot spot);

/* "MAP X Y Z" in whole yards, for directions and notes; and back. */
const char *direction_spot(struct arena *arena, struct spot spot);
struct spot spot_of_direction(const char *text);

/* NULL or 0 if there is no such note. */
const char *note_text(const struct episode *episode, const char *key);
int64_t note_number(const struct episode *episode, const char *key);
void note_set(struct arena *arena, struct episode *episode, const char *key, const char *text);
void note_set_number(struct arena *arena, struct episode *episode, const char *key, int64_t number);

/* A bot, without its level. */
void note_set_bot(struct arena *arena, struct episode *episode, const char *key, const struct character *bot);
struct character note_bot(const struct episode *episode, const char *key);

/* {id, kind, state, …} of the live ones and the latest others, newest first; or with an id, of that one. */
MUST_CHECK int episodes_describe(struct db *db, uint64_t id, int64_t limit, json_t **rows);

/* The spawns that it keeps out of the running game. */
id_list episode_damage(struct arena *arena, const struct episode *episode);
