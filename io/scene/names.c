#include "io/scene/names.h"

#include <search.h>
#include <string.h>

#include "io/scene/keys.h"
#include "io/scene/memory.h"
#include "physics/diagnostics/budget_terms.h"

/* The names of one list, which lie `stride` bytes apart. */
typedef struct {
    const char *noun;
    size_t stride;
    void *taken; /* a search tree of their addresses */
} Names;

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void keep_name(void *name) {
    (void)name; /* the scene owns it */
}

static bool complete_name(Scene *scene, const char *noun, const char **name, int index,
                          const Node *item, ErrorList *errors) {
    const Node *node = node_nearest(item, "name");
    ShortText unnamed;
    text_format(unnamed.text, sizeof unnamed.text, "%s%d", noun, index);
    if (!node_is_valid_at(item, "name") ||
        (!*name && !(*name = scene_copy_text(scene, unnamed.text, &errors->failure))))
        return false;
    if (strlen(*name) > SCENE_MAX_NAME)
        return node_fail(node, errors, "a name may be at most %d bytes long", SCENE_MAX_NAME);
    return (!strchr(*name, '/') && strcmp(*name, ".") != 0 && strcmp(*name, "..") != 0) ||
           node_fail(node, errors,
                     "a name becomes part of a path in the frame file, so it cannot hold a '/' "
                     "or be '.' or '..'");
}

/* Returns the first name that equals this one, or NULL after a failure. */
static const char *const *claim(Names *names, const char *const *name, ErrorList *errors) {
    const char *const *const *first = tsearch(name, &names->taken, compare_names);
    if (!first)
        error_set(&errors->failure, WISP_FAILED, "the host is out of memory");
    return first ? *first : NULL;
}

static void resolve_list(Scene *scene, Names *names, const SceneList *list, size_t offset,
                         const Node *node, ErrorList *errors) {
    const Node *item = node->first;
    for (int n = 0; n < list->count; n++, item = item->next) {
        const char **name = (const char **)((char *)list->items + n * names->stride + offset);
        const char *const *first = complete_name(scene, names->noun, name, n, item, errors)
                                       ? claim(names, name, errors)
                                       : NULL;
        if (first && first != name)
            node_fail(node_nearest(item, "name"), errors, "%ss %d and %d are both named '%s'",
                      names->noun,
                      n - (int)((size_t)((const char *)name - (const char *)first) / names->stride),
                      n, *name);
    }
}

/* Sides, patches and obstacles are all terms of a budget, so they share one set of names. */
static void claim_term(Names *terms, const char *const *name, const Node *node, ErrorList *errors) {
    const char *const *first = claim(terms, name, errors);
    if (first && first != name)
        node_fail(node, errors,
                  "two terms of the budgets are named '%s'; rename that patch or obstacle", *name);
}

static void resolve_terms(Scene *scene, Names *terms, const Node *root, ErrorList *errors) {
    const Node *boundary = node_nearest(root, "domain.boundary");
    for (int n = 0; n < BUDGET_FIRST_SIDE; n++)
        claim_term(terms, &budget_term_names[n], node_nearest(root, "obstacles"), errors);
    FOR_SCENE_SIDES (side, scene)
        claim_term(terms, &side_names[side / 2][side % 2], node_nearest(root, "obstacles"), errors);
    int number = 0;
    FOR_SCENE_SIDES (side, scene) {
        const SceneList *patches = &scene_side(scene, side)->patches;
        const Node *item =
            node_nearest(node_nearest(boundary, side_names[side / 2][side % 2]), "patches")->first;
        for (int n = 0; n < patches->count; n++, item = item->next) {
            const char **name = &((Patch *)patches->items)[n].name;
            if (complete_name(scene, "patch", name, number++, item, errors))
                claim_term(terms, name, node_nearest(item, "name"), errors);
        }
    }
}

void scene_resolve_names(Scene *scene, const Node *root, ErrorList *errors) {
    Names obstacles = {"obstacle", sizeof(Obstacle), NULL}, probes = {"probe", sizeof(Probe), NULL};
    resolve_list(scene, &obstacles, &scene->obstacles, offsetof(Obstacle, name),
                 node_nearest(root, "obstacles"), errors);
    resolve_list(scene, &probes, &scene->probes, offsetof(Probe, name),
                 node_nearest(root, "probes"), errors);
    if (errors->count == 0 && scene_keeps_budgets(scene))
        resolve_terms(scene, &obstacles, root, errors);
    tdestroy(obstacles.taken, keep_name);
    tdestroy(probes.taken, keep_name);
}
