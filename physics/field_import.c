#include "physics/field_import.h"

#include "base/fields.h"

static int64_t cell_number(const Grid *g, Point at) {
    return at.i + (int64_t)g->n[0] * (at.j + (int64_t)g->n[1] * at.k);
}

bool intake_check(const Flow *f, WispField field, const Real *values, WispError *error) {
    if (field > WISP_VELOCITY)
        return error_set(error, WISP_BAD_INPUT,
                         "the %s follows from the flow; set density, temperature or velocity",
                         field_names[field]);
    const int parts = field_components(field);
    const Box cells = grid_cells(&f->grid);
    FOR_POINTS (at, cells)
        for (int part = 0; part < parts; part++) {
            const Real value = values[parts * cell_number(&f->grid, at) + part];
            const bool is_tame = fabs((double)value) <= HUGE_NUMBER;
            if (!is_tame || (part == 2 && f->grid.flat && value != 0))
                return error_set(error, WISP_BAD_INPUT, "the %s of cell x = %d, y = %d, z = %d %s",
                                 field_names[field], at.i, at.j, at.k,
                                 is_tame ? "has a third component, in a 2D scene"
                                         : "is not finite and within ±1e18");
        }
    return true;
}

void intake_scalar(Flow *f, WispField scalar, const Real *values) {
    Pool pool = {0};
    Real *copy = field_download(f->e, &pool, &f->grid, f->scalar[scalar]);
    if (copy) {
        const Box cells = grid_cells(&f->grid);
        FOR_POINTS (at, cells)
            copy[grid_index(&f->grid, at)] = values[cell_number(&f->grid, at)];
        field_upload(f->e, &f->grid, f->scalar[scalar], copy);
        f->carries[scalar] = true;
    }
    pool_free(f->e, &pool);
}

/* The cell below (−1) or above (0) a face. Past a side that is the nearest cell. */
static int64_t cell_beside(const Flow *f, Point face, int axis, int offset) {
    const int n = f->grid.n[axis];
    int at[3] = {face.i, face.j, face.k};
    at[axis] += offset;
    at[axis] =
        flow_is_periodic(f, axis) ? (at[axis] + n) % n : int_max(0, int_min(at[axis], n - 1));
    return cell_number(&f->grid, point_of(at[0], at[1], at[2]));
}

static bool take_component(const Flow *f, int axis, const Real *now, const Real *wanted) {
    Pool pool = {0};
    Real *copy = field_download(f->e, &pool, &f->grid, f->u.along[axis]);
    const Box faces = copy ? flow_points(f, axis) : box_of(0, 0, 0);
    bool changed = false;
    FOR_POINTS (at, faces) {
        const int64_t below = 3 * cell_beside(f, at, axis, -1) + axis;
        const int64_t above = 3 * cell_beside(f, at, axis, 0) + axis;
        if (wanted[below] == now[below] && wanted[above] == now[above])
            continue;
        copy[grid_index(&f->grid, at)] = wanted[below] / 2 + wanted[above] / 2;
        changed = true;
    }
    if (changed)
        field_upload(f->e, &f->grid, f->u.along[axis], copy);
    pool_free(f->e, &pool);
    return changed;
}

bool intake_velocity(const World *w, const Real *values) {
    const Flow *f = &w->flow;
    const int64_t count = field_count(&f->scene->grid, WISP_VELOCITY);
    Pool pool = {0};
    Real *now = pool_host(f->e, &pool, count * (int64_t)sizeof(Real), NULL);
    bool changed = false;
    if (now) {
        world_read(w, WISP_VELOCITY, now);
        FOR_AXES (axis, &f->grid)
            changed |= take_component(f, axis, now, values);
    }
    pool_free(f->e, &pool);
    return changed;
}
