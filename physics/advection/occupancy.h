/* The cells that the scalars occupy. A plume fills a small part of its box, and even of its
 * bounding box, so transport skips all other cells. */
#ifndef WISP_PHYSICS_ADVECTION_OCCUPANCY_H
#define WISP_PHYSICS_ADVECTION_OCCUPANCY_H

#include "physics/advection/region.h"
#include "physics/scalars.h"

/* The cells in which some scalar is not zero, and those of `supplied`. It lies in the scalars'
 * storage for spans, so there is one such region at a time. */
Region occupied_region(const Domain *d, ScalarList *scalars, Box supplied);

/* Adds the cells within `cells` of the region along every axis, also across a periodic side. */
void region_grow(const Domain *d, ScalarList *scalars, Region *region, int cells);

#endif
