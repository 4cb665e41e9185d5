#include "physics/field.h"

static void refresh(const Domain *d, Field *fields, int count, GhostMode mode) {
    /* Only these two modes last. A projection must see the boundary values of its own time. */
    const bool lasts = mode == GHOSTS_FOR_ADVECTION || mode == GHOSTS_FOR_DIFFUSION;
    Field *stale[3];
    int found = 0;
    for (Field *field = fields; field < fields + count; field++)
        if (field->ghosts != mode) {
            field->ghosts = lasts ? mode : GHOSTS_STALE;
            stale[found++] = field;
        }
    if (found > 0)
        boundary_fill_ghosts(d, stale, found, mode);
}

View field_read(const Domain *d, Field *field, GhostMode mode) {
    refresh(d, field, 1, mode);
    return field->storage;
}

View field_read_along(const Domain *d, Field *field, GhostMode mode, int axis, Box cells) {
    if (field->ghosts != mode && (cells.low[axis] < 2 || cells.high[axis] > d->grid.n[axis] - 2)) {
        boundary_fill_ghosts_across(d, field, mode, axis);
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
    refresh(d, u->along, grid_dimensions(&d->grid), mode);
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
