#include "physics/turbulence/subgrid.h"

#include "physics/turbulence/subgrid_kernels.h"

Subgrid subgrid_create(const Domain *d, Pool *pool) {
    const Field eddy = field_at_centers(domain_zeros(d, pool));
    return (Subgrid){eddy, .acceleration = domain_zero_velocity(d, pool)};
}

double subgrid_storage(const Scene *scene, const WispGrid *grid) {
    return scene_is_turbulent(scene) * (1 + grid->dimensions) *
           field_storage(grid->cells, grid->dimensions);
}

static BoundaryValues wall_values(const Domain *d, Pool *pool, int side, int location) {
    const Side *all = scene_side(d->scene, side);
    BoundaryValues v = boundary_values_create(d, pool, side, location);
    for (int part = 0; v.parts && part <= all->patches.count; part++)
        v.parts[part] = (PartCondition){
            {.value = side_part(all, part)->roughness},
            side_part(all, part)->type == SIDE_WALL ? GHOST_VALUE : GHOST_ZERO_GRADIENT};
    boundary_values_start(d, pool, &v);
    return v;
}

void subgrid_adopt_scene(const Domain *d, Pool *conditions, Subgrid *s) {
    FOR_SCENE_SIDES (side, d->scene)
        for (int location = 0; location < LOCATIONS; location++)
            if (side_has_type(scene_side(d->scene, side), SIDE_WALL) && location != side / 2)
                s->walls[side][location] = wall_values(d, conditions, side, location);
}

GhostSide subgrid_wall(const Domain *d, const Subgrid *s, int side, int location) {
    const BoundaryValues *v = &s->walls[side][location];
    return boundary_values_side(d, v, &v->now, GHOST_VALUE);
}

WallLaw wall_law_of(const Domain *d, const Obstacles *o, VectorField *u, View surfaces) {
    return (WallLaw){d->grid,  o->cut_cells, velocity_read(d, u, GHOSTS_FOR_DIFFUSION),
                     surfaces, (Real)d->h,   (Real)d->scene->fluid.viscosity};
}

/* The fastest wave that the projection leaves decays at 12 ν_t/h², and Euler's method is stable up
 * to 2. */
double subgrid_update(const Domain *d, const Obstacles *o, Subgrid *s, VectorField *u) {
    const SubgridArgs args = {wall_law_of(d, o, u, (View){0}), .eddy = field_write(&s->eddy)};
    DOMAIN_REDUCE(d, d->result, subgrid_viscosity, grid_cells(&d->grid), &args);
    return d->h * d->h / (8 * scalar_read(d->e, d->result));
}

static Box inner_faces(const Domain *d, int axis) {
    Box faces = grid_cells(&d->grid);
    faces.low[axis] = !domain_is_periodic(d, axis);
    return faces;
}

void subgrid_accelerate(const Domain *d, const Obstacles *o, Subgrid *s, VectorField *u,
                        double dt) {
    SubgridArgs args = {wall_law_of(d, o, u, obstacles_surfaces(d, o, WISP_DENSITY, o->time)),
                        field_read(d, &s->eddy, GHOSTS_FOR_DIFFUSION), .rate = (Real)(dt / d->h)};
    if (d->grid.is_2d) {
        args.law.u.along[2] = args.law.u.along[0];
        args.law.cut_cells.aperture.along[2] = args.law.cut_cells.aperture.along[0];
    }
    FOR_AXES (axis, &d->grid) {
        const Box faces = inner_faces(d, axis);
        args.axis = axis;
        args.to = s->acceleration.along[axis];
        DOMAIN_LAUNCH(d, subgrid_acceleration, faces, &args);
        if (o->cut_cells.present)
            DOMAIN_LAUNCH(d, subgrid_obstacle_friction, box_intersection(faces, o->near), &args);
        FOR_SCENE_SIDES (side, d->scene) {
            if (side / 2 == axis || !side_has_type(scene_side(d->scene, side), SIDE_WALL))
                continue;
            args.side = side;
            args.wall = subgrid_wall(d, s, side, axis);
            DOMAIN_LAUNCH(d, subgrid_side_friction,
                          box_intersection(faces, domain_side_cells(d, side / 2, side % 2)), &args);
        }
    }
}
