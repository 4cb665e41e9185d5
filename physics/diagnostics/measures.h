/* The series that a scene measures, beside those of WispDiagnostics. The simulation fills a row
 * with their values in this order, and the frame file names them. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_MEASURES_H
#define WISP_PHYSICS_DIAGNOSTICS_MEASURES_H

#include "physics/diagnostics/budget_terms.h"

typedef enum {
    MEASURE_TOTAL,  /* of a scalar */
    MEASURE_BUDGET, /* of a scalar, with a term */
    MEASURE_FLOW,   /* with a term */
    MEASURE_PROBE,  /* of a probe, with a field */
    MEASURE_TORQUE, /* these are of an obstacle */
    MEASURE_HEAT,
    MEASURE_POSITION,
    MEASURE_VELOCITY,
    MEASURE_SPIN,
    MEASURE_ORIENTATION
} MeasureKind;

typedef struct {
    MeasureKind kind;
    int of, with;
    int components;
    int points; /* of a line; else 0 */
} Measure;

static inline int measure_width(const Measure *m) {
    return m->components * (m->points > 0 ? m->points : 1);
}

typedef void MeasureVisitor(void *self, const Measure *m);

static inline void visit_budgets(const Scene *scene, MeasureVisitor *visit, void *self) {
    FOR_SCENE_SCALARS (n, scene) {
        if (n < BUILT_IN_SCALARS && !scene_sets_scalar(scene, n) && scene_ambient(scene, n) == 0)
            continue;
        visit(self, &(Measure){MEASURE_TOTAL, n, .components = 1});
        for (int term = 0; term < budget_term_count(scene); term++)
            if (!scalar_is_flame(scene, n) && (term != BUDGET_COMBUSTION || scene_burns(scene)) &&
                (term != BUDGET_MOTION || scene_ambient(scene, n) != 0))
                visit(self, &(Measure){MEASURE_BUDGET, n, term, .components = 1});
    }
    FOR_SCENE_SIDES (side, scene)
        FOR_PARTS_OF_SIDE (part, scene_side(scene, side))
            if (side_lets_fluid_through(side_part(scene_side(scene, side), part)))
                visit(self, &(Measure){MEASURE_FLOW, .with = budget_term_of_part(scene, side, part),
                                       .components = 1});
}

static inline void visit_obstacle(const Scene *scene, int n, MeasureVisitor *visit, void *self) {
    visit(self, &(Measure){MEASURE_TORQUE, n, .components = 3});
    if (scene_keeps_budgets(scene) && obstacle_gives(scene_obstacle(scene, n), WISP_TEMPERATURE))
        visit(self, &(Measure){MEASURE_HEAT, n, .components = 1});
    for (MeasureKind kind = MEASURE_POSITION; kind <= MEASURE_ORIENTATION; kind++)
        if (shape_moves(&scene_obstacle(scene, n)->shape))
            visit(self, &(Measure){kind, n, .components = kind == MEASURE_ORIENTATION ? 4 : 3});
}

/* A point's built-in fields are in its WispProbe. */
static inline void visit_probe(const Scene *scene, int n, MeasureVisitor *visit, void *self) {
    const int points = scene_probe(scene, n)->count > 0 ? scene_probe(scene, n)->count : 0;
    for (int field = 0; field < WISP_NAMED_SCALAR + scene->scalars.named; field++)
        if (field >= WISP_NAMED_SCALAR || (points > 0 && field < WISP_SOLID))
            visit(self,
                  &(Measure){MEASURE_PROBE, n, field, field_components((WispField)field), points});
}

static inline void scene_visit_measures(const Scene *scene, MeasureVisitor *visit, void *self) {
    if (scene_keeps_budgets(scene))
        visit_budgets(scene, visit, self);
    for (int n = 0; scene->model == MODEL_SMOKE && n < scene->obstacles.count; n++)
        visit_obstacle(scene, n, visit, self);
    for (int n = 0; n < scene->probes.count; n++)
        visit_probe(scene, n, visit, self);
}

static inline void count_measure(void *sizes, const Measure *m) {
    ((int *)sizes)[0]++;
    ((int *)sizes)[1] += measure_width(m);
}

/* Returns their number, and sets that of the values in a row. */
static inline int scene_measure_count(const Scene *scene, int *width) {
    int sizes[2] = {0, 0};
    scene_visit_measures(scene, count_measure, sizes);
    *width = sizes[1];
    return sizes[0];
}

#endif
