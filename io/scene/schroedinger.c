#include "io/scene/schroedinger.h"

#include "base/text.h"
#include "io/scene/keys.h"

/* A relative tolerance, so that a speed that was rounded once is accepted unchanged. */
static const double SLACK = 1e-12;

#define SPEED_KEYS "fluid.hbar " GRID_KEYS

static double round_up_to_3_digits(double x) {
    const double unit = pow(10, floor(log10(x)) - 2);
    return ceil(x / unit) * unit;
}

/* The phase changes by u h / ħ between nodes, and a change above π aliases. So |u| ≤ πħ/h. */
static bool check_speed(const Scene *scene, const VectorQuantity *velocity, const Node *node,
                        ErrorList *errors) {
    const double limit = M_PI * scene->fluid.hbar / scene->grid.spacing;
    double speed = 0;
    for (int axis = 0; axis < scene->grid.dimensions; axis++)
        if (!velocity->formula[axis])
            speed = fmax(speed, fabs(velocity->value[axis]));
    return speed <= limit * (1 + SLACK) ||
           node_fail(node, errors,
                     "'velocity' has %.6g m/s along an axis, and the grid carries at most πħ/h = "
                     "%.6g; raise fluid.hbar to %.3g, or domain.resolution to %.10g",
                     speed, limit, round_up_to_3_digits(scene->fluid.hbar * speed / limit),
                     ceil(scene->domain.resolution * speed / limit));
}

/* exp(i u x / ħ) is periodic in the box only if u is a multiple of 2πħ/L. */
static void round_stream(Scene *scene, int axis, const Node *node, Warnings *warnings) {
    double *u = &scene->initial.velocity.value[axis];
    const double cells = (double)scene->grid.cells[axis], asked = *u;
    const double unit = 2 * M_PI * scene->fluid.hbar / (cells * scene->grid.spacing);
    const double waves = fmin(round(fabs(asked) / unit), floor(cells / 2));
    *u = asked != 0 && waves > 0 ? copysign(waves * unit, asked) : 0;
    if (fabs(*u - asked) > SLACK * fabs(asked))
        node_warn(node, warnings,
                  "the stream along %c is %.6g m/s, not %s: only multiples of 2πħ/L = %.6g fit "
                  "the box",
                  'x' + axis, *u, text_of_number(asked).text, unit);
}

static bool resolve_stream(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors) {
    const Node *node = node_nearest(root, "initial.velocity");
    for (int axis = 0; axis < scene->grid.dimensions; axis++)
        if (scene->initial.velocity.formula[axis])
            return node_fail(node, errors,
                             "'velocity' is a uniform stream for model schroedinger, so it cannot "
                             "depend on the place; 'rings' adds vortices");
    if (!node_is_valid_at(root, SPEED_KEYS) ||
        !check_speed(scene, &scene->initial.velocity, node, errors))
        return false;
    for (int axis = 0; axis < scene->grid.dimensions; axis++)
        round_stream(scene, axis, node, warnings);
    return true;
}

static void check_rings(const Scene *scene, const Node *root, ErrorList *errors) {
    const Node *node = node_nearest(root, "initial.rings")->first;
    for (int n = 0; n < scene->initial.rings.count; n++, node = node->next) {
        const double *normal = scene_ring(scene, n)->normal;
        if (node_is_valid_at(node, "normal") && normal[0] == 0 && normal[1] == 0 && normal[2] == 0)
            node_fail(node_child(node, "normal"), errors,
                      "'normal' has no direction, since it is zero");
    }
}

static void check_nozzles(const Scene *scene, const Node *root, ErrorList *errors) {
    const Node *node = node_nearest(root, "emitters")->first;
    for (int n = 0; n < scene->emitters.count; n++, node = node->next)
        if (node_child(node, "velocity") && node_is_valid_at(node, "velocity"))
            check_speed(scene, &scene_emitter(scene, n)->velocity, node_child(node, "velocity"),
                        errors);
}

static void check_obstacles(const Scene *scene, const Node *root, ErrorList *errors) {
    const Node *node = node_nearest(root, "obstacles")->first;
    for (int n = 0; n < scene->obstacles.count; n++, node = node->next)
        if (scene_obstacle(scene, n)->shape.rotate.degrees.formula)
            node_fail(node_nearest(node, "rotate.degrees"), errors,
                      "'degrees' cannot depend on t for model schroedinger, which holds the "
                      "flow in an obstacle to one velocity");
}

static void check_output(const Scene *scene, const Node *root, Warnings *warnings,
                         ErrorList *errors) {
    if (node_is_valid_at(root, "output.fields") && scene->output.fields >> WISP_TEMPERATURE & 1)
        node_fail(node_nearest(root, "output.fields"), errors,
                  "'fields' has 'temperature', and model schroedinger has none");
    if (scene->particles.count == 0)
        node_warn(node_nearest(root, "model"), warnings,
                  "this model's density is its particles, so it is empty; set particles.count");
}

void scene_resolve_schroedinger(Scene *scene, const Node *root, Warnings *warnings,
                                ErrorList *errors) {
    if (node_is_valid_at(root, "initial.velocity"))
        resolve_stream(scene, root, warnings, errors);
    check_rings(scene, root, errors);
    if (node_is_valid_at(root, SPEED_KEYS))
        check_nozzles(scene, root, errors);
    check_obstacles(scene, root, errors);
    check_output(scene, root, warnings, errors);
}
