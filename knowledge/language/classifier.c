#include "knowledge/language/classifier.h"

#include "core/random.h"
#include "core/text.h"
#include "knowledge/language/language.h"
#include "knowledge/language/words.h"

#include <linear.h>
#include <math.h>
#include <xxhash.h>

/* Of a whole word's weight. Pieces of words let "repairing" count for "repair". */
#define PIECE 0.3
#define LOOSE_PAIR 0.6

/* Most weights are next to nothing, and would only take memory. */
#define LEAST_WEIGHT 0.02

struct weight {
    uint32_t feature;
    uint32_t label;
    float value;
};

struct feature {
    uint64_t hash;
    double value;
};

typedef LIST_OF(struct feature) feature_list;

/* In every language the examples say {he}, {it} and {there}, so only in English is a pronoun itself. */
static uint64_t exactly(const struct token *token)
{
    if (token->kind == THING_EARLIER && !is_like_english(language_now()))
        return THING_EARLIER | (token->refers_to & THING_ITEM ? THING_ITEM : token->refers_to & THING_PLACE);
    return token->word ? hash_of_word(token->word) : token->kind;
}

/* "How far is {place}" then also teaches "how far is {dungeon}" and "how far is it". */
static uint64_t roughly(const struct token *token)
{
    return token->kind & (NAMED_THINGS | THING_EARLIER) ? UINT64_MAX : exactly(token);
}

static void add_pieces(struct arena *arena, feature_list *features, const char *word)
{
    enum { LETTERS = 4 };
    size_t length = strlen(word);
    for (size_t at = 0; length >= LETTERS && at + LETTERS <= length; at++)
        LIST_ADD(arena, *features,
                 (struct feature){XXH3_64bits_withSeed(word + at, LETTERS, 1 + !at), PIECE});
}

/* Word breaks in a script without spaces shift with what stands around, so each character counts, and each
 * two. */
static void add_ideographs(struct arena *arena, feature_list *features, token_list tokens)
{
    enum { ALONE = 7 };
    uint64_t last = 0;
    FOR_EACH (token, tokens) {
        const char *rest = !token->kind && starts_with_ideograph(token->word) ? token->word : "";
        last = *rest ? last : roughly(token);
        while (*rest) {
            uint64_t character = (uint64_t)text_next_character(&rest);
            LIST_ADD(arena, *features, (struct feature){random_mix(ALONE, character), LOOSE_PAIR});
            LIST_ADD(arena, *features, (struct feature){random_mix(last, character), LOOSE_PAIR});
            last = character;
        }
    }
}

