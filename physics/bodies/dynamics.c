#include "physics/bodies/dynamics.h"

#include <string.h>

#include "physics/bodies/added_mass.h"
#include "physics/bodies/contacts.h"
#include "physics/diagnostics/surface_forces.h"
#include "physics/evaluate.h"

static const double FILM_CELLS = 1.5; /* the width of a gap that the grid does not resolve */

static const FreeMotion *motion_of(const Domain *d, const FreeBody *b) {
    return &scene_obstacle(d->scene, b->obstacle)->free;
}

/* With a pivot of its own, a body turns only about the axis through that. */
static void set_freedoms(const Domain *d, FreeBody *b) {
    const Obstacle *obstacle = scene_obstacle(d->scene, b->obstacle);
    FOR_AXES (axis, &d->grid)
        if (obstacle->free.axes >> axis & 1)
            b->basis[b->freedoms++][axis] = 1;
    if (!obstacle->free.spin)
        return;
    if (!d->grid.is_2d && !obstacle->shape.has_pivot) {
        for (int axis = 0; axis < 3; axis++)
            b->basis[b->freedoms++][3 + axis] = 1;
        return;
    }
    const double *k = obstacle->shape.rotate.axis, length = hypot(hypot(k[0], k[1]), k[2]);
    for (int axis = 0; axis < 3; axis++)
        b->basis[b->freedoms][3 + axis] = k[axis] / length;
    b->freedoms++;
}

static void create_body(const Domain *d, const Obstacles *o, Pool *pool, FreeBody *b,
                        int obstacle) {
    *b = (FreeBody){obstacle, body_moments(d, &o->bodies[obstacle]),
                    .is_through =
                        pool_host(d->e, pool, (6 + o->count) * (int64_t)sizeof(bool), NULL),
                    .history.travel = HUGE_NUMBER};
    set_freedoms(d, b);
    if (domain_ok(d) && !(b->moments.volume > 1e-3 * domain_cell_volume(d)))
        error_set(d->fault, WISP_BAD_INPUT,
                  "obstacle '%s' is free, but has no volume on this grid, and so no mass; close or "
                  "thicken its shape, or raise domain.resolution",
                  scene_obstacle(d->scene, obstacle)->name);
}

FreeBodies free_bodies_create(const Domain *d, const Obstacles *o, Pool *pool) {
    int64_t count = 0;
    for (int n = 0; n < o->count; n++)
        count += o->bodies[n].state != NULL;
    FreeBodies all = {.items = pool_host(d->e, pool, count * (int64_t)sizeof(FreeBody), NULL)};
    for (int n = 0; n < o->count && domain_ok(d); n++)
        if (o->bodies[n].state)
            create_body(d, o, pool, &all.items[all.count++], n);
    if (domain_ok(d))
        contacts_find_overlaps(d, o, &all);
    return all;
}

/* The body force per unit of its volume. The pressure leaves out the fluid's weight, so buoyancy is
 * part of this. */
static double weight_along(const Domain *d, const FreeBody *b, int axis, double t) {
    const double density = motion_of(d, b)->density;
    return (density - 1) * or_zero(d->scene->fluid.gravity[axis]) +
           density * quantity_at_time(d, quantity_along(&d->scene->fluid.force, axis), t);
}

static double stiffness_of(const FreeMotion *m, int n) {
    return n < 3 ? m->stiffness : m->spin_stiffness;
}

static double damping_of(const FreeMotion *m, int n) {
    return n < 3 ? m->damping : m->spin_damping;
}

/* Its mass matrix as it is turned now. `lever` gets its centroid. */
static TwistMatrix rigid_mass(const Domain *d, const FreeBody *b, const Pose *pose,
                              double lever[3]) {
    const double density = motion_of(d, b)->density, mass = density * b->moments.volume;
    TwistMatrix M = {0};
    pose_turn(pose, b->moments.centroid, false, lever);
    for (int j = 0; j < 3; j++) {
        double unit[3] = {j == 0, j == 1, j == 2}, swing[3], momentum[3];
        cross_product(unit, lever, swing);
        pose_turn(pose, unit, true, unit);
        for (int i = 0; i < 3; i++)
            momentum[i] = b->moments.inertia[i][0] * unit[0] + b->moments.inertia[i][1] * unit[1] +
                          b->moments.inertia[i][2] * unit[2];
        pose_turn(pose, momentum, false, momentum);
        M.of[j][j] = mass;
        for (int i = 0; i < 3; i++) {
            M.of[i][3 + j] = M.of[3 + j][i] = mass * swing[i];
            M.of[3 + i][3 + j] = density * momentum[i];
        }
    }
    return M;
}

static double along_twist(const TwistMatrix *A, const double u[TWIST], const double v[TWIST]) {
    double product[TWIST] = {0};
    twist_add_product(product, 1, A, v);
    return twist_dot(u, product);
}

