#include "io/checkpoint/scene_compare.h"

#include <string.h>

#include "base/output_file.h"
#include "base/text.h"
#include "io/scene/memory.h"
#include "io/scene/scalars.h"
#include "io/yaml/document.h"

typedef struct {
    const char *name; /* of the file that is to be resumed, or NULL for a running scene */
    KeyFilter *is_exempt;
    char path[256]; /* of the key being compared */
    WispError *error;
    bool may_be_first_release; /* whether the stored scene may spell out that one's defaults */
} Comparison;

/* The value of a key in one scene. A NULL node stands for the key's default. */
typedef struct {
    const Key *key;
    const Node *node;
    int count; /* of its components */
} Value;

static int count_of(const Node *node) {
    return node && node->kind == NODE_LIST ? node->count : 1;
}

/* The default of a vector has as many components as the other scene's value. */
static Value value_of(const Key *key, const Node *node, const Node *other) {
    const bool is_default_vector = !node && key->default_text && key->type == KEY_VECTOR;
    return (Value){key, node, count_of(is_default_vector ? other : node)};
}

/* Returns component n as text. A number is formatted canonically into `buffer`. */
static const char *component(const Value *v, int n, ShortText *buffer) {
    const Node *node = v->node;
    if (node && node->kind == NODE_LIST)
        for (node = node->first; n > 0; n--)
            node = node->next;
    const char *text = node ? node->text : v->key->default_text ? v->key->default_text : "not set";
    double number = (double)NAN;
    if (!node && text[0] == '[')
        number = key_default(v->key, n);
    else if (v->key->type == KEY_TEXT || !text_to_number(text, &number))
        return text;
    *buffer = text_of_number(number);
    return buffer->text;
}

static bool are_equal(const Value *a, const Value *b) {
    ShortText buffers[2];
    bool equal = a->count == b->count;
    for (int n = 0; equal && n < a->count; n++)
        equal = strcmp(component(a, n, &buffers[0]), component(b, n, &buffers[1])) == 0;
    return equal;
}

static void describe(const Value *v, char *text, size_t size) {
    const bool is_list = v->count > 1 || (v->node && v->node->kind == NODE_LIST);
    ShortText buffer;
    text_format(text, size, "%s", is_list ? "[" : "");
    for (int n = 0; n < v->count; n++)
        text_append(text, size, "%s%s", n ? ", " : "", component(v, n, &buffer));
    text_append(text, size, "%s", is_list ? "]" : "");
}

static bool refuse(const Comparison *c, const char *was, const char *now) {
    if (!c->name)
        return error_set(c->error, WISP_BAD_INPUT,
                         "%s cannot change in a running scene; it is %s, and would be %s", c->path,
                         was, now);
    return error_set(c->error, WISP_BAD_INPUT,
                     "%s: cannot resume: %s was %s and is now %s; only time.frames and view may "
                     "change",
                     c->name, c->path, was, now);
}

static bool is_former_default(const Value *was, const Value *now) {
    const Key *key = was->key;
    ShortText buffers[2];
    return key->first_default && strcmp(component(was, 0, &buffers[0]), key->first_default) == 0 &&
           strcmp(component(now, 0, &buffers[1]), key->default_text) == 0;
}

static bool compare_values(const Comparison *c, const Key *key, const Node *was, const Node *now) {
    const Value a = value_of(key, was, now), b = value_of(key, now, was);
    if (are_equal(&a, &b) || (c->may_be_first_release && is_former_default(&a, &b)))
        return true;
    char texts[2][400];
    describe(&a, texts[0], sizeof texts[0]);
    describe(&b, texts[1], sizeof texts[1]);
    return refuse(c, texts[0], texts[1]);
}

static bool knows_every_key(const Comparison *c, const Key *section, const Node *was) {
    for (const Node *entry = was ? was->first : NULL; entry && c->name; entry = entry->next) {
        const char *name = entry->key ? entry->key->text : "";
        if (!key_find(section, name))
            return error_set(c->error, WISP_BAD_INPUT,
                             "%s: cannot resume: its scene has the key %s%s%.60s, which this wisp "
                             "does not know; use the release that wrote it",
                             c->name, c->path, *c->path ? "." : "", name);
    }
    return true;
}

static bool compare_key(Comparison *c, const Key *key, const Node *was, const Node *now);

static bool compare_sections(Comparison *c, const Key *section, const Node *was, const Node *now) {
    const size_t length = strlen(c->path);
    for (const Key *key = section->keys; key->name; key++) {
        text_append(c->path, sizeof c->path, "%s%s", length ? "." : "", key->name);
        if (!compare_key(c, key, node_child(was, key->name), node_child(now, key->name)))
            return false;
        c->path[length] = '\0';
    }
    return knows_every_key(c, section, was);
}

static ShortText list_text(const Node *list) {
    ShortText phrase = {"empty"};
    if (list && list->first)
        text_format(phrase.text, sizeof phrase.text, "a list of %d", list->count);
    return phrase;
}

