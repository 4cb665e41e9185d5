/* Flow: the state of the fluid, which each phase of a step works on. */
#ifndef WISP_PHYSICS_FLOW_H
#define WISP_PHYSICS_FLOW_H

#include "engine/field.h"
#include "physics/scene.h"
#include "physics/staggered.h"

enum { FLOW_SPARES = 4 };

/* Between phases, the ghost cells of the velocity and the scalars are up to date. */
typedef struct {
    Engine *e;
    const Scene *scene;
    Grid grid;
    double h;                    /* the side of a cell, m */
    Velocity u;                  /* m/s */
    View scalar[SCALAR_FIELDS];  /* density and temperature */
    bool carries[SCALAR_FIELDS]; /* false for one that is zero for good, and so is skipped */
    View spare[FLOW_SPARES];     /* scratch of any phase, and the next values of advected fields */
    Scalar result;               /* of a reduction that the host reads at once */
} Flow;

/* The points that a field at this location is solved for: its cells, and the last face if that
 * side is open. The first face is always among them, which keeps rows whole. */
static inline Box flow_points(const Flow *f, int location) {
    Box box = grid_cells(&f->grid);
    if (location != AT_CENTERS && f->scene->domain.sides[location][1].type == SIDE_OPEN)
        box.high[location]++;
    return box;
}

#endif
