#include "io/scene_bind.h"

#include <string.h>

#include "io/formula.h"
#include "io/scene_keys.h"

typedef struct {
    Scene *scene;
    int dimensions, model;
    WispError *error;
} Binder;

/* In every function here, `value` is where the key's value goes and `node` is what the scene
 * gives for it. */

static Phrase describe(const Node *node) {
    Phrase phrase;
    if (node->kind == NODE_TEXT)
        text_format(phrase.text, sizeof phrase.text, "'%.60s'", node->text);
    else if (node->kind == NODE_LIST)
        text_format(phrase.text, sizeof phrase.text, "a list of %d", node->count);
    else
        text_format(phrase.text, sizeof phrase.text,
                    node->kind == NODE_MAP ? "a section" : "empty");
    return phrase;
}

static bool expected(Binder *b, const Key *key, const Node *node, const char *what) {
    return node_fail(node, b->error, "'%s' must be %s, not %s", key->name, what,
                     describe(node).text);
}

static bool in_range(const Range *r, double x) {
    return !r || (r->open ? r->low < x && x < r->high : r->low <= x && x <= r->high);
}

static bool is_auto(const char *text) {
    return text && strcmp(text, "auto") == 0;
}

static int variables_of(const Binder *b, const Key *key) {
    return b->dimensions == 2 ? key->variables & ~OF_Z : key->variables;
}

static Phrase number_wanted(const Binder *b, const Key *key) {
    Phrase phrase;
    text_format(phrase.text, sizeof phrase.text, "a %s number%s%s",
                key->type == KEY_COUNT ? "whole" : "finite",
                key->variables ? " or a formula of " : "",
                variables_text(variables_of(b, key)).text);
    return phrase;
}

/* `formula` is NULL where the key allows no variables. */
static bool bind_formula(Binder *b, const Key *key, const Node *node, double *value,
                         const Formula **formula) {
    Quantity q;
    WispError cause = {0};
    if (!formula_parse(node->text, variables_of(b, key), node_place(node).text, &q, &cause))
        return error_set(b->error, cause.status, "%s: '%s' must be %s, not %s: %s",
                         node_place(node).text, key->name, number_wanted(b, key).text,
                         describe(node).text, cause.message);
    *value = q.value;
    if (!formula || !q.formula)
        return true;
    *formula = scene_own(b->scene, (Formula *)q.formula, formula_free, b->error);
    return *formula != NULL;
}

static bool bind_number(Binder *b, const Key *key, const Node *node, double *value,
                        const Formula **formula) {
    if (is_auto(key->fallback) && is_auto(node->text)) {
        *value = (double)NAN;
        return true;
    }
    if (node->kind != NODE_TEXT)
        return expected(b, key, node, number_wanted(b, key).text);
    if (!text_to_number(node->text, value) && !bind_formula(b, key, node, value, formula))
        return false;
    if (!isfinite(*value) || (key->type == KEY_COUNT && *value != floor(*value)))
        return expected(b, key, node, number_wanted(b, key).text);
    return in_range(key->range, *value) || expected(b, key, node, range_text(key->range).text);
}

static bool bind_count(Binder *b, const Key *key, const Node *node, int *value) {
    double number;
    if (!bind_number(b, key, node, &number, NULL))
        return false;
    *value = isnan(number) ? SCENE_UNSET : (int)number;
    return true;
}

static bool bind_vector(Binder *b, const Key *key, const Node *node, double *value) {
    const int components = key_components(key, b->dimensions);
    if (node->kind != NODE_LIST || node->count != components)
        return expected(b, key, node,
                        components == 2 ? "a list of 2 numbers in a 2D scene"
                                        : "a list of 3 numbers");
    const Formula **formula = key_formulas(key, value);
    for (const Node *item = node->first; item; item = item->next)
        if (!bind_number(b, key, item, value++, formula ? formula++ : NULL))
            return false;
    return true;
}

static bool bind_text(Binder *b, const Key *key, const Node *node, const char **value) {
    if (node->kind != NODE_TEXT || !*node->text)
        return expected(b, key, node, "text");
    for (const char *c = node->text; *c; c++)
        if ((unsigned char)*c < ' ')
            return expected(b, key, node, "text with no control characters");
    *value = scene_copy_text(b->scene, node->text, b->error);
    return *value != NULL;
}

static bool bind_choice(Binder *b, const Key *key, const Node *node, int *value) {
    Guess guess = {.word = node->text};
    char choices[256] = "";
    for (int n = 0; key->choices[n]; n++) {
        if (strcmp(node->text, key->choices[n]) == 0) {
            *value = n;
            return true;
        }
        guess_offer(&guess, key->choices[n]);
        const char *joint = key->choices[n + 1] ? ", " : " or ";
        text_append(choices, sizeof choices, "%s%s", n ? joint : "", key->choices[n]);
    }
    return node_fail(node, b->error, "'%s' must be %s, not %s%s", key->name, choices,
                     describe(node).text, guess_hint(&guess).text);
}

/* A list, or one choice alone. */
static bool bind_choices(Binder *b, const Key *key, const Node *node, int *value) {
    const bool list = node->kind == NODE_LIST;
    *value = 0;
    for (const Node *item = list ? node->first : node; item; item = list ? item->next : NULL) {
        int choice = 0;
        if (!bind_choice(b, key, item, &choice))
            return false;
        *value |= 1 << choice;
    }
    return true;
}

static bool bind_key(Binder *b, const Key *key, const Node *node, void *value);

