#include "io/scene/scalars.h"

#include <string.h>

#include "io/scene/memory.h"

enum { MAX_SCALAR_NAME = 32 };

static bool is_wildcard(const Key *key) {
    return strcmp(key->name, ANY_SCALAR) == 0;
}

/* Whether the name is a key or a choice in some place where a scalar's name could stand. */
static bool is_taken(const Key *section, const char *name) {
    bool taken = key_find(section, ANY_SCALAR) && key_find(section, name);
    for (int n = 0; section->takes_scalars && section->choices[n]; n++)
        taken |= strcmp(section->choices[n], name) == 0;
    for (const Key *key = section->keys; key && key->name; key++)
        taken |= is_taken(key, name);
    return taken;
}

static bool check_name(const Scene *scene, const Node *key, ErrorList *errors) {
    const char *name = key->text;
    const size_t length = strlen(name);
    if (!(name[0] >= 'a' && name[0] <= 'z') || length > MAX_SCALAR_NAME ||
        strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != length)
        return node_fail(key, errors,
                         "a scalar's name is a letter and up to %d more letters, digits and "
                         "underscores, not %s",
                         MAX_SCALAR_NAME - 1, node_describe(key).text);
    for (int n = 0; n < BUILT_IN_SCALARS; n++)
        if (strcmp(name, field_names[n]) == 0)
            return node_fail(key, errors,
                             "'%s' is always there; set it by fluid.diffusivity.%s and the like",
                             name, name);
    if (is_taken(&scene_root, name))
        return node_fail(key, errors, "'%s' has another meaning, so it cannot name a scalar", name);
    return scene_scalar_count(scene) < MAX_SCALARS ||
           node_fail(key, errors, "a scene may have at most %d named scalars",
                     MAX_SCALARS - BUILT_IN_SCALARS);
}

static bool has_scalar(const Scene *scene, const char *name) {
    for (int n = BUILT_IN_SCALARS; n < scene_scalar_count(scene); n++)
        if (strcmp(scene->scalars.names[n], name) == 0)
            return true;
    return false;
}

/* Whether a key, or with `as_value` a value, has that text at any depth. */
static bool mentions(const Node *node, const char *word, bool as_value) {
    const Node *text = !node ? NULL : as_value ? node : node->key;
    bool found = text && text->kind == NODE_TEXT && strcmp(text->text, word) == 0;
    for (const Node *child = node ? node->first : NULL; child && !found; child = child->next)
        found = mentions(child, word, as_value);
    return found;
}

static bool has_combustion(const Node *root) {
    const Node *section = node_child(root, "combustion");
    return section && section->kind != NODE_EMPTY;
}

/* The map under that key, which is made if it is missing or empty. */
static Node *map_under(Scene *scene, Node *parent, const char *name, WispError *error) {
    Node **link = node_link(parent, name, strlen(name));
    Node *pair = *link ? NULL : scene_calloc(scene, 2, sizeof *pair, error);
    if (pair) {
        pair[1] =
            (Node){NODE_TEXT, name, name, .source = parent->source, parent->line, parent->column};
        pair[0] = (Node){NODE_MAP, .key = &pair[1], .source = parent->source, parent->line,
                         parent->column};
        *link = pair;
        parent->count++;
    }
    if (*link && (*link)->kind == NODE_EMPTY)
        (*link)->kind = NODE_MAP;
    return *link && (*link)->kind == NODE_MAP ? *link : NULL;
}

void scene_declare_fuel(Scene *scene, Node *root, WispError *error) {
    Node *scalars = has_combustion(root) || mentions(root, "fuel", false)
                        ? map_under(scene, root, "scalars", error)
                        : NULL;
    if (scalars)
        map_under(scene, scalars, "fuel", error);
}

