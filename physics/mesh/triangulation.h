/* Cutting a polygon into triangles. */
#ifndef WISP_PHYSICS_MESH_TRIANGULATION_H
#define WISP_PHYSICS_MESH_TRIANGULATION_H

#include "physics/mesh/mesh.h"

/* The time for a concave polygon grows with the square of its corners. */
enum { POLYGON_MAX_CONCAVE_CORNERS = 10000 };

typedef enum { POLYGON_DONE, POLYGON_SELF_INTERSECTING, POLYGON_TOO_LARGE } PolygonResult;

/* The triangles from `first` on are a fan around the first of a polygon's corners. If it is
 * concave, they are replaced by as many that stay within it, as far as it does not cross itself. */
PolygonResult polygon_triangulate(Mesh *mesh, int64_t first, int32_t corners);

#endif
