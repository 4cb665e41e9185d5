#include "physics/obstacles/wall_conditions.h"

#include "physics/obstacles/wall_conditions_kernels.h"

double wall_stencils_storage_in_fields(const Scene *scene) {
    const double flags = (double)sizeof(int) / sizeof(Real);
    return (scene->fluid.viscosity > 0) * scene->grid.dimensions * (2 + flags);
}

void wall_stencils_allocate(const Domain *d, Pool *pool, Obstacles *o) {
    FOR_AXES (axis, &d->grid)
        if (d->scene->fluid.viscosity > 0) {
            o->stencils[axis].neighbors = domain_zeros_of(d, pool, sizeof(int));
            o->stencils[axis].diagonal = domain_zeros(d, pool);
            o->stencils[axis].source = domain_zeros(d, pool);
        }
}

static WallArgs wall_args(const Domain *d, const Obstacles *o, int location) {
    return (WallArgs){d->grid, o->cut_cells, o->stencils[location], location,
                      .is_viscous = d->scene->fluid.viscosity > 0};
}

void wall_stencils_update(const Domain *d, const Obstacles *o, Velocity face_distance,
                          Box changed) {
    FOR_AXES (axis, &d->grid) {
        WallArgs args = wall_args(d, o, axis);
        if (!args.is_viscous)
            return;
        args.face_distance = face_distance.along[axis];
        args.inverse_viscous = (Real)fmin(d->h / d->scene->fluid.viscosity, HUGE_NUMBER);
        LAUNCH(d->e, wall_stencil_of_face, grid_near(&d->grid, changed, 1), &args);
    }
}

void wall_conditions_apply(const Domain *d, const Obstacles *o, Field *field) {
    if (!o->cut_cells.present)
        return;
    WallArgs args = wall_args(d, o, field->location);
    args.field = field_write(field);
    DOMAIN_LAUNCH(d, wall_impose_velocity,
                  box_intersection(o->cut, domain_points(d, field->location)), &args);
}

void wall_conditions_apply_velocity(const Domain *d, const Obstacles *o, VectorField *u) {
    FOR_AXES (axis, &d->grid)
        wall_conditions_apply(d, o, &u->along[axis]);
}