/* It falls at most a quarter of a cell from rest, and a spring's period takes 40 steps. */
double free_bodies_time_step(const Domain *d, const Obstacles *o, const FreeBodies *all, double t) {
    double square = 0; /* of 1/dt */
    FOR_FREE_BODIES (b, all) {
        const FreeMotion *m = motion_of(d, b);
        const TwistMatrix M = rigid_mass(d, b, &o->bodies[b->obstacle].state->pose, (double[3]){0});
        double weight = 0;
        FOR_AXES (axis, &d->grid)
            weight = hypot(weight, weight_along(d, b, axis, t));
        square = fmax(square, 2 * weight / fmax(m->density, 0.5) / d->h);
        for (int n = 0; n < b->freedoms; n++) {
            const double *twist = b->basis[n];
            const double mass =
                along_twist(&M, twist, twist) + along_twist(&b->history.added_mass, twist, twist);
            const bool turns = twist[0] + twist[1] + twist[2] == 0;
            square = fmax(square, pow(40 / (2 * M_PI), 2) * stiffness_of(m, 3 * turns) / mass);
        }
    }
    return 1 / sqrt(square);
}

/* B (Bᵀ A B)⁻¹ Bᵀ for the basis B, as Σ w wᵀ over twists w that are orthonormal in A. */
static TwistMatrix mobility_of(const FreeBody *b, const TwistMatrix *A) {
    TwistMatrix inverse = {0};
    double w[TWIST][TWIST];
    for (int n = 0; n < b->freedoms; n++) {
        memcpy(w[n], b->basis[n], sizeof w[n]);
        for (int k = 0; k < n; k++) {
            const double overlap = (along_twist(A, w[k], w[n]) + along_twist(A, w[n], w[k])) / 2;
            for (int i = 0; i < TWIST; i++)
                w[n][i] -= overlap * w[k][i];
        }
        const double length = sqrt(along_twist(A, w[n], w[n]));
        for (int i = 0; i < TWIST; i++)
            w[n][i] /= length;
        for (int i = 0; i < TWIST * TWIST; i++)
            inverse.of[i / TWIST][i % TWIST] += w[n][i / TWIST] * w[n][i % TWIST];
    }
    return inverse;
}

/* wrench += its weight, less what its rotation alone needs: m ω × (ω × c), and ω × I ω. */
static void add_weight(const Domain *d, const FreeBody *b, const TwistMatrix *M,
                       const double lever[3], const double spin[3], double t,
                       double wrench[TWIST]) {
    double weight[3] = {0}, torque[3], momenta[TWIST] = {0}, turning[TWIST];
    FOR_AXES (axis, &d->grid)
        weight[axis] = b->moments.volume * weight_along(d, b, axis, t);
    cross_product(lever, weight, torque);
    twist_add_product(momenta, 1, M, (double[TWIST]){0, 0, 0, spin[0], spin[1], spin[2]});
    cross_product(spin, momenta, turning);
    cross_product(spin, momenta + 3, turning + 3);
    for (int axis = 0; axis < 3; axis++) {
        wrench[axis] += weight[axis] - turning[axis];
        wrench[3 + axis] += torque[axis] - turning[3 + axis];
    }
}

/* The potential flow's, and with viscosity a layer that sticks: half a cell, and what diffuses in a
 * step. In a narrow gap it is less sure, and another body adds its own push. */
static TwistMatrix virtual_mass(const Domain *d, const FreeBody *b, double dt) {
    const double viscosity = d->scene->fluid.viscosity;
    const double layer = d->h / (viscosity > 0 ? 2 : 8) + sqrt(viscosity * dt);
    const double margin = b->history.clearance < FILM_CELLS ? 2 : 1.2;
    TwistMatrix M;
    for (int i = 0; i < TWIST; i++)
        for (int j = 0; j < TWIST; j++)
            M.of[i][j] = margin * b->history.added_mass.of[i][j] + layer * b->history.area.of[i][j];
    return M;
}

/* A bound on Stokes's drag, over the area. It is taken implicitly. */
static double stokes_drag(const Domain *d, const FreeBody *b) {
    const double radius = pow(b->moments.volume / 4, 1.0 / grid_dimensions(&d->grid));
    return 3 * d->scene->fluid.viscosity / radius;
}

/* wrench += the load. The virtual mass beyond the true one delays the answer to a force, which
 * would feed an oscillation. So it gets the change of acceleration that a change of the load will
 * bring. */
static void add_load(FreeBody *b, TwistMatrix mass, TwistMatrix surplus, const double load[TWIST],
                     double wrench[TWIST]) {
    double change[TWIST], jerk[TWIST] = {0};
    for (int i = 0; i < TWIST; i++) {
        for (int j = 0; j < TWIST; j++) {
            surplus.of[i][j] -= b->history.added_mass.of[i][j];
            mass.of[i][j] += b->history.added_mass.of[i][j] + surplus.of[i][j] / 8;
        }
        change[i] = load[i] - b->history.load[i];
        wrench[i] += b->history.load[i] = load[i];
    }
    const TwistMatrix mobility = mobility_of(b, &mass);
    twist_add_product(jerk, 1, &mobility, change);
    twist_add_product(wrench, 1, &surplus, jerk);
}

