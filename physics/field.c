#include "physics/field.h"

View field_read(const Domain *d, Field *field, GhostMode mode) {
    if (field->ghosts == mode)
        return field->storage;
    FOR_AXES (axis, &d->grid) /* in turn, so that edges and corners get the earlier axes' ghosts */
        boundary_fill_ghosts(d, field, mode, axis);
    /* Only these two modes last. A projection must see the boundary values of its own time. */
    const bool lasts = mode == GHOSTS_FOR_ADVECTION || mode == GHOSTS_FOR_DIFFUSION;
    field->ghosts = lasts ? mode : GHOSTS_STALE;
    return field->storage;
}

View field_read_along(const Domain *d, Field *field, GhostMode mode, int axis, Box cells) {
    if (field->ghosts != mode && (cells.low[axis] < 2 || cells.high[axis] > d->grid.n[axis] - 2)) {
        boundary_fill_ghosts(d, field, mode, axis);
        field->ghosts = GHOSTS_STALE;
    }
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
    FOR_AXES (axis, &d->grid)
        field_read(d, &u->along[axis], mode);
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
