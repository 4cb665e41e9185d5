#include "physics/detail/eddies.h"

#include "physics/detail/eddies_kernels.h"
#include "physics/noise_layers.h"

/* The rms of the largest eddies over h |ω|, their size, and how far the fastest fluid goes in the
 * life of a pattern. The last two are in cells of the flow. */
static const double AMPLITUDE = 0.3, LARGEST = 2, LIFETIME = 24;

Eddies eddies_create(const Domain *coarse, const Domain *fine, Pool *pool) {
    Eddies e = {refinement_of(coarse, fine), .flux = domain_zero_velocity(coarse, pool)};
    e.amplitude = domain_zeros(coarse, pool);
    for (int n = 0; n < EDDY_PATTERNS; n++)
        e.shifts[n] = domain_zero_velocity(coarse, pool);
    for (int n = 0; n < EDDY_ROWS; n++)
        e.rows[n] = field_zeros(coarse->e, pool, &e.r.rows);
    return e;
}

double eddies_storage(const WispGrid *coarse, int factor) {
    const int64_t rows[3] = {factor * coarse->cells[0], coarse->cells[1], coarse->cells[2]};
    return (1 + (1 + EDDY_PATTERNS) * coarse->dimensions) *
               field_storage(coarse->cells, coarse->dimensions) +
           EDDY_ROWS * field_storage(rows, coarse->dimensions);
}

static double age_of(double age, int pattern) {
    return age + (double)pattern / EDDY_PATTERNS;
}

static EddySourceArgs source_args(Flow *flow) {
    const Domain *d = &flow->domain;
    return (EddySourceArgs){d->grid, flow->obstacles.cut_cells,
                            velocity_read(d, &flow->u, GHOSTS_FOR_ADVECTION),
                            .period = domain_period(d)};
}

static void set_flux(const Domain *d, Eddies *e, EddySourceArgs args) {
    FOR_AXES (axis, &d->grid) {
        args.axis = axis;
        args.to = e->flux.along[axis];
        DOMAIN_LAUNCH(d, eddy_flux, domain_points(d, axis), &args);
    }
}

static void carry_shifts(const Domain *d, Velocity *shifts, EddySourceArgs args) {
    FOR_AXES (axis, &d->grid) {
        Field old = field_at_centers(shifts->along[axis]);
        args.axis = axis;
        args.from = field_read_far(d, &old, GHOSTS_FOR_ADVECTION, 6);
        args.to = scratch_acquire(d->scratch, "shift of the eddies");
        LAUNCH(d->e, eddy_carry_shift, grid_block(&d->grid), &args);
        scratch_exchange(d->scratch, args.to, shifts->along[axis]);
        shifts->along[axis] = args.to;
    }
}

void eddies_follow(Flow *flow, Eddies *e, double speed, double dt) {
    const Domain *d = &flow->domain;
    EddySourceArgs args = source_args(flow);
    args.earlier = *flow->previous;
    set_flux(d, e, args);
    if (d->scene->output.detail.strength == 0)
        return;
    args.to = e->amplitude;
    args.gain = (Real)(AMPLITUDE * d->scene->output.detail.strength);
    DOMAIN_LAUNCH(d, eddy_amplitude, grid_cells(&d->grid), &args);
    const double before = e->age;
    e->age += fmin(speed * dt / d->h / LIFETIME, 0.25);
    args.gain = (Real)(-dt / d->h);
    for (int n = 0; n < EDDY_PATTERNS; n++)
        if (floor(age_of(e->age, n)) == floor(age_of(before, n)))
            carry_shifts(d, &e->shifts[n], args);
        else
            FOR_AXES (axis, &d->grid)
                domain_clear(d, e->shifts[n].along[axis]);
}

static View refined_to_nodes(const Domain *d, const Eddies *e, View from, Box cells, int slot) {
    Field field = field_at_centers(from);
    refine_rows(d, &e->r, &field, CENTERS_TO_NODES, cells, e->rows[slot]);
    return e->rows[slot];
}

/* Each octave has half the size of the last, and 2^(−1/3) of its speed. */
static void set_potential(const Domain *d, const Eddies *e, const Domain *fine, EddyArgs *args) {
    Box nodes = grid_own(&fine->grid, args->cells.box);
    FOR_AXES (axis, &d->grid)
        nodes = box_with_faces(nodes, axis);
    args->amplitude = args->shifts[2] = refined_to_nodes(d, e, e->amplitude, args->cells.box, 3);
    args->has_third = e->r.shift > 1;
    for (int n = 0; n < EDDY_PATTERNS; n++) {
        const double age = age_of(e->age, n), fade = sin(M_PI * (age - floor(age)));
        FOR_AXES (axis, &d->grid)
            args->shifts[axis] =
                refined_to_nodes(d, e, e->shifts[n].along[axis], args->cells.box, axis);
        for (int octave = 0; octave < 3; octave++) {
            const double cells = ldexp(LARGEST, e->r.shift - octave);
            args->octaves[octave] =
                noise_layer(fine, cells, 3 * n + octave, (int64_t)age,
                            fade * cbrt(ldexp(1, -octave)) * noise_weight_of_curl(fine, cells));
        }
        args->adds = n > 0;
        LAUNCH(d->e, eddy_potential, nodes, args);
    }
}

static void set_faces(Flow *flow, const Eddies *e, EddyArgs args, Velocity u) {
    const Domain *d = &flow->domain;
    const Obstacles *o = &flow->obstacles;
    FOR_AXES (axis, &d->grid) {
        const Box faces = box_with_faces(grid_own(&e->r.fine, args.cells.box), axis);
        Field flux = field_like(&flow->u.along[axis], e->flux.along[axis]);
        refine_rows(d, &e->r, &flux, axis == 0 ? FACES_TO_FACES : CENTERS_TO_CENTERS,
                    args.cells.box, e->rows[0]);
        args.axis = axis;
        args.rows = e->rows[0];
        args.to = u.along[axis];
        LAUNCH(d->e, eddy_velocity, faces, &args);
        args.aperture = o->cut_cells.aperture.along[axis];
        args.flux = e->flux.along[axis];
        if (o->cut_cells.present)
            LAUNCH(d->e, eddy_close_face, box_intersection(faces, refinement_box(&e->r, o->near)),
                   &args);
    }
}

void eddies_set_velocity(Flow *flow, Eddies *e, const Domain *fine, const Region *cells,
                         Velocity u) {
    EddyArgs args = {e->r, *cells, .has_eddies = flow->domain.scene->output.detail.strength > 0};
    for (int axis = 0; axis < 3; axis++)
        args.potential.along[axis] = scratch_acquire(fine->scratch, "potential of the eddies");
    if (args.has_eddies)
        set_potential(&flow->domain, e, fine, &args);
    set_faces(flow, e, args, u);
    for (int axis = 0; axis < 3; axis++)
        scratch_release(fine->scratch, args.potential.along[axis]);
}

void eddies_copy_velocity(Flow *flow, Eddies *e, const Domain *fine, Velocity u) {
    EddySourceArgs args = source_args(flow);
    args.earlier = args.u;
    set_flux(&flow->domain, e, args);
    set_faces(flow, e, (EddyArgs){e->r, .cells.box = grid_cells(&fine->grid)}, u);
}

void eddies_serialize(const Domain *coarse, Eddies *e, Serializer *s) {
    serialize_doubles(s, "detail/age", &e->age, 1);
    serialize_velocity(s, "detail/first_shift", &coarse->grid, e->shifts[0]);
    serialize_velocity(s, "detail/second_shift", &coarse->grid, e->shifts[1]);
}
