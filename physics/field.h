/* Field: values on the grid, with their location and their boundary conditions.
 *
 * A field knows whether its ghost cells are up to date. Operators reach its values only through the
 * calls below: field_write marks the ghosts stale, and field_read fills them if they are. So
 * no stencil can meet a stale ghost, and no ghost is filled twice. */
#ifndef WISP_PHYSICS_FIELD_H
#define WISP_PHYSICS_FIELD_H

#include "physics/boundary/boundary_conditions.h"
#include "physics/serialize.h"

typedef struct Field {
    View storage;             /* private to field.c and the boundary conditions */
    int location;             /* AT_CENTERS, or the axis whose faces hold it */
    const Boundary *boundary; /* NULL for a zero gradient at each side that is not periodic */
    GhostMode ghosts;         /* what the ghost cells hold now */
} Field;

/* The three components of a staggered velocity. The last is unused in 2D. */
typedef struct {
    Field along[3];
} VectorField;

/* For a kernel that reads neighbours. Only these three calls fill ghost cells and the halo. */
View field_read(const Domain *d, Field *field, GhostMode mode);
/* For a kernel that reads up to `cells` away. Beyond the grid's halo it also needs a DeepHalo. */
View field_read_far(const Domain *d, Field *field, GhostMode mode, double cells);

/* For a kernel that reads, along one axis, up to two cells beyond `cells`. */
View field_read_along(const Domain *d, Field *field, GhostMode mode, int axis, Box cells);

/* For a kernel that changes the values. */
View field_write(Field *field);

/* For a kernel that reads no ghost cell, and no face on a side that is not open. */
View field_interior(const Field *field);

/* The same for a velocity. */
Velocity velocity_read(const Domain *d, VectorField *u, GhostMode mode);
Velocity velocity_write(VectorField *u);
Velocity velocity_interior(const VectorField *u);

/* Other storage as a field: with the location and the boundary conditions of `model`, or else at
 * the cell centres with a zero gradient. Its ghosts are stale. */
Field field_like(const Field *model, View storage);
Field field_at_centers(View storage);

/* Saves or restores it, with its ghost cells. */
void field_serialize(const Domain *d, Field *field, Serializer *s, const char *name);

#endif
