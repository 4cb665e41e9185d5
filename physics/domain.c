#include "physics/domain.h"

#include "engine/vector.h"

Domain domain_of(Engine *e, const Scene *scene, Grid grid, WispError *fault) {
    Domain d = {e, scene, fault, grid, .h = scene->grid.spacing};
    for (int side = 0; side < 6; side++)
        d.sides[side / 2][side % 2] = side_overall_type(scene_side(scene, side));
    FOR_AXES (axis, &grid)
        d.grid.periodic |= domain_is_periodic(&d, axis) << axis;
    return d;
}

Vec3 domain_period(const Domain *d) {
    Vec3 period = vec3_of(0, 0, 0);
    FOR_AXES (axis, &d->grid)
        if (domain_is_periodic(d, axis))
            period = vec3_with(period, axis, (Real)d->grid.n[axis]);
    return period;
}

Box domain_points(const Domain *d, int location) {
    Box box = grid_cells(&d->grid);
    if (location != AT_CENTERS && d->sides[location][1] == SIDE_OPEN)
        box.high[location]++;
    return box;
}

Box domain_nodes(const Domain *d) {
    return box_of(d->grid.n[0] + 1, d->grid.n[1] + 1, d->grid.is_2d ? 1 : d->grid.n[2] + 1);
}

Box domain_ghost_nodes(const Domain *d) {
    return grid_near(&d->grid, domain_grow(d, domain_nodes(d), 1), FIELD_GHOSTS);
}

Box domain_grow(const Domain *d, Box box, int cells) {
    if (box_points(box) == 0)
        return box;
    FOR_AXES (axis, &d->grid) {
        box.low[axis] -= cells;
        box.high[axis] += cells;
    }
    return box;
}

Box domain_cells_near(const Domain *d, Box box, int cells) {
    if (box_points(box) == 0)
        return box_of(0, 0, 0);
    box = box_intersection(domain_grow(d, box, cells), grid_cells(&d->grid));
    FOR_AXES (axis, &d->grid)
        if (domain_is_periodic(d, axis) &&
            (box.low[axis] == 0 || box.high[axis] == d->grid.n[axis])) {
            box.low[axis] = 0;
            box.high[axis] = d->grid.n[axis];
        }
    return box;
}

double domain_to_cells(const Domain *d, const double x[3], int axis) {
    if (axis >= grid_dimensions(&d->grid))
        return 0;
    return (x[axis] - d->scene->grid.origin[axis]) / d->h;
}

void domain_to_metres(const Domain *d, const double cells[3], double x[3]) {
    x[2] = 0;
    FOR_AXES (axis, &d->grid)
        x[axis] = d->scene->grid.origin[axis] + d->h * cells[axis];
}

void domain_position(const Domain *d, int location, Point at, double x[3]) {
    double cells[3] = {0};
    FOR_AXES (axis, &d->grid) {
        const double along = point_along(at, axis) + (axis == location ? 0 : 0.5);
        cells[axis] = fmin(fmax(along, 0), d->grid.n[axis]);
    }
    domain_to_metres(d, cells, x);
}

double domain_underflow_level(const Domain *d) {
    return (double)REAL_MIN * sqrt((double)box_points(grid_cells(&d->grid)));
}

View domain_zeros(const Domain *d, Pool *pool) {
    return field_zeros(d->e, pool, &d->grid);
}

View domain_zeros_of(const Domain *d, Pool *pool, int64_t size) {
    const Array all = pool_keep(d->e, pool, array_new(d->e, field_elements(&d->grid), size));
    array_clear(d->e, all);
    return engine_ok(d->e) ? array_part(d->e, all, field_first(&d->grid), 1).view : (View){0};
}

Velocity domain_zero_velocity(const Domain *d, Pool *pool) {
    Velocity u = {0};
    FOR_AXES (axis, &d->grid)
        u.along[axis] = domain_zeros(d, pool);
    return u;
}

void domain_add(const Domain *d, View to, double factor, View from) {
    array_axpy(d->e, field_array(&d->grid, to), factor, field_array(&d->grid, from));
}

void domain_clear(const Domain *d, View field) {
    array_clear(d->e, field_array(&d->grid, field));
}

void domain_copy(const Domain *d, View to, View from) {
    array_copy(d->e, field_array(&d->grid, to), field_array(&d->grid, from));
}

Array domain_array_of(const Domain *d, View field, int64_t size) {
    if (!field.address)
        return (Array){.size = size};
    field.address -= field_first(&d->grid) * size;
    return (Array){field, field_elements(&d->grid), size};
}
