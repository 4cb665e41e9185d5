#include "physics/flow_measures.h"

#include <string.h>

#include "physics/diagnostics/measures.h"

typedef struct {
    Flow *f;
    double t;
    double *next;
    const double *terms; /* of the budget or the flow rates that are being listed */
    bool has_flow_rates;
} Row;

static void put(Row *row, const double *values, int count) {
    memcpy(row->next, values, (size_t)count * sizeof *values);
    row->next += count;
}

Pose flow_obstacle_pose(const Flow *f, int obstacle, double t, double position[3]) {
    const Domain *d = &f->domain;
    const Body *body = &f->obstacles.bodies[obstacle];
    const Pose pose = body_pose(d, body, t);
    double cells[3] = {0};
    FOR_AXES (axis, &d->grid)
        cells[axis] = body_pivot(d, body, axis) + pose.offset[axis] / d->h;
    domain_to_metres(d, cells, position);
    return pose;
}

static void put_motion(Row *row, const Measure *m) {
    double position[3];
    const Pose pose = flow_obstacle_pose(row->f, m->of, row->t, position);
    put(row,
        m->kind == MEASURE_POSITION   ? position
        : m->kind == MEASURE_VELOCITY ? pose.twist
        : m->kind == MEASURE_SPIN     ? pose.twist + 3
                                      : pose.orientation,
        m->components);
}

static void put_measure(void *self, const Measure *m) {
    Row *row = self;
    Flow *f = row->f;
    const Domain *d = &f->domain;
    if (m->kind == MEASURE_TOTAL) {
        *row->next++ = scalar_total(d, &f->obstacles, &f->scalars, m->of);
        row->terms = budgets_terms(d, &f->obstacles, &f->budgets, &f->scalars.items[m->of]);
    } else if (m->kind == MEASURE_BUDGET) {
        *row->next++ = row->terms[m->with];
    } else if (m->kind == MEASURE_FLOW) {
        if (!row->has_flow_rates)
            row->terms = budgets_flow_rates(d, &f->obstacles, &f->budgets, &f->scalars, &f->u);
        row->has_flow_rates = true;
        *row->next++ = row->terms[m->with];
    } else if (m->kind == MEASURE_PROBE) {
        for (int point = 0; point < int_max(m->points, 1); point++)
            put(row, probes_value(&f->probes, m->of, point, (WispField)m->with), m->components);
    } else if (m->kind == MEASURE_TORQUE) {
        put(row, f->torques[m->of], 3);
    } else if (m->kind == MEASURE_HEAT) {
        *row->next++ = f->budgets.heat_rates[budget_term_of_obstacle(d->scene, m->of)];
    } else {
        put_motion(row, m);
    }
}

void flow_measure(Flow *f, const Scene *first, double t, double *row) {
    scene_visit_measures(first, put_measure, &(Row){f, t, .next = row});
}