static bool compare_lists(Comparison *c, const Key *key, const Node *was, const Node *now) {
    const size_t length = strlen(c->path);
    if ((was ? was->count : 0) != (now ? now->count : 0))
        return refuse(c, list_text(was).text, list_text(now).text);
    const Node *a = was ? was->first : NULL, *b = now ? now->first : NULL;
    for (int n = 0; a && b; n++, a = a->next, b = b->next) {
        text_append(c->path, sizeof c->path, ".%d", n);
        if (!compare_sections(c, key, a, b))
            return false;
        c->path[length] = '\0';
    }
    return true;
}

bool scene_key_may_change(const char *path) {
    return strcmp(path, "time.frames") == 0 || strcmp(path, "view") == 0 ||
           strcmp(path, "initial.file") == 0 || text_ends_with(path, ".mesh.file") ||
           text_ends_with(path, ".polygon.file");
}

/* The file in initial.file may move to another folder, but must keep its name. */
static bool compare_initial_file(const Comparison *c, const Node *was, const Node *now) {
    const char *a = was ? was->text : "not set", *b = now ? now->text : "not set";
    return strcmp(path_basename(a), path_basename(b)) == 0 || refuse(c, a, b);
}

/* Both are as scene_to_yaml writes them. */
static bool are_same_trees(const Node *a, const Node *b) {
    if (!a || !b || a->kind != b->kind || a->count != b->count)
        return !a && !b;
    bool same = a->kind != NODE_TEXT || strcmp(a->text, b->text) == 0;
    for (a = a->first, b = b->first; same && a; a = a->next, b = b->next)
        same = are_same_trees(a, b);
    return same;
}

static bool has_keyframes(const Node *value) {
    bool has = value && value->kind == NODE_MAP;
    for (const Node *item = value ? value->first : NULL; item; item = item->next)
        has |= item->kind == NODE_MAP;
    return has;
}

static bool compare_key(Comparison *c, const Key *key, const Node *was, const Node *now) {
    if (strcmp(c->path, "initial.file") == 0)
        return compare_initial_file(c, was, now);
    if (c->is_exempt(c->path, key, !was == !now))
        return true;
    if (key->type == KEY_POINTS)
        return are_same_trees(was, now) || refuse(c, "one outline", "another");
    if (!key->keys && (has_keyframes(was) || has_keyframes(now)))
        return are_same_trees(was, now) || refuse(c, "one curve", "another");
    if (key->type == KEY_LIST)
        return compare_lists(c, key, was, now);
    return key->keys ? compare_sections(c, key, was, now) : compare_values(c, key, was, now);
}

static void list_names(const Node *scalars, char *text, size_t size) {
    text_format(text, size, "%s", scalars && scalars->first ? "" : "empty");
    for (const Node *entry = scalars ? scalars->first : NULL; entry && entry->key;
         entry = entry->next)
        text_append(text, size, "%s%s", *text ? ", " : "", entry->key->text);
}

/* Their order numbers them, so it must be the same too. */
static bool compare_scalars(const Comparison *c, const Node *was, const Node *now) {
    char names[2][MAX_SCALARS * 36];
    list_names(was, names[0], sizeof names[0]);
    list_names(now, names[1], sizeof names[1]);
    Comparison there = *c;
    text_format(there.path, sizeof there.path, "scalars");
    return strcmp(names[0], names[1]) == 0 || refuse(&there, names[0], names[1]);
}

static bool compare_texts(Comparison *c, const char *was, const char *now) {
    if (strcmp(was, now) == 0)
        return true;
    Document a = {0}, b = {0};
    Scene owner = {0};
    ErrorList unused = {0};
    bool may = document_parse(&a, was, strlen(was), c->name ? c->name : "the scene", c->error) &&
               document_parse(&b, now, strlen(now), "the scene", c->error);
    scene_find_scalars(&owner, b.root, &unused);
    may = may && compare_scalars(c, node_child(a.root, "scalars"), node_child(b.root, "scalars")) &&
          scene_make_keys(&owner, c->error) && compare_sections(c, owner.keys, a.root, b.root);
    scene_free(&owner);
    document_free(&a);
    document_free(&b);
    return may;
}

static bool may_change_on_resume(const char *path, const Key *key, bool is_in_both) {
    return scene_key_may_change(path) && (key->type != KEY_TEXT || is_in_both);
}

bool scene_may_resume(const char *stored, const char *now, bool may_be_first_release,
                      const char *name, WispError *error) {
    return compare_texts(&(Comparison){name, may_change_on_resume, "", error, may_be_first_release},
                         stored, now);
}

bool scene_differs_only_in(const char *was, const char *now, KeyFilter *keys, WispError *error) {
    return compare_texts(&(Comparison){NULL, keys, "", error, false}, was, now);
}
