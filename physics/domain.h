/* Domain: the grid, and what every operator on it needs. On several ranks, boxes and positions are
 * still those of the whole grid and the same on every rank; only a launch is cut down to one block.
 */
#ifndef WISP_PHYSICS_DOMAIN_H
#define WISP_PHYSICS_DOMAIN_H

#include "engine/halo.h"
#include "physics/scene_scalars.h"
#include "physics/scratch.h"
#include "physics/staggered.h"

/* The largest value that a user may set. Its square still fits in a float. */
#define HUGE_NUMBER 1e18

static inline int domain_result_count(const Scene *scene) {
    return 1 + scene_scalar_count(scene);
}

typedef struct {
    Engine *e;
    const Scene *scene;
    WispError *fault; /* an error of the scene, such as a formula that gives NaN */
    Grid grid;
    double h;        /* the side of a cell, m */
    int sides[3][2]; /* the side_overall_type at the lower and the upper end of each axis */
    Scratch *scratch;
    Scalar
        result; /* the first of domain_result_count, for reductions that the host reads at once */
} Domain;

/* With no scratch and no result. The scene and the fault must outlive it. */
Domain domain_of(Engine *e, const Scene *scene, Grid grid, WispError *fault);

/* The layers of a halo. A step that reaches further needs a DeepHalo, which is slower. */
static inline int domain_halo(const Scene *scene) {
    return scene->obstacles.count > 0 ? 8 : 6;
}

/* GRID_LAUNCH and GRID_REDUCE on its grid. */
#define DOMAIN_LAUNCH(d, ...) GRID_LAUNCH((d)->e, &(d)->grid, __VA_ARGS__)
#define DOMAIN_REDUCE(d, ...) GRID_REDUCE((d)->e, &(d)->grid, __VA_ARGS__)

/* Fills a halo with the other ranks' values, and no ghost cell beyond a side. */
static inline void domain_exchange(const Domain *d, View field, Halo halo) {
    halo_exchange(d->e, &d->grid, &field, 1, halo);
}

/* Due after work in which only some ranks may have met a fault, so that all go on alike. */
static inline void domain_share_fault(const Domain *d) {
    ranks_share_error(d->e, d->fault);
}

static inline bool domain_ok(const Domain *d) {
    return engine_ok(d->e) && d->fault->status == WISP_OK;
}

static inline bool domain_has_side(const Domain *d, int type) {
    FOR_AXES (axis, &d->grid)
        if (d->sides[axis][0] == type || d->sides[axis][1] == type)
            return true;
    return false;
}

static inline bool domain_is_periodic(const Domain *d, int axis) {
    return axis < grid_dimensions(&d->grid) && d->sides[axis][0] == SIDE_PERIODIC;
}

/* Whether a side sets the flow through it, as a wall or an inflow does. */
static inline bool domain_side_is_closed(const Domain *d, int axis, int end) {
    return d->sides[axis][end] != SIDE_OPEN && d->sides[axis][end] != SIDE_PERIODIC;
}

/* Whether this rank's block lies on that side. */
static inline bool domain_touches_side(const Domain *d, int axis, int end) {
    return (end ? d->grid.after : d->grid.before)[axis] == 0;
}

/* The period of each axis in cells, or 0 for one that is not periodic. */
Vec3 domain_period(const Domain *d);

/* The points at which a field with this location is solved: one for each cell, and the last face
 * if that side is open. The first face is always included, which keeps the rows whole. */
Box domain_points(const Domain *d, int location);

/* The indices of all cells and faces, from 0 to n on each axis. */
Box domain_nodes(const Domain *d);

/* Those that this rank has, with one layer of ghost cells and two of its halo. */
Box domain_ghost_nodes(const Domain *d);
/* The box with `cells` more at both ends of each axis. An empty box stays empty. */
Box domain_grow(const Domain *d, Box box, int cells);

/* The cells within `cells` of a box. If they reach a periodic side, they span that whole axis. */
Box domain_cells_near(const Domain *d, Box box, int cells);

/* The layer of cells beside a side. */
static inline Box domain_side_cells(const Domain *d, int axis, int end) {
    Box layer = grid_cells(&d->grid);
    layer.low[axis] = end * (layer.high[axis] - 1);
    layer.high[axis] = layer.low[axis] + 1;
    return layer;
}

/* The faces that lie on that side. */
static inline Box domain_side_faces(const Domain *d, int axis, int end) {
    Box layer = domain_side_cells(d, axis, end);
    layer.low[axis] += end;
    layer.high[axis] += end;
    return layer;
}

/* The volume of a cell and the area of a face; in 2D, per metre of depth. */
static inline double domain_cell_volume(const Domain *d) {
    return pow(d->h, grid_dimensions(&d->grid));
}

static inline double domain_face_area(const Domain *d) {
    return pow(d->h, grid_dimensions(&d->grid) - 1);
}

/* The box with the upper faces of its last cells along one axis. */
static inline Box box_with_faces(Box cells, int axis) {
    cells.high[axis] += box_points(cells) > 0;
    return cells;
}

/* Converts between metres and cells, which count from the domain's lowest corner. */
double domain_to_cells(const Domain *d, const double x[3], int axis);
void domain_to_metres(const Domain *d, const double cells[3], double x[3]);

/* The position of a point of a field, in metres. A ghost point gets the nearest place in the box.
 */
void domain_position(const Domain *d, int location, Point at, double x[3]);

/* A bound on the 2-norm of the error that flushing denormals to zero leaves in a field. */
double domain_underflow_level(const Domain *d);

/* Zeros laid out as a field, whose elements are Reals or else have `size` bytes. */
View domain_zeros(const Domain *d, Pool *pool);
View domain_zeros_of(const Domain *d, Pool *pool, int64_t size);
Velocity domain_zero_velocity(const Domain *d, Pool *pool);

/* These take all of a field's storage, ghost cells included. */
void domain_add(const Domain *d, View to, double factor, View from);
void domain_clear(const Domain *d, View field);
void domain_copy(const Domain *d, View to, View from);
Array domain_array_of(const Domain *d, View field, int64_t size);

#endif