static int by_hash(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Each once, and of length 1 together. */
static feature_list tidied(feature_list features)
{
    LIST_SORT(features, by_hash);
    size_t count = 0;
    double squares = 0;
    FOR_EACH (feature, features) {
        if (count && features.items[count - 1].hash == feature->hash)
            continue;
        squares += feature->value * feature->value;
        features.items[count++] = *feature;
    }
    features.count = count;
    FOR_EACH (feature, features)
        feature->value /= sqrt(squares);
    return features;
}

static feature_list features_of(struct arena *arena, token_list tokens)
{
    enum { SKIPPING = 1, BESIDE_A_THING, EDGE };
    feature_list features = {0};
    unsigned kinds = 0;
    FOR_EACH (token, tokens)
        kinds |= token->kind & ~(unsigned)THING_EARLIER;
    uint64_t last = EDGE, roughly_last = EDGE, roughly_before = EDGE;
    FOR_EACH (token, tokens) {
        LIST_ADD(arena, features, (struct feature){exactly(token), 1});
        LIST_ADD(arena, features, (struct feature){random_mix(last, exactly(token)), LOOSE_PAIR});
        LIST_ADD(arena, features, (struct feature){random_mix(roughly_last, roughly(token)), LOOSE_PAIR});
        LIST_ADD(arena, features,
                 (struct feature){random_mix(roughly_before + SKIPPING, roughly(token)), PIECE});
        if (!token->kind && !starts_with_ideograph(token->word))
            add_pieces(arena, &features, token->word);
        if (!token->kind && kinds)
            LIST_ADD(arena, features,
                     (struct feature){random_mix(kinds + BESIDE_A_THING, exactly(token)), PIECE});
        roughly_before = roughly_last;
        roughly_last = roughly(token);
        last = exactly(token);
    }
    LIST_ADD(arena, features, (struct feature){random_mix(roughly_last, EDGE), LOOSE_PAIR});
    add_ideographs(arena, &features, tokens);
    return tidied(features);
}

/* NULL if no example has it. */
static const uint64_t *known_feature(const struct classifier *classifier, uint64_t hash)
{
    return bsearch(&hash, classifier->features.items, classifier->features.count, sizeof hash, by_hash);
}

/* The first, whose hash is 0, is the bias: every line has it. */
static id_list distinct_features(struct arena *arena, example_lines examples)
{
    AUTO_ARENA struct arena scratch = {0};
    id_list all = {0};
    LIST_ADD(&scratch, all, 0);
    FOR_EACH (example, examples) {
        AUTO_ARENA struct arena own = {0};
        feature_list features = features_of(&own, example->tokens);
        FOR_EACH (feature, features)
            LIST_ADD(&scratch, all, feature->hash);
    }
    ids_sort(all);
    size_t count = 0;
    FOR_EACH (hash, all)
        if (!count || all.items[count - 1] != *hash)
            all.items[count++] = *hash;
    return (id_list){(uint64_t *)arena_copy(arena, all.items, count * sizeof *all.items), count, count};
}

static struct feature_node *nodes_of(struct arena *arena, const struct classifier *classifier,
                                     token_list tokens)
{
    AUTO_ARENA struct arena scratch = {0};
    feature_list features = features_of(&scratch, tokens);
    struct feature_node *nodes = arena_alloc(arena, (features.count + 2) * sizeof *nodes), *node = nodes;
    *node++ = (struct feature_node){1, 1};
    FOR_EACH (feature, features) {
        const uint64_t *known = known_feature(classifier, feature->hash);
        if (known)
            *node++ = (struct feature_node){(int)(known - classifier->features.items) + 1, feature->value};
    }
    node->index = -1;
    return nodes;
}

static void say_nothing(const char *progress)
{
    (void)progress;
}

typedef LIST_OF(struct weight) weight_list;

/* One label at a time, since liblinear would hold a weight for every label and feature at once. */
static void train_label(struct arena *arena, struct problem *problem, example_lines examples, uint32_t label,
                        weight_list *weights)
{
    static const struct parameter parameter = {.solver_type = L2R_L2LOSS_SVC_DUAL, .eps = 0.5, .C = 4};
    for (size_t i = 0; i < examples.count; i++)
        problem->y[i] = examples.items[i].label == label ? 1 : -1;
    struct model *model = train(problem, &parameter);
    for (int feature = 0; feature < problem->n; feature++) {
        double value = model->w[feature] * model->label[0];
        if (fabs(value) >= LEAST_WEIGHT)
            LIST_ADD(arena, *weights, (struct weight){(uint32_t)feature, label, (float)value});
    }
    free_and_destroy_model(&model);
}

static void file_by_feature(struct arena *arena, struct classifier *classifier, weight_list weights)
{
    classifier->starts = arena_alloc(arena, (classifier->features.count + 1) * sizeof *classifier->starts);
    classifier->weights = arena_alloc(arena, weights.count * sizeof *classifier->weights);
    FOR_EACH (weight, weights)
        classifier->starts[weight->feature]++;
    for (size_t i = 1; i <= classifier->features.count; i++)
        classifier->starts[i] += classifier->starts[i - 1];
    FOR_EACH (weight, weights)
        classifier->weights[--classifier->starts[weight->feature]] = *weight;
}

static uint64_t digest_of(example_lines examples)
{
    uint64_t digest = 0;
    FOR_EACH (example, examples) {
        digest = random_mix(digest, example->label);
        FOR_EACH (token, example->tokens)
            digest =
                random_mix(digest, XXH64(token->word, token->word ? strlen(token->word) : 0, token->kind));
    }
    return digest;
}

/* A written classifier is this, its features, its starts and its weights, and then zeros up to a multiple
 * of 8. */
struct written {
    uint64_t digest, features, weights;
};

static size_t size_of(const struct written *head)
{
    return sizeof *head + head->features * sizeof(uint64_t) + (head->features + 1) * sizeof(uint32_t) +
           head->weights * sizeof(struct weight);
}

void classifier_write(const struct classifier *classifier, FILE *file)
{
    struct written head = {classifier->digest, classifier->features.count,
                           classifier->starts[classifier->features.count]};
    fwrite(&head, sizeof head, 1, file);
    fwrite(classifier->features.items, sizeof(uint64_t), head.features, file);
    fwrite(classifier->starts, sizeof(uint32_t), head.features + 1, file);
    fwrite(classifier->weights, sizeof(struct weight), head.weights, file);
    fwrite(&(uint64_t){0}, 1, -size_of(&head) % sizeof(uint64_t), file);
}

static bool take_trained(struct classifier *classifier)
{
    for (char *at = trained_start; (uintptr_t)at < (uintptr_t)trained_end;) {
        struct written *head = (void *)at;
        at += roundup(size_of(head), sizeof(uint64_t));
        if (head->digest != classifier->digest)
            continue;
        classifier->features = (id_list){(void *)(head + 1), head->features, head->features};
        classifier->starts = (void *)(classifier->features.items + head->features);
        classifier->weights = (void *)(classifier->starts + head->features + 1);
        return true;
    }
    return false;
}

void classifier_train(struct arena *arena, struct classifier *classifier, example_lines examples,
                      size_t labels)
{
    *classifier = (struct classifier){labels, digest_of(examples)};
    if (take_trained(classifier))
        return;
    classifier->features = distinct_features(arena, examples);
    AUTO_ARENA struct arena scratch = {0};
    struct problem problem = {.l = (int)examples.count,
                              .n = (int)classifier->features.count,
                              .bias = -1,
                              .y = arena_alloc(&scratch, examples.count * sizeof(double)),
                              .x = arena_alloc(&scratch, examples.count * sizeof(struct feature_node *))};
    for (size_t i = 0; i < examples.count; i++)
        problem.x[i] = nodes_of(&scratch, classifier, examples.items[i].tokens);

    set_print_string_function(say_nothing);
    // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): liblinear shuffles with rand(), and the result must repeat
    srand(1);
    weight_list weights = {0};
    for (size_t label = 0; label < labels; label++)
        train_label(&scratch, &problem, examples, (uint32_t)label, &weights);
    file_by_feature(arena, classifier, weights);
}

float *classifier_scores(struct arena *arena, const struct classifier *classifier, token_list tokens)
{
    float *scores = arena_alloc(arena, classifier->labels * sizeof *scores);
    for (const struct feature_node *node = nodes_of(arena, classifier, tokens); node->index > 0; node++)
        for (uint32_t i = classifier->starts[node->index - 1]; i < classifier->starts[node->index]; i++)
            scores[classifier->weights[i].label] += classifier->weights[i].value * (float)node->value;
    return scores;
}
