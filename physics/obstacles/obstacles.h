/* The scene's obstacles, their motion, and the cut cells that they make. */
#ifndef WISP_PHYSICS_OBSTACLES_OBSTACLES_H
#define WISP_PHYSICS_OBSTACLES_OBSTACLES_H

#include "engine/deep_halo.h"
#include "physics/obstacles/body.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/serialize.h"

/* All zeros if the scene has none. */
typedef struct {
    int count;
    bool move;          /* whether any of them does */
    bool are_permeable; /* whether the flow goes on inside them, only slowed */
    Body *bodies;
    GridShape *now;
    ShapeMotion *motions; /* of their last move, for each periodic image */
    Array motions_on_engine;
    double time, time_before; /* of that move's end and its start */
    ObstacleSurface *surfaces;
    Array surfaces_on_engine;

    int64_t placements; /* counts the updates of the cut cells */
    CutCells cut_cells;
    Box near;  /* holds every cell and face within MAX_WALL_DISTANCE of an obstacle */
    Box cut;   /* holds just the cells that they cut or touch, and those cells' neighbours */
    Box swept; /* holds the cells that their last motions changed, and those cells' neighbours */
    WallStencil stencils[3]; /* of each velocity component, if the fluid is viscous */
    View donors;             /* int: see fresh_cells.h; only if they move */
    int donor_reach;         /* the depth of the DeepHalo in whose layout those count */
} Obstacles;

/* Placed at t = 0. */
Obstacles obstacles_create(const Domain *d, Pool *pool);

/* Takes up a scene in which their offsets and rotations may have changed, but not their places at
 * time t. */
void obstacles_adopt_scene(const Domain *d, Pool *pool, Obstacles *o, double t);

/* Saves or restores what does not follow from the scene and t, and then places them. */
void obstacles_serialize(const Domain *d, Obstacles *o, Serializer *s, double t);

/* Their ObstacleSurface for one scalar at time t, on the engine until the next call. */
View obstacles_surfaces(const Domain *d, const Obstacles *o, int scalar, double t);

/* The memory that they take, in fields of Reals, apart from any baked distances. */
double obstacles_storage_in_fields(const Scene *scene);

/* Moves them to time t, and sets their motions. The cut cells are stale until obstacles_cut. */
void obstacles_move(const Domain *d, Obstacles *o, double t);
void obstacles_cut(const Domain *d, Obstacles *o);

/* Both of those. */
void obstacles_place(const Domain *d, Obstacles *o, double t);

/* A bound on o->swept, which is known before obstacles_cut. */
Box obstacles_path_cells(const Domain *d, const Obstacles *o);

/* Holds the cells that the moving ones now cut. It does not depend on their last motions. */
Box obstacles_moving_cells(const Domain *d, const Obstacles *o);

/* The furthest that any part of them goes in their motions, in cells. */
double obstacles_travel(const Obstacles *o);

/* An upper bound on the speed of any part of them at time t, m/s. */
double obstacles_speed(const Domain *d, const Obstacles *o, double t);

Walls obstacles_walls(const Domain *d, const Obstacles *o);
/* The distances, the apertures and the parents alone, in the layout of a deep halo. */
CutCells cut_cells_far(DeepHalo *h, CutCells cells);

/* The points of a field at this location that are near an obstacle. */
static inline Box obstacles_points(const Domain *d, const Obstacles *o, int location) {
    return box_intersection(o->near, domain_points(d, location));
}

#endif
