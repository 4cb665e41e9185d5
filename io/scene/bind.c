#include "io/scene/bind.h"

#include <string.h>

#include "io/scene/scalars.h"
#include "io/scene/unknown_keys.h"
#include "io/scene/values.h"

/* In every function here, `node` is what the scene gives for a key, and `value` is where the result
 * goes. Each returns whether the node is free of errors. */

static bool bind_key(Binder *b, const Key *key, Node *node, void *value);

static Node *child_of(Node *map, const char *key) {
    return (Node *)node_child(map, key);
}

/* A section with nothing in it, as when its lines are commented out, counts as left out. A scalar
 * has been found by then. */
static bool is_left_out(const Key *key, const Node *node) {
    return key && key->type == KEY_SECTION && !key->required && node->kind == NODE_EMPTY &&
           !node->is_incomplete && !node->key->is_invalid;
}

static bool may_bind(Binder *b, const Key *section, const Key *key, const Node *map,
                     const Node *entry) {
    /* The value of a misspelt key may be meant for another key, so it is not bound. The exception
     * is a section, whose own keys show what it is. */
    const bool is_misspelt = entry->key->is_invalid;
    if (!key || entry->is_invalid || (is_misspelt && !(key->keys && entry->first)))
        return false;
    if (b->knows_model && !key_is_for(key, b->model) && !is_left_out(key, entry))
        return !is_misspelt &&
               node_fail(entry->key, b->errors,
                         "'%s' means nothing in %s for model %s; remove it, or change 'model'",
                         key->name, section->title, model_names[b->model]);
    const Node *first = node_child(map, key->name);
    return first == entry ||
           node_fail(entry->key, b->errors, "'%s' is repeated; it was first given at %s",
                     entry->key->written, node_place(first->key).text);
}

static bool bind_entries(Binder *b, const Key *section, Node *map, char *value) {
    bool ok = true;
    for (Node *entry = map->first; entry && !error_list_should_stop(b->errors);
         entry = entry->next) {
        const Key *key = key_find(section, entry->key->text);
        if (!may_bind(b, section, key, map, entry)) {
            Node *first = child_of(map, entry->key->text);
            if (key && first != entry) /* either may be the one that is meant */
                node_invalidate(first);
            node_invalidate(entry);
        } else if (!is_left_out(key, entry)) {
            entry->is_invalid =
                !bind_key(b, key, entry, value + key->offset) || entry->key->is_invalid;
        }
        ok &= !entry->is_invalid;
    }
    for (Node **link = &map->first; *link;)
        if (is_left_out(key_find(section, (*link)->key->text), *link))
            *link = (*link)->next;
        else
            link = &(*link)->next;
    return ok;
}

static bool check_required(Binder *b, const Key *section, Node *node) {
    char missing[128] = "";
    for (const Key *key = section->keys; key->name; key++)
        if (key->required && !node_child(node, key->name))
            text_append(missing, sizeof missing, "%s'%s'", *missing ? " and " : "", key->name);
    if (*missing && !node->is_incomplete)
        node_fail(node, b->errors, "%s needs %s", section->title, missing);
    node->is_incomplete |= *missing != '\0';
    return !node->is_incomplete;
}

static bool bind_section(Binder *b, const Key *section, Node *node, char *value) {
    for (const Key *key = section->keys; key->name; key++)
        bind_default(b, key, value + key->offset);
    if (section->shorthand && node->kind == NODE_TEXT)
        return bind_key(b, section->keys, node, value + section->keys->offset);
    if (node->kind != NODE_MAP && node->kind != NODE_EMPTY) {
        node_fail(node, b->errors, "%s must be lines of 'key: value', not %s", section->title,
                  node_describe(node).text);
        return node_invalidate(node);
    }
    scene_report_unknown_keys(section, node, b->errors);
    const bool ok = bind_entries(b, section, node, value);
    return check_required(b, section, node) && ok;
}

static bool bind_shape(Binder *b, const Key *key, Node *node, Shape *value) {
    if (value->kind != SCENE_UNSET) {
        node_fail(node->key, b->errors, "'%s' is a second shape; give each a '-' of its own",
                  key->name);
        return node_invalidate(node);
    }
    value->kind = key->shape;
    return bind_section(b, key, node, (char *)value);
}

static bool bind_list(Binder *b, const Key *key, Node *node, SceneList *value) {
    if (node->kind != NODE_LIST && node->kind != NODE_EMPTY) {
        node_fail(node, b->errors, "'%s' must be a list, with '-' before each item, not %s",
                  key->name, node_describe(node).text);
        return node_invalidate(node);
    }
    value->items =
        scene_calloc(b->scene, node->count, (int64_t)key->item_bytes, &b->errors->failure);
    bool ok = value->items;
    for (Node *item = node->first; item && !error_list_should_stop(b->errors); item = item->next) {
        char *room = (char *)value->items + value->count++ * key->item_bytes;
        item->is_invalid = !bind_section(b, key, item, room);
        ok &= !item->is_invalid;
    }
    return ok;
}

static bool bind_key(Binder *b, const Key *key, Node *node, void *value) {
    switch (key->type) {
    case KEY_SECTION:
        return bind_section(b, key, node, value);
    case KEY_SHAPE:
        return bind_shape(b, key, node, value);
    case KEY_LIST:
        return bind_list(b, key, node, value);
    default:
        return bind_value(b, key, node, value) || node_invalidate(node);
    }
}

/* Returns whether a key is either spelt correctly or certainly absent. */
static bool is_unambiguous(const Node *map, const Node *entry) {
    return entry ? !entry->key->is_invalid : !map->is_incomplete;
}

static void find_dimensions(Binder *b, Node *root) {
    Node *domain = child_of(root, "domain");
    if (!domain || (domain->kind != NODE_MAP && domain->kind != NODE_EMPTY))
        return;
    scene_report_unknown_keys(key_find(&scene_root, "domain"), domain, b->errors);
    const Node *size = b->size = node_child(domain, "size");
    b->knows_dimensions =
        is_unambiguous(domain, size) &&
        (!size || (size->kind == NODE_LIST && (size->count == 2 || size->count == 3)));
    if (b->knows_dimensions && size)
        b->dimensions = size->count;
}

static void find_model(Binder *b, const Node *root) {
    const Node *model = node_child(root, "model");
    b->knows_model = is_unambiguous(root, model) &&
                     (!model || bind_value(b, key_find(&scene_root, "model"), model, &b->model));
}

/* Editors put this key into a JSON file, to find its schema. */
static void drop_schema(Node *root) {
    Node **link = node_link(root, "$schema", strlen("$schema"));
    if (*link)
        *link = (*link)->next;
}

void scene_bind(Scene *scene, Node *root, Warnings *warnings, ErrorList *errors) {
    Binder b = {scene, .dimensions = 3, .model = MODEL_SMOKE, .warnings = warnings,
                .errors = errors};
    drop_schema(root);
    scene_report_unknown_keys(&scene_root, root, errors);
    if (root->kind == NODE_MAP)
        scene_declare_fuel(scene, root, &errors->failure);
    scene_find_scalars(scene, root, errors);
    if (!scene_make_keys(scene, &errors->failure))
        return;
    scene_gather_scalar_keys(scene, root, errors);
    find_dimensions(&b, root);
    find_model(&b, root);
    scene->grid.dimensions = b.dimensions;
    bind_section(&b, scene->keys, root, (char *)scene);
}
