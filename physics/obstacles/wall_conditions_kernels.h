#include "engine/kernel.h"
#include "physics/obstacles/cut_cells.h"

typedef struct {
    Grid grid;
    Solids solids;
    Contact contact;
    int axis;
    int is_viscous;
    View face_distance;
    View field, from, origin;
} ContactArgs;

/* Obstacles are insulated. */
KERNEL(contact_of_cell, ContactArgs) {
    const int c = grid_index(&a->grid, at);
    int links = 0;
    FOR_DIRECTIONS (direction, &a->grid)
        links |= solids_passable(&a->grid, &a->solids, c, direction) << direction;
    AT(a->contact.links, c) = (Real)(solids_fluid(&a->solids, c) ? links : CONTACT_HELD);
}

INLINE int face_is_held(const ContactArgs *a, int c) {
    return AT(a->face_distance, c) <= 0 || AT(velocity_along(&a->solids.open, a->axis), c) == 0;
}

/* The cells from a face to the wall in one direction, or 0 if the next face comes first. A thin
 * wall between two faces closes the way for the cells on both sides of them. */
INLINE Real wall_distance(const ContactArgs *a, int c, int direction) {
    const int next = c + direction_step(&a->grid, direction),
              below = c - grid_step(&a->grid, a->axis);
    const Real here = AT(a->face_distance, c), there = AT(a->face_distance, next);
    if (face_is_held(a, next))
        return real_max(here / (here - real_min(there, 0)), (Real)0.05);
    const int is_parted = direction / 2 != a->axis &&
                          solids_opening(&a->grid, &a->solids, c, direction) == 0 &&
                          solids_opening(&a->grid, &a->solids, below, direction) == 0;
    return is_parted ? real_max(here / (here + there), (Real)0.05) : 0;
}

/* No slip where the wall really is, by a straight line through it, which keeps the diffusion
 * symmetric. Gibou, Fedkiw, Cheng and Kang, J. Comput. Phys. 176 (2002). */
KERNEL_BRANCHING(contact_of_face, ContactArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at), is_held = face_is_held(a, c);
    const View wall = velocity_along(&a->solids.velocity, a->axis);
    int links = 0;
    Real grip = 0, pull = 0;
    for (int direction = 0; !is_held && direction < 2 * grid_dimensions(&a->grid); direction++) {
        const Real theta = wall_distance(a, c, direction);
        links |= (theta == 0) << direction;
        if (theta > 0) {
            grip += 1 / theta;
            pull +=
                real_mix(AT(wall, c), AT(wall, c + direction_step(&a->grid, direction)), theta) /
                theta;
        }
    }
    AT(a->contact.links, c) = (Real)(is_held ? CONTACT_HELD : links);
    AT(a->contact.grip, c) = grip;
    AT(a->contact.pull, c) = pull;
}

KERNEL_BY(contact_hold_face, ContactArgs, TAG(is_viscous, 2)) {
    const int c = grid_index(&a->grid, at);
    const int is_held = a->is_viscous ? contact_is_held(&a->contact, c)
                                      : AT(velocity_along(&a->solids.open, a->axis), c) == 0;
    const Real wall = AT(velocity_along(&a->solids.velocity, a->axis), c), own = AT(a->field, c);
    AT(a->field, c) = is_held ? wall : own;
}

/* Parents are fluid, so this launch does not write them. */
KERNEL(contact_inherit, ContactArgs) {
    const int c = grid_index(&a->grid, at), parent = (int)AT(a->solids.parent, c);
    if (!solids_fluid(&a->solids, c))
        AT(a->field, c) = parent ? AT(a->from, c + direction_step(&a->grid, parent - 1)) : 0;
}

KERNEL(contact_from_origin, ContactArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->field, c) = AT(a->from, c + grid_index(&a->grid, origin_unpacked(AT(a->origin, c))));
}

KERNEL(contact_copy, ContactArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->field, c) = AT(a->from, c);
}
