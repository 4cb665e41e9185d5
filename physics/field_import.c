#include "physics/field_import.h"

#include "base/fields.h"
#include "physics/field_import_kernels.h"

/* Counted through this rank's block. */
static int64_t cell_number(const Grid *g, Point at) {
    const Box block = grid_block(g);
    const int64_t row = at.j - block.low[1] + (int64_t)box_length(block, 1) * (at.k - block.low[2]);
    return at.i - block.low[0] + row * box_length(block, 0);
}

bool field_import_check(const Domain *d, WispField field, const Real *values, WispError *error) {
    if (field != WISP_VELOCITY && !scene_carries(d->scene, field))
        return error_set(
            error, WISP_BAD_INPUT,
            "the %s follows from the flow; set the velocity, or a scalar such as density",
            scene_field_name(d->scene, field));
    const int parts = field_components(field);
    const Box cells = grid_block(&d->grid);
    FOR_POINTS (at, cells)
        for (int part = 0; part < parts; part++) {
            const Real value = values[parts * cell_number(&d->grid, at) + part];
            const bool is_in_range = fabs((double)value) <= HUGE_NUMBER;
            if (!is_in_range || (part == 2 && d->grid.is_2d && value != 0))
                return error_set(error, WISP_BAD_INPUT, "the %s of cell x = %d, y = %d, z = %d %s",
                                 scene_field_name(d->scene, field), at.i, at.j, at.k,
                                 is_in_range ? "has a third component, in a 2D scene"
                                             : "is not finite and within ±1e18");
        }
    return true;
}

bool field_import_survey(const Domain *d, const char *name, View values, int parts,
                         double *greatest, WispError *error) {
    *greatest = 0;
    for (int part = 0; part < parts; part++) {
        const ImportArgs args = {d->grid, .values = values, parts, .part = part};
        DOMAIN_REDUCE(d, d->result, import_greatest, grid_cells(&d->grid), &args);
        const double most = scalar_read(d->e, d->result);
        if (!error_pass(error, engine_error(d->e)))
            return false;
        if (!(most <= HUGE_NUMBER))
            return error_set(error, WISP_BAD_INPUT, "the %s is not finite and within ±1e18", name);
        if (part == 2 && d->grid.is_2d && most != 0)
            return error_set(error, WISP_BAD_INPUT, "the %s has a third component, in a 2D scene",
                             name);
        *greatest = hypot(*greatest, most);
    }
    return true;
}

bool field_import_differs(const Domain *d, View field, double ambient, View values) {
    const ImportArgs args = {d->grid, field, values, .parts = 1, .ambient = (Real)ambient};
    DOMAIN_REDUCE(d, d->result, import_change, grid_cells(&d->grid), &args);
    return scalar_read(d->e, d->result) > 0;
}

void field_import_component(const Domain *d, View field, View values, int parts, int part) {
    DOMAIN_LAUNCH(d, import_unpack, grid_cells(&d->grid),
                  &(ImportArgs){d->grid, field, values, parts, .part = part});
}

static void count_as_written(const Domain *d, const Obstacles *o, ScalarList *scalars, int sign) {
    FOR_ACTIVE_SCALARS (q, scalars)
        if (q->budget)
            q->budget[BUDGET_WRITTEN] += sign * scalar_integral(d, o, scalars, q->index);
}

/* Writing the density keeps each cell's colour: its dyes are divided by the old one, and then
 * multiplied by the new. */
static void scale_dyes(const Domain *d, ScalarList *scalars, int written, bool divides) {
    FOR_ACTIVE_SCALARS (q, scalars)
        if (written == WISP_DENSITY && scalar_is_dye(d->scene, q->index)) {
            const DyeArgs args = {d->grid, scalar_write(q, q->support),
                                  field_interior(&scalars->items[WISP_DENSITY].field), divides};
            DOMAIN_LAUNCH(d, import_scale_dye, q->support, &args);
        }
}

