/* A mesh that grows as its file is read. */
#ifndef WISP_IO_MESH_BUILDER_H
#define WISP_IO_MESH_BUILDER_H

#include "io/reader.h"
#include "physics/mesh/mesh.h"

enum { MESH_MAX_VERTICES = 3 * MESH_MAX_TRIANGLES };

/* Start it with only the reader set. */
typedef struct {
    Reader *r;
    Buffer vertices, triangles, polygons;
    Buffer non_finite;            /* the vertices that are not finite */
    int32_t corners, first, last; /* of the face in progress: how many, and two of its vertices */
} MeshBuilder;

int32_t builder_vertex_count(const MeshBuilder *b);

/* A coordinate may be NaN or infinite, as scanners write where they saw nothing, if no face uses
 * its vertex. */
bool builder_add_vertex(MeshBuilder *b, const double x[3]);
bool builder_parse_coordinate(MeshBuilder *b, const char **text, const char *what, double *x);
bool builder_parse_vertex(MeshBuilder *b, const char **text); /* takes three numbers */

/* A face is its corners in turn, then its end. Its vertices may come later in the file. */
bool builder_add_corner(MeshBuilder *b, int32_t vertex);
bool builder_end_face(MeshBuilder *b);

/* Frees the draft. Gives an empty mesh if the reader has failed, before or now. */
void builder_finish(MeshBuilder *b, Mesh *mesh);

#endif
