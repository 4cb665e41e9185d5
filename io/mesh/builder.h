/* Builds a mesh while its file is read. */
#ifndef WISP_IO_MESH_BUILDER_H
#define WISP_IO_MESH_BUILDER_H

#include "io/reader.h"
#include "physics/mesh/mesh.h"

enum { MESH_MAX_VERTICES = 3 * MESH_MAX_TRIANGLES };

/* Initialise only the reader, and leave the rest zero. */
typedef struct {
    Reader *r;
    Buffer vertices, triangles, polygons;
    Buffer non_finite;            /* the vertices that are not finite */
    int32_t corners, first, last; /* the current face: its corner count, first and last vertex */
} MeshBuilder;

int32_t builder_vertex_count(const MeshBuilder *b);

/* Adds a vertex. Scanners write NaN or infinity where they saw nothing, so such a vertex is allowed
 * as long as no face uses it. */
bool builder_add_vertex(MeshBuilder *b, const double x[3]);
bool builder_parse_coordinate(MeshBuilder *b, const char **text, const char *what, double *x);
bool builder_parse_vertex(MeshBuilder *b, const char **text); /* takes three numbers */

/* To add a face, add each corner and then end it. Its vertices may come later in the file. */
bool builder_add_corner(MeshBuilder *b, int32_t vertex);
bool builder_end_face(MeshBuilder *b);

/* Moves the result into `mesh`, and frees the builder. After any failure the mesh is empty. */
void builder_finish(MeshBuilder *b, Mesh *mesh);

#endif
