#include "physics/obstacles/wall_conditions.h"

#include "physics/boundary/boundary_conditions.h"
#include "physics/obstacles/wall_conditions_kernels.h"

int contact_fields(const Scene *scene) {
    return (scene->fluid.viscosity > 0 ? 3 * scene->grid.dimensions : 0) +
           2 * scene_diffuses_scalars(scene);
}

void contact_allocate(Flow *f, Pool *pool) {
    FOR_AXES (axis, &f->grid)
        if (f->scene->fluid.viscosity > 0) {
            f->contact[axis].links = field_zeros(f->e, pool, &f->grid);
            f->contact[axis].grip = field_zeros(f->e, pool, &f->grid);
            f->contact[axis].pull = field_zeros(f->e, pool, &f->grid);
        }
    if (scene_diffuses_scalars(f->scene)) {
        const View zeros = field_zeros(f->e, pool, &f->grid);
        f->contact[AT_CENTERS] = (Contact){field_zeros(f->e, pool, &f->grid), zeros, zeros};
    }
}

static ContactArgs contact_args(const Flow *f, int location, View field) {
    return (ContactArgs){f->grid,
                         f->solids,
                         f->contact[location],
                         location,
                         f->scene->fluid.viscosity > 0,
                         .field = field,
                         .from = field,
                         .origin = f->origin};
}

static Box cells_near(const Flow *f) {
    return box_within(f->near_solids, grid_cells(&f->grid));
}

void contact_update(const Flow *f, Velocity face_distance, Box changed) {
    FOR_AXES (axis, &f->grid) {
        ContactArgs args = contact_args(f, axis, (View){0});
        args.face_distance = face_distance.along[axis];
        if (args.is_viscous)
            LAUNCH(f->e, contact_of_face, changed, &args);
    }
    const ContactArgs args = contact_args(f, AT_CENTERS, (View){0});
    if (scene_diffuses_scalars(f->scene))
        LAUNCH(f->e, contact_of_cell, box_within(changed, grid_cells(&f->grid)), &args);
}

void contact_hold(const Flow *f, View component, int axis) {
    const ContactArgs args = contact_args(f, axis, component);
    if (f->solids.present)
        LAUNCH(f->e, contact_hold_face, box_within(f->near_solids, flow_points(f, axis)), &args);
}

void contact_hold_velocity(const Flow *f) {
    FOR_AXES (axis, &f->grid)
        contact_hold(f, f->u.along[axis], axis);
}

void contact_extend(const Flow *f, View field) {
    const ContactArgs args = contact_args(f, AT_CENTERS, field);
    if (f->solids.present)
        LAUNCH(f->e, contact_inherit, cells_near(f), &args);
}

void contact_extend_scalars(const Flow *f) {
    for (int s = 0; s < SCALAR_FIELDS; s++)
        if (f->carries[s])
            contact_extend(f, f->scalar[s]);
}

void contact_settle(const Flow *f) {
    if (!f->solids.present)
        return;
    contact_hold_velocity(f);
    contact_extend_scalars(f);
    ghosts_fill_scalars(f);
}

void contact_fetch(const Flow *f, View field) {
    ContactArgs args = contact_args(f, AT_CENTERS, field);
    args.field = f->spare[0];
    LAUNCH(f->e, contact_from_origin, cells_near(f), &args);
    view_swap(&args.field, &args.from);
    LAUNCH(f->e, contact_copy, cells_near(f), &args);
}
