#include "physics/field_import.h"

#include "base/fields.h"

static int64_t cell_number(const Grid *g, Point at) {
    return at.i + (int64_t)g->n[0] * (at.j + (int64_t)g->n[1] * at.k);
}

bool field_import_check(const Domain *d, WispField field, const Real *values, WispError *error) {
    if (field > WISP_VELOCITY)
        return error_set(error, WISP_BAD_INPUT,
                         "the %s follows from the flow; set density, temperature or velocity",
                         field_names[field]);
    const int parts = field_components(field);
    const Box cells = grid_cells(&d->grid);
    FOR_POINTS (at, cells)
        for (int part = 0; part < parts; part++) {
            const Real value = values[parts * cell_number(&d->grid, at) + part];
            const bool is_in_range = fabs((double)value) <= HUGE_NUMBER;
            if (!is_in_range || (part == 2 && d->grid.is_2d && value != 0))
                return error_set(error, WISP_BAD_INPUT, "the %s of cell x = %d, y = %d, z = %d %s",
                                 field_names[field], at.i, at.j, at.k,
                                 is_in_range ? "has a third component, in a 2D scene"
                                             : "is not finite and within ±1e18");
        }
    return true;
}

void field_import_scalar(const Domain *d, CarriedScalar *q, const Real *values) {
    Pool pool = {0};
    Real *copy = field_download(d->e, &pool, &d->grid, field_interior(&q->field));
    if (copy) {
        const Box cells = grid_cells(&d->grid);
        FOR_POINTS (at, cells)
            copy[grid_index(&d->grid, at)] = values[cell_number(&d->grid, at)];
        field_upload(d->e, &d->grid, field_write(&q->field), copy);
        q->is_active = true;
    }
    pool_free(d->e, &pool);
}

/* The cell below (−1) or above (0) a face. Past a side that is the nearest cell. */
static int64_t cell_beside(const Domain *d, Point face, int axis, int offset) {
    const int n = d->grid.n[axis];
    int at[3] = {face.i, face.j, face.k};
    at[axis] += offset;
    at[axis] =
        domain_is_periodic(d, axis) ? (at[axis] + n) % n : int_max(0, int_min(at[axis], n - 1));
    return cell_number(&d->grid, point_of(at[0], at[1], at[2]));
}

static bool import_component(const Domain *d, Field *u, const Real *now, const Real *wanted) {
    const int axis = u->location;
    Pool pool = {0};
    Real *copy = field_download(d->e, &pool, &d->grid, field_interior(u));
    const Box faces = copy ? domain_points(d, axis) : box_of(0, 0, 0);
    bool changed = false;
    FOR_POINTS (at, faces) {
        const int64_t below = 3 * cell_beside(d, at, axis, -1) + axis;
        const int64_t above = 3 * cell_beside(d, at, axis, 0) + axis;
        if (wanted[below] == now[below] && wanted[above] == now[above])
            continue;
        copy[grid_index(&d->grid, at)] = wanted[below] / 2 + wanted[above] / 2;
        changed = true;
    }
    if (changed)
        field_upload(d->e, &d->grid, field_write(u), copy);
    pool_free(d->e, &pool);
    return changed;
}

bool field_import_velocity(const Domain *d, VectorField *u, const Real *now, const Real *wanted) {
    bool changed = false;
    FOR_AXES (axis, &d->grid)
        changed |= import_component(d, &u->along[axis], now, wanted);
    return changed;
}
