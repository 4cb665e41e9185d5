/* Triangulates polygons by ear clipping. */
#ifndef WISP_PHYSICS_MESH_TRIANGULATION_H
#define WISP_PHYSICS_MESH_TRIANGULATION_H

#include "physics/mesh/mesh.h"

/* The time for a concave polygon grows with the square of its corners. */
enum { POLYGON_MAX_CONCAVE_CORNERS = 10000 };

typedef enum { POLYGON_DONE, POLYGON_SELF_INTERSECTING, POLYGON_TOO_LARGE } PolygonResult;

/* The triangles from `first` on are a fan around a polygon's first corner. If the fan folds over,
 * because the polygon is concave, this replaces it with the same number of triangles. They lie
 * within the polygon unless it intersects itself. */
PolygonResult polygon_triangulate(Mesh *mesh, int64_t first, int32_t corners);

#endif