/* The value of a key that the scene leaves out. */
static void set_default(Binder *b, const Key *key, void *value) {
    if (key->type == KEY_SECTION) {
        for (const Key *inner = key->keys; inner->name; inner++)
            set_default(b, inner, (char *)value + inner->offset);
    } else if (key->type == KEY_VECTOR || key->type == KEY_NUMBER) {
        for (int n = 0; n < key_components(key, b->dimensions); n++)
            ((double *)value)[n] = key_fallback(key, n);
    } else if (key->fallback) {
        bind_key(b, key, &(Node){.kind = NODE_TEXT, .text = key->fallback, .source = ""}, value);
    } else if (key->type != KEY_LIST && key->type != KEY_TEXT) {
        *(int *)value = SCENE_UNSET; /* a Shape starts with its kind */
    }
}

static bool unknown_key(Binder *b, const Key *section, const Node *name) {
    Guess guess = {.word = name->text};
    char hint[256] = "; it takes";
    for (const Key *key = section->keys; key->name; key++) {
        guess_offer(&guess, key->name);
        text_append(hint, sizeof hint, "%s %s", key == section->keys ? "" : ",", key->name);
    }
    return node_fail(name, b->error, "unknown key %s in %s%s%s", describe(name).text,
                     section->title, guess.nearest ? guess_hint(&guess).text : hint,
                     section->keys->name ? "" : " none");
}

static bool bind_entry(Binder *b, const Key *section, const Node *map, const Node *entry,
                       char *value) {
    const Key *key = section->keys;
    while (key->name && strcmp(key->name, entry->key->text) != 0)
        key++;
    if (!key->name)
        return unknown_key(b, section, entry->key);
    if (!key_is_for(key, b->model))
        return node_fail(entry->key, b->error,
                         "'%s' means nothing in %s for model %s; remove it, or change 'model'",
                         key->name, section->title, model_names[b->model]);
    const Node *first = node_child(map, key->name);
    if (first != entry)
        return node_fail(entry->key, b->error, "'%s' is repeated; it was first given at %s",
                         key->name, node_place(first->key).text);
    return bind_key(b, key, entry, value + key->offset);
}

static bool bind_section(Binder *b, const Key *section, const Node *node, char *value) {
    for (const Key *key = section->keys; key->name; key++)
        set_default(b, key, value + key->offset);
    if (section->shorthand && node->kind == NODE_TEXT)
        return bind_key(b, section->keys, node, value + section->keys->offset);
    if (node->kind != NODE_MAP && node->kind != NODE_EMPTY)
        return node_fail(node, b->error, "%s must be lines of 'key: value', not %s", section->title,
                         describe(node).text);
    for (const Node *entry = node->first; entry; entry = entry->next)
        if (!bind_entry(b, section, node, entry, value))
            return false;
    for (const Key *key = section->keys; key->name; key++)
        if (key->required && !node_child(node, key->name))
            return node_fail(node, b->error, "%s needs '%s'", section->title, key->name);
    return true;
}

static bool bind_shape(Binder *b, const Key *key, const Node *node, Shape *value) {
    if (value->kind != SCENE_UNSET)
        return node_fail(node->key, b->error, "'%s' is a second shape; give each a '-' of its own",
                         key->name);
    value->kind = key->shape;
    return bind_section(b, key, node, (char *)value);
}

static bool bind_list(Binder *b, const Key *key, const Node *node, SceneList *value) {
    if (node->kind != NODE_LIST && node->kind != NODE_EMPTY)
        return expected(b, key, node, "a list, with '-' before each item");
    value->items = scene_calloc(b->scene, node->count, (int64_t)key->item_bytes, b->error);
    if (!value->items)
        return false;
    for (const Node *item = node->first; item; item = item->next)
        if (!bind_section(b, key, item, (char *)value->items + value->count++ * key->item_bytes))
            return false;
    return true;
}

static bool bind_key(Binder *b, const Key *key, const Node *node, void *value) {
    switch (key->type) {
    case KEY_NUMBER:
        return bind_number(b, key, node, value, key_formulas(key, value));
    case KEY_COUNT:
        return bind_count(b, key, node, value);
    case KEY_VECTOR:
        return bind_vector(b, key, node, value);
    case KEY_TEXT:
        return bind_text(b, key, node, value);
    case KEY_CHOICE:
        return bind_choice(b, key, node, value);
    case KEY_CHOICES:
        return bind_choices(b, key, node, value);
    case KEY_SECTION:
        return bind_section(b, key, node, value);
    case KEY_SHAPE:
        return bind_shape(b, key, node, value);
    case KEY_LIST:
        return bind_list(b, key, node, value);
    }
    return false;
}

/* The model comes first, wherever it is written, since it says which other keys there are. */
static bool bind_model(Binder *b, const Node *node) {
    static const Key key = {.name = "model", .choices = model_names};
    return !node || bind_choice(b, &key, node, &b->model);
}

bool scene_bind(Scene *scene, const Node *root, WispError *error) {
    const Node *size = node_child(node_child(root, "domain"), "size");
    Binder b = {scene, size && size->count == 2 ? 2 : 3, MODEL_SMOKE, error};
    if (size && (size->kind != NODE_LIST || size->count != b.dimensions))
        return node_fail(size, error, "'size' must be a list of 2 or 3 numbers, not %s",
                         describe(size).text);
    scene->grid.dimensions = b.dimensions;
    return bind_model(&b, node_child(root, "model")) &&
           bind_section(&b, &scene_root, root, (char *)scene);
}
