#include "knowledge/language/wording.h"

#include "core/text.h"
#include "knowledge/language/genders.h"
#include "knowledge/language/grammar.h"
#include "knowledge/language/proviso.h"

#include <ctype.h>

bool next_brace(const char *text, struct brace *brace)
{
    const char *start = strchr(text, '{'), *close = start ? strchr(start, '}') : NULL;
    if (!close)
        return false;
    size_t length = strcspn(start + 1, ":}");
    *brace = (struct brace){start, close + 1, start + 1, length,
                            start[1 + length] == ':' ? start + 2 + length : NULL};
    return true;
}

bool is_about_us(const struct brace *brace)
{
    return after_prefix(brace->slot, "me:") || after_prefix(brace->slot, "you:");
}

static const char *form_at(struct arena *arena, const char *forms, size_t place)
{
    for (; place && forms[strcspn(forms, "/}")] == '/'; place--)
        forms = strchr(forms, '/') + 1;
    return arena_copy(arena, forms, strcspn(forms, "/}"));
}

const char *form_for(struct arena *arena, const struct brace *brace, const char *value)
{
    bool is_number = value && isdigit((unsigned char)*value);
    return form_at(arena, brace->forms,
                   is_number ? plural_form(language_now(), strtoll(value, NULL, 10))
                             : gender_of(value) == FEMALE);
}

const char *wording_words(struct arena *arena, const char *wording)
{
    enum { MOST_FORMS = 3 };
    struct text words = {.arena = arena};
    bool has_forms = true;
    for (size_t place = 0; place < MOST_FORMS && has_forms; place++) {
        const char *rest = after_proviso(wording);
        has_forms = false;
        for (struct brace brace; next_brace(rest, &brace); rest = brace.end) {
            text_add_bytes(&words, rest, (size_t)(brace.start - rest));
            text_add(&words, brace.forms ? form_at(arena, brace.forms, place) : " ");
            has_forms |= brace.forms != NULL;
        }
        text_addf(&words, "%s ", rest);
    }
    return text_string(&words);
}
