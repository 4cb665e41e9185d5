#include "io/scene/output.h"

#include "io/scene/keys.h"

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

static bool resolve_line(const Scene *scene, Probe *p, const Node *node, ErrorList *errors) {
    if (!check_inside(scene, p->from, node_child(node, "from"), errors) ||
        !check_inside(scene, p->to, node_child(node, "to"), errors))
        return false;
    const double length =
        hypot(hypot(p->to[0] - p->from[0], p->to[1] - p->from[1]), p->to[2] - p->from[2]);
    if (p->count == SCENE_UNSET)
        p->count = (int)fmin(fmax(round(length / scene->grid.spacing), 1) + 1, 1e4);
    return length > 0 ||
           node_fail(node_child(node, "to"), errors, "a line's 'from' and 'to' must differ");
}

static bool resolve_probe(const Scene *scene, Probe *p, const Node *node, bool has_grid,
                          ErrorList *errors) {
    const Node *at = node_child(node, "at");
    const int ends = !!node_child(node, "from") + !!node_child(node, "to");
    if (at ? ends > 0 || node_child(node, "count") : ends < 2)
        return node_fail(node, errors, "a probe needs either 'at', or for a line 'from' and 'to'");
    return !has_grid ||
           (at ? check_inside(scene, p->at, at, errors) : resolve_line(scene, p, node, errors));
}

static void resolve_statistics(Scene *scene, const Node *node, Warnings *warnings,
                               ErrorList *errors) {
    const uint64_t particles = 1 << WISP_FIELD_COUNT;
    const double end = scene_frame_time(scene, scene->time.frames);
    if (scene->output.statistics.fields == NO_CHOICES)
        scene->output.statistics.fields = scene->output.fields & ~particles;
    if (scene->output.statistics.fields & particles)
        node_fail(node_child(node, "fields"), errors, "the particles have no mean or rms");
    if (scene->output.statistics.from >= end)
        node_warn(node_child(node, "from"), warnings,
                  "the run ends at t = %.6g s, before the statistics begin", end);
}

void scene_resolve_output(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors) {
    const Node *node = node_nearest(root, "probes")->first;
    for (int n = 0; n < scene->probes.count; n++, node = node->next)
        if (node_is_valid_at(node, "at from to count"))
            resolve_probe(scene, (Probe *)scene->probes.items + n, node,
                          node_is_valid_at(root, GRID_KEYS), errors);
    if (!node_child(node_child(root, "output"), "fields"))
        scene->output.fields |= (((uint64_t)1 << scene->scalars.named) - 1) << WISP_NAMED_SCALAR |
                                (uint64_t)scene_burns(scene) << WISP_TEMPERATURE;
    const Node *statistics = node_child(node_child(root, "output"), "statistics");
    if (statistics && node_is_valid_at(root, "output"))
        resolve_statistics(scene, statistics, warnings, errors);
}
