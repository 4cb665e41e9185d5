#include "io/scene/values.h"

#include <stdlib.h>
#include <string.h>

#include "io/formula/formula.h"
#include "io/formula/keyframes.h"
#include "io/formula/postfix.h"
#include "io/scene/memory.h"
#include "io/scene/unknown_keys.h"
#include "io/yaml/typos.h"

static bool expected(Binder *b, const Key *key, const Node *node, const char *what) {
    return node_fail(node, b->errors, "'%s' must be %s, not %s", key->name, what,
                     node_describe(node).text);
}

static bool in_range(const Range *r, double x) {
    return !r || (r->open ? r->low < x && x < r->high : r->low <= x && x <= r->high);
}

static bool is_auto(const char *text) {
    return text && text_is_word(text, strlen(text), "auto");
}

static int variables_of(const Binder *b, const Key *key) {
    return b->dimensions == 2 ? key->variables & ~USES_Z : key->variables;
}

static ShortText number_wanted(const Binder *b, const Key *key) {
    ShortText phrase;
    text_format(phrase.text, sizeof phrase.text, "a %s number%s%s",
                key->type == KEY_COUNT ? "whole" : "finite",
                key->variables ? " or a formula of " : "",
                formula_variables_text(variables_of(b, key)).text);
    return phrase;
}

static bool compile_for_engine(Binder *b, const Node *node, Formula *formula) {
    WispError cause = {0};
    FormulaStep *steps = formula_to_postfix(formula->text, &cause);
    return steps
               ? (formula->program = scene_own(b->scene, steps, free, &b->errors->failure)) != NULL
               : node_forward_error(node, b->errors, &cause);
}

/* `formula` is NULL where the key allows no variables. */
static bool bind_formula(Binder *b, const Key *key, const Node *node, double *value,
                         const Formula **formula) {
    Quantity q;
    WispError cause = {0};
    if (!formula_parse(node->text, variables_of(b, key), node_place(node).text, &q, &cause))
        return cause.status != WISP_BAD_INPUT
                   ? node_forward_error(node, b->errors, &cause)
                   : node_fail(node, b->errors, "'%s' must be %s, not %s: %s", key->name,
                               number_wanted(b, key).text, node_describe(node).text, cause.message);
    *value = q.value;
    if (!formula || !q.formula)
        return true;
    *formula = scene_own(b->scene, (Formula *)q.formula, formula_free, &b->errors->failure);
    return *formula && (!key->runs_on_engine || compile_for_engine(b, node, (Formula *)*formula));
}

static bool bind_keyframes(Binder *b, const Key *key, const Node *map, int components,
                           double *values, const Formula **formulas);

static bool is_keyframes(const Key *key, const Node *node) {
    return node->kind == NODE_MAP && key->variables & USES_TIME;
}

static bool bind_number(Binder *b, const Key *key, const Node *node, double *value,
                        const Formula **formula) {
    if (is_keyframes(key, node))
        return bind_keyframes(b, key, node, 0, value, formula);
    if (is_auto(key->default_text) && is_auto(node->text)) {
        *value = (double)NAN;
        return true;
    }
    if (node->kind != NODE_TEXT)
        return expected(b, key, node, number_wanted(b, key).text);
    if (!text_to_number(node->text, value) && !bind_formula(b, key, node, value, formula))
        return false;
    if (!isfinite(*value) || (key->type == KEY_COUNT && *value != floor(*value)))
        return expected(b, key, node, number_wanted(b, key).text);
    return (formula && *formula) || in_range(key->range, *value) ||
           expected(b, key, node, range_text(key->range).text);
}

static bool bind_count(Binder *b, const Key *key, const Node *node, int *value) {
    double number;
    if (!bind_number(b, key, node, &number, NULL))
        return false;
    *value = isnan(number) ? SCENE_UNSET : (int)number;
    return true;
}

static bool refuse_length(Binder *b, const Key *key, const Node *node, int components) {
    const bool is_size = node == b->size, list = node->kind == NODE_LIST;
    const Node *split =
        list && node->count > components ? typos_find_split_number(node, true) : NULL;
    if (list && !split && b->size && !key->always_3d && node->count == 2)
        split = typos_find_split_number(b->size, false); /* [1,5, 1] was meant to be 2D */
    if (split)
        return typos_fail_decimal_comma(split, split->next, b->errors);
    return expected(b, key, node,
                    is_size || (!b->knows_dimensions && !key->always_3d)
                        ? "a list of 2 or 3 numbers"
                    : components == 2 ? "a list of 2 numbers in a 2D scene"
                                      : "a list of 3 numbers");
}

