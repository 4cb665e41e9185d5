/* Reads a mesh from OBJ, STL or PLY, gzipped or not. The format is detected from the content. */
#ifndef WISP_IO_MESH_READ_H
#define WISP_IO_MESH_READ_H

#include <stddef.h>

#include "physics/mesh/mesh.h"

/* After a failure the mesh is empty. `notes` may be NULL. */
bool mesh_read(const char *path, Mesh *mesh, WispNotes *notes, WispError *error);

/* The same from memory. `name` is only for messages. */
bool mesh_read_memory(const char *name, const void *bytes, size_t size, Mesh *mesh,
                      WispNotes *notes, WispError *error);

#endif