void field_import_scalar(const Domain *d, const Obstacles *o, Pool *pool, ScalarList *scalars,
                         int index, FieldValues values) {
    CarriedScalar *q = &scalars->items[index];
    count_as_written(d, o, scalars, -1);
    scalars_absorb_excess(d, o, scalars);
    scalar_activate(d, pool, q);
    scale_dyes(d, scalars, index, true);
    const View scratch = scratch_acquire(d->scratch, "uploaded values");
    if (values.host) {
        const Array dense =
            array_part(d->e, field_array(&d->grid, scratch), 0, box_points(grid_block(&d->grid)));
        array_upload(d->e, dense, values.host);
        values.engine = dense.view;
    }
    const ImportArgs args = {d->grid, scalar_write(q, grid_cells(&d->grid)), values.engine,
                             .parts = 1, .ambient = (Real)q->ambient};
    DOMAIN_LAUNCH(d, import_unpack, grid_cells(&d->grid), &args);
    scratch_release(d->scratch, scratch);
    scalar_output(d, o, scalars, index, field_write(&q->field)); /* which empties the solids */
    scale_dyes(d, scalars, index, false);
    count_as_written(d, o, scalars, 1);
}

/* One component of [cell][3] values, laid out as a field on the host, with its halo. */
static const Real *component_of(const Domain *d, Pool *pool, const Real *values, int axis) {
    const View scratch = scratch_acquire(d->scratch, "imported component");
    Real *copy = field_download(d->e, pool, &d->grid, scratch);
    const Box cells = copy ? grid_block(&d->grid) : box_of(0, 0, 0);
    FOR_POINTS (at, cells)
        copy[grid_index(&d->grid, at)] = values[3 * cell_number(&d->grid, at) + axis];
    field_upload(d->e, &d->grid, scratch, copy);
    domain_exchange(d, scratch, (Halo){3, .skipped_axes = ~(1 << axis)});
    copy = field_download(d->e, pool, &d->grid, scratch);
    scratch_release(d->scratch, scratch);
    return copy;
}

/* That component in the cell `offset` cells above a face. Past a side that is the
 * nearest cell. */
static double value_beside(const Domain *d, const Real *values, Point face, int axis, int offset) {
    const int n = d->grid.n[axis];
    int at[3] = {face.i, face.j, face.k};
    at[axis] += offset;
    at[axis] =
        domain_is_periodic(d, axis) ? (at[axis] + 4 * n) % n : int_max(0, int_min(at[axis], n - 1));
    return (double)values[grid_stored_index(&d->grid, point_of(at[0], at[1], at[2]))];
}

/* The detail that a mean hides is nearly a second difference. This is the factor by which those
 * around a face have changed, by least squares. */
static double detail_kept(const Domain *d, const Real *now, const Real *wanted, Point face,
                          int axis) {
    double both = 0, squares = 0;
    for (int offset = -2; offset < 2; offset++) {
        double before = 0, after = 0;
        for (int n = -1; n <= 1; n++) {
            before += (n ? 1 : -2) * value_beside(d, now, face, axis, offset + n);
            after += (n ? 1 : -2) * value_beside(d, wanted, face, axis, offset + n);
        }
        both += before * after;
        squares += before * before;
    }
    return squares > 0 ? fmin(fmax(both / squares, 0), 2) : 1;
}

static double face_mean(const Domain *d, const Real *values, Point face, int axis) {
    return (value_beside(d, values, face, axis, -1) + value_beside(d, values, face, axis, 0)) / 2;
}

static void import_component(const Domain *d, Field *u, const Real *now, const Real *wanted) {
    const int axis = u->location;
    Pool pool = {0};
    now = component_of(d, &pool, now, axis);
    wanted = component_of(d, &pool, wanted, axis);
    Real *copy = field_download(d->e, &pool, &d->grid, field_interior(u));
    const Box faces = copy ? grid_own(&d->grid, domain_points(d, axis)) : box_of(0, 0, 0);
    FOR_POINTS (at, faces) {
        Real *face = &copy[grid_index(&d->grid, at)];
        const double before = face_mean(d, now, at, axis), after = face_mean(d, wanted, at, axis);
        if (after != before)
            *face =
                (Real)(after + detail_kept(d, now, wanted, at, axis) * ((double)*face - before));
    }
    field_upload(d->e, &d->grid, field_write(u), copy);
    pool_free(d->e, &pool);
}

void field_import_velocity(const Domain *d, VectorField *u, const Real *now, const Real *wanted) {
    FOR_AXES (axis, &d->grid)
        import_component(d, &u->along[axis], now, wanted);
}