static bool bind_vector(Binder *b, const Key *key, const Node *node, double *value) {
    const int components = key_components(key, b->dimensions);
    const bool is_sure = b->knows_dimensions || key->always_3d;
    if (is_keyframes(key, node))
        return bind_keyframes(b, key, node, components, value, key_formulas(key, value));
    if (node->kind != NODE_LIST || (node->count != components && (is_sure || node->count != 2)))
        return refuse_length(b, key, node, components);
    const Node *split = typos_find_split_number(node, false);
    const Formula **formula = key_formulas(key, value);
    bool ok = true;
    for (const Node *item = node->first; item; item = item->next) {
        double number;
        if (item == split && key->range && text_to_number(item->text, &number) &&
            !in_range(key->range, number))
            return typos_fail_decimal_comma(split, split->next, b->errors);
        ok &= bind_number(b, key, item, value++, formula ? formula++ : NULL);
    }
    if (split)
        node_warn(split, b->warnings,
                  "%.30s,%.30s is read as two numbers; if it is one, decimals take a point",
                  split->text, split->next->text);
    return ok && is_sure;
}

static bool bind_text(Binder *b, const Key *key, const Node *node, const char **value) {
    if (node->kind != NODE_TEXT || !*node->text)
        return expected(b, key, node, "text");
    for (const char *c = node->text; *c; c++)
        if ((unsigned char)*c < ' ')
            return expected(b, key, node, "text with no control characters");
    *value = scene_copy_text(b->scene, node->text, &b->errors->failure);
    return *value != NULL;
}

static bool bind_choice(Binder *b, const Key *key, const Node *node, int *value) {
    Suggestion guess = {.word = node->text};
    char choices[256] = "";
    for (int n = 0; key->choices[n]; n++) {
        if (text_is_word(node->text, strlen(node->text), key->choices[n])) {
            *value = n;
            return true;
        }
        suggestion_consider(&guess, key->choices[n]);
        const char *joint = key->choices[n + 1] ? ", " : " or ";
        text_append(choices, sizeof choices, "%s%s", n ? joint : "", key->choices[n]);
    }
    return node_fail(node, b->errors, "'%s' must be %s, not %s%s", key->name, choices,
                     node_describe(node).text, suggestion_hint(&guess).text);
}

/* One of `keys`: a time, and a number or, if there are `components`, a vector. Each component goes
 * `stride` after the last. */
static bool bind_keyframe(Binder *b, const Key *key, const Node *pair, int components,
                          Keyframe *frame, int64_t stride) {
    const Key time = {"keys", .type = KEY_NUMBER},
              plain = {key->name, .range = key->range, .type = components ? KEY_VECTOR : KEY_NUMBER,
                       .always_3d = key->always_3d};
    double t = 0, values[3] = {0};
    if (pair->kind != NODE_LIST || pair->count != 2)
        return node_fail(pair, b->errors, "a keyframe is [time, %s], not %s",
                         components == 0   ? "value"
                         : components == 2 ? "[x, y]"
                                           : "[x, y, z]",
                         node_describe(pair).text);
    if (!bind_value(b, &time, pair->first, &t) || !bind_value(b, &plain, pair->first->next, values))
        return false;
    for (int n = 0; n < 3; n++)
        frame[n * stride] = (Keyframe){t, values[n]};
    return true;
}

/* Keyframes that never change are a constant. */
static bool make_curve(Binder *b, const Node *map, const Keyframe *frames, int count, int ease,
                       double *value, const Formula **formula) {
    bool changes = false;
    for (int n = 1; n < count; n++)
        changes |= frames[n].value != frames->value;
    WispError *failure = &b->errors->failure;
    *value = changes ? 0 : frames->value;
    return !changes ||
           (*formula = scene_own(
                b->scene, keyframes_new(frames, count, (Ease)ease, node_place(map).text, failure),
                free, failure)) != NULL;
}