/* In a film the coupling may still overshoot. So an acceleration that turns round takes a step at
 * half of the last one's size, and no oscillation from step to step can grow. */
static double share_of_reversal(const TwistMatrix *A, const double last[TWIST],
                                const double next[TWIST]) {
    return along_twist(A, last, next) < 0
               ? fmin(sqrt(along_twist(A, last, last) / along_twist(A, next, next)) / 2, 1)
               : 1;
}

/* Sets its mobility, its twist and its step, as they are without contacts. Springs and dampers
 * follow the trapezoidal rule. The fluid's answer to a contact is that of the potential flow. */
static void predict(const Domain *d, FreeBody *b, const BodyState *state, double wrench[TWIST],
                    double t, double dt) {
    const FreeMotion *m = motion_of(d, b);
    const double *twist = state->pose.twist;
    BodyHistory *history = &b->history;
    double lever[3], half_step[TWIST];
    for (int i = 0; i < TWIST; i++)
        half_step[i] = dt / 2 * twist[i];
    const Pose middle = pose_moved(state->pose, half_step);
    TwistMatrix A = rigid_mass(d, b, &middle, lever);
    const TwistMatrix virtual = virtual_mass(d, b, dt);
    double load[TWIST] = {0};
    add_weight(d, b, &A, lever, twist + 3, t + dt / 2, load);
    for (int i = 0; i < TWIST; i++)
        load[i] -= stiffness_of(m, i) * (history->stretch[i] + dt / 2 * twist[i]);
    add_load(b, A, virtual, load, wrench);
    twist_add_product(wrench, 1, &virtual, history->unchecked);
    twist_add_product(wrench, 1, &history->added_mass, state->acceleration);
    twist_add_product(wrench, -1, &history->added_mass, history->unchecked);
    for (int i = 0; i < TWIST; i++) {
        wrench[i] -= damping_of(m, i) * twist[i];
        A.of[i][i] += dt * dt / 4 * stiffness_of(m, i) + dt / 2 * damping_of(m, i);
        for (int j = 0; j < TWIST; j++)
            A.of[i][j] += virtual.of[i][j] + dt * stokes_drag(d, b) * history->area.of[i][j];
    }
    b->mobility = mobility_of(b, &A);
    double acceleration[TWIST] = {0};
    twist_add_product(acceleration, 1, &b->mobility, wrench);
    const double share = history->clearance < FILM_CELLS
                             ? share_of_reversal(&A, history->unchecked, acceleration)
                             : 1;
    for (int i = 0; i < TWIST; i++)
        history->unchecked[i] = share * acceleration[i];
    for (int i = 0; i < TWIST; i++) {
        b->twist[i] = twist[i] + dt * history->unchecked[i];
        b->step[i] = dt * (twist[i] + b->twist[i]) / 2;
    }
}

static void commit(FreeBody *b, BodyState *state, double t, double dt) {
    state->pose = pose_moved(state->pose, b->step);
    state->time = t + dt;
    state->has_film = b->history.clearance < FILM_CELLS;
    for (int i = 0; i < TWIST; i++) {
        state->acceleration[i] = (b->twist[i] - state->pose.twist[i]) / dt;
        state->pose.twist[i] = b->twist[i];
        b->history.stretch[i] += b->step[i];
    }
}

/* The added mass changes faster the narrower a gap is, and by jumps where a pocket is nearly
 * sealed. */
static bool added_mass_is_stale(const BodyHistory *history) {
    return history->travel >= (history->clearance < 0.5 ? 0.002 : fmin(history->clearance / 4, 2));
}

void free_bodies_advance(const Domain *d, const Obstacles *o, FreeBodies *all, VectorField *u,
                         ScalarList *scalars, Pressure *pressure, double t, double dt) {
    FOR_FREE_BODIES (b, all) {
        double wrench[TWIST];
        if (added_mass_is_stale(&b->history))
            added_mass_update(d, o, pressure, b);
        surface_wrench_on(d, o, u, scalars, pressure->p, t, b->obstacle, wrench);
        predict(d, b, o->bodies[b->obstacle].state, wrench, t, dt);
    }
    if (all->count > 0)
        contacts_resolve(d, o, all, t + dt);
    FOR_FREE_BODIES (b, all)
        if (isfinite(twist_dot(b->twist, b->step)))
            commit(b, o->bodies[b->obstacle].state, t, dt);
        else if (domain_ok(d))
            error_set(d->fault, WISP_FAILED,
                      "the motion of obstacle '%s' blew up at t = %g; thicken it, or raise "
                      "domain.resolution",
                      scene_obstacle(d->scene, b->obstacle)->name, t);
    FOR_FREE_BODIES (b, all)
        b->history.travel += dt * obstacles_speed(d, o, t + dt) / d->h;
}

void free_bodies_serialize(FreeBodies *all, Serializer *s) {
    FOR_FREE_BODIES (b, all)
        serialize_doubles(s,
                          serializer_path("bodies/history", text_of_number(b->obstacle).text).text,
                          (double *)&b->history, sizeof b->history / sizeof(double));
}
