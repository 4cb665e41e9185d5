#include "io/checkpoint/scene_changes.h"

#include <fnmatch.h>
#include <string.h>

#include "io/checkpoint/scene_compare.h"

static bool matches(const char *path, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, path, 0) != 0)
        patterns++;
    return *patterns;
}

static bool is_view(const char *path, const Key *key, bool is_in_both) {
    (void)key, (void)is_in_both;
    return strcmp(path, "view") == 0;
}

static bool is_no_emitter(const char *path, const Key *key, bool is_in_both) {
    (void)key, (void)is_in_both;
    return strncmp(path, "emitters", strlen("emitters")) != 0;
}

/* These, and nearly all that may be a formula of t. */
static bool is_live(const char *path, const Key *key, bool is_in_both) {
    static const char *const live[] = {"view",
                                       "emitters.*.*",
                                       "forces.*.*",
                                       "combustion.*",
                                       "output.detail.strength",
                                       "time.cfl",
                                       "time.steps_per_frame",
                                       "solver.tolerance",
                                       "fluid.viscosity",
                                       "fluid.vorticity",
                                       "fluid.gravity",
                                       "fluid.buoyancy",
                                       "fluid.diffusivity",
                                       "fluid.decay",
                                       "scalars.*.buoyancy",
                                       "scalars.*.diffusivity",
                                       "scalars.*.decay",
                                       "*.roughness",
                                       "obstacles.*.rotate.axis",
                                       "obstacles.*.free.*stiffness",
                                       "obstacles.*.free.*damping",
                                       NULL};
    static const char *const fixed[] = {"particles.*", "obstacles.*.sdf", NULL};
    return matches(path, live) || (key->variables & USES_TIME && !matches(path, fixed)) ||
           (is_in_both && fnmatch("obstacles.*.free.density", path, 0) == 0);
}

static bool keeps(bool was, bool is, const char *what, WispError *error) {
    return was == is || error_set(error, WISP_BAD_INPUT, "%s in a running scene", what);
}

/* Of what decides the fields that a simulation has. */
static bool keeps_method(const Scene *old, const Scene *next, WispError *error) {
    return keeps(old->fluid.viscosity > 0, next->fluid.viscosity > 0,
                 "fluid.viscosity cannot change from 0, or to 0,", error) &&
           keeps(scene_has_flux_form(old), scene_has_flux_form(next),
                 "time.cfl and time.steps_per_frame cannot change the method of solver.advection",
                 error) &&
           keeps(true, old->scalars.named == next->scalars.named,
                 "combustion and emitters.N.color can change only if the scene starts with them, "
                 "and keeps them,",
                 error) &&
           keeps(scene_makes_volume(old), scene_makes_volume(next),
                 "combustion.expansion and emitters.N.normal_speed cannot all change from 0, or to "
                 "0,",
                 error) &&
           keeps(scene_has_fans(old), scene_has_fans(next),
                 "emitters.N.velocity can change only if some emitter starts with one, and keeps "
                 "one,",
                 error);
}

static bool keeps_place(const Scene *old, const Scene *next, int index, double t,
                        WispError *error) {
    const Shape *a = &scene_obstacle(old, index)->shape, *b = &scene_obstacle(next, index)->shape;
    const double angle = quantity_of_time(a->rotate.degrees, t);
    double shift = 0, turn = fabs(remainder(quantity_of_time(b->rotate.degrees, t) - angle, 360));
    for (int axis = 0; axis < 3; axis++) {
        shift += fabs(quantity_of_time(quantity_along(&b->offset, axis), t) -
                      quantity_of_time(quantity_along(&a->offset, axis), t));
        turn += (angle != 0 || a->is_free) && a->rotate.axis[axis] != b->rotate.axis[axis];
    }
    return (shift <= 1e-3 * old->grid.spacing && turn <= 1e-3) ||
           error_set(
               error, WISP_BAD_INPUT,
               "obstacles.%d.%s would make '%s' jump at t = %g; go on from where it is, or move it",
               index, turn <= 1e-3 ? "offset" : "rotate", scene_obstacle(old, index)->name, t);
}

bool scene_may_replace(SceneText old, SceneText next, double t, bool *has_new_emitters,
                       WispError *error) {
    if (!scene_differs_only_in(old.yaml, next.yaml,
                               old.scene->model == MODEL_SMOKE ? is_live : is_view, error) ||
        !keeps_method(old.scene, next.scene, error))
        return false;
    for (int n = 0; n < old.scene->obstacles.count; n++)
        if (!keeps_place(old.scene, next.scene, n, t, error))
            return false;
    *has_new_emitters = !scene_differs_only_in(old.yaml, next.yaml, is_no_emitter, &(WispError){0});
    return true;
}

static bool is_live_or_resumed(const char *path, const Key *key, bool is_in_both) {
    return is_live(path, key, is_in_both) || scene_key_may_change(path);
}

bool scene_may_have_become(SceneText first, SceneText steered, WispError *error) {
    return scene_differs_only_in(first.yaml, steered.yaml, is_live_or_resumed, error) &&
           keeps_method(first.scene, steered.scene, error);
}
