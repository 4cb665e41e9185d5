/* The numbered files of a mesh that deforms. */
#ifndef WISP_IO_MESH_SERIES_FILES_H
#define WISP_IO_MESH_SERIES_FILES_H

#include "base/file_sequence.h"
#include "physics/mesh/series.h"

typedef struct {
    MeshSeries series;
    FileSequence names;
    int64_t first;
    bool has_z_up;
    double scale, shift[3]; /* which place each, once it is upright */
} MeshFiles;

/* Whether the path has a placeholder for a number, and is not itself a file's name. */
bool mesh_path_is_series(const char *path);

/* Finds the files, whose numbers may start anywhere but have no gap. It reads none. */
bool mesh_files_find(MeshFiles *files, const char *path, WispError *error);

/* Turns a mesh whose file has z up. */
void mesh_turn_upright(Mesh *mesh);

#endif
