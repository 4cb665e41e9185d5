#include "physics/field.h"

/* Whether fluid enters an open side depends on the normal velocity of the next line too. */
static void exchange_open_sides(const Domain *d, const Field *velocity) {
    FOR_AXES (axis, &d->grid)
        for (int end = 0; end < 2; end++) {
            const Box faces = box_with_faces(domain_side_cells(d, axis, end), axis);
            if (d->sides[axis][end] == SIDE_OPEN && velocity[axis].ghosts == GHOSTS_STALE)
                domain_exchange(d, velocity[axis].storage,
                                (Halo){1, 1 << axis, true, .within = &faces});
        }
}

/* As much of the halos as the terms that use this mode read. */
static void exchange(const Domain *d, Field *const fields[], int count, GhostMode mode, int depth) {
    View views[3];
    for (int n = 0; n < count; n++)
        views[n] = fields[n]->storage;
    if (mode == GHOSTS_FOR_DIVERGENCE)
        for (int n = 0; n < count; n++)
            domain_exchange(d, views[n], (Halo){1, .skipped_axes = ~(1 << fields[n]->location)});
    else if (mode == GHOSTS_HOMOGENEOUS || mode == GHOSTS_OF_CHANGE)
        halo_exchange(d->e, &d->grid, views, count, (Halo){1, .skips_edges = true});
    else
        halo_exchange(d->e, &d->grid, views, count, (Halo){.depth = depth});
}

static void refresh(const Domain *d, Field *fields, int count, GhostMode mode, int depth) {
    Field *stale[3];
    int found = 0;
    for (Field *field = fields; field < fields + count; field++)
        if (field->ghosts != mode || depth > FIELD_GHOSTS)
            stale[found++] = field;
    if (found == 0)
        return;
    if (mode == GHOSTS_FOR_ADVECTION && fields->boundary && fields->boundary->velocity)
        exchange_open_sides(d, fields->boundary->velocity);
    boundary_fill_ghosts(d, stale, found, mode);
    exchange(d, stale, found, mode, depth);
    /* Only these two modes last. A projection must see the boundary values of its own time. */
    const bool lasts = mode == GHOSTS_FOR_ADVECTION || mode == GHOSTS_FOR_DIFFUSION;
    for (int n = 0; n < found; n++)
        stale[n]->ghosts = lasts ? mode : GHOSTS_STALE;
}

View field_read(const Domain *d, Field *field, GhostMode mode) {
    return field_read_far(d, field, mode, FIELD_GHOSTS);
}

View field_read_far(const Domain *d, Field *field, GhostMode mode, double cells) {
    refresh(d, field, 1, mode, (int)fmax(fmin(ceil(cells), d->grid.halo), FIELD_GHOSTS));
    return field->storage;
}

View field_read_along(const Domain *d, Field *field, GhostMode mode, int axis, Box cells) {
    if (field->ghosts != mode && (cells.low[axis] < 2 || cells.high[axis] > d->grid.n[axis] - 2)) {
        boundary_fill_ghosts_across(d, field, mode, axis);
        field->ghosts = GHOSTS_STALE;
    }
    cells.low[axis] -= FIELD_GHOSTS;
    cells.high[axis] += FIELD_GHOSTS;
    if (field->ghosts == GHOSTS_STALE)
        domain_exchange(d, field->storage, (Halo){FIELD_GHOSTS, ~(1 << axis), .within = &cells});
    return field->storage;
}

View field_write(Field *field) {
    field->ghosts = GHOSTS_STALE;
    return field->storage;
}

View field_interior(const Field *field) {
    return field->storage;
}

Velocity velocity_read(const Domain *d, VectorField *u, GhostMode mode) {
    refresh(d, u->along, grid_dimensions(&d->grid), mode, FIELD_GHOSTS);
    return velocity_interior(u);
}

Velocity velocity_write(VectorField *u) {
    for (int axis = 0; axis < 3; axis++)
        field_write(&u->along[axis]);
    return velocity_interior(u);
}

Velocity velocity_interior(const VectorField *u) {
    return (Velocity){{u->along[0].storage, u->along[1].storage, u->along[2].storage}};
}

Field field_like(const Field *model, View storage) {
    return (Field){storage, model->location, model->boundary, GHOSTS_STALE};
}

Field field_at_centers(View storage) {
    return (Field){storage, AT_CENTERS, NULL, GHOSTS_STALE};
}

void field_serialize(const Domain *d, Field *field, Serializer *s, const char *name) {
    if (!s->archive->restores)
        field_read(d, field, GHOSTS_FOR_ADVECTION);
    serialize_field(s, name, &d->grid, field->storage);
    field->ghosts = GHOSTS_FOR_ADVECTION;
}