static bool bind_keyframes(Binder *b, const Key *key, const Node *map, int components,
                           double *values, const Formula **formulas) {
    static const Key members[] = {{.name = "keys"}, {"ease", .choices = ease_names}, {0}};
    const int errors = b->errors->count;
    scene_report_unknown_keys(&(Key){.keys = members, .title = "keyframes"}, (Node *)map,
                              b->errors);
    const Node *list = node_child(map, "keys"), *named = node_child(map, "ease");
    int ease = EASE_LINEAR, count = 0;
    if (b->errors->count > errors || (named && !bind_choice(b, &members[1], named, &ease)))
        return false;
    if (!list || list->kind != NODE_LIST || list->count == 0 || map->count > 1 + !!named)
        return node_fail(list ? list : map, b->errors,
                         "keyframes need 'keys' once, as a list of [time, value]");
    Keyframe *frames = scene_calloc(b->scene, list->count, 3 * sizeof *frames, &b->errors->failure);
    bool ok = frames != NULL;
    for (const Node *pair = list->first; ok && pair; pair = pair->next, count++)
        ok = bind_keyframe(b, key, pair, components, frames + count, list->count) &&
             (count == 0 || frames[count].time > frames[count - 1].time ||
              node_fail(pair, b->errors, "the times of keyframes must rise"));
    for (int64_t n = 0; ok && n < (components ? components : 1); n++)
        ok = make_curve(b, map, frames + n * count, count, ease, values + n, formulas + n);
    return ok;
}

/* A list, or one choice alone. */
static bool bind_choices(Binder *b, const Key *key, const Node *node, void *value) {
    const bool list = node->kind == NODE_LIST;
    bool ok = true;
    uint64_t bits = 0;
    for (const Node *item = list ? node->first : node; item && !error_list_should_stop(b->errors);
         item = list ? item->next : NULL) {
        int choice = 0;
        ok &= bind_choice(b, key, item, &choice);
        bits |= (uint64_t)1 << choice;
    }
    key_set_bits(key, value, bits);
    return ok;
}

static bool bind_points(Binder *b, const Key *key, const Node *node, SceneList *value) {
    if (node->kind != NODE_LIST || node->count < 3)
        return expected(b, key, node, "a list of at least 3 points");
    double *next = value->items =
        scene_calloc(b->scene, node->count, sizeof(double[2]), &b->errors->failure);
    for (const Node *point = node->first; next && point; point = point->next, value->count++) {
        if (point->kind != NODE_LIST || point->count != 2)
            return node_fail(point, b->errors, "a point is [x, y], not %s",
                             node_describe(point).text);
        for (const Node *number = point->first; number; number = number->next)
            if (!bind_number(b, key, number, next++, NULL))
                return false;
    }
    return next != NULL;
}

bool bind_value(Binder *b, const Key *key, const Node *node, void *value) {
    if (!typos_check_characters(node, b->errors))
        return false;
    switch (key->type) {
    case KEY_NUMBER:
        return bind_number(b, key, node, value, key_formulas(key, value));
    case KEY_COUNT:
        return bind_count(b, key, node, value);
    case KEY_VECTOR:
        return bind_vector(b, key, node, value);
    case KEY_POINTS:
        return bind_points(b, key, node, value);
    case KEY_TEXT:
        return bind_text(b, key, node, value);
    case KEY_CHOICE:
        return bind_choice(b, key, node, value);
    default:
        return bind_choices(b, key, node, value);
    }
}

void bind_default(Binder *b, const Key *key, void *value) {
    if (key->type == KEY_SECTION) {
        for (const Key *inner = key->keys; inner->name; inner++)
            bind_default(b, inner, (char *)value + inner->offset);
    } else if (key->type == KEY_VECTOR || key->type == KEY_NUMBER) {
        for (int n = 0; n < key_components(key, b->dimensions); n++)
            ((double *)value)[n] = key_default(key, n);
    } else if (key->default_text) {
        const Node node = {NODE_TEXT, key->default_text, key->default_text, .source = ""};
        bind_value(b, key, &node, value);
    } else if (key->type == KEY_CHOICES) {
        key_set_bits(key, value, NO_CHOICES);
    } else if (key->type != KEY_LIST && key->type != KEY_POINTS && key->type != KEY_TEXT) {
        *(int *)value = SCENE_UNSET; /* a Shape starts with its kind */
    }
}
