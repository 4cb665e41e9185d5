#include "physics/boundary/openings.h"

#include "physics/boundary/openings_kernels.h"
#include "physics/boundary/patches.h"

static OpeningArgs opening_args(const Domain *d, const Boundary *normal, int side) {
    return (OpeningArgs){d->grid, side / 2, .whole = boundary_side(d, normal, side)};
}

Box openings_set_mobility(const Domain *d, const VectorField *u, const View weights[3]) {
    Box cells = box_of(0, 0, 0);
    FOR_SCENE_SIDES (side, d->scene) {
        const int axis = side / 2, end = side % 2;
        if (!side_is_partly_open(scene_side(d->scene, side)))
            continue;
        OpeningArgs args = opening_args(d, u->along[axis].boundary, side);
        Field weight = field_at_centers(args.field = weights[axis]);
        DOMAIN_LAUNCH(d, opening_scale_weight, domain_side_faces(d, axis, end), &args);
        field_read(d, &weight, GHOSTS_PERIODIC_ONLY);
        cells = box_union(cells, domain_cells_near(d, domain_side_cells(d, axis, end), 1));
    }
    return cells;
}

void openings_impose(const Domain *d, VectorField *u, double dt) {
    FOR_SCENE_SIDES (side, d->scene) {
        if (!side_is_partly_open(scene_side(d->scene, side)))
            continue;
        OpeningArgs args = opening_args(d, u->along[side / 2].boundary, side);
        args.field = field_write(&u->along[side / 2]);
        args.courant = (Real)(dt / d->h);
        DOMAIN_LAUNCH(d, opening_impose_velocity, domain_side_faces(d, side / 2, side % 2), &args);
    }
}

void openings_measure(const Domain *d, const Obstacles *o, const Crossing *crossing, int side,
                      int part, Scalar result) {
    const int axis = side / 2, end = side % 2;
    const Real inward = (Real)(1 - 2 * end);
    OpeningArgs args = opening_args(d, crossing->normal, side);
    args.part = boundary_part(d, crossing->normal, side, part);
    args.courant = inward * (Real)crossing->courant;
    args.flux = crossing->flux;
    args.earlier = crossing->earlier;
    args.aperture = o->cut_cells.aperture.along[axis];
    args.values = crossing->values;
    args.gain = inward * crossing->gain;
    args.is_velocity = crossing->is_velocity;
    args.cells = crossing->cells;
    const Box cells = box_intersection(part_cells(d, side, part), crossing->cells.box);
    DOMAIN_REDUCE(d, result, opening_crossing,
                  box_intersection(box_with_faces(cells, axis), domain_side_faces(d, axis, end)),
                  &args);
}
