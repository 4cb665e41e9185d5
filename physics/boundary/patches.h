/* Where a side's patches lie on the grid. A face that a patch covers in part gets that share of its
 * conditions, so a patch has its exact area on any grid. */
#ifndef WISP_PHYSICS_BOUNDARY_PATCHES_H
#define WISP_PHYSICS_BOUNDARY_PATCHES_H

#include "physics/domain.h"

/* A rectangle of a side, in metres. Its two ends are equal across the side, and in 2D along z. */
typedef struct {
    double low[3], high[3];
} Rectangle;

/* The piece of the side that belongs to the line through a point of a field. A line outside the box
 * gets that of the nearest inside. */
Rectangle side_piece(const Domain *d, int side, int location, Point at);

/* The share of a piece that one part of the side has. For a patch, the piece is cut down to that.
 */
double part_share(const Domain *d, int side, int part, Rectangle *piece);

/* Whether any of a cell's face on that side is open. */
bool side_is_open_at(const Domain *d, int side, Point cell);

/* Holds the cells beside one part. */
Box part_cells(const Domain *d, int side, int part);

#endif
