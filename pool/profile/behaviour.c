/* Reads how each class fights, as the plan's styles. */
#include "pool/profile/sections.h"

enum { USUAL_REST_BELOW = 50 };

static int read_habits(struct node node, pb_behaviour *behaviour)
{
    TRY(node_object(node, STRINGS("pulls", "range", "rest_below", "loots")));
    TRY(node_switch(node_member(node, "pulls"), &behaviour->pulls));
    TRY(node_yards(node_member(node, "range"), 0, FARTHEST_ATTACK, &behaviour->range));
    TRY(node_count(node_member(node, "rest_below"), 0, 100, &behaviour->rest_below));
    return node_switch(node_member(node, "loots"), &behaviour->loots);
}

static int by_class(const void *a, const void *b)
{
    return COMPARE((*(pb_style *const *)a)->class_id, (*(pb_style *const *)b)->class_id);
}

int read_behaviour(struct node behaviour, pb_plan *plan)
{
    struct arena *arena = behaviour.arena;
    if (behaviour.json && !json_is_object(behaviour.json))
        return node_refuse(behaviour, "expected an object, with \"default\" and classes for keys");
    pb_style *usual = PB_NEW(arena, plan__style);
    usual->behaviour = PB_NEW(arena, communication__behaviour);
    usual->behaviour->pulls = usual->behaviour->loots = true;
    usual->behaviour->rest_below = USUAL_REST_BELOW;
    if (json_object_get(behaviour.json, "default"))
        TRY(read_habits(node_member(behaviour, "default"), usual->behaviour));

    LIST_OF(pb_style *) styles = {0};
    LIST_ADD(arena, styles, usual);
    const char *key;
    json_t *value;
    json_object_foreach (behaviour.json, key, value) {
        if (text_equal(key, "default"))
            continue;
        struct node node = node_member(behaviour, key);
        pb_style *style = pb_copy(arena, usual);
        if (read_class(node, key, &style->class_id) < 0)
            return errorf(-EBADMSG, "%s; or \"default\"", error_message());
        FOR_EACH (other, styles)
            if ((*other)->class_id == style->class_id)
                return node_refuse(node, "this class is given twice");
        TRY(read_habits(node, style->behaviour));
        LIST_ADD(arena, styles, style);
    }
    LIST_SORT(styles, by_class);
    plan->styles = styles.items;
    plan->n_styles = styles.count;
    return 0;
}
