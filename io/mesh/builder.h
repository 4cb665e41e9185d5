/* A mesh that grows as its file is read. */
#ifndef WISP_IO_MESH_BUILDER_H
#define WISP_IO_MESH_BUILDER_H

#include "io/reader.h"
#include "physics/mesh/mesh.h"

enum { MESH_MOST_VERTICES = 3 * MESH_MOST_TRIANGLES };

/* Start it with only the reader set. */
typedef struct {
    Reader *r;
    Buffer vertices, triangles, polygons;
    Buffer undefined;             /* the vertices that are not finite */
    int32_t corners, first, last; /* of the face in progress: how many, and two of its vertices */
} MeshDraft;

int32_t draft_vertex_count(const MeshDraft *d);

/* A coordinate may be NaN or infinite, as scanners write where they saw nothing, if no face uses
 * its vertex. */
bool draft_vertex(MeshDraft *d, const double x[3]);
bool draft_text_coordinate(MeshDraft *d, const char **text, const char *what, double *x);
bool draft_text_vertex(MeshDraft *d, const char **text); /* takes three numbers */

/* A face is its corners in turn, then its end. Its vertices may come later in the file. */
bool draft_corner(MeshDraft *d, int32_t vertex);
bool draft_end_face(MeshDraft *d);

/* Frees the draft. Gives an empty mesh if the reader has failed, before or now. */
void draft_finish(MeshDraft *d, Mesh *mesh);

#endif