/* Returns the index of the first, or 0 after an error. */
static int imply(Scene *scene, const char *const *names, const Node *cause, ErrorList *errors) {
    const int first = scene_scalar_count(scene);
    for (int n = 0; names[n]; n++) {
        if (has_scalar(scene, names[n]))
            return node_fail(cause, errors,
                             "this makes the field '%s', so no scalar may have that name",
                             names[n]);
        if (first + n >= MAX_SCALARS)
            return node_fail(cause, errors,
                             "with the fields of this, the scene has over %d named scalars",
                             MAX_SCALARS - BUILT_IN_SCALARS);
    }
    for (; *names; names++)
        scene->scalars.names[BUILT_IN_SCALARS + scene->scalars.named++] = *names;
    return first;
}

/* A viewer leaves the emitters out, so a scene that only exports or shows a dye has them too. */
static void find_implied(Scene *scene, const Node *root, ErrorList *errors) {
    static const char *const flame[] = {"flame", NULL}, *const dyes[] = {"cyan", "magenta",
                                                                         "yellow", NULL};
    const Node *emitters = node_child(root, "emitters");
    scene->scalars.keyed = scene->scalars.named;
    FOR_SCENE_SCALARS (n, scene)
        if (n >= BUILT_IN_SCALARS && strcmp(scene->scalars.names[n], "fuel") == 0)
            scene->scalars.fuel = n;
    if (has_combustion(root) && scene->scalars.fuel > 0)
        scene->scalars.flame = imply(scene, flame, node_child(root, "combustion")->key, errors);
    bool has_dyes = mentions(emitters, "color", false);
    for (const char *const *dye = dyes; *dye; dye++)
        has_dyes |= !has_scalar(scene, *dye) && (mentions(node_child(root, "output"), *dye, true) ||
                                                 mentions(node_child(root, "view"), *dye, true));
    if (has_dyes)
        scene->scalars.dyes = imply(scene, dyes, emitters ? emitters : root, errors);
}

void scene_find_scalars(Scene *scene, const Node *root, ErrorList *errors) {
    const Node *map = node_child(root, "scalars");
    for (Node *entry = map && map->kind == NODE_MAP ? map->first : NULL; entry;
         entry = entry->next) {
        if (has_scalar(scene, entry->key->text))
            continue;
        const char *name = check_name(scene, entry->key, errors)
                               ? scene_copy_text(scene, entry->key->text, &errors->failure)
                               : NULL;
        if (name)
            scene->scalars.names[BUILT_IN_SCALARS + scene->scalars.named++] = name;
        else
            node_invalidate(entry);
    }
    find_implied(scene, root, errors);
}

static const char *const *with_scalars(Scene *scene, const char *const *choices, WispError *error) {
    int count = 0;
    while (choices[count])
        count++;
    const char **all = scene_calloc(scene, count + scene->scalars.named + 1, sizeof *all, error);
    for (int n = 0; all && n < count + scene->scalars.named; n++)
        all[n] = n < count ? choices[n] : scene->scalars.names[BUILT_IN_SCALARS + n - count];
    return all;
}

static const Key *expanded_table(Scene *scene, const Key *table, int scalar, WispError *error);

/* `scalar` is the index of the one that the key belongs to, if it belongs to one. */
static Key expanded(Scene *scene, Key key, int scalar, WispError *error) {
    key.name = is_wildcard(&key) ? scene->scalars.names[scalar] : key.name;
    key.offset += (size_t)scalar * key.stride;
    if (key.keys)
        key.keys = expanded_table(scene, key.keys, scalar, error);
    if (key.takes_scalars)
        key.choices = with_scalars(scene, key.choices, error);
    return key;
}

static const Key *expanded_table(Scene *scene, const Key *table, int scalar, WispError *error) {
    int count = 1;
    for (const Key *key = table; key->name; key++)
        count += is_wildcard(key) ? scene->scalars.named : 1;
    Key *copy = scene_calloc(scene, count, sizeof *copy, error), *next = copy;
    for (const Key *key = table; copy && key->name; key++)
        if (!is_wildcard(key))
            *next++ = expanded(scene, *key, scalar, error);
        else if (!key->is_alias)
            for (int n = BUILT_IN_SCALARS; n < BUILT_IN_SCALARS + scene->scalars.keyed; n++)
                *next++ = expanded(scene, *key, n, error);
    return copy;
}

