#include "io/scene/no_effect.h"

#include "io/scene/containment.h"
#include "io/scene/shape_checks.h"
#include "physics/scene_scalars.h"

/* A formula is sampled along the run, and on a scattered set of places. */
static double greatest_of(const Scene *scene, Quantity q) {
    enum { SAMPLES = 1 << 14 };
    static const double strides[3] = {0.8191725134, 0.6710436067, 0.5497004779};
    double greatest = q.formula ? -(double)INFINITY : q.value;
    for (int n = 0; q.formula && n < SAMPLES; n++) {
        double x[3] = {0};
        for (int axis = 0; axis < (scene->grid.dimensions == 2 ? 2 : 3); axis++)
            x[axis] =
                scene->domain.origin[axis] + fmod(n * strides[axis], 1) * scene->domain.size[axis];
        greatest = fmax(greatest, q.formula->evaluate(q.formula, x,
                                                      scene_frame_time(scene, scene->time.frames) *
                                                          n / (SAMPLES - 1)));
    }
    return greatest;
}

/* What adds heat, and does not just hold a temperature, may reach any. */
static double greatest_temperature(const Scene *scene) {
    const int T = WISP_TEMPERATURE;
    const double ambient = scene_ambient(scene, T);
    double most = fmax(ambient, greatest_of(scene, scene->initial.scalar[T]));
    bool is_unbounded = scene_has_heat_flux(scene) || scene->initial.stored_scalar[T];
    for (int n = 0; n < scene->emitters.count; n++) {
        const Emitter *e = scene_emitter(scene, n);
        most = fmax(most, ambient + (greatest_of(scene, e->scalar[T]) - ambient) *
                                        (1 + or_zero(greatest_of(scene, e->noise.amount))));
        is_unbounded |= emitter_adds(e, T);
    }
    for (int n = 0; n < scene->obstacles.count; n++)
        most = fmax(most, greatest_of(scene, scene_obstacle(scene, n)->scalar[T]));
    FOR_SCENE_SIDES (side, scene)
        FOR_PARTS_OF_SIDE (part, scene_side(scene, side))
            most =
                fmax(most, greatest_of(scene, side_part(scene_side(scene, side), part)->scalar[T]));
    return is_unbounded ? (double)INFINITY : most;
}

/* Returns whether anything can burn. */
static bool check_fire(const Scene *scene, const Node *root, Warnings *warnings) {
    const bool has_fuel =
        scene->scalars.fuel > 0 && scene_supplies_scalar(scene, scene->scalars.fuel);
    if (!scene_burns(scene)) {
        if (has_fuel)
            node_warn(node_nearest(root, "emitters"), warnings,
                      "nothing can ignite the fuel, since the scene has no 'combustion'");
        return false;
    }
    const Node *node = node_child(root, "combustion");
    const double hottest = greatest_temperature(scene);
    if (!has_fuel)
        node_warn(node, warnings, "there is no fuel to burn; give an emitter 'fuel: 1'");
    else if (hottest < scene->combustion.ignition)
        node_warn(node_nearest(node, "ignition"), warnings,
                  "nothing can ignite the fuel: the ignition temperature is %.6g, and nothing is "
                  "hotter than %.6g",
                  scene->combustion.ignition, hottest);
    return has_fuel && hottest >= scene->combustion.ignition;
}

static void check_glow(const Scene *scene, bool burns, const Node *root, Warnings *warnings) {
    const bool has_heat =
        burns || greatest_temperature(scene) > scene_ambient(scene, WISP_TEMPERATURE);
    const bool has_smoke = scene->view.scalar > 0 || scene_supplies_scalar(scene, WISP_DENSITY) ||
                           (burns && scene->combustion.smoke > 0);
    if (scene->view.smoke.glow > 0 && !(has_heat && has_smoke))
        node_warn(node_nearest(root, "view.smoke.glow"), warnings,
                  "only hot smoke glows, and this scene has no %s",
                  has_heat ? "density" : "temperature");
    if (!scene_burns(scene) && node_child(node_child(root, "view"), "flame"))
        node_warn(node_nearest(root, "view.flame"), warnings,
                  "there is no flame without 'combustion'");
    if (scene_detail(scene) > 1 && !burns && !scene_supplies_scalar(scene, WISP_DENSITY))
        node_warn(node_nearest(root, "output.detail"), warnings,
                  "only the density and the flame get detail, and this scene has neither");
}

static void check_emitter(const Scene *scene, const Emitter *e, const Node *node,
                          Warnings *warnings) {
    const Obstacle *around = scene_burying_obstacle(scene, &e->shape);
    if (around)
        node_warn(node, warnings, "this emitter is wholly inside obstacle '%s', so it does nothing",
                  around->name);
    if (node_child(node, "color") && !quantity_is_set(e->scalar[WISP_DENSITY]) &&
        !emitter_adds(e, WISP_DENSITY))
        node_warn(node_child(node, "color"), warnings,
                  "this emitter has no smoke to colour; give it a density or a rate");
    if (node_child(node, "inherit") && !shape_moves(&e->shape))
        node_warn(node_child(node, "inherit"), warnings, "this emitter has no motion to pass on");
}

void scene_warn_of_no_effect(const Scene *scene, const Node *root, Warnings *warnings) {
    if (scene->model != MODEL_SMOKE)
        return;
    const Node *node = node_nearest(root, "emitters")->first;
    for (int n = 0; n < scene->emitters.count; n++, node = node->next)
        check_emitter(scene, scene_emitter(scene, n), node, warnings);
    node = node_nearest(root, "forces")->first;
    for (int n = 0; n < scene->forces.count; n++, node = node->next) {
        const Shape *s = &scene_force(scene, n)->shape;
        if (s->kind != SCENE_UNSET && s->kind != SHAPE_SDF &&
            !scene_has_side(scene, SIDE_PERIODIC) && shape_misses_box(&scene->grid, s))
            node_warn(node, warnings, "this force is outside the box, so it does nothing");
    }
    check_glow(scene, check_fire(scene, root, warnings), root, warnings);
}
