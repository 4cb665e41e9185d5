/* For a kernel that reads as far as its data says, as a backtrace does. If the grid's halo is deep
 * enough, the kernel gets the fields themselves. Otherwise it gets copies with a deeper halo.
 *
 *     DeepHalo h = deep_halo_open(e, &grid, depth);
 *     args.grid = h.grid;
 *     args.from = deep_halo_view(&h, from, READ_FAR);
 *     args.to = deep_halo_view(&h, to, WRITTEN);
 *     GRID_LAUNCH(e, &h.grid, name, box, &args);
 *     deep_halo_close(&h);
 *
 * All calls are collective, and an engine has one open at a time. */
#ifndef WISP_ENGINE_DEEP_HALO_H
#define WISP_ENGINE_DEEP_HALO_H

#include "engine/halo.h"

/* How the kernel uses a field. */
enum {
    READ_NEAR = 0,       /* within FIELD_GHOSTS of this rank's block, where it is up to date */
    READ_FAR = 1,        /* to the whole depth, so it has to be exchanged */
    READ_FAR_FILLED = 2, /* the same, but its own halo is up to date as far as that goes */
    WRITTEN = 4,         /* within FIELD_GHOSTS */
    OF_INTS = 8          /* its elements are ints, and not Reals */
};

enum { DEEP_HALO_FIELDS = 15 };

typedef struct {
    Engine *e;
    Grid grid; /* the layout of the views */
    Grid original;
    int depth, count;
    View fields[DEEP_HALO_FIELDS], copies[DEEP_HALO_FIELDS];
    int uses[DEEP_HALO_FIELDS];
} DeepHalo;

DeepHalo deep_halo_open(Engine *e, const Grid *g, double depth);
/* An empty view stays empty, and a field that is asked for twice gives the same view. */
View deep_halo_view(DeepHalo *h, View field, int use);
void deep_halo_close(DeepHalo *h);

/* How far a vector field times `gain` displaces points across the split axes, in cells. Only a
 * point that comes within `margin` cells of another block counts. It is 0, at no cost, if no axis
 * is split.
 */
double deep_halo_reach(Engine *e, const Grid *g, const View components[3], double gain,
                       double margin);

#endif
