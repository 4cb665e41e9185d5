#include "io/scene/check.h"

#include <search.h>
#include <string.h>

#include "io/scene/boundary.h"
#include "io/scene/keys.h"
#include "io/scene/memory.h"
#include "io/scene/particles.h"
#include "io/scene/schroedinger.h"
#include "io/scene/shapes.h"
#include "io/scene/view.h"

static void resolve_grid(Scene *scene, const Node *root, Warnings *warnings) {
    scene->grid = scene_grid(scene, scene->domain.resolution);
    for (int axis = 0; axis < scene->grid.dimensions; axis++) {
        const double asked = scene->domain.size[axis];
        const double size = (double)scene->grid.cells[axis] * scene->grid.spacing;
        if (fabs(size - asked) > 0.01 * asked)
            node_warn(node_nearest(root, "domain.size"), warnings,
                      "cells are cubes, so the size along %c is %.6g (%lld cells), not %.6g",
                      'x' + axis, size, (long long)scene->grid.cells[axis], asked);
    }
}

static void check_time(const Scene *scene, const Node *root, ErrorList *errors) {
    const Node *cfl = node_nearest(root, "time.cfl");
    if (node_is_valid_at(root, "time.cfl time.steps_per_frame") && !isnan(scene->time.cfl) &&
        scene->time.steps_per_frame != SCENE_UNSET)
        node_fail(cfl, errors,
                  "'cfl' and 'steps_per_frame' both choose the step; set one of them to auto");
    else if (node_is_valid_at(root, "time.cfl solver.advection") &&
             scene->solver.advection == ADVECTION_CONSERVATIVE &&
             scene->time.cfl > CONSERVATIVE_CFL_LIMIT)
        node_fail(cfl, errors,
                  "conservative advection is unstable with 'cfl' above %s; auto is 0.5",
                  text_of_number(CONSERVATIVE_CFL_LIMIT).text);
}

static void check_initial(const Scene *scene, const Node *root, ErrorList *errors) {
    if (node_is_valid_at(root, "initial.file initial.frame") && !scene->initial.file &&
        scene->initial.frame != -1)
        node_fail(node_nearest(root, "initial.frame"), errors,
                  "'frame' needs a 'file' to take it from");
}

static void check_emitters(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors) {
    const bool release = scene->particles.count > 0 && scene->particles.region.kind == SCENE_UNSET;
    const Node *node = node_nearest(root, "emitters")->first;
    for (int n = 0; n < scene->emitters.count; n++, node = node->next) {
        Emitter *e = (Emitter *)scene->emitters.items + n;
        scene_resolve_shape(&e->shape, scene->grid.dimensions, node, errors);
        if (node_is_valid_at(node, "start stop") && e->stop <= e->start)
            node_fail(node_child(node, "stop"), errors, "'stop' must be later than 'start'");
        if (!release && !quantity_is_set(e->scalar[WISP_DENSITY]) &&
            !quantity_is_set(e->scalar[WISP_TEMPERATURE]) && isnan(e->velocity.value[0]) &&
            !quantity_is_nonzero(e->rate))
            node_warn(node, warnings, "this emitter does nothing; give it a %s",
                      scene->model == MODEL_SMOKE ? "density, temperature, velocity or rate"
                                                  : "velocity");
    }
}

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

/* Gives item `index` its default name if it has none, and checks the name. It becomes a component
 * of a path in the frame file. */
static bool resolve_name(Scene *scene, Names *names, const char **name, int index, const Node *item,
                         ErrorList *errors) {
    const Node *node = node_nearest(item, "name");
    ShortText unnamed;
    text_format(unnamed.text, sizeof unnamed.text, "%s%d", names->noun, index);
    if (!node_is_valid_at(item, "name") ||
        (!*name && !(*name = scene_copy_text(scene, unnamed.text, &errors->failure))))
        return false;
    if (strlen(*name) > SCENE_MAX_NAME)
        return node_fail(node, errors, "a name may be at most %d bytes long", SCENE_MAX_NAME);
    if (strchr(*name, '/') || strcmp(*name, ".") == 0 || strcmp(*name, "..") == 0)
        return node_fail(node, errors,
                         "a name becomes part of a path in the frame file, so it cannot hold a '/' "
                         "or be '.' or '..'");
    const char *const *first = tsearch(name, &names->taken, compare_names);
    if (!first)
        return error_set(&errors->failure, WISP_FAILED, "the host is out of memory");
    const int since = (int)((size_t)((const char *)name - *first) / names->stride);
    return since == 0 || node_fail(node, errors, "%ss %d and %d are both named '%s'", names->noun,
                                   index - since, index, *name);
}

static void check_obstacles(Scene *scene, const Node *root, ErrorList *errors) {
    Names names = {"obstacle", sizeof(Obstacle), NULL};
    const Node *node = node_nearest(root, "obstacles")->first;
    for (int n = 0; n < scene->obstacles.count; n++, node = node->next) {
        Obstacle *o = (Obstacle *)scene->obstacles.items + n;
        scene_resolve_shape(&o->shape, scene->grid.dimensions, node, errors);
        resolve_name(scene, &names, &o->name, n, node, errors);
    }
    tdestroy(names.taken, keep_name);
}

/* A point on the boundary counts as inside, whether of the requested box or of the box rounded to
 * whole cells. */
static bool check_inside(const Scene *scene, const double at[3], const Node *node,
                         ErrorList *errors) {
    const WispGrid *grid = &scene->grid;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        const double size =
            fmax(scene->domain.size[axis], (double)grid->cells[axis] * grid->spacing);
        const double low = grid->origin[axis], slack = 1e-9 * size;
        if (at[axis] < low - slack || at[axis] > low + size + slack)
            return node_fail(node, errors,
                             "this probe is outside the box, whose %c runs from %s to %s",
                             'x' + axis, text_of_number(low).text, text_of_number(low + size).text);
    }
    return true;
}

static void check_probes(Scene *scene, const Node *root, bool has_grid, ErrorList *errors) {
    Names names = {"probe", sizeof(Probe), NULL};
    const Node *node = node_nearest(root, "probes")->first;
    for (int n = 0; n < scene->probes.count; n++, node = node->next) {
        Probe *p = (Probe *)scene->probes.items + n;
        if (has_grid && node_is_valid_at(node, "at"))
            check_inside(scene, p->at, node_child(node, "at"), errors);
        resolve_name(scene, &names, &p->name, n, node, errors);
    }
    tdestroy(names.taken, keep_name);
}

void scene_check(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors) {
    const bool has_grid = node_is_valid_at(root, GRID_KEYS);
    if (has_grid)
        resolve_grid(scene, root, warnings);
    scene_resolve_sides(scene, root, warnings, errors);
    check_time(scene, root, errors);
    check_initial(scene, root, errors);
    scene_resolve_particles(scene, root, errors);
    check_emitters(scene, root, warnings, errors);
    check_obstacles(scene, root, errors);
    check_probes(scene, root, has_grid, errors);
    scene_check_view(scene, root, errors);
    if (scene->model == MODEL_SCHROEDINGER && node_is_valid_at(root, "model"))
        scene_resolve_schroedinger(scene, root, warnings, errors);
}