bool scene_make_keys(Scene *scene, WispError *error) {
    Key *root = scene_calloc(scene, 1, sizeof *root, error);
    if (root)
        *root = expanded(scene, scene_root, 0, error);
    scene->keys = root;
    return error->status == WISP_OK;
}

static Node *take_child(Node *map, const char *name) {
    Node **link = map && map->kind == NODE_MAP ? node_link(map, name, strlen(name)) : NULL;
    Node *child = link ? *link : NULL;
    if (child) {
        *link = child->next;
        child->next = NULL;
        map->count--;
    }
    return child;
}

/* A value from a flag, which has no line, replaces one from the file. */
static void move_value(Node *from, const char *name, Node *scalar, const char *property,
                       ErrorList *errors) {
    Node *value = take_child(from, name);
    if (!value || (scalar->kind != NODE_MAP && scalar->kind != NODE_EMPTY))
        return;
    const Node *other = node_child(scalar, property);
    if (other && (other->line > 0) == (value->line > 0))
        node_fail(value->key, errors, "the %s of '%s' is also given at %s", property, name,
                  node_place(other->key).text);
    if (other && value->line > 0)
        return;
    take_child(scalar, property);
    value->key->text = property;
    scalar->kind = NODE_MAP;
    scalar->count++;
    *node_link(scalar, property, strlen(property)) = value;
}

void scene_gather_scalar_keys(const Scene *scene, Node *root, ErrorList *errors) {
    static const char *const of_fluid[] = {"diffusivity", "decay", "buoyancy", "ambient"};
    for (int n = BUILT_IN_SCALARS; n < BUILT_IN_SCALARS + scene->scalars.keyed; n++) {
        const char *name = scene->scalars.names[n];
        Node *scalar = (Node *)node_child(node_child(root, "scalars"), name);
        move_value((Node *)node_child(root, "initial"), name, scalar, "initial", errors);
        for (int k = 0; k < COUNT_OF(of_fluid); k++)
            move_value((Node *)node_child(node_child(root, "fluid"), of_fluid[k]), name, scalar,
                       of_fluid[k], errors);
    }
}

static const Node *property_node(const Scene *scene, const Node *root, int index,
                                 const char *property) {
    const char *name = scene_scalar_name(scene, index);
    if (index >= BUILT_IN_SCALARS)
        return node_child(node_child(node_child(root, "scalars"), name), property);
    const Node *parent = strcmp(property, "initial") == 0 ? root : node_child(root, "fluid");
    return node_child(node_child(parent, property), name);
}

/* Whether it has one sign, and is not zero, in every corner of the box. */
static bool fills_box(const Scene *scene, Quantity q) {
    int signs = 0;
    for (int corner = 0; corner < 8; corner++) {
        double x[3];
        for (int axis = 0; axis < 3; axis++)
            x[axis] = scene->domain.origin[axis] + (corner >> axis & 1) * scene->domain.size[axis];
        const double value = q.formula ? q.formula->evaluate(q.formula, x, 0) : q.value;
        signs += (value > 0.1) - (value < -0.1);
    }
    return signs == 8 || signs == -8;
}

void scene_resolve_scalars(Scene *scene, const Node *root, Warnings *warnings) {
    FOR_SCENE_SCALARS (n, scene) {
        const Node *initial = property_node(scene, root, n, "initial");
        const char *name = scene_scalar_name(scene, n);
        if (!initial)
            scene->initial.scalar[n] = (Quantity){.value = scene_ambient(scene, n)};
        else if (scene->fluid.buoyancy[n] != 0 && !property_node(scene, root, n, "ambient") &&
                 scene_has_side(scene, SIDE_OPEN) && fills_box(scene, scene->initial.scalar[n]))
            node_warn(initial, warnings,
                      "the %s outside the open side is 0, so the whole box is buoyant and will "
                      "drain; set fluid.ambient.%s",
                      name, name);
    }
}
