/* Reads who is wanted. */
#include "pool/profile/sections.h"

#include <limits.h>

enum { LONGEST_NAME = 12 };

void role_set_label(struct arena *arena, const struct role *role)
{
    pb_slot *slot = role->slot;
    const char *noun = slot->class_id ? class_name((int)slot->class_id) : "bot";
    struct text label = {.arena = arena};
    text_addf(&label, "%s %s", *noun == 'a' ? "an" : "a", noun);
    if (slot->most_level)
        text_addf(&label, " of level %u", slot->least_level);
    if (slot->most_level > slot->least_level)
        text_addf(&label, " to %u", slot->most_level);
    slot->label = arena_strdup(arena, role->name ? role->name : text_string(&label));
}

/* A number, or [least, most]. */
static int read_span(struct node node, int lowest, int highest, int *least, int *most)
{
    if (!json_is_array(node.json)) {
        TRY(node_integer(node, lowest, highest, least));
        *most = *least;
        return 0;
    }
    if (json_array_size(node.json) != 2)
        return node_refuse(node, "expected a number or [least, most]");
    TRY(node_integer(node_item(node, 0), lowest, highest, least));
    return node_integer(node_item(node, 1), *least, highest, most);
}

static int read_name(struct node entry, const struct profile *profile, struct role *role)
{
    struct node name = node_member(entry, "name");
    TRY(node_text(name, LONGEST_NAME, &role->name));
    if (json_object_size(entry.json) > 1)
        return node_refuse(name, "an entry with a name takes no other key");
    FOR_EACH (other, profile->roles)
        if (other->name &&
            text_equal(text_fold(entry.arena, other->name), text_fold(entry.arena, role->name)))
            return node_refuse(name, "%s is at %s already", role->name, other->path);
    return 0;
}

static int read_kind(struct node entry, const struct profile *profile, struct role *role)
{
    struct node class = node_member(entry, "class"), level = node_member(entry, "level"),
                above = node_member(entry, "above_bounty");
    if (json_is_integer(class.json))
        TRY(read_class(class, arena_printf(entry.arena, "%lld", json_integer_value(class.json)),
                       &role->slot->class_id));
    else if (json_is_string(class.json))
        TRY(read_class(class, json_string_value(class.json), &role->slot->class_id));
    else if (class.json)
        return node_refuse(class, "expected a class, such as \"priest\"");

    int least = 0, most = 0;
    TRY(read_span(level, 1, HIGHEST_LEVEL, &least, &most));
    role->slot->least_level = (uint32_t)least;
    role->slot->most_level = (uint32_t)most;
    role->goes_by_bounty = above.json;
    if (!above.json)
        return class.json || level.json ? 0 : node_refuse(entry, "expected a name, a class or a level");
    if (level.json)
        return node_refuse(above, "give this or \"level\", not both");
    TRY(require_hunt(above, profile));
    return read_span(above, -HIGHEST_LEVEL, HIGHEST_LEVEL, &role->least_above, &role->most_above);
}

static int read_entry(struct node entry, size_t most_bots, struct profile *profile)
{
    struct role role = {.slot = PB_NEW(entry.arena, plan__slot), .path = entry.path};
    uint32_t count = 1;
    TRY(node_object(entry, STRINGS("name", "class", "level", "above_bounty", "count")));
    TRY(json_object_get(entry.json, "name") ? read_name(entry, profile, &role)
                                            : read_kind(entry, profile, &role));
    TRY(node_count(node_member(entry, "count"), 1, INT_MAX, &count));
    if (profile->roles.count + count > most_bots)
        return node_refuse(entry, "this makes %zu bots, and pool.match_bots and pool.max_bots allow %zu",
                           profile->roles.count + count, most_bots);
    role_set_label(entry.arena, &role);
    for (; count; count--) {
        role.slot = pb_copy(entry.arena, role.slot);
        LIST_ADD(entry.arena, profile->roles, role);
    }
    return 0;
}

int read_roster(struct node roster, size_t most_bots, struct profile *profile)
{
    TRY(node_required(roster));
    if (!json_array_size(roster.json))
        return node_refuse(roster, "expected a list of one entry or more");
    for (size_t i = 0; i < json_array_size(roster.json); i++)
        TRY(read_entry(node_item(roster, i), most_bots, profile));
    LIST_OF(pb_slot *) slots = {0};
    FOR_EACH (role, profile->roles)
        LIST_ADD(roster.arena, slots, role->slot);
    profile->plan->slots = slots.items;
    profile->plan->n_slots = slots.count;
    return 0;
}
